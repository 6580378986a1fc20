"""The defaults and the limits, apart from the code so that a command's help need not load the engine."""

NODES = 100_000
MAX_POSITIONS = 200_000
# The tag that names the side whose repertoire a game is
SIDE_TAG = "Repertoire"
# The tag that counts the plies which only lead to its first position
LEAD_IN_TAG = "LeadIn"
GAPS = 20
EXPORT_PLIES, MAX_EXPORT_PLIES = 8, 100
TRAPS, TRAP_PLIES, TRAP_POSITIONS, TEMPTING_DEPTH = 10, 30, 3_000, 4
