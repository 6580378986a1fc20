import pytest
from playwright.sync_api import expect

from crownhead.engine import Board
from crownhead.engine.pdn import parse_games
from crownhead.engine.proof import solve
from crownhead.tools.proofs import ProofWalk
from support.browser import button, expect_position, listed_moves, play
from support.positions import DRAWN_BEYOND_THE_TABLES, WON_BEYOND_THE_TABLES

pytestmark = pytest.mark.slow


def test_the_engines_proof_of_a_draw_is_walked_from_either_side_and_saved(page):
    page.goto(f"/analysis?fen={DRAWN_BEYOND_THE_TABLES}")
    expect(page.locator("#effort")).to_have_text("Proved")
    page.get_by_role("link", name="Walk the proof").click()
    expect(page.locator("#headline")).to_have_text("White holds the draw")
    play(page, "14-18")
    expect(listed_moves(page)).to_have_count(2)
    button(page, "Play White").click()
    expect(page.locator("#headline")).to_have_text("Black holds the draw")
    expect(listed_moves(page)).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="Save PDN").click()
    assert [game.result for game in parse_games(download.value.path().read_text("utf-8"))] == ["1/2-1/2"] * 2


def test_a_saved_proof_answers_each_move_and_goes_on_into_the_tables(page, tables, tmp_path):
    proof = solve(Board(WON_BEYOND_THE_TABLES), tables).proof
    proof.save(tmp_path / "won.proof")
    (tmp_path / "games.pdn").write_text("1. 11-15 *")
    page.goto("/proof")
    page.get_by_label("Open a proof").set_input_files(tmp_path / "games.pdn")
    expect(page.locator("#fault")).to_contain_text("not a Crownhead proof")
    page.get_by_label("Open a proof").set_input_files(tmp_path / "won.proof")

    walk = ProofWalk(proof, tables)
    board = walk.start()
    while True:
        board.push(walk.answer(board))
        expect(listed_moves(page)).to_have_count(len(board.move_stack))
        expect_position(page, board)
        if walk.value(board):
            break
        play(page, str(board.push(board.legal_moves[-1])))
    expect(page.locator("#detail")).to_contain_text("Black wins")
    button(page, "First position").click()
    expect(page.locator("[aria-current=step]")).to_have_text(str(board.move_stack[0]))
