import re

from playwright.sync_api import expect

from crownhead.engine.pdn import parse_games
from support.browser import button, listed_moves, pieces, play, square
from support.web import FIRST_POSITION

MARKUP = "<b>bold</b><script>alert(1)</script>"
TWO_GAMES = f"""[Black "{MARKUP}"]
[White "Zoë"]
1. 11-15 {{{MARKUP}}} 23-19 (22-18 15x22) 2. 8-11 *

[Black "Second"]
1. 9-13 *
"""


def test_first_position_in_the_explorer(page):
    page.goto(f"/analysis?fen={FIRST_POSITION}")
    expect(page.locator("#table-value")).to_have_text("White wins in 61 plies")
    rows = page.locator("#table-moves button")
    expect(rows.first).to_have_text("23-27Win in 61")
    expect(rows.last).to_contain_text("Loss in 2")
    expect(rows).to_have_count(6)
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "0")

    for left in (60, 59, 58):
        rows.first.click()
        expect(page.locator("#table-value")).to_have_text(f"White wins in {left} plies")
    page.reload()
    expect(page.locator("#table-value")).to_have_text("White wins in 58 plies")
    page.keyboard.press("Home")
    expect(page).to_have_url(f"/analysis?fen={FIRST_POSITION}")

    page.get_by_label("Position (FEN)").fill("b: wk19, k23: b12, k28")
    page.keyboard.press("Enter")
    expect(page.locator("#table-value")).to_have_text("Draw")


def test_the_engine_shows_its_lines_until_switched_off(page):
    page.goto("/analysis?fen=W:W21-32:B1-8")
    expect(page.locator("#lines button")).to_have_count(3)
    expect(page.locator("#score")).to_have_text(re.compile(r"^\u2212\d+\.\d\d$"))
    expect(page.locator("#explorer")).to_be_hidden()
    assert int(page.get_by_role("meter").get_attribute("aria-valuenow")) < 25
    page.get_by_role("switch").uncheck()
    expect(page.locator("#lines button")).to_have_count(0)


def test_a_file_is_loaded_stepped_through_varied_and_saved(page):
    page.goto("/analysis")
    page.get_by_role("switch").uncheck()
    button(page, "Load PDN").click()
    file = {"name": "two.pdn", "mimeType": "text/plain", "buffer": TWO_GAMES.encode("cp1252")}
    page.get_by_label("Open a file").set_input_files(file)
    expect(listed_moves(page)).to_have_text(["11-15", "23-19", "22-18", "15x22", "8-11"])
    expect(page.locator(".comment")).to_have_text(MARKUP)
    expect(page.locator(".name")).to_have_text(["Zoë", MARKUP])

    button(page, "Next move").click()
    play(page, "24-20")
    expect(page.locator("[aria-current=step]")).to_have_text("24-20")
    with page.expect_download() as download:
        button(page, "Save PDN").click()
    [saved] = parse_games(download.value.path().read_text(encoding="utf-8"))
    [expected] = parse_games(f"1. 11-15 {{{MARKUP}}} 23-19 (22-18 15x22) (24-20) 2. 8-11 *")
    assert (saved.moves, saved.tags["Black"]) == (expected.moves, MARKUP)

    page.get_by_label("Game in the file").select_option(index=1)
    expect(listed_moves(page)).to_have_text(["9-13"])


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
    expect(page.locator(".piece")).to_have_count(4)
    assert pieces(page)[25] == "black king"
