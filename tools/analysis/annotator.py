"""Annotating one game, or many on all cores."""

import copy
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Future

from ...engine.arguments import require, require_callback, require_list
from ...engine.book import Book
from ...engine.endgame.tables import EndgameTables, require_tables
from ...engine.engine import Engine
from ...engine.errors import SettingError
from ...engine.limits import Limits
from ...engine.pdn.game import Game
from ...engine.rules.draws import DrawRules
from ...engine.rules.variant import Variant
from ...engine.runtime.workers import open_workers, results_in_order
from .analyst import Analyst
from .annotated_game import AnnotatedGame, VariationFault
from .hindsight import Turn, turns_of, walk_back
from .losing_move import find_losing_move
from .notes import note_fault, with_notes
from .review import Review
from .variations import variations_of

DEFAULT_LIMITS = Limits(nodes=300_000)
HASH_MB = 32
# So many games are begun for each thread, so that none waits while a long one holds up the output.
GAMES_AHEAD = 4


def annotate_game(
    game: Game,
    tables: EndgameTables | None,
    limits: Limits = DEFAULT_LIMITS,
    *,
    engine: Engine | None = None,
    book: Book | None = None,
    draw_rules: DrawRules | str | None = None,
    variations: bool = True,
    progress: Callable[[int, int], None] | None = None,
    report: Callable[[int, Review], None] | None = None,
) -> AnnotatedGame:
    """Review a game from its end, in this thread. `limits` is for each search.

    An `engine` should have the same tables. The draw rules are the game's own, unless others are given.
    `report` gets each ply of the main line, from 1, with its review. `progress` gets the moves done and the
    moves in all before every search, and may raise an exception to cancel.
    """
    require("game", game, Game)
    require("engine", engine, Engine | None, "an Engine or None")
    require_tables(tables, game.variant)
    _check(limits, book, progress, report)
    game = copy.deepcopy(game)  # its variations are marked in place
    turns = turns_of(game, DrawRules(draw_rules or game.draw_rules))
    branches = list(variations_of(game, turns)) if variations else []
    done, total = 0, len(turns) + sum(len(branch.turns) for branch in branches)

    def tell_progress() -> None:
        if progress:
            progress(done, total)

    def review_line(line: list[Turn], replaced: Review | None) -> deque[Review]:
        nonlocal done
        reviews: deque[Review] = deque()
        for review in walk_back(line, analyst, replaced):
            reviews.appendleft(review)
            done += 1
            if report and line is turns:
                report(len(line) + 1 - len(reviews), review)
        return reviews

    engine = engine or Engine(tables=tables, hash_mb=HASH_MB)
    engine.new_game()  # so that the reviews do not depend on what this engine looked at before
    analyst = Analyst(engine, tables, limits, tell_progress, book)
    try:
        reviews, faults = review_line(turns, None), []
        reviewed = {id(node): review for node, review in zip(game.moves, reviews, strict=True)}
        for branch in branches:
            moves = branch.lead
            replaced = reviewed[id(branch.replaced)]
            for node, review in zip(branch.nodes, review_line(branch.turns, replaced), strict=True):
                reviewed[id(node)] = review
                moves = *moves, node.move
                # A variation repeats a move where it goes on past the end of its line.
                is_told = replaced.judgement and moves == (*branch.lead, replaced.move)
                if review.judgement and not is_told:
                    note_fault(node, review)
                    faults.append(VariationFault(moves, review))
    finally:
        analyst.release_solver()
    tell_progress()
    left_book = None if book is None else _first_ply_out_of(book, turns)
    noted, losing_move = with_notes(game, reviews, left_book), find_losing_move(reviews, game.result)
    return AnnotatedGame(noted, tuple(reviews), losing_move, left_book, tuple(faults))


def annotate(
    games: Iterable[Game],
    tables: EndgameTables | Mapping[Variant, EndgameTables] | None,
    limits: Limits = DEFAULT_LIMITS,
    *,
    threads: int | None = None,
    report: Callable[[Review], None] | None = None,
    book: Book | None = None,
    draw_rules: DrawRules | str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Iterator[AnnotatedGame]:
    """The games in their order, each reviewed on one thread. `report` is told of each move in turn.

    For games of both variants, `tables` may map each to its own. `progress` is told how many moves have been
    reviewed so far, from any of the threads.
    """
    require_list("games", games, "Games")
    sets = tables if isinstance(tables, Mapping) else dict.fromkeys(Variant, tables)
    for each in sets.values():
        require_tables(each)
    _check(limits, book, progress, report)
    engines, counting, abandoned = threading.local(), threading.Lock(), threading.Event()
    moves_done = 0

    def work(game: Game) -> AnnotatedGame:
        counted = 0

        def count_moves(done: int, _: int) -> None:
            nonlocal counted, moves_done
            if abandoned.is_set():
                raise CancelledError
            with counting:
                for _ in range(done - counted):
                    counted, moves_done = counted + 1, moves_done + 1
                    if progress:
                        progress(moves_done)

        own, variant = vars(engines), game.variant  # of this thread
        if variant not in own:
            own[variant] = Engine(tables=sets.get(variant), hash_mb=HASH_MB, variant=variant)
        return annotate_game(
            game,
            sets.get(variant),
            limits,
            engine=own[variant],
            book=book,
            draw_rules=draw_rules,
            progress=count_moves,
        )

    with open_workers(threads) as workers:

        def begin(game: Game) -> Future[AnnotatedGame]:
            require("each game", game, Game)
            return workers.submit(work, game)

        try:
            for annotated in results_in_order(map(begin, games), GAMES_AHEAD * workers.count):
                if report:
                    for review in annotated.reviews:
                        report(review)
                yield annotated
        finally:
            abandoned.set()  # or Ctrl-C would wait for whole games


def _check(limits: Limits, book: object, progress: object, report: object) -> None:
    require("limits", limits, Limits, "Limits, such as Limits(depth=10)")
    require("book", book, Book | None, "a Book or None")
    require_callback("progress", progress)
    require_callback("report", report)
    if not limits.is_bounded:
        raise SettingError("annotating needs a limit of depth, nodes or time")


def _first_ply_out_of(book: Book, turns: list[Turn]) -> int | None:
    """None also for a game that never was in the book."""
    if turns and turns[0].board in book:
        for ply, turn in enumerate(turns, 1):
            if all(turn.move != listed.move for listed in book.moves(turn.board)):
                return ply
    return None
