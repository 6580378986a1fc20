from .decks import DECKS as DECKS, deck as deck
from .names import OpeningName as OpeningName, opening_name as opening_name
from .opening import Opening as Opening
from .random_lines import random_openings as random_openings
from .reader import read_openings as read_openings
