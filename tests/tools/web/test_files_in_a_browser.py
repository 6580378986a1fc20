import re

import pytest
from playwright.sync_api import expect

from crownhead.engine.pdn import parse_games
from support.browser import (
    await_saved,
    button,
    choose_game,
    enter_room,
    listed_moves,
    load_file,
    paste,
    play_all,
    saved_pdn,
    start_game,
)
from support.web import FIRST_POSITION

pytestmark = pytest.mark.slow

CLUB = "".join(
    f'[Black "Player {chr(64 + n % 26 + 1)}"] 1. 11-15 {"23-19 1-0" if n % 2 else "22-18 0-1"}\n'
    for n in range(1, 161)
).encode()


@pytest.fixture
def page(page):
    enter_room(page)
    return page


def found(page):
    return page.locator("#found .title")


def test_the_owner_gets_their_studies_back_and_a_visitor_sees_none(visitor, server):
    before, after, stranger = visitor(), visitor(), visitor()
    enter_room(before)
    play_all(before, "11-15")
    before.get_by_label("The study's title").fill("An hour's work")
    await_saved(before)
    after.goto("/")
    after.get_by_role("link", name="Are studies missing?").click()
    expect(after.locator("#no-key")).to_contain_text("open the owner's address")
    after.goto(server.owners_url)
    assert "An hour's work" in {
        game.tags.get("StudyName") for game in parse_games(saved_pdn(after, "Save every study as PDN"))
    }
    after.locator("#shelves li", has_text="An hour's work").get_by_role("button").click()
    expect(after.get_by_role("link", name="These are in this browser")).to_be_visible()
    after.goto("/")
    expect(after.locator("#study-list .title")).to_have_text(["An hour's work"])
    assert [str(game.moves[0].move) for game in parse_games(saved_pdn(after, "Save all as PDN"))] == ["11-15"]
    stranger.goto("/owner#guess")
    expect(stranger.locator("#bad-key")).to_contain_text("not the owner's address")
    expect(stranger.locator("#shelves li")).to_have_count(0)


def test_a_saved_study_comes_back_with_its_title_main_line_and_review(page, visitor):
    paste(page, f'[Event "Club"] [FEN "{FIRST_POSITION}"] 40. 23-27 (40. 19-16 12x19x26) 0-1')
    expect(page.locator("#terms")).to_contain_text("0-1")
    listed_moves(page).nth(1).click()
    button(page, "Promote").click()
    page.get_by_label("The study's title").fill("What if")
    expect(page.locator("#terms")).to_contain_text("1-0")
    button(page, "Review").click()
    expect(page.locator("#judgement")).to_contain_text("40. 19-16 loses")
    expect(page.locator("#reviewed-chances")).to_have_text("After 19-16: Black 100% · Draw 0% · White 0%")
    enter_room(friend := visitor())
    paste(friend, saved_pdn(page))
    expect(friend.get_by_label("The study's title")).to_have_value("What if")
    expect(friend.locator("#moves")).to_have_text(
        re.compile(r"^40\.19-16\?\? Blunder: 19-16 loses.*40\.23-27 40…12x19x26")
    )


def test_loading_a_text_again_opens_its_notes_with_the_original_one_click_away(page):
    paste(page, "1. 11-15 23-19 1-0")
    play_all(page, "8-11")
    await_saved(page)
    paste(page, "1. 11-15 23-19 1-0")
    expect(page.locator("[aria-current=step]")).to_have_text("23-19")
    expect(listed_moves(page)).to_have_count(3)
    button(page, "Original").click()
    expect(listed_moves(page)).to_have_count(2)
    page.reload()
    expect(listed_moves(page)).to_have_count(2)
    button(page, "Your notes").click()
    expect(listed_moves(page)).to_have_count(3)


def test_a_newer_copy_of_an_archive_shows_the_notes_made_in_the_older(page):
    games = b'[Black "Ada"] 1. 11-15 1-0\n[Black "Bob"] 1. 9-13 0-1\n'
    load_file(page, games)
    choose_game(page, "Bob")
    expect(listed_moves(page)).to_have_text(["9-13"])
    play_all(page, "10-14")
    await_saved(page)
    load_file(page, b'[Black "New"] 1. 9-14 *\n' + games, "newer.pdn")
    expect(found(page)).to_have_count(3)
    choose_game(page, "Bob")
    expect(button(page, "Game 3")).to_be_visible()
    expect(listed_moves(page)).to_have_text(["9-13", "10-14"])


def test_a_search_finds_a_result_or_a_number_and_does_not_hide_a_new_files_games(page):
    load_file(page, CLUB)
    page.get_by_label("Search").fill("0-1")
    expect(page.locator("#found-count")).to_have_text("80 games")
    expect(page.locator("#found button > .quiet")).to_have_text(["0-1"] * 50)
    page.get_by_label("Search").fill("77")
    page.get_by_label("Result").select_option("black")
    expect(found(page)).to_have_text([re.compile(r"^77\. ")])
    button(page, "Close").click()
    load_file(page, b"1. 9-13 * 1. 9-14 *", "new.pdn")
    expect(found(page)).to_have_count(2)
    expect(page.get_by_label("Search")).to_have_value("")


def test_the_list_keeps_its_place_and_next_and_previous_follow_its_search(page):
    load_file(page, CLUB)
    page.get_by_label("Result").select_option("white")
    expect(page.locator("#found-count")).to_have_text("80 games")
    button(page, "Show more").click()
    choose_game(page, "140. ")
    button(page, "Next game").click()
    button(page, "Game 142").click()
    expect(page.locator("#found [aria-current]")).to_be_in_viewport()
    expect(found(page)).to_have_count(80)
    page.reload()
    expect(button(page, "Games")).to_be_enabled()
    button(page, "Previous game").click()
    button(page, "Game 140").click()
    expect(page.locator("#found [aria-current]")).to_contain_text("140. ")
    expect(page.locator("#found [aria-current]")).to_be_in_viewport()
    button(page, "Show earlier games").click()
    expect(found(page)).to_have_count(80)


def test_a_game_with_a_bad_move_is_listed_and_opens_as_far_as_it_with_its_own_numbers(page):
    load_file(
        page, f'1. 9-13 *\n[Black "Slip"] [FEN "{FIRST_POSITION}"] 40... 23-27 41. 28-32 9-9 *'.encode()
    )
    expect(page.locator("#found .fault")).to_contain_text("Illegal move 9-9")
    choose_game(page, "Slip")
    expect(page.locator("#moves .step")).to_have_text(["40…23-27", "41.28-32"])
    expect(page.locator("#game-fault")).to_contain_text("Illegal move 9-9")


def test_an_ambiguous_or_gameless_file_says_why_and_how_to_go_on(page):
    load_file(page, b"Dear reader")
    expect(page.locator("#loader .fault")).to_contain_text("this is not PDN")
    button(page, "Cancel").click()
    load_file(
        page, '[Black "Zo\u00eb"] 1. 11-15 *\n'.encode() + '[Black "Ren\u00e9"] 1. 9-13 *\n'.encode("cp1252")
    )
    expect(page.locator("#loader .fault")).to_contain_text("Choose its encoding, and load it again")
    page.get_by_label("Its encoding").select_option("utf-8")
    button(page, "Load").click()
    expect(found(page)).to_contain_text(["Zo\u00eb", "Ren"])


def test_the_played_panel_has_a_key_to_its_colours(page):
    load_file(page, b"1. 11-15 1-0\n1. 11-15 1/2-1/2\n1. 11-15 0-1")
    button(page, "Close").click()
    expect(page.locator("#results-key > span")).to_have_text(["Black won", "Drawn", "White won"])
    colours = "all => all.map(badge => getComputedStyle(badge).backgroundColor)"
    expect(page.locator(".results .badge")).to_have_count(3)
    assert page.locator("#results-key .badge").evaluate_all(colours) == page.locator(
        ".results .badge"
    ).evaluate_all(colours)


def test_the_names_at_one_device_are_not_the_users_own(visitor):
    start_game(page := visitor(), "Computer", name="Ada")
    page.goto("/")
    page.get_by_label("Same device").check()
    page.get_by_label("Black's name").fill("Guest")
    button(page, "Start the game").click()
    page.once("dialog", lambda prompt: prompt.accept("Another guest"))
    button(page, "Add a name").click()
    expect(page.locator(".player .name")).to_have_text(["Another guest", "Guest"])
    page.goto("/")
    page.get_by_label("Computer").check()
    expect(page.get_by_label("Your name")).to_have_value("Ada")
    expect(page.get_by_role("slider")).to_have_accessible_name("Level")
