"""Analysis, reviews, problems and repertoires go by the rules of giveaway where those are named."""

import json

import pytest
from click.testing import CliRunner

from crownhead.engine import Board, Limits, Result, Variant, VariantError
from crownhead.engine.book import Book
from crownhead.engine.pdn import parse_games
from crownhead.tablebase import Tablebase, build_tables, find_positions
from crownhead.tools.analysis import analyse, annotate_game
from crownhead.tools.cli import main
from crownhead.tools.repertoire import check_repertoire
from crownhead.tools.repertoire.examiner import situation
from crownhead.tools.study import check_problem

QUICK = Limits(nodes=3000)
# Black's only move takes White's last piece.
LAST_PIECE = "B:W18:B14"
TWO_KINGS = "B:WK9:BK1,K29"


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("both")
    for variant in Variant:
        build_tables(folder, pieces=3, variant=variant)
    return folder


@pytest.fixture(scope="module")
def giveaway(both):
    return Tablebase(both, variant="giveaway")


@pytest.fixture
def run(both):
    def objects(*arguments, **options):
        words = [*map(str, arguments), "--dir", str(both), "--json"]
        return [
            *map(
                json.loads,
                CliRunner().invoke(main, words, catch_exceptions=False, **options).stdout.splitlines(),
            )
        ]

    return objects


def test_taking_the_last_piece_loses(run, tmp_path):
    (tmp_path / "list.txt").write_text(LAST_PIECE)
    for source in (LAST_PIECE, tmp_path / "list.txt"):
        results = [run("analyse", source, "--depth", 2, "--variant", name)[0]["result"] for name in Variant]
        assert results == ["win", "loss"]
    assert run("problem", "check", LAST_PIECE, "--variant", "giveaway")[0]["result"] == "loss"


def test_the_english_book_and_its_names_stay_out(run):
    assert run("analyse", "11-15", "--depth", 2, "--variant", "giveaway")[0]["book"] == []
    (game,) = parse_games('[Variant "Giveaway"] 1. 11-15 23-19 2. 8-11 *')
    annotated = annotate_game(game, None, Limits(nodes=300), book=Book())
    assert annotated.left_book is None and "Opening" not in annotated.game.tags


def test_each_game_of_a_file_is_reviewed_by_its_own_rules(run, tmp_path):
    game = f'[FEN "{LAST_PIECE}"] 14x23 *\n'
    (tmp_path / "both.pdn").write_text(f'{game}[Variant "Giveaway"] {game}')
    reviewed = run("annotate", tmp_path / "both.pdn", "--depth", 2, "--threads", 1)
    assert [game["moves"][0]["result"] for game in reviewed] == ["win", "loss"]


def test_a_win_that_is_thrown_away_is_proved_to_be(giveaway, tables, tmp_path):
    (best, _), *_, (worst, _) = giveaway.probe_moves(Board(TWO_KINGS, variant="giveaway"))
    (game,) = parse_games(f'[Variant "Giveaway"] [FEN "{TWO_KINGS}"] {worst} *')
    (review,) = annotate_game(game, giveaway, QUICK).reviews
    assert (review.throws_away, review.best.moves[0]) == (Result.WIN, best)
    (fault,) = check_repertoire([game], giveaway, QUICK, book=Book(), cache=tmp_path, threads=1).faults
    assert (fault.better, fault.proved) == (best, True)
    with pytest.raises(VariantError):
        annotate_game(game, tables, QUICK)


def test_a_repertoires_searches_are_kept_apart_from_the_other_variants():
    assert situation(Board()) != situation(Board(variant="giveaway"))


def test_beyond_the_tables_the_solver_agrees_with_them(giveaway):
    proved = 0
    for found in find_positions(giveaway, "MMvM", no_captures=True, min_moves=2, limit=6, seed=1):
        findings = analyse(Board(found.fen, variant="giveaway"), None, Limits(nodes=150_000))
        report = check_problem(found.fen, None, time=None, nodes=20_000, variant="giveaway")
        assert {findings.result, report.result} <= {None, found.result}
        assert report.game().variant is Variant.GIVEAWAY
        proved += bool(findings.result and report.result)
    assert proved
