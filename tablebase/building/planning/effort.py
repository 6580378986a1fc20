"""How long a build takes."""

from ...indexing.materials import Material

_SECONDS_AN_EFFORT = 6e-12
_DISTANCES_FACTOR = 4


def effort(material: Material) -> int:
    """The relative time that one position takes. With more men, each slice has more others to load."""
    men = material.mover_men + material.other_men
    return (25 + men * men) * material.pieces**2


def processor_seconds(material: Material, positions: int, distances: bool) -> float:
    return effort(material) * positions * _SECONDS_AN_EFFORT * (_DISTANCES_FACTOR if distances else 1)
