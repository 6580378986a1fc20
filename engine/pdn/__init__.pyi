from .game import Game as Game, Node as Node, PdnError as PdnError
from .reader import parse_games as parse_games, read_games as read_games
from .writer import format_game as format_game
