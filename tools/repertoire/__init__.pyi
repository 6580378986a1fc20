from .checking import (
    Fault as Fault,
    RepertoireCheck as RepertoireCheck,
    check_repertoire as check_repertoire,
)
from .export import export_repertoire as export_repertoire
from .gaps import Gap as Gap
from .traps import Trap as Trap, find_traps as find_traps
