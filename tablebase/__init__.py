"""Endgame tables: building, storing and probing them."""

from typing import TYPE_CHECKING

from ..engine.exports import lazy_exports
from .errors import DamagedTableError, MissingTableError, TablebaseError
from .folder import default_folder
from .materials import Material

if TYPE_CHECKING:
    from .builder import BuildReport, build_tables
    from .defaults import open_default_tables
    from .reader import Tablebase, TableStats
    from .verify import verify_tables
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "builder": ["BuildReport", "build_tables"],
            "defaults": ["open_default_tables"],
            "reader": ["TableStats", "Tablebase"],
            "verify": ["verify_tables"],
        },
    )

__all__ = [
    "BuildReport",
    "DamagedTableError",
    "Material",
    "MissingTableError",
    "TableStats",
    "Tablebase",
    "TablebaseError",
    "build_tables",
    "default_folder",
    "open_default_tables",
    "verify_tables",
]
