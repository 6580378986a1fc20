"""Endgame tables: building, storing and probing them."""

from typing import TYPE_CHECKING

from ..engine.runtime.exports import lazy_exports
from .errors import DamagedTableError, MissingTableError, TablebaseError
from .folder import default_folder
from .indexing.materials import Material

if TYPE_CHECKING:
    from .batch_values import BatchValues
    from .builder import BuildReport, build_tables
    from .defaults import open_default_tables
    from .mining.finder import FoundPosition, find_positions
    from .reader import Tablebase, TableStats
    from .scoring import AgentScore, random_endings, score_agent
    from .verifying.verifier import verify_tables
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "batch_values": ["BatchValues"],
            "builder": ["BuildReport", "build_tables"],
            "defaults": ["open_default_tables"],
            "mining.finder": ["FoundPosition", "find_positions"],
            "reader": ["TableStats", "Tablebase"],
            "scoring": ["AgentScore", "random_endings", "score_agent"],
            "verifying.verifier": ["verify_tables"],
        },
    )

__all__ = [
    "AgentScore",
    "BatchValues",
    "BuildReport",
    "DamagedTableError",
    "FoundPosition",
    "Material",
    "MissingTableError",
    "TableStats",
    "Tablebase",
    "TablebaseError",
    "build_tables",
    "default_folder",
    "find_positions",
    "open_default_tables",
    "random_endings",
    "score_agent",
    "verify_tables",
]
