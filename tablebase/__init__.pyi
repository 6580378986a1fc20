from .batch_values import BatchValues as BatchValues
from .builder import (
    BuildEstimate as BuildEstimate,
    BuildReport as BuildReport,
    build_tables as build_tables,
    estimate_build as estimate_build,
)
from .defaults import open_default_tables as open_default_tables
from .egdb.reader import Egdb as Egdb
from .errors import (
    DamagedTableError as DamagedTableError,
    DriverError as DriverError,
    MissingTableError as MissingTableError,
    TablebaseError as TablebaseError,
)
from .folder import default_folder as default_folder
from .indexing.materials import Material as Material
from .mining.finder import FoundPosition as FoundPosition, find_positions as find_positions
from .opening import open_tables as open_tables
from .reader import Tablebase as Tablebase, TableStats as TableStats
from .scoring import AgentScore as AgentScore, random_endings as random_endings, score_agent as score_agent
from .verifying.verifier import verify_tables as verify_tables
