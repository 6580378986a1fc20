"""The answers to CheckerBoard's `enginecommand`."""

from pathlib import Path

from ... import tablebase
from ...engine.errors import CrownheadError
from ...engine.rules.variant import Variant
from ...engine.runtime.workers import usable_cores
from ...engine.version import NAME, VERSION
from ...tablebase.egdb.driver import identify
from ...tablebase.folder import holds_egdb, named_folder
from .paths import native_path
from .preferences import Preferences

# CheckerBoard disables the controls for a setting with this value.
UNKNOWN = "?"
_FIXED = {
    "name": f"{NAME} {VERSION}",
    "about": f"{NAME} {VERSION}\nAn engine and endgame solver for English draughts.",
    "get protocolversion": "2",
    "get cpus": str(usable_cores()),
}


def answer_command(text: str, preferences: Preferences) -> tuple[bool, str]:
    """Whether the command was carried out, and the reply."""
    verb, name, value = [*text.strip().split(maxsplit=2), "", "", ""][:3]
    verb, name = verb.lower(), name.lower()
    try:
        if fixed := _FIXED.get(f"{verb} {name}".strip()):
            return True, fixed
        if (verb, name) == ("get", "dbpath"):
            return True, preferences.get(name) or str(tablebase.default_folder())
        if verb == "get":
            return True, preferences.get(name)
        if (verb, name) == ("set", "check_wld_dir"):
            return True, _describe_tables(
                named_folder(native_path(value) or None), preferences.options.variant
            )
        if verb == "set":
            preferences.set(name, value)
            return True, f"{name} is now {preferences.get(name)}"
    except (CrownheadError, OSError) as error:
        return False, str(error)
    except KeyError:
        pass
    return False, UNKNOWN


def _describe_tables(folder: Path, variant: Variant) -> str:
    is_english = variant is Variant.ENGLISH
    if is_english and holds_egdb(folder):
        return f"found {identify(folder)}"
    from ...tablebase.migration import pieces_to_convert  # loads Numba, which the others must not wait for

    # Opening tables of an older format converts them, and the GUI is frozen until it has its answer.
    if not (pieces := pieces_to_convert(folder) if is_english else 0):
        with tablebase.open_tables(folder, variant=variant) as tables:
            pieces = tables.pieces
    return f"{folder} has tables of up to {pieces} pieces"
