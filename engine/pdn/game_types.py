"""Telling other kinds of draughts from ours, so that they are refused by name and not as illegal moves."""

import re
from collections.abc import Mapping, Sequence

from ..errors import quote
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
_VARIANTS = [*_GAME_TYPES.values(), "Frysk", "Antidraughts", "Breakthrough", "10x10"]
_GIVEAWAY = re.compile(
    r"give\W?away|suicid|losing|loser|mis[e\u00e8]re|anti\W?checkers|poddavki|qui\Wperd|reverse\W?checkers",
    re.IGNORECASE,
)
_TYPE_TAGS = ("Variant", "GameType", "Rules")
_ENGLISH_NAMES = ("english", "american", "checkers")
_ENGLISH_BOARD = [ENGLISH_GAME_TYPE, "B", "8", "8", "N1", "0"]
_ONLY_OURS = "only English draughts (GameType 21) can be read"
_NUMBER = re.compile(r"[0-9]{1,3}")


def declared_other_type(tags: Mapping[str, str]) -> tuple[str, str] | None:
    """The tag that says that a game is of another kind, and the message that refuses it."""
    if tags.keys().isdisjoint(_TYPE_TAGS):
        return None
    for tag in _TYPE_TAGS:
        if tag in tags and _GIVEAWAY.search(tags[tag]):
            return tag, f"this is giveaway checkers ({tag} {quote(tags[tag])}): {_ONLY_OURS}"
    for tag in ("GameType", "Variant"):
        value = tags.get(tag, "").strip()
        if value in ("", ENGLISH_GAME_TYPE):
            continue
        fields = [part.strip().upper() for part in value.split(",")]
        name = next((name for name in _VARIANTS if name.lower() in value.lower()), _GAME_TYPES.get(fields[0]))
        if name:
            size = " (10x10)" if name == "International" else ""
            return tag, f"this is {name} draughts{size}: {_ONLY_OURS}"
        ours = fields[0] == ENGLISH_GAME_TYPE and fields[2:5] == _ENGLISH_BOARD[2 : min(len(fields), 5)]
        if tag == "GameType" and not ours and not value.lower().startswith(_ENGLISH_NAMES):
            return tag, f"unknown game type {quote(value)}: {_ONLY_OURS}"
    return None


def is_declared_ours(tags: Mapping[str, str]) -> bool:
    """Whether the tags of a game that `declared_other_type` let pass say that it is English."""
    variant = tags.get("Variant", "").lower()
    return bool(tags.get("GameType", "").strip()) or any(name in variant for name in _ENGLISH_NAMES)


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
