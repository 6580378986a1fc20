import random
import re

import pytest
from playwright.sync_api import expect

from crownhead.engine import Board, Color, DrawRules
from crownhead.engine.pdn import parse_games
from crownhead.engine.settings import SKILL
from crownhead.tools.web.views import outcome_reason
from support.browser import (
    address,
    button,
    centre,
    confirm,
    drag,
    expect_marked,
    expect_piece,
    expect_position,
    holding_back,
    listed_moves,
    play,
    square,
    start_game,
)
from support.web import Server

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_whole_game_against_the_computer(page):
    start_game(page, "Computer", color="White", level=6)
    board, generator = Board(), random.Random(8)
    while not board.outcome():
        board.push(listed_moves(page).nth(len(board.move_stack)).text_content())
        if not board.outcome():
            play(page, str(board.push(generator.choice(board.legal_moves))))

    expect(listed_moves(page)).to_have_text(list(map(str, board.move_stack)))
    expect_position(page, board)
    outcome = board.outcome()  # nearly always the computer's win, but its level has an element of chance
    headline = {Color.BLACK: "Black wins", Color.WHITE: "You win", None: "Draw"}[outcome.winner]
    expect(page.locator("#headline")).to_have_text(headline)
    expect(page.locator("#detail")).to_have_text(f"{outcome_reason(outcome, board)}.")

    with page.expect_download() as download:
        page.get_by_role("link", name="Save PDN").click()
    assert parse_games(download.value.path().read_text())[0].end().move_stack == board.move_stack
    page.get_by_role("link", name="Analyse").click()
    page.wait_for_url("**/analysis?game=*")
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
        for page in (white, watcher):
            expect_marked(page, "movable", [])

        board = Board()

        def take_turns(*moves):
            for move in moves:
                play(pages[board.turn], move)
                board.push(move)
            for page in pages:
                expect(listed_moves(page)).to_have_text(list(map(str, board.move_stack)))
                expect_position(page, board)

        take_turns("11-15", "22-18", "15x22")
        server.kill()
        expect(black.locator("#headline")).to_have_text("Reconnecting…")
        play(white, "25x18")
        expect(white.locator("#saving")).to_have_text("1 waiting")
        expect(white.locator("#headline")).to_have_text("Sending…")
        expect_position(white, board)

        server.start()
        black.reload()
        board.push("25x18")
        take_turns("12-16", "29-25")
        confirm(white, "Resign")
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
    expect_marked(page, "must", [1])
    square(page, 4).click()
    expect(page.get_by_role("alert")).to_have_text("A capture is compulsory: play the piece on 1")

    play(page, "1x10")
    expect_marked(page, "target", [17])
    expect_piece(page, 10, "black man")
    square(page, 17).click()
    expect(listed_moves(page)).to_have_text(["1x10x17"])
    assert [(body["move"], body["ply"]) for body in sent] == [("1x10x17", 0)]
    expect_position(page, "W:W32:B4,17")
    expect_marked(page, "last", [1, 10, 17])


def test_crowning_ends_a_chain(page):
    start_game(page, "Same device", fen="B:W17,26,27:B13")
    play(page, "13x22x31")
    expect(page.locator("#headline")).to_have_text("White to move")
    expect_position(page, "W:W27:BK31")
    expect_marked(page, "target", [])


def test_dragging_tells_chains_apart_and_a_chain_can_be_abandoned(page):
    start_game(page, "Same device", fen=(before := "B:W6,7,14,15:B2"))
    drag(page, 2, 18)
    expect_position(page, before)
    drag(page, 2, 9)
    square(page, 30).click()
    expect_position(page, before)
    drag(page, 2, 11)
    drag(page, 11, 18)
    expect(listed_moves(page)).to_have_text(["2x11x18"])
    expect_position(page, "W:W6,14:B18")


def test_a_jump_is_dragged_to_its_end_where_only_one_path_fits(page):
    start_game(page, "Same device", fen="B:W6,14,30:B2")
    play(page, "2x9")
    button(page, "Cancel the jump").click()
    expect_position(page, "B:W6,14,30:B2")
    drag(page, 2, 18)
    expect(listed_moves(page)).to_have_text(["2x9x18"])


def test_an_eleven_man_ballot_is_dealt(page):
    page.goto("/")
    page.get_by_label("Same device").check()
    page.get_by_label("Opening").select_option("eleven-man")
    button(page, "Start the game").click()
    expect(page.locator("#terms")).to_contain_text("Eleven-man ballot")
    expect(listed_moves(page)).to_have_count(2)
    expect(button(page, "Take back")).to_be_disabled()


def test_unfinished_games_stay_in_the_list_and_can_be_told_apart(page):
    addresses = []
    for _ in range(10):
        start_game(page, "Same device")
        addresses.append(address(page))
    page.go_back()
    expect(page.get_by_label("Same device")).to_be_checked()
    expect(page.get_by_label("White's name")).to_be_visible()
    rows = page.locator("#recent-games a")
    expect(rows).to_have_count(10)
    assert rows.evaluate_all("all => all.map(row => row.href)") == addresses[::-1]
    assert len(set(rows.all_text_contents())) == 10


def test_a_lost_reply_to_joining_loses_no_seat_and_gives_none_away(server, visitor):
    friend, stranger, host = visitor(), visitor(), server.new_game("link")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    friend.route("**/join", lose_the_reply, times=1)
    friend.goto(f"/game/{host.id}")
    host.play("11-15")
    expect(friend.locator("#headline")).to_have_text("Your move")
    stranger.goto(f"/game/{host.id}")
    expect(stranger.locator("#detail")).to_contain_text("You are watching")
    friend.evaluate("id => localStorage.removeItem(`crownhead.1.seat.${id}`)", host.id)
    friend.reload()
    expect(friend.locator("#headline")).to_have_text("Your move")


def test_a_network_failure_is_not_taken_for_a_missing_game(server, page):
    game = server.new_game()
    page.route(f"**/internal/games/{game.id}", lambda route: route.abort())
    page.goto(f"/game/{game.id}")
    expect(page.locator("#headline")).to_have_text("Reconnecting…")
    page.unroute_all()
    expect(page.locator("#headline")).to_have_text("Black to move")
    page.goto("/game/nothing")
    expect(page.locator("#headline")).to_have_text("No game here")


def test_an_unsent_move_and_an_earlier_position_do_not_look_live(page):
    start_game(page, "Same device")
    with holding_back(page, "**/move"):
        play(page, "11-15")
        expect(page.locator("#detail")).to_contain_text("11-15 has not reached the server yet.")
        expect_marked(page, "unconfirmed", [11, 15])
        expect_position(page, Board())
    expect(page.locator("#headline")).to_have_text("White to move")
    page.keyboard.press("Home")
    expect(page.locator("#headline")).to_have_text("An earlier position")
    expect(page.locator(".board.earlier")).to_be_visible()
    button(page, "Back to the game").click()
    expect(page.locator("#headline")).to_have_text("White to move")


def test_a_double_tap_neither_starts_two_games_nor_resigns(page):
    page.goto("/")
    page.get_by_label("Same device").check()
    button(page, "Start the game").evaluate("start => (start.click(), start.click())")
    button(page, "Black resigns").evaluate("resign => (resign.click(), resign.click())")
    button(page, "Sure, Black?").click()
    expect(page.locator("#detail")).to_have_text("Black resigned.")
    page.goto("/")
    expect(page.locator("#recent-games a")).to_have_count(1)


def test_a_hint_points_at_the_winning_move(page):
    start_game(page, "Computer", fen="W:WK19,K23:B12,K28", color="White")
    button(page, "Hint").click()
    expect(page.locator("#detail")).to_have_text("Hint: try 23-27.")
    expect(page.locator(".arrow polygon")).to_be_attached()


def test_a_drill_says_at_once_when_the_win_is_thrown_away(page, tables):
    page.goto("/drills")
    page.get_by_role("button", name="Payne's single-corner win").click()
    play(page, "26-30")
    expect(page.locator("#headline")).to_have_text("26-30 throws the win away")
    button(page, "Take back").click()
    board = Board("W:WK26,K27:B21,K25")
    expect(page.locator("#detail")).to_contain_text("11 plies")
    while not board.outcome():
        play(page, str(board.push(tables.probe_moves(board)[0][0])))
        if not board.outcome():
            board.push(listed_moves(page).nth(len(board.move_stack)).text_content())
    assert len(board.move_stack) == 11
    expect(page.locator("#headline")).to_have_text("You win")


def test_a_drill_is_mined_from_the_tables(page, server, tables):
    page.goto("/drills")
    button(page, "Deal an ending").click()
    expect(page.locator("#headline")).to_have_text("A short win with 4 pieces")
    fen = server.http.get(address(page).replace("/game/", "/internal/games/")).json()["position"]["fen"]
    best, *others = (value for _, value in tables.probe_moves(fen))
    assert (best.result, 7 <= best.plies <= 15) == ("win", True)
    assert others and all(value.result != "win" for value in others)


def test_on_a_phone_the_invitation_is_in_view(visitor):
    phone = visitor(viewport={"width": 320, "height": 568}, is_mobile=True, has_touch=True)
    start_game(phone, "Friend by link")
    expect(phone.locator("#link")).to_be_in_viewport(ratio=1)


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
    expect_position(page, Board())
    expect_marked(page, "movable", [])


def test_on_a_phone_a_king_circles_home_by_touch_and_every_page_fits(visitor):
    size = {"width": 320, "height": 640}
    phone = visitor(viewport=size, is_mobile=True, has_touch=True, reduced_motion="no-preference")
    start_game(phone, "Computer", fen="B:W14,15,22,23:BK10", name="W" * 40)
    for number in (10, 17, 26, 19, 10):
        phone.touchscreen.tap(*centre(phone, number))
    expect(phone.locator("#detail")).to_have_text("White has no pieces left.")
    expect(phone.locator(".piece")).to_have_count(1)

    for path, last_drawn in (
        (address(phone), "#moves button"),
        ("/", "#recent"),
        ("/drills", "#classics button"),
        ("/analysis?fen=B:WK32:BK1", "#bar:not(.idle)"),
    ):
        phone.goto(path)
        phone.wait_for_selector(last_drawn)
        assert phone.evaluate("document.documentElement.scrollWidth") == size["width"]
