"""The defaults and the limits, apart from the code so that a command's help need not load the engine."""

from ...engine.settings import Setting

LINES = Setting("lines", 40, 1, 10_000)
