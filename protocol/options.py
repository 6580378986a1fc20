"""The options that every dialect offers, whatever it calls them."""

import os
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from ..engine import settings
from ..engine.errors import SettingError, quote
from ..engine.rules.draws import DrawRules
from ..engine.rules.variant import Variant
from ..engine.settings import Setting

_INTEGER = re.compile(r"[+-]?[0-9]{1,100}")
_SWITCHES = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
_CHESS_SPELLINGS = {"ucishowwdl": "showwdl", "ucivariant": "variant"}
# What UCI writes for a text with nothing in it
EMPTY = "<empty>"


@dataclass(frozen=True, slots=True)
class Options:
    """A value for every option."""

    hash_mb: int = settings.HASH_MB.default
    threads: int = settings.THREADS.default
    multipv: int = settings.MULTIPV.default
    ponder: bool = False
    show_wdl: bool = False
    skill: int = settings.SKILL.default
    move_overhead_ms: int = settings.MOVE_OVERHEAD_MS.default
    variant: Variant = Variant.ENGLISH
    draw_rules: DrawRules = DrawRules.ACF
    table_path: str = ""
    table_pieces: int = settings.TABLE_PIECES.default
    network: str = ""
    own_book: bool = True
    book_file: str = ""
    book_margin: int = settings.BOOK_MARGIN.default
    book_seed: int = settings.BOOK_SEED.default

    def with_value(self, name: str, text: str) -> "Options":
        option = find_option(name)
        return replace(self, **{option.field: option.parse(text.strip())})


@dataclass(frozen=True, slots=True)
class Option:
    """An option's name and its field in `Options`. Its type is that of its default."""

    name: str
    field: str
    bounds: Setting | None = None

    @property
    def default(self) -> object:
        return getattr(Options(), self.field)

    def parse(self, text: str) -> Any:
        if self.bounds is not None:
            return self.bounds.check(parse_integer(self.name, text))
        if isinstance(self.default, StrEnum):
            return type(self.default)(text)
        if isinstance(self.default, bool):
            if text.lower() not in _SWITCHES:
                raise SettingError(f"{self.name} must be true or false, not {quote(text)}")
            return _SWITCHES[text.lower()]
        if "\0" in text:
            raise SettingError(f"{self.name} cannot hold a NUL character")
        return "" if text == EMPTY else os.path.expanduser(text.strip('"'))  # every text is a path


def _number(field: str, bounds: Setting) -> Option:
    return Option(bounds.name, field, bounds)


OPTIONS = [
    _number("hash_mb", settings.HASH_MB),
    _number("threads", settings.THREADS),
    _number("multipv", settings.MULTIPV),
    Option("Ponder", "ponder"),
    Option("ShowWDL", "show_wdl"),
    _number("skill", settings.SKILL),
    _number("move_overhead_ms", settings.MOVE_OVERHEAD_MS),
    Option("Variant", "variant"),
    Option("DrawRules", "draw_rules"),
    Option("TablebasePath", "table_path"),
    _number("table_pieces", settings.TABLE_PIECES),
    Option("Network", "network"),
    Option("OwnBook", "own_book"),
    Option("BookFile", "book_file"),
    _number("book_margin", settings.BOOK_MARGIN),
    _number("book_seed", settings.BOOK_SEED),
]


def find_option(name: str) -> Option:
    """Case, spaces and hyphens do not count: `Move Overhead` and `move-overhead` are `MoveOverhead`."""
    bare = re.sub(r"[\s_-]", "", name).lower()
    bare = _CHESS_SPELLINGS.get(bare, bare)
    for option in OPTIONS:
        if option.name.lower() == bare:
            return option
    raise SettingError(f"unknown option {quote(name)}: choose from {', '.join(o.name for o in OPTIONS)}")


def parse_integer(name: str, text: str) -> int:
    if not _INTEGER.fullmatch(text):
        raise SettingError(f"{name} needs a whole number, not {quote(text)}")
    return int(text)
