"""Where the server listens by default, and how much it takes on. The manual states each of these."""

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8032

KB = 1024
MB = 1024 * KB

MAX_REQUEST_BYTES = 64 * KB
MAX_NAME_LENGTH = 40
MAX_PLIES = 2000
MAX_WATCHERS = 500

DEFAULT_MAX_GAMES = 1000
# An unfinished game stops counting as open once it has lain this long. It can still be taken up again.
OPEN_GAME_HOURS = 24

MOVE_SECONDS = 1.0
PLAYING_ENGINES = 4
# Only on a server that is open to others.
SHARED_ANALYSIS_SECONDS = 30
MAX_ANALYSES = 4
MAX_REVIEWS = 2
MAX_DRILL_SEARCHES = 2

MAX_TITLE_LENGTH = 120
MAX_STUDY_MOVES = 10_000
MAX_STUDY_BYTES = 1 * MB
# An edit may bring a whole tree, or both the old and the new text of a comment.
MAX_STUDY_EDIT_BYTES = 4 * MAX_STUDY_BYTES
UNDO_STEPS = 100
MAX_DATABASE_BYTES = 2048 * MB

MAX_PDN_BYTES = 64 * MB
MAX_LOADS = 4
MAX_LIBRARY_BYTES = 2048 * MB

MAX_PROOF_BYTES = 64 * MB
# Of those that are kept for walking
MAX_PROOFS, MAX_PROOF_MOVES = 200, 8_000_000
