import random
import re

from playwright.sync_api import expect

from crownhead.engine import Board, Color, DrawRules
from crownhead.engine.pdn import parse_games
from crownhead.engine.settings import SKILL
from crownhead.tools.web.views import outcome_reason
from support.browser import button, centre, drag, listed_moves, marked, pieces, play, square, start_game
from support.web import Server

MARKUP = "<img src=x onerror=alert(1)>"


def shows(page, board):
    kinds = {n: f"{str(p.color).lower()} {'king' if p.king else 'man'}" for n, p in board.pieces().items()}
    return pieces(page) == kinds


def test_a_whole_game_against_the_computer(page):
    start_game(page, "Computer", color="White", level=6)
    board, generator = Board(), random.Random(8)
    while not board.outcome():
        board.push(listed_moves(page).nth(len(board.move_stack)).text_content())
        if not board.outcome():
            play(page, str(board.push(generator.choice(board.legal_moves))))

    expect(listed_moves(page)).to_have_text(list(map(str, board.move_stack)))
    assert shows(page, board)
    outcome = board.outcome()  # nearly always the computer's win, but its level has an element of chance
    headline = {Color.BLACK: "Black wins", Color.WHITE: "You win", None: "Draw"}[outcome.winner]
    expect(page.locator("#headline")).to_have_text(headline)
    expect(page.locator("#detail")).to_have_text(f"{outcome_reason(outcome, board)}.")

    with page.expect_download() as download:
        page.get_by_role("link", name="Save PDN").click()
    assert parse_games(download.value.path().read_text())[0].end().move_stack == board.move_stack
    page.get_by_role("link", name="Analyse").click()
    page.wait_for_url("**/analysis?fen=*")
    expect(listed_moves(page)).to_have_count(len(board.move_stack))


def test_two_browsers_play_over_the_link_through_a_restart(visitor, tmp_path):
    with Server(tmp_path / "games.sqlite") as server:
        black, white, watcher = pages = [visitor(server.url) for _ in range(3)]
        start_game(black, "Friend by link", name=MARKUP)
        link = black.locator("#link").input_value()
        white.goto(link)
        expect(black.locator("#invitation")).to_be_hidden()
        watcher.goto(link)
        expect(watcher.locator("#detail")).to_contain_text("You are watching")
        expect(white.locator("#far-player .name")).to_have_text(MARKUP)
        assert marked(white, "movable") == marked(watcher, "movable") == []

        board = Board()

        def take_turns(*moves):
            for move in moves:
                play(pages[board.turn], move)
                board.push(move)
            for page in pages:
                expect(listed_moves(page)).to_have_text(list(map(str, board.move_stack)))
                assert shows(page, board)

        take_turns("11-15", "22-18", "15x22")
        server.kill()
        expect(black.locator("#headline")).to_have_text("Reconnecting…")
        play(white, "26x17")
        expect(white.get_by_role("alert")).to_have_text("The server cannot be reached")
        assert shows(white, board)

        server.start()
        black.reload()
        expect(white.locator("#headline")).to_have_text("Your move")
        take_turns("25x18", "12-16", "29-25")
        button(white, "Resign").click()
        button(white, "Are you sure?").click()
        expect(black.locator("#headline")).to_have_text("You win")
        expect(watcher.locator("#detail")).to_have_text("White resigned.")


def test_the_form_offers_every_level_and_draw_rule_and_deals_an_opening(page):
    page.goto("/")
    rules = page.get_by_label("Draw rules")
    assert rules.evaluate("list => [...list.options].map(option => option.value)") == list(DrawRules)
    assert page.get_by_role("slider").evaluate("range => [+range.min, +range.max]") == [
        SKILL.least,
        SKILL.most,
    ]
    page.get_by_label("Same device").check()
    rules.select_option("fifty-move")
    page.get_by_label("Opening").select_option("three-move")
    button(page, "Start the game").click()
    expect(page.locator("#terms")).to_have_text(re.compile(r"Three-move opening no\. \d+ · 50-move rule"))
    expect(listed_moves(page)).to_have_count(3)


def test_a_forced_double_jump_is_shown_entered_by_hops_and_sent_once(page):
    start_game(page, "Same device", fen="B:W6,14,32:B1,4")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json))
    assert marked(page, "must") == [1]
    square(page, 4).click()
    expect(page.get_by_role("alert")).to_have_text("A capture is compulsory: play the piece on 1")

    play(page, "1x10")
    assert (marked(page, "target"), pieces(page)[10]) == ([17], "black man")
    square(page, 17).click()
    expect(listed_moves(page)).to_have_text(["1x10x17"])
    assert sent == [{"move": "1x10x17", "ply": 0}]
    assert (sorted(pieces(page)), marked(page, "last")) == ([4, 17, 32], [1, 10, 17])


def test_crowning_ends_a_chain(page):
    start_game(page, "Same device", fen="B:W17,26,27:B13")
    play(page, "13x22x31")
    expect(page.locator("#headline")).to_have_text("White to move")
    assert pieces(page) == {27: "white man", 31: "black king"}
    assert marked(page, "target") == []


def test_dragging_tells_chains_apart_and_a_chain_can_be_abandoned(page):
    start_game(page, "Same device", fen="B:W6,7,14,15:B2")
    before = pieces(page)
    drag(page, 2, 18)
    assert pieces(page) == before
    drag(page, 2, 9)
    square(page, 30).click()
    assert pieces(page) == before
    drag(page, 2, 11)
    drag(page, 11, 18)
    expect(listed_moves(page)).to_have_text(["2x11x18"])
    assert sorted(pieces(page)) == [6, 14, 18]


def test_a_game_by_keyboard_alone(page):
    start_game(page, "Same device")
    square(page, 11).focus()
    for key in ("Enter", "ArrowUp", "ArrowLeft", "Space"):
        page.keyboard.press(key)
    expect(listed_moves(page)).to_have_text(["11-16"])
    expect(square(page, 16)).to_have_accessible_name("Square 16, black man")

    assert centre(page, 1) > centre(page, 32)
    page.keyboard.press("f")
    assert centre(page, 1) < centre(page, 32)
    page.keyboard.press("Home")
    assert (11 in pieces(page), marked(page, "movable")) == (True, [])


def test_on_a_phone_a_king_circles_home_by_touch_and_every_page_fits(visitor):
    size = {"width": 360, "height": 640}
    phone = visitor(viewport=size, is_mobile=True, has_touch=True, reduced_motion="no-preference")
    start_game(phone, "Computer", fen="B:W14,15,22,23:BK10", name="W" * 40)
    for number in (10, 17, 26, 19, 10):
        phone.touchscreen.tap(*centre(phone, number))
    expect(phone.locator("#detail")).to_have_text("White has no pieces left.")
    expect(phone.locator(".piece")).to_have_count(1)

    for path, last_drawn in (
        (phone.url, "#moves button"),
        ("/", "#recent"),
        ("/analysis?fen=B:WK32:BK1", "#explorer"),
    ):
        phone.goto(path)
        phone.wait_for_selector(last_drawn)
        assert phone.evaluate("document.documentElement.scrollWidth") == size["width"]
