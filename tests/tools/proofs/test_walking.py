import random

import pytest
from click.testing import CliRunner

from crownhead.engine import Board, Color, Result, SettingError
from crownhead.engine.pdn import format_game, parse_games, read_games
from crownhead.engine.proof import ProofError, solve
from crownhead.tools.cli import main
from crownhead.tools.proofs import ProofWalk, main_lines
from support.positions import DRAWN_BEYOND_THE_TABLES, WON_BEYOND_THE_TABLES


@pytest.fixture(scope="module")
def proofs(tables):
    fens = DRAWN_BEYOND_THE_TABLES, WON_BEYOND_THE_TABLES
    return [solve(Board(fen), tables, nodes=1_000_000).proof for fen in fens]


def ends_of(line, board):
    """The board at the end of each line, and the comment there."""
    for node in line:
        for variation in node.variations:
            yield from ends_of(variation, board.copy())
        board.push(node.move)
    yield board, line[-1].comment


def test_the_answers_keep_the_claim_against_any_play_and_on_into_the_tables(proofs, tables):
    generator, in_tables = random.Random(0), 0
    for proof in proofs:
        walk = ProofWalk(proof, tables)
        for color, must_win in proof.claims * 4:
            board = walk.start()
            while board.legal_moves and len(board.move_stack) < 24:
                board.push(walk.answer(board) if board.turn is color else generator.choice(board.legal_moves))
                if value := walk.value(board):
                    in_tables += 1
                    assert (value.result if board.turn is color else value.result.opposite).sign >= must_win
    assert in_tables > 20


def test_a_proof_has_no_answer_for_the_loser_or_for_another_position(proofs, tables):
    walk = ProofWalk(proofs[1], tables)
    with pytest.raises(ProofError, match="claims nothing for White"):
        walk.answer(Board("W:W21-32:B1-12"))
    with pytest.raises(ProofError, match="Black wins has no move"):
        walk.answer(Board())


def test_every_line_of_a_win_ends_in_a_win_in_the_tables_or_where_another_goes_on(proofs, tables):
    (game,) = parse_games("".join(map(format_game, main_lines(proofs[1], tables, lines=1000))))
    assert (game.result, game.tags["Event"], game.comment) == ("1-0", "Proof that Black wins", "")
    ends = list(ends_of(game.moves, game.start()))
    for board, comment in ends:
        if value := tables.lookup(board):
            assert (value.result is Result.WIN) == (board.turn is Color.BLACK)
            assert "Black a win" in comment or comment.startswith("Black wins")
        else:
            assert "met this position" in comment
    assert len(ends) > 3


def test_a_draw_has_a_game_for_each_side_with_no_more_lines_than_were_asked_for(proofs, tables):
    games = main_lines(proofs[0], tables, lines=2)
    assert sorted(game.tags["Event"] for game in games) == [
        f"Proof that {side} holds the draw" for side in Color
    ]
    assert {game.result for game in games} == {"1/2-1/2"}
    longest = max(games, key=lambda game: len(list(ends_of(game.moves, game.start()))))
    assert len(list(ends_of(longest.moves, longest.start()))) == 2 and "not shown" in longest.comment
    with pytest.raises(SettingError, match="lines must be from 1"):
        main_lines(proofs[0], tables, lines=0)


def test_the_command_writes_the_lines_only_of_a_proof_that_holds(
    proofs, tables, three_piece_folder, tmp_path
):
    proof, lines = tmp_path / "won.proof", tmp_path / "lines.pdn"
    proofs[1].save(proof)

    def run(*more):
        return CliRunner().invoke(main, ["proof-lines", *map(str, (proof, *more))], catch_exceptions=False)

    assert "fails at" in run("-o", lines, "--dir", three_piece_folder).stderr and not lines.exists()
    assert run("-o", proof).exit_code == 2
    run("-o", lines)
    assert list(read_games(lines)) == parse_games(run().stdout) == main_lines(proofs[1], tables)
