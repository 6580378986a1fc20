"""Analysis and reviews give results as the game would end, and by the position alone."""

import pytest

from crownhead.engine import Board, Limits, Line, Result, Score, Value, move_verdict, verdict
from crownhead.engine.book import Book
from crownhead.engine.pdn import Game, format_game, parse_games
from crownhead.engine.proof import result_in_game, solve
from crownhead.tools.analysis import analyse, annotate_game
from crownhead.tools.analysis.lines.exact import corrected
from crownhead.tools.analysis.notes import summary_text
from support.cases import CASES, case
from support.commands import crownhead, crownhead_json
from support.positions import FIRST_POSITION

QUICK = Limits(nodes=5000)
NEARLY_OUT = CASES / "count-nearly-out.pdn"


def test_the_verdict_has_the_tables_distance_only_while_it_holds(tables, wdl_tables):
    board = case("count-nearly-out.pdn").end()
    assert (tables.probe(board), verdict(board, tables)) == (Value(Result.WIN, 29), Value(Result.DRAW))
    assert verdict(board, wdl_tables) == Value(Result.DRAW)
    board.draw_rules = "none"
    assert (verdict(board, tables), verdict(board, wdl_tables)) == (Value(Result.WIN, 29), Value(Result.WIN))
    assert move_verdict(Board(FIRST_POSITION), "23-27", tables) == Value(Result.WIN, 61)
    assert verdict(Board(), tables) is verdict(Board(FIRST_POSITION), None) is None


def test_tables_with_no_distances_prove_a_short_win_to_its_end(wdl_tables):
    assert verdict(Board("W:WK26,K27:B21,K25"), wdl_tables) == Value(Result.WIN)


@pytest.mark.usefixtures("tables")
def test_analyse_calls_a_win_that_comes_too_late_a_draw():
    (fields,) = crownhead_json("analyse", NEARLY_OUT, "--move", "end")
    assert {(line["result"], line["proved"], line["plies"]) for line in fields["lines"]} == {
        ("draw", True, None)
    }
    shown = crownhead("analyse", NEARLY_OUT, "--move", "end", "--draw-rules", "none").stdout
    assert "win in 29 plies (exact)" in shown


def test_no_move_wins_a_game_that_is_already_drawn(tables):
    lines = analyse(case("repeats-a-won-ending.pdn").end(), tables, QUICK, multipv=3, hash_mb=1).lines
    assert {(line.result, line.score.cp) for line in lines} == {(Result.DRAW, 0)}


def test_a_review_finds_a_win_thrown_away_by_repetition(tables):
    game = case("repeats-a-won-ending.pdn")
    annotated = annotate_game(game, tables, QUICK)
    assert [review.throws_away for review in annotated.reviews] == [None] * 7 + [Result.WIN]
    assert "4... 26-23??" in summary_text(annotated)
    game.tags["DrawRules"] = "forty-move"
    assert not any(review.judgement for review in annotate_game(game, tables, QUICK).reviews)


def test_and_beyond_the_tables(tables):
    (game,) = parse_games('[FEN "B:WK19,K23,K32,K31:BK1"] 1-5 23-26 5-1 26-23 1-5 23-26 5-1 26-23 *')
    *_, last = annotate_game(game, tables, QUICK).reviews
    assert last.misses_a_win and last.judgement


def test_a_review_finds_the_move_that_let_the_count_run_out(tables):
    game = case("count-nearly-out.pdn")
    reviews = annotate_game(game, tables, QUICK).reviews
    thrown = [ply for ply, review in enumerate(reviews) if review.throws_away is Result.WIN]
    before = Game(game.tags, game.moves[: thrown[-1]]).end()
    assert verdict(before, tables).result is Result.WIN
    assert {review.result for review in reviews[thrown[-1] :]} == {Result.DRAW}


def test_a_verdict_on_a_move_does_not_depend_on_the_result_tag(tables):
    text = '[Result "{}"] [FEN "B:W19,K22,K26,K28:BK1,3,K27"] 1. 27-24 *'
    games = [parse_games(text.format(result))[0] for result in ("0-1", "1/2-1/2")]
    lost, drawn = (annotate_game(game, tables, QUICK) for game in games)
    assert lost.reviews == drawn.reviews
    assert "may yet be a draw, which takes the table KKKMvKKM" in summary_text(lost)  # and so it is


def test_bad_moves_in_variations_are_marked_once(tables):
    limits = Limits(nodes=50_000)
    annotated = annotate_game(case("repertoire.pdn"), tables, limits)
    marked = [(len(fault.moves), str(fault.moves[-1])) for fault in annotated.variation_faults]
    assert {(5, "8-12"), (9, "6-10")} <= set(marked)
    assert annotated.game.moves[4].variations[0][0].nags
    assert "3. 8-12?" in summary_text(annotated)
    text = format_game(annotated.game)
    assert format_game(annotate_game(parse_games(text)[0], tables, limits).game) == text


def test_the_book_knows_that_a_gambit_is_sound_where_a_short_search_does_not(tables):
    (game,) = parse_games("1. 10-14 22-18 2. 12-16 24-20 3. 8-12 *")
    losing = annotate_game(game, tables, QUICK, book=Book()).losing_move
    assert (str(losing.move), str(losing.better)) == ("8-12", "16-19")


def test_a_move_that_may_win_is_not_proved_to_draw(tables):
    """27-23 wins in 69 plies, which is more than the solver shows to come in time."""
    (game,) = parse_games('[FEN "B:W11,K20:B9,17,K27"] 1. 27-24 *')
    assert summary_text(annotate_game(game, tables, QUICK)).endswith(" at least draws (proved).")


@pytest.mark.usefixtures("tables")
@pytest.mark.parametrize("command", [["solve"], ["tb", "line"]], ids=" ".join)
def test_a_result_that_ignores_the_draw_rules_comes_with_the_verdict(command):
    for name, bare in (("count-nearly-out.pdn", "win"), ("repeats-a-won-ending.pdn", "loss")):
        (fields,) = crownhead_json(*command, CASES / name, "--move", "end")
        assert (fields["result"], fields["verdict"]) == (bare, "draw")
    assert "Under the acf draw rules: draw" in crownhead(*command, NEARLY_OUT, "--move", "end").stdout
    assert "draw rules" not in crownhead(*command, FIRST_POSITION).stdout


@pytest.mark.parametrize(("moves", "result"), [([], Result.WIN), (["1-6"], Result.LOSS)])
def test_the_solvers_result_is_not_known_in_a_game_whose_count_is_nearly_out(tables, moves, result):
    for waiting, in_game in ((0, result), (19, None)):
        board = Board("B:WK22,K23:BK1,K14,K15", draw_rules="forty-move")
        for move in ["1-5", "23-27", "5-1", "27-23"] * waiting + moves:
            board.push(move)
        solution = solve(board, tables, nodes=50_000_000)
        assert (solution.result, result_in_game(board, solution, tables)) == (result, in_game)


@pytest.mark.parametrize(("cp", "plies"), [(0, 2), (8, 2), (-8, 2), (60, 1)])
def test_a_proved_draw_keeps_the_searchs_line_if_that_ended_in_a_draw_too(cp, plies):
    board = Board()
    moves = board.push("11-15"), board.push("23-19")
    shown = corrected(Line(Score(cp, board.turn), moves), Line(Score(0, board.turn), moves[:1], True))
    assert (shown.result, shown.score.cp, shown.moves) == (Result.DRAW, 0, moves[:plies])
