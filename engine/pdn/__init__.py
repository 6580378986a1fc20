"""Games in Portable Draughts Notation: a streaming reader, and a writer of PDN 3.0."""

from .game import Game, Node, PdnError
from .reader import parse_games, read_games
from .writer import format_game

__all__ = ["Game", "Node", "PdnError", "format_game", "parse_games", "read_games"]
