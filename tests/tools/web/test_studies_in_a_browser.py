"""The main paths are repeated in Firefox, and behind nginx."""

import random
import re

import pytest
from playwright.sync_api import expect

from crownhead.engine import Board
from crownhead.engine.pdn import Game, format_game, parse_games
from support.browser import (
    address,
    await_saved,
    button,
    choose_game,
    confirm,
    enter_room,
    expect_piece,
    expect_position,
    holding_back,
    listed_moves,
    load_file,
    paste,
    play,
    play_all,
    start_game,
)
from support.web import FIRST_POSITION

pytestmark = pytest.mark.slow

MARKUP = "<b>bold</b><script>alert(1)</script>"
GAMES = f"""[Black "{MARKUP}"]
[White "Zo\u00eb"]
[Event "Open"]
1. 11-15 {{{MARKUP}}} 23-19 (22-18 15x22) 2. 8-11 1-0

[Black "Second"]
1. 9-13 1/2-1/2

[Black "Too long"] [FEN "B:WK32:BK1"] {"1-5 32-28 5-1 28-32 " * 501} *

[FEN "nonsense"]
1. 9-13 *
"""


@pytest.fixture(params=["chromium", "firefox", "proxied"])
def any_page(request):
    return request.getfixturevalue("page" if request.param == "chromium" else f"{request.param}_page")


def test_variations_outlive_another_position_back_and_a_closed_page(any_page):
    page = any_page
    enter_room(page)
    play_all(page, "11-15", "23-19")
    button(page, "Previous move").click()
    play_all(page, "22-18")
    page.get_by_label("Position (FEN)").fill(FIRST_POSITION)
    button(page, "Go").click()
    expect(listed_moves(page)).to_have_count(0)
    page.evaluate("history.back()")
    expect(listed_moves(page)).to_have_text(["11-15", "23-19", "22-18"])
    page.get_by_label("Comment", exact=True).fill("Typed just before leaving")
    page.goto("/")
    page.locator("#study-list a", has_text="11-15 23-19").click()
    expect(page.locator(".variation .comment")).to_have_text("Typed just before leaving")


def test_a_file_and_the_variations_in_its_games_are_kept(any_page):
    page = any_page
    enter_room(page)
    load_file(page, GAMES.encode("cp1252"))
    expect(page.locator("#found-count")).to_have_text("3 games")
    expect(page.locator("#faults summary")).to_have_text("1 game could not be read")
    page.get_by_label("Search").fill("zoe")
    expect(page.locator("#found button")).to_have_text([re.compile("Zo\u00ebOpen.*1-0$")])
    page.get_by_label("Search").fill("")
    expect(page.locator("#found-count")).to_have_text("3 games")
    choose_game(page, "Zo\u00eb")
    expect(page.locator(".comment")).to_have_text(MARKUP)
    expect(page.locator(".name")).to_have_text(["Zo\u00eb", MARKUP])
    expect(page.locator("#played-moves .move")).to_have_text(["9-13", "11-15"])
    play_all(page, "11-15", "24-20")
    await_saved(page)
    choose_game(page, "Second", reopen=True)
    expect(listed_moves(page)).to_have_text(["9-13"])
    page.reload()
    expect(listed_moves(page)).to_have_text(["9-13"])
    choose_game(page, "Zo\u00eb", reopen=True)
    expect(listed_moves(page)).to_have_text(["11-15", "23-19", "22-18", "15x22", "24-20", "8-11"])


def test_a_game_that_cannot_be_shown_does_not_leave_the_last_ones_board(page):
    enter_room(page)
    load_file(page, GAMES.encode())
    expect(page.locator("#found-count")).to_have_text("3 games")
    choose_game(page, "Second")
    expect(listed_moves(page)).to_have_text(["9-13"])
    play_all(page, "9-13")
    choose_game(page, "Too long", reopen=True)
    expect(page.get_by_role("alert")).to_have_text("A line holds at most 2,000 plies")
    expect(listed_moves(page)).to_have_count(0)
    expect(page.locator('.piece[data-square="9"]')).to_be_visible()


def test_an_unchanged_set_up_and_the_same_fen_change_nothing(any_page):
    page = any_page
    enter_room(page)
    paste(page, "1. 11-15 23-19 *")
    expect(page.locator("[aria-current=step]")).to_have_text("23-19")
    page.wait_for_selector(".square.movable")
    study = address(page).partition("&")[0]
    button(page, "Set up").click()
    button(page, "Done").click()
    button(page, "Go").click()
    play_all(page, "8-11")
    expect(listed_moves(page)).to_have_text(["11-15", "23-19", "8-11"])
    expect(page).to_have_url(re.compile(f"^{re.escape(study)}&"))


def test_a_late_answer_takes_neither_the_study_nor_a_typed_fen_away(visitor):
    enter_room(page := visitor())
    with holding_back(page, "**/internal/position"):
        play_all(page, "11-15")
        page.get_by_label("Position (FEN)").fill(fen := "W:W21-32:B1-10,12,15")
    page.wait_for_selector(".square.movable")
    expect(page.get_by_label("Position (FEN)")).to_have_value(fen)
    with holding_back(page, "**/internal/position"):
        button(page, "Go").click()
        page.get_by_label("Position (FEN)").focus()
        page.locator('.square[data-square="23"]').dispatch_event("click")
        page.locator('.square[data-square="19"]').dispatch_event("click")
    expect(page.get_by_label("Position (FEN)")).not_to_be_focused()  # so the answer has been dealt with
    expect(listed_moves(page)).to_have_text(["11-15", "23-19"])


def test_a_study_keeps_its_address_until_the_next_has_come(visitor):
    enter_room(page := visitor())
    play_all(page, "11-15")
    first = address(page)
    page.get_by_label("Position (FEN)").fill(FIRST_POSITION)
    with holding_back(page, "**/internal/studies"):
        with page.expect_request("**/internal/studies"):
            button(page, "Go").click()
        assert address(page) == first
    expect(page).to_have_url(f"/analysis?fen={FIRST_POSITION}")
    page.evaluate("history.back()")
    expect(listed_moves(page)).to_have_text(["11-15"])


def test_a_click_on_a_move_outlasts_news_from_the_server(visitor):
    enter_room(page := visitor())
    with holding_back(page, "**/begin"):
        play_all(page, "11-15", "23-19")
        listed_moves(page).first.hover()
        page.mouse.down()
    await_saved(page)
    page.mouse.up()
    expect(page.locator("[aria-current=step]")).to_have_text("11-15")


def test_moves_after_the_end_are_a_variation_to_delete_undo_and_promote(any_page):
    page, tried = any_page, any_page.locator(".variation button")
    enter_room(page)
    paste(page, "1. 11-15 23-19 1-0")
    play_all(page, "8-11", "22-17")
    expect(tried).to_have_text(["8-11", "22-17"])
    button(page, "Delete").click()
    expect(page.locator("[aria-current=step]")).to_have_text("8-11")
    button(page, "Undo").click()
    expect(tried).to_have_text(["8-11", "22-17"])
    button(page, "Promote").click()
    expect(tried).to_have_count(0)
    expect(listed_moves(page)).to_have_count(4)


def test_a_study_is_named_commented_saved_and_deleted(page):
    enter_room(page)
    play_all(page, "11-15")
    page.get_by_label("The study's title").fill(MARKUP)
    page.get_by_label("Comment", exact=True).fill("Best")
    with page.expect_download() as download:
        button(page, "Save PDN").click()
    [saved] = parse_games(download.value.path().read_text(encoding="utf-8"))
    assert (saved.tags["Event"], saved.tags["Opening"], saved.moves[0].comment) == (
        MARKUP,
        "Old Faithful",
        "Best",
    )
    button(page, "Studies").click()
    expect(page.locator("#study-list .title")).to_have_text([MARKUP])
    page.locator("#study-list button").click()
    button(page, "Are you sure?").click()
    expect(page.locator("#study-list a")).to_have_count(0)
    expect(listed_moves(page)).to_have_count(0)


def test_two_tabs_on_one_study_keep_each_others_work(visitor):
    first = visitor()
    enter_room(first)
    play_all(first, "11-15")
    expect(first).to_have_url(re.compile("at="))
    second, stranger = first.context.new_page(), visitor()
    second.goto(address(first))
    play_all(second, "23-19")
    expect(listed_moves(first)).to_have_text(["11-15", "23-19"])
    play_all(first, "22-18")
    expect(listed_moves(first)).to_have_text(["11-15", "23-19", "22-18"])
    expect(first).to_have_url(re.compile("W18,"))
    stranger.goto(address(first))
    expect_position(stranger, "B:W18,21,23-32:B1-10,12,15")
    expect(listed_moves(stranger)).to_have_count(0)


def test_ones_own_game_is_reviewed_and_its_losing_move_tried_again(any_page):
    page = any_page
    start_game(page, "Same device")
    for move in ("11-15", "23-19", "8-11", "22-17", "4-8", "19-16", "12x19"):
        play(page, move)
    confirm(page, "White resigns", "Sure, White?")
    page.get_by_role("link", name="Review").click()
    expect(page.locator("#judgement")).to_contain_text("Losing move: 3... 19-16 loses")
    expect(page.locator("[aria-current=step]")).to_have_text("19-16??")
    page.locator("#graph g").nth(1).click()
    expect(page.locator("[aria-current=step]")).to_have_text("23-19")
    button(page, "Try again from here").click()
    page.get_by_role("slider", name="Level").fill("5")
    button(page, "Start the game").click()
    expect(page.locator("#headline")).to_have_text("Your move")
    expect_piece(page, 19, "white man")
    expect_piece(page, 8, "black man")
    expect(page.locator("#far-player")).to_contain_text("Level 5")
    expect(button(page, "Take back")).to_be_disabled()
    page.get_by_role("link", name="Back to the review").click()
    expect(page.locator("#judgement")).to_contain_text("Losing move: 3... 19-16 loses")
    expect(page.locator("[aria-current=step]")).to_have_text("19-16??")


@pytest.fixture(scope="module")
def archive():
    dice, games = random.Random(1), []
    for _ in range(250):
        board = Board()
        while not board.outcome():
            board.push(dice.choice(board.legal_moves))
        games.append(format_game(Game.from_board(board, {"Black": "Player NUMBER"})))
    return "".join(games[n % len(games)].replace("NUMBER", str(n + 1)) for n in range(25_000)).encode()


def test_an_archive_loads_with_progress_and_can_be_cancelled(any_page, archive):
    page = any_page
    enter_room(page)
    load_file(page, archive)
    expect(page.locator("#loading")).to_contain_text(re.compile("Reading\u2026 [1-9]"))
    page.locator("#loading button").click()
    expect(page.get_by_label("Open a file")).to_be_visible()
    page.reload()
    page.wait_for_selector(".square.movable")
    expect(button(page, "Games")).to_be_disabled()
    load_file(page, archive)
    expect(page.locator("#found-count")).to_have_text("25,000 games")
    page.get_by_label("Search").fill("player 24999")
    expect(page.locator("#found .title")).to_have_text([re.compile("^24999. Player 24999")])
