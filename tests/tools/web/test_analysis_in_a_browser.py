import re

from playwright.sync_api import expect

from crownhead.engine import Board
from crownhead.engine.book import Book
from crownhead.tablebase import open_default_tables
from support.browser import button, centre, drag, expect_position, listed_moves, paste, square
from support.web import FIRST_POSITION


def slow_waiting_moves(board, plies):
    """King moves that keep White's win, as far from its end as they can, and repeat nothing."""
    tables, seen = open_default_tables(), {board.fen()}

    def goes_on():
        for move, value in reversed(tables.probe_moves(board)):
            if board.piece_at(move.from_square).king and value.result is tables.probe(board).result:
                board.push(move)
                if board.fen() not in seen and tables.probe(board).plies > 45:
                    seen.add(board.fen())
                    if len(board.move_stack) == plies or goes_on():
                        return True
                board.pop()
        return False

    assert goes_on()
    return " ".join(map(str, board.move_stack))


def test_first_position_in_the_explorer(page):
    page.goto(f"/analysis?fen={FIRST_POSITION}")
    expect(page.locator("#table-value")).to_have_text("White wins in 61 plies")
    rows = page.locator("#table-moves button")
    expect(rows.first).to_have_text("23-27Win in 61")
    expect(rows.last).to_contain_text("Loss in 2")
    expect(rows).to_have_count(6)
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "0")
    expect(page.locator("#chances")).to_have_text("Black 0% · Draw 0% · White 100%")

    for left in (60, 59, 58):
        rows.first.click()
        expect(page.locator("#table-value")).to_have_text(f"White wins in {left} plies")
    page.reload()
    expect(page.locator("#table-value")).to_have_text("White wins in 58 plies")
    page.keyboard.press("Home")
    expect(page).to_have_url(re.compile(rf"/analysis\?study=\w+&fen={FIRST_POSITION}$"))

    page.get_by_label("Position (FEN)").fill("b: wk19, k23: b12, k28")
    page.keyboard.press("Enter")
    expect(page.locator("#table-value")).to_have_text("Draw")


def test_the_engine_shows_its_lines_until_switched_off(page):
    page.goto("/analysis?fen=W:W21-32:B1-8")
    expect(page.locator("#lines button")).to_have_count(3)
    expect(page.locator("#score")).to_have_text(re.compile(r"^\u2212\d+\.\d\d$"))
    expect(page.locator("#explorer")).to_be_hidden()
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", re.compile(r"^1?\d$"))
    page.get_by_role("switch").uncheck()
    expect(page.locator("#lines button")).to_have_count(0)


def test_a_click_on_a_line_plays_it_however_the_lines_change_meanwhile(page):
    page.goto("/analysis?fen=B:W21-28,30,31:B2,3,5-12")
    row = page.locator("#lines button").first
    row.hover()
    pressed = page.evaluate_handle(
        """() => addEventListener("pointerdown", ({ target }) => (window.pressed = target.innerText))"""
    )
    page.mouse.down()
    page.wait_for_function("was => effort.textContent !== was", arg=page.locator("#effort").text_content())
    page.mouse.up()
    expect(listed_moves(page)).to_have_text([pressed.evaluate("() => pressed").split()[1]])
    page.get_by_label("Whole lines").check()
    expect(row.locator(".step").nth(10)).to_be_visible()


def test_a_draw_beside_a_win_in_the_tables_is_explained(page):
    page.goto("/analysis")
    paste(page, f'[FEN "{FIRST_POSITION}"] {slow_waiting_moves(Board(FIRST_POSITION), 76)} *')
    page.keyboard.press("End")
    expect(page.locator("#table-note")).to_contain_text("The tables' win comes too late")
    expect(page.locator("#score")).to_have_text("Draw")
    expect(page.locator("#table-value")).to_have_text("Draw")
    expect(page.locator("#table-moves .win")).to_have_count(0)


def test_the_books_moves_are_beside_the_board(page):
    page.goto("/analysis")
    moves = [str(found.move) for found in Book().moves(Board())]
    expect(page.locator("#book-moves .move")).to_have_text(moves)
    page.locator("#book-moves button", has=page.get_by_text("11-15", exact=True)).click()
    expect(page.locator("#opening")).to_have_text("Old Faithful")


def test_pieces_are_dragged_in_the_editor(page):
    page.goto(f"/analysis?fen={FIRST_POSITION}")
    expect(page.locator("#explorer")).to_be_visible()
    button(page, "Set up").click()
    drag(page, 12, 11)
    page.get_by_label("White man").hover()
    page.mouse.down()
    page.mouse.move(*centre(page, 30))
    page.mouse.up()
    page.mouse.move(*centre(page, 19))
    page.mouse.down()
    page.mouse.move(5, 300, steps=3)
    page.mouse.up()
    expect_position(page, "W:WK23,30:B11,K28")


def test_a_position_is_set_up_judged_by_the_server_and_played_on(page):
    page.goto("/analysis?fen=nonsense")
    expect(page.get_by_role("alert")).to_contain_text("Bad FEN 'nonsense'")
    expect(page.locator(".piece")).to_have_count(24)
    button(page, "Set up").click()
    button(page, "Empty board").click()
    for piece, numbers in (("White king", (26, 27)), ("Black man", (21, 30))):
        page.get_by_label(piece, exact=True).check()
        for number in numbers:
            square(page, number).click()
    page.get_by_label("White", exact=True).check()
    button(page, "Done").click()
    expect(page.get_by_role("alert")).to_contain_text("stands on its crowning row")

    square(page, 30).click()
    page.get_by_label("Black king", exact=True).check()
    square(page, 25).click()
    button(page, "Done").click()
    expect(page.locator("#table-value")).to_have_text("White wins in 11 plies")

    page.get_by_role("link", name="Play on").click()
    expect(page.get_by_label("Position (FEN)")).to_have_value("W:WK26,K27:B21,K25")
    expect(page.get_by_role("heading", name="New game")).to_be_visible()
    expect_position(page, "W:WK26,K27:B21,K25")
