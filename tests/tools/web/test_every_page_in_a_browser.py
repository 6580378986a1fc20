"""A tour of every page, panel and dialog: how it fits a phone, and what axe finds there."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import (
    await_saved,
    button,
    choose_game,
    comment_box,
    confirm,
    listed_moves,
    load_file,
    play,
    play_all,
    start_game,
)
from support.positions import DRAWN_BEYOND_THE_TABLES
from support.web import FIRST_POSITION

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
GAMES = b"""[Black "Marion Tinsley"] [White "Walter Hellman"] [Event "World title match"] [Date "1955"]
1. 11-15 {The commonest start.} 23-19 (22-18 15x22) 2. 8-11 22-17 3. 4-8 19-16 4. 12x19 1-0
[Black "Ada"] [White "Bob"] 1. 11-15 22-18 2. 9-9 1/2-1/2
[FEN "nonsense"] 1. 9-13 *
1. 9-14 0-1
"""


def tour(page, server):
    """Yields the name of each stop, and what must be wholly in view there."""

    def choose_panel(name):
        if page.locator("#tabs").is_visible():
            page.get_by_role("tab", name=name).click()

    playing = ["#board", "#controls"]
    page.goto("/")
    page.wait_for_selector(".piece", state="attached")
    yield "home", ["#new-game"]
    start_game(page, "Friend by link")
    yield "invitation", ["#board", "#link"]
    start_game(page, "Same device")
    play_all(page, "11-15", "23-19", "8-11")
    yield "game", [*playing, "#status", "#actions", "[aria-current=step]"]
    confirm(page, "White resigns", "Sure, White?")
    expect(page.locator("#detail")).to_have_text("White resigned.")
    yield "ended game", [*playing, "#status", "#actions"]
    page.goto("/drills")
    page.wait_for_selector("#classics button")
    yield "drills", ["#mined"]

    page.goto(f"/analysis?fen={FIRST_POSITION}")
    choose_panel("Tables")
    yield "tablebase", [*playing, "#table-value", "#table-moves li:first-child"]
    choose_panel("More")
    yield "tools", [*playing, "#tools"]
    button(page, "Set up").click()
    yield "set-up", ["#board", "#editor form"]
    button(page, "Cancel").click()
    button(page, "Load PDN").click()
    yield "loader", ["#loader"]
    button(page, "Cancel").click()
    load_file(page, GAMES)
    yield "finder", ["#found li:last-child"]
    choose_game(page, "Tinsley")
    expect(page.locator("#neighbours")).to_be_visible()
    choose_panel("Tables")
    yield "played", [*playing, "#results-key", "#played-moves"]
    choose_panel("Moves")
    listed_moves(page).nth(1).click()
    comment_box(page).fill("Into the Old Fourteenth.")
    comment_box(page).blur()
    await_saved(page)
    yield "moves", [*playing, "[aria-current=step]", "#comments", "#undo", "#versions button"]
    button(page, "History").click()
    yield "history", ["#change-list li"]
    button(page, "Close").click()
    choose_panel("Engine")
    expect(page.locator("#lines li")).to_have_count(3)
    yield "engine", [*playing, "#score", "#lines"]
    page.get_by_role("switch").uncheck()
    choose_panel("Review")
    button(page, "Review").click()
    yield "review", [*playing, "#graph svg", "#judgement", "#try-again"]
    button(page, "Try again from here").click()
    yield "second try", ["#second-try"]
    button(page, "Cancel").click()
    choose_panel("Prepare")
    page.get_by_label("Whose repertoire this is").select_option("white")
    button(page, "Check").click()
    yield "check", [*playing, "#check", "#checked", "#findings li:first-child"]
    button(page, "Practise").click()
    expect(page.locator("#practice-headline")).to_have_text("Your move")
    play(page, "21-17")
    yield "practice", ["#board", "#practice.astray .card"]
    button(page, "Stop").click()
    choose_panel("More")
    button(page, "Studies").click()
    yield "studies", ["#study-list li"]
    button(page, "Close").click()
    choose_panel("Moves")
    page.route("**/comment", lambda route: route.fulfill(status=507, json={"error": "the server is full"}))
    comment_box(page).fill("No room for this.")
    yield "refusal", ["#refused"]
    button(page, "Discard").click()
    page.goto("/proof")
    yield "proof opener", ["#board", "#file"]
    page.goto(f"/analysis?fen={DRAWN_BEYOND_THE_TABLES}")
    choose_panel("Engine")
    page.get_by_role("switch").check()
    yield "proved", [*playing, "#lines li:nth-child(2)", "#walk"]
    page.get_by_role("link", name="Walk the proof").click()
    yield "proof", [*playing, "#status", "#actions", "#tries li:first-child"]
    page.goto(server.owners_url)
    yield "owner", ["#shelves li:first-child"]


def test_on_a_phone_the_board_its_buttons_and_the_panel_in_use_are_in_view_together(visitor, server):
    phone = visitor(**PHONE)
    for stop, parts in tour(phone, server):
        if folder := os.environ.get("CROWNHEAD_TEST_SCREENSHOTS"):
            phone.wait_for_selector(parts[-1])
            phone.screenshot(path=f"{folder}/{stop}.png")
        for part in parts:
            expect(phone.locator(part), f"{stop}: {part}").to_be_in_viewport(ratio=0.99)
        width, height = phone.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        )
        assert width == 390 and (height == 720 or "#board" not in parts), stop


@pytest.mark.parametrize(
    "options",
    [PHONE, {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}],
    ids=["light phone", "dark desktop"],
)
def test_axe_finds_nothing_serious(visitor, server, options):
    page, axe, faults = visitor(**options, bypass_csp=True), Axe(), []
    for stop, parts in tour(page, server):
        page.wait_for_selector(parts[-1])
        results = axe.run(page, options={}).response
        assert results["passes"]
        serious = [fault for fault in results["violations"] if fault["impact"] in ("serious", "critical")]
        faults += [(stop, fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]
    assert not faults
