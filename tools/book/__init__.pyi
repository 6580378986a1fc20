from .builder import BuildReport as BuildReport, build_book as build_book
from .summary import BallotScore as BallotScore, BookSummary as BookSummary, summarise_book as summarise_book
