"""How long a build takes, by the rates of the measurements in docs/tablebases.md."""

from ...indexing.cohorts import legions_of
from ...indexing.materials import LARGE_TABLE_PIECES, Material
from .budget import table_cells

# In nanoseconds, for results and for distances: to solve a cell, and to load one
_SOLVING, _LOADING = (4.5, 18), (6, 30)
# To list the moves of a piece in an army, and for the Python of one side of a knot
_LISTING, _A_KNOT = 110, 500_000
# The share of the cells that a crowning leads to which is loaded although `CrownedRows` are kept
_MISSED = 0.15
# How often the tables that captures lead to are loaded, where they do not fit the cache
_RELOADS = 2
# Workers wait for each other, and share the memory's bandwidth.
_SCALING = 0.9


def effort(material: Material, distances: bool, keeps_crowned: bool) -> int:
    """The picoseconds that one position of a table takes."""
    men, kings = material[2:]
    loaded = 0.0
    if men and material.pieces + distances >= LARGE_TABLE_PIECES:
        loaded += _cells_against(material, men - 1, kings + 1) * (_MISSED if keeps_crowned else 1)
    if material.pieces + distances > LARGE_TABLE_PIECES:
        loaded += _RELOADS * (
            _cells_against(material, men - 1, kings) + _cells_against(material, men, kings - 1)
        )
    movers, others = legions_of(*material[:2]), legions_of(men, kings)
    pieces = sum(each.size * (each.men + each.kings) for each in movers + others)
    nanoseconds = _SOLVING[distances] * table_cells(material) + _LOADING[distances] * loaded
    nanoseconds += _LISTING * pieces + _A_KNOT * len(movers) * len(others)
    return int(1000 * nanoseconds / material.positions)


def build_seconds(picoseconds: int, cores: int) -> float:
    return float(picoseconds / 1e12 / cores**_SCALING)


def _cells_against(material: Material, men: int, kings: int) -> int:
    """Of the table in which the other side has these pieces, if there is one."""
    exists = min(men, kings) >= 0 and men + kings > 0
    return table_cells(material._replace(other_men=men, other_kings=kings)) if exists else 0
