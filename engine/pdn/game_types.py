"""Telling which variant a game is of, and refusing other kinds of draughts by name, not as illegal moves."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..errors import quote
from ..rules.variant import Variant
from .tokens import Kind, Token

ENGLISH_GAME_TYPE = "21"
_GAME_TYPES = {
    "20": "International",
    "22": "Italian",
    "23": "Pool",
    "24": "Spanish",
    "25": "Russian",
    "26": "Brazilian",
    "27": "Canadian",
    "28": "Portuguese",
    "29": "Czech",
    "30": "Turkish",
    "31": "Thai",
    "40": "Frisian",
    "41": "Spantsiretti",
}
_OTHER_NAMES = [*_GAME_TYPES.values(), "Frysk", "Antidraughts", "Breakthrough", "10x10"]
_GIVEAWAY = re.compile(
    r"give[\W_]?away|suicid(?:e|al)|losing|loser(?:\W?s)?|mis[e\u00e8]re|(?:anti|reverse)\W?checkers"
    r"|poddavki|qui\Wperd(?:\Wgagne)?",
    re.IGNORECASE,
)
_ENGLISH_NAMES = ("english", "american", "checkers")
# The other words of a variant's name, and the fields of our GameType
_PLAIN_WORDS = {*_ENGLISH_NAMES, "draughts", "game", "variant", "rules", "8x8", "21", "b", "8", "n1", "0"}
_WORD = re.compile(r"[^\W_]+")
_TYPE_TAGS = ("Variant", "GameType", "Rules")
_ENGLISH_BOARD = [ENGLISH_GAME_TYPE, "B", "8", "8", "N1", "0"]
_ONLY_OURS = "only English draughts (GameType 21) and its giveaway variant can be read"
_NUMBER = re.compile(r"[0-9]{1,3}")


@lru_cache(maxsize=256)  # the games of a file share their tags
def variant_called(name: str) -> Variant | None:
    """The variant that people or programs call so. Words that merely mention one name none."""
    words = _WORD.findall(_GIVEAWAY.sub(" ", name).lower())
    if not _PLAIN_WORDS.issuperset(words):
        return None
    if _GIVEAWAY.search(name):
        return Variant.GIVEAWAY
    return Variant.ENGLISH if {"english", "american"}.intersection(words) else None


def named_variant(tags: Mapping[str, str]) -> Variant | None:
    """Giveaway has the `GameType` and most of the rules of English, so only `Variant` can rule it out."""
    if any(variant_called(tags[tag]) is Variant.GIVEAWAY for tag in _TYPE_TAGS if tag in tags):
        return Variant.GIVEAWAY
    return variant_called(tags.get("Variant", ""))


def variant_tags(variant: Variant) -> dict[str, str]:
    return {} if variant is Variant.ENGLISH else {"Variant": variant.capitalize()}


def declared_other_type(tags: Mapping[str, str]) -> tuple[str, str] | None:
    """The tag that says that a game is of another kind, or may be, and the message that refuses it."""
    if tags.keys().isdisjoint(_TYPE_TAGS):
        return None
    for tag in ("GameType", "Variant"):
        value = tags.get(tag, "").strip()
        if value in ("", ENGLISH_GAME_TYPE) or variant_called(value):
            continue
        fields = [part.strip().upper() for part in value.split(",")]
        named = (name for name in _OTHER_NAMES if name.lower() in value.lower())
        if name := next(named, _GAME_TYPES.get(fields[0])):
            size = " (10x10)" if name == "International" else ""
            return tag, f"this is {name} draughts{size}: {_ONLY_OURS}"
        ours = fields[0] == ENGLISH_GAME_TYPE and fields[2:5] == _ENGLISH_BOARD[2 : min(len(fields), 5)]
        if tag == "GameType" and not ours and not value.lower().startswith(_ENGLISH_NAMES):
            return tag, f"unknown game type {quote(value)}: {_ONLY_OURS}"
    for tag in () if named_variant(tags) else _TYPE_TAGS:
        if _GIVEAWAY.search(tags.get(tag, "")):
            cure = 'write [Variant "Giveaway"] or [Variant "English"]'
            return tag, f"{tag} {quote(tags[tag])} may mean giveaway checkers: {cure}"
    return None


def is_declared_ours(tags: Mapping[str, str]) -> bool:
    """Whether the tags of a game that `declared_other_type` let pass say that it has the English moves."""
    names = f"{tags.get('GameType', '')} {tags.get('Variant', '')}".lower().lstrip()
    return names.startswith(ENGLISH_GAME_TYPE) or any(name in names for name in _ENGLISH_NAMES)


def apparent_other_type(tags: Mapping[str, str], tokens: Sequence[Token]) -> str | None:
    """What a game that would not replay seems to be, where its tags do not say."""
    if is_declared_ours(tags):
        return None
    fen = tags.get("FEN", "")
    moves = [token.text for token in tokens if token.kind is Kind.MOVE]
    beyond_our_board = [n for n in _NUMBER.findall(" ".join([fen, *moves])) if 32 < int(n) <= 50]
    lettered = sum(token.kind is Kind.ALGEBRAIC_MOVE for token in tokens)
    if lettered > len(moves) or re.search(r"[WBK,][a-h][1-8]", fen):
        kind = "Russian, Brazilian or Turkish draughts, as its squares have letters"
    elif len(beyond_our_board) > 1 + len(moves) // 10:  # a single one is more likely a slip
        kind = "International draughts (10x10)"
    elif not fen and moves and re.fullmatch(r"2[1-4]\D+(1[7-9]|20)", moves[0]):
        kind = "Italian, Spanish or another draughts in which White moves first"
    else:
        return None
    return f"this looks like {kind}: {_ONLY_OURS}"
