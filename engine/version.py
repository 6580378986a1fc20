"""How the engine names itself. The package takes its version from here, as reading it back is slow."""

NAME = "Crownhead"
VERSION = "1.1.0"
AUTHOR = "the Crownhead authors"
