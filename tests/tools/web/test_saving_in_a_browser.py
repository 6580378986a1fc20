"""Whatever happens to the network or in another tab, work is kept, or is shown as refused."""

import re

import pytest
from playwright.sync_api import expect

from crownhead.tools.web.settings import MAX_STUDY_BYTES
from support.browser import (
    address,
    await_saved,
    button,
    choose_game,
    comment_box,
    confirm,
    enter_room,
    expect_position,
    listed_moves,
    load_file,
    paste,
    play,
    play_all,
    same_user,
    second_tab,
    start_game,
)
from support.web import FIRST_POSITION

pytestmark = pytest.mark.slow

TWO_GAMES = b'[Black "Ada"] 1. 11-15 23-19 1-0\n[Black "Bob"] 1. 9-13 22-18 0-1\n'
EDITS = re.compile(r"/internal/(studies|games)/\w+/\w")


@pytest.fixture
def page(visitor):
    """With tabs and a network of its own."""
    page = visitor()
    enter_room(page)
    return page


def comments(page):
    return page.locator("#moves .comment")


def title(page):
    return page.get_by_label("The study's title")


def with_a_study(page, text="1. 11-15 {good} *"):
    paste(page, text)
    expect(page).to_have_url(re.compile(r"study=.*at="))
    return page


def cut_off(context):
    """Pages still load, but no edit gets through, and no news of another tab's."""
    context.route(EDITS, lambda route: route.abort())


def test_a_comment_typed_offline_on_a_game_of_a_file_outlives_a_reload(page):
    load_file(page, TWO_GAMES)
    choose_game(page, "Ada")
    expect(listed_moves(page)).to_have_count(2)
    page.context.set_offline(True)
    comment_box(page).fill("Typed in a tunnel")
    expect(page.locator("#saving")).to_have_text("2 waiting")
    cut_off(page.context)
    page.context.set_offline(False)
    page.reload()
    expect(comment_box(page)).to_have_value("Typed in a tunnel")
    page.context.unroute_all()
    await_saved(page)
    page.reload()
    choose_game(page, "Ada", reopen=True)
    expect(comments(page)).to_have_text(["Typed in a tunnel"])


def test_saved_is_not_said_from_the_first_key_until_the_server_confirms(page):
    await_saved(with_a_study(page))
    page.context.set_offline(True)
    comment_box(page).press("x")
    assert page.locator("#saving").text_content() != "Saved"
    expect(page.locator("#saving")).to_have_text("1 waiting")
    page.context.set_offline(False)
    await_saved(page)


def test_a_move_made_offline_is_on_the_board_and_takes_a_comment(page):
    page.context.set_offline(True)
    play_all(page, "11-15")
    comment_box(page).fill("Old Faithful")
    expect(page.locator("#unreachable")).to_be_visible()
    expect_position(page, "W:W21-32:B1-10,12,15")
    page.context.set_offline(False)
    play_all(page, "23-19")
    await_saved(page)
    page.reload()
    expect(page.locator("#moves")).to_have_text("1.11-15 Old Faithful 23-19")


def test_the_page_moves_the_pieces_as_the_server_does(page, server):
    start, moves = "B:W6,14,26,27,K12:B2,13", ["2x9x18", "26-22", "18x25", "12-8", "25-30", "8-3"]
    paste(page, f'[FEN "{start}"] {" ".join(moves)} *')
    for ply in range(1, len(moves) + 1):
        listed_moves(page).nth(ply - 1).click()
        place = {"fen": start, "moves": moves[:ply]}
        expect(page.locator("#fen")).to_have_value(
            server.http.post("/internal/position", json=place).json()["fen"]
        )


def test_a_title_outlives_a_reload_and_stays_with_its_study_on_back(page):
    title(with_a_study(page)).fill("First")
    page.reload()
    expect(title(page)).to_have_value("First")
    page.get_by_label("Position (FEN)").fill(FIRST_POSITION)
    button(page, "Go").click()
    expect(title(page)).to_have_value("")
    title(page).press_sequentially("Second")
    page.go_back()
    expect(title(page)).to_have_value("First")
    await_saved(page)
    button(page, "Studies").click()
    expect(page.locator("#study-list .title")).to_have_text(["Second", "First"])


def test_each_tab_undoes_its_own_changes_even_after_a_reload(page):
    play_all(with_a_study(page), "23-19")
    other = second_tab(page)
    expect(button(other, "Undo")).to_be_disabled()
    comment_box(other).fill("Theirs")
    listed_moves(page).first.click()
    comment_box(page).fill("Mine")
    expect(comments(other)).to_have_text(["Mine", "Theirs"])
    other.reload()
    button(other, "Undo").click()
    expect(comments(page)).to_have_text(["Mine"])
    expect(button(other, "Undo")).to_be_disabled()
    button(other, "Redo").click()
    button(page, "Undo").click()
    expect(comments(other)).to_have_text(["good", "Theirs"])


def test_a_duplicated_tab_is_another_tab_and_undoes_the_firsts_change_only_by_name(page):
    play_all(page, "11-15")
    await_saved(page)
    page.reload()
    expect(button(page, "Undo")).to_be_enabled()
    with page.expect_popup() as opening:
        page.evaluate("void open(location.href)")
    copy = opening.value
    button(copy, "History").click()
    expect(copy.locator("#undo")).to_be_disabled()
    copy.locator("#change-list li", has_text="Added 11-15").get_by_role("button").click()
    expect(listed_moves(page)).to_have_count(0)


@pytest.mark.parametrize(
    "texts", [("good for Black", "loses"), ("a" * 6000, "b" * 5000)], ids=["short", "long"]
)
def test_what_two_tabs_write_at_once_is_kept_whole_and_can_be_edited(page, texts):
    tabs = with_a_study(page), second_tab(page)
    for tab in tabs:
        comment_box(tab).click()
    for tab, text in zip(tabs, texts, strict=True):
        comment_box(tab).first.fill(text)
        await_saved(tab)
    for tab in tabs:
        expect(comments(tab)).to_have_text(texts)
    page.reload()
    comment_box(page).last.fill(f"{texts[1]}!")
    await_saved(page)
    page.reload()
    expect(comments(page)).to_have_text([texts[0], f"{texts[1]}!"])


def test_a_refused_edit_shows_its_cause_and_its_text_and_holds_up_nothing(page):
    comment_box(with_a_study(page)).fill(text := "x " * (MAX_STUDY_BYTES // 2) + "x")
    play_all(page, "23-19")
    expect(page.locator("#saving")).to_have_text("Not saved")
    page.reload()
    expect(page.locator("#moves")).to_have_text("1.11-15 good 1…23-19")
    expect(page.locator("#refused p")).to_have_text("Comment on 11-15: A study holds at most 1,024 KB.")
    assert page.get_by_label("What you wrote").input_value() == text
    button(page, "Discard").click()
    await_saved(page)


def test_a_comment_on_a_move_that_was_deleted_meanwhile_can_be_tried_again(page, visitor):
    other = same_user(with_a_study(page), visitor())
    cut_off(page.context)
    comment_box(page).fill("Still good")
    button(other, "Delete").click()
    await_saved(other)
    page.context.unroute_all()
    expect(page.locator("#refused p")).to_have_text("Comment on 11-15: The study no longer has that move.")
    button(other, "Undo").click()
    expect(listed_moves(page)).to_have_count(1)
    button(page, "Try again").click()
    expect(comments(other)).to_have_text(["Still good"])


def test_a_study_that_another_tab_deletes_is_offered_to_be_kept(page):
    other = second_tab(with_a_study(page))
    button(other, "Studies").click()
    other.locator("#study-list button").click()
    button(other, "Are you sure?").click()
    expect(page.locator("#gone")).to_be_visible()
    comment_box(page).fill("Worth keeping")
    expect(page.locator("#saving")).to_have_text("Not saved")
    page.reload()
    button(page, "Keep it").click()
    await_saved(page)
    other.goto("/")
    other.locator("#study-list a").click()
    expect(other.locator("#moves")).to_have_text("1.11-15 Worth keeping")


def test_a_game_whose_file_another_tab_removes_is_kept_with_what_is_typed(page):
    load_file(page, TWO_GAMES)
    choose_game(page, "Bob")
    expect(page).to_have_url(re.compile("file="))
    other = second_tab(page)
    button(other, "Games").click()
    confirm(other, "Remove")
    expect(other.locator("#finder")).to_be_hidden()
    comment_box(page).fill("From a file that is gone")
    await_saved(page)
    page.reload()
    expect(page.locator("#moves")).to_have_text("From a file that is gone 1.9-13 22-18")
    button(page, "Original").click()
    expect(page.locator("#moves")).to_have_text("1.9-13 22-18")


def test_a_double_click_deletes_one_move(page):
    button(with_a_study(page, "1. 11-15 23-19 2. 8-11 *"), "Delete").dblclick(delay=60)
    await_saved(page)
    expect(listed_moves(page)).to_have_text(["11-15", "23-19"])


def test_a_double_click_takes_back_one_move_and_presses_nothing_after_resigning(page):
    def slow_double_click(name, between):
        expect(button(page, name)).to_be_enabled()
        button(page, name).hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(page.locator("#detail")).to_contain_text(between)

    start_game(page, "Same device")
    play_all(page, "11-15", "23-19")
    slow_double_click("Take back", "Black played 11-15")
    await_saved(page)
    expect(listed_moves(page)).to_have_text(["11-15"])
    button(page, "White resigns").click()
    game = address(page)
    slow_double_click("Sure, White?", "White resigned")
    button(page, "Previous move").click()
    expect(page).to_have_url(game)


def test_a_games_move_outlives_a_reload_and_a_lost_reply(page, server):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    start_game(page, "Same device")
    cut_off(page.context)
    play(page, "11-15")
    page.reload()
    expect(page.locator("#detail")).to_contain_text("11-15 has not reached the server yet")
    page.context.unroute_all()
    play_all(page, "23-19")
    page.route("**/take-back", lose_the_reply, times=1)
    button(page, "Take back").click()
    expect(listed_moves(page)).to_have_text(["11-15"])
    await_saved(page)
    assert server.http.get(address(page).replace("/game/", "/internal/games/")).json()["ply"] == 1


def test_any_page_sends_what_a_closed_tab_left(page):
    other = second_tab(with_a_study(page))
    page.goto("/drills")
    cut_off(page.context)
    title(other).fill("Left behind")
    other.close()
    page.context.unroute_all()
    page.goto("/")
    expect(page.locator("#study-list .title")).to_have_text(["Left behind"])
