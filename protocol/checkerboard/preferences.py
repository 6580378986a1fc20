"""What the user has chosen in CheckerBoard's dialogs, which engines must remember for themselves."""

import json
from itertools import count
from pathlib import Path

from ...engine.errors import SettingError, quote
from ...engine.runtime.files import write_whole
from ...engine.settings import BOOK_MARGIN, MULTIPV
from ..options import Options, find_option
from .paths import book_path, native_path

FORMAT = 1
FILE_NAME = "options.json"
# CheckerBoard's names for the engine's options. Any other option goes by its own name.
ALIASES = {
    "hashsize": "Hash",
    "searchthreads": "Threads",
    "dbpath": "TablebasePath",
    "max_dbpieces": "TablebasePieces",
}
SWITCHES = {"allscores": "0", "enable_wld": "1"}
# CheckerBoard's `book` is 0 for none. Its other values ask for all kinds of moves, good moves and best moves.
BOOK_MARGINS = {"1": 30, "2": 10, "3": BOOK_MARGIN.default}
# The way to the GUI's clock is short.
DEFAULTS = Options(move_overhead_ms=5)


class Preferences:
    """Settings by CheckerBoard's names, kept in a file. An unknown name raises `KeyError`."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._chosen: dict[str, str] = {}
        self._options = DEFAULTS
        self._unreadable = False

    def load(self) -> None:
        try:
            stored = json.loads(self._path.read_bytes())
            if str(stored["format"]) != str(FORMAT):
                raise SettingError(f"it has format {stored['format']}, and this release reads {FORMAT}")
            for name, value in stored["options"].items():
                try:
                    self._choose(name, str(value))
                except KeyError:
                    self._chosen[name] = value  # an option of a later release, which may want it back
        except FileNotFoundError:
            return
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            self._unreadable = True
            raise SettingError(f"cannot read the options in {self._path}: {error}") from None

    def get(self, name: str) -> str:
        if name.lower() == "book":
            return _book_level(self._options)
        name = _stored_name(name)
        if name in SWITCHES:
            return self._chosen.get(name, SWITCHES[name])
        return str(getattr(self._options, find_option(name).field))

    def set(self, name: str, value: str) -> None:
        for option, text in _book_options(value) if name.lower() == "book" else [(name, value)]:
            self._choose(option, text)
        if self._unreadable:
            names = (self._path.with_suffix(f".unreadable{number or ''}") for number in count())
            self._path.rename(next(name for name in names if not name.exists()))
            self._unreadable = False
        # Written whole and then moved, as the engine is ended without warning when the GUI closes.
        write_whole(self._path, json.dumps({"format": FORMAT, "options": self._chosen}, indent=2).encode())

    @property
    def all_scores(self) -> bool:
        return self.get("allscores") == "1"

    @property
    def options(self) -> Options:
        options = self._options.with_value("BookFile", book_path(self._options.book_file))
        if self.all_scores:
            options = options.with_value("MultiPV", str(MULTIPV.most))
        return options if self.get("enable_wld") == "1" else options.with_value("TablebasePieces", "0")

    def _choose(self, name: str, value: str) -> None:
        name = _stored_name(name)
        if name in SWITCHES:
            if value not in ("0", "1"):
                raise SettingError(f"{name} must be 0 or 1, not {quote(value)}")
        else:
            value = native_path(value) if name in ("TablebasePath", "Network", "BookFile") else value
            self._options = self._options.with_value(name, value)
        self._chosen[name] = value


def _book_level(options: Options) -> str:
    nearest = min(BOOK_MARGINS, key=lambda level: abs(BOOK_MARGINS[level] - options.book_margin))
    return nearest if options.own_book else "0"


def _book_options(level: str) -> list[tuple[str, str]]:
    if level == "0":
        return [("OwnBook", "false")]
    if level not in BOOK_MARGINS:
        raise SettingError(f"book must be from 0 to 3, not {quote(level)}")
    return [("OwnBook", "true"), ("BookMargin", str(BOOK_MARGINS[level]))]


def _stored_name(name: str) -> str:
    name = name.lower()
    try:
        return name if name in SWITCHES else find_option(ALIASES.get(name, name)).name
    except SettingError:
        raise KeyError(name) from None
