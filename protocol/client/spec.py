"""Which engine to start and how: `cmd=crownhead name=new option.Hash=64`."""

import math
import os
import re
import shlex
import shutil
import sysconfig
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...engine.arguments import convert_fields, real_number, require, require_list
from ...engine.errors import SettingError, quote
from ...engine.pdn.game_types import variant_called
from ...engine.rules.variant import Variant

MAX_SPEC_LENGTH = 10_000
MAX_NAME_LENGTH = 100
PROTOCOLS = ("ugi", "uci", "hub", "checkerboard")
KEYS = ("cmd", "args", "proto", "name", "dir", "startup", "timing", "score", "variant")
VARIANT_OPTIONS = ("variant", "uci_variant")
_OPTION = "option."
_KEY = re.compile(r"([A-Za-z][^=/\\]*)=(.*)", re.DOTALL)
_MAY_HAVE_SPACES = ("cmd", "args", "dir")


@dataclass(frozen=True, kw_only=True)
class EngineSpec:
    """`command` is a program with its arguments or, for the `checkerboard` protocol, a library's path."""

    command: tuple[str, ...]
    protocol: str = "ugi"
    name: str | None = None
    directory: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    startup: float | None = None
    """The seconds allowed for each step of starting, in place of the usual limits."""
    timing: str = "exact"
    """Whether a library must keep to a fixed time a move (`exact`) or only aim at it (`average`)."""
    score: str | None = None
    """Whose score a library's status line shows: `mover` or `black`. With None it is not read."""
    variant: Variant | str | None = None
    """The one variant that the engine plays, for an engine that has no option to choose it."""

    def __post_init__(self) -> None:
        require_list("command", self.command, "words")
        for word in self.command:
            require("each word of a command", word, str | os.PathLike, "text")
        for name in ("protocol", "timing"):
            require(name, getattr(self, name), str, "text")
        for name in ("name", "score"):
            require(name, getattr(self, name), str | None, "text or None")
        require("directory", self.directory, str | os.PathLike | None, "a path or None")
        require("options", self.options, Mapping, "a dict")
        convert_fields(self, real_number, "startup")
        if self.variant is not None:
            Variant(self.variant)
        if not self.command or not self.command[0]:
            raise SettingError("an engine needs cmd=, the program to start")
        _check_choice("proto", self.protocol, PROTOCOLS)
        _check_choice("timing", self.timing, ("exact", "average"))
        _check_choice("score", self.score or "mover", ("mover", "black"))
        if self.protocol != "checkerboard" and (self.score or self.timing != "exact"):
            raise SettingError("timing= and score= are only for proto=checkerboard")
        if self.protocol == "checkerboard" and len(self.command) > 1:
            raise SettingError(
                f"there is no library {quote(' '.join(self.command))}, and one takes no arguments"
            )
        if len(self.name or "") > MAX_NAME_LENGTH:
            raise SettingError(f"a name is limited to {MAX_NAME_LENGTH} characters")
        for text in (self.name or "", *self.options, *self.options.values()):
            require("the name and value of an option", text, str, "text")
            if not text.isprintable():
                raise SettingError(f"{quote(text)} has a control character in it")

    @property
    def named_variants(self) -> set[Variant]:
        """What `variant` and the options say that the engine plays."""
        chosen = (value for name, value in self.options.items() if name.lower() in VARIANT_OPTIONS)
        return {variant for name in (self.variant or "", *chosen) if (variant := variant_called(name))}

    @classmethod
    def parse(cls, text: str) -> "EngineSpec":
        """Reads `key=value` words. Quotes keep spaces together, and a backslash is an ordinary character."""
        return spec_from(parse_words(text, KEYS))


def parse_words(text: str, keys: Collection[str]) -> dict[str, list[str]]:
    """The words of each key. One with no key carries on a command or a folder, or at the start is `cmd`."""
    require("an engine's description", text, str, "text")
    if len(text) > MAX_SPEC_LENGTH:
        raise SettingError(f"an engine's description is limited to {MAX_SPEC_LENGTH:,} characters")
    values: dict[str, list[str]] = {}
    key = "cmd"
    for word in _split(text):
        if found := _KEY.fullmatch(word):
            key = found[1].lower()
            if key.startswith(_OPTION) and key != _OPTION:
                key = _OPTION + found[1][len(_OPTION) :]
            elif key not in keys:
                raise SettingError(f"unknown key {quote(key)}: choose from {', '.join(keys)} and option.NAME")
            if key in values:
                raise SettingError(f"{key}= is given twice")
            values[key] = [found[2]]
        elif key in _MAY_HAVE_SPACES:
            values.setdefault(key, []).append(word)
        else:
            raise SettingError(f"{quote(word)} is not key=value (quote a value that has spaces)")
    return values


def spec_from(words: Mapping[str, list[str]]) -> EngineSpec:
    values = {key: " ".join(parts) for key, parts in words.items()}
    directory = os.path.expanduser(values["dir"]) if values.get("dir") else None
    whole = values.get("cmd", "")
    command = [whole] if find_file(whole, directory) else _arguments(words.get("cmd", []))
    return EngineSpec(
        command=(*command, *_arguments(words.get("args", []))),
        protocol=values.get("proto", "ugi").lower(),
        name=values.get("name") or None,
        directory=directory,
        options={
            key.removeprefix(_OPTION): value for key, value in values.items() if key.startswith(_OPTION)
        },
        startup=parse_seconds("startup", values["startup"]) if "startup" in values else None,
        timing=values.get("timing", "exact").lower(),
        score=values.get("score", "").lower() or None,
        variant=values.get("variant") or None,
    )


def parse_seconds(what: str, text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise SettingError(f"{what} must be a number of seconds, not {quote(text)}")
    return seconds


def find_file(name: str, directory: str | None) -> str | None:
    """The absolute path of a file in the engine's folder or ours. Links stay unresolved, for venvs."""
    paths = (
        os.path.abspath(os.path.join(folder or "", os.path.expanduser(name))) for folder in (directory, None)
    )
    return next(filter(os.path.isfile, paths), None)


def find_program(name: str, directory: str | None) -> str | None:
    """A bare name is sought in the engine's folder, on the PATH, among our own scripts, and then here."""
    if Path(name).name == name:
        for places in (directory or "", None, sysconfig.get_path("scripts")):
            if found := shutil.which(name, path=places):
                return os.path.abspath(found)
    return find_file(name, directory) or find_file(f"{name}.exe", directory)


def _arguments(words: list[str]) -> list[str]:
    """The words of a command, whether it was quoted as a whole or not."""
    return _split(words[0]) if len(words) == 1 else words


def _split(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise SettingError(f"a quote is not closed in {quote(text)}") from None


def _check_choice(key: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise SettingError(f"unknown {key} {quote(value)}: choose from {', '.join(choices)}")
