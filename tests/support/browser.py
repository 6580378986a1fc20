"""Driving the pages in Chromium as a person would."""

import re
import shutil

from playwright.sync_api import expect

# The headless shell is the same browser without its windows, and takes far less time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
]


def square(page, number):
    return page.locator(f'.square[data-square="{number}"]')


def centre(page, number):
    box = page.evaluate(
        """number => document.querySelector(`.square[data-square="${number}"]`)
        .getBoundingClientRect()""",
        int(number),
    )
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def marked(page, mark):
    return page.eval_on_selector_all(f".square.{mark}", "all => all.map(one => Number(one.dataset.square))")


def pieces(page):
    listed = page.eval_on_selector_all(
        ".piece", "all => all.map(one => [one.dataset.square, one.dataset.kind])"
    )
    return {int(number): kind for number, kind in listed}


def listed_moves(page):
    return page.locator("#moves button")


def play(page, move):
    """Click a move's squares, once its piece may move."""
    path = re.findall(r"\d+", move)
    page.wait_for_selector(f'.square.movable[data-square="{path[0]}"]')
    for number in path:
        page.mouse.click(*centre(page, number))


def drag(page, start, end):
    page.mouse.move(*centre(page, start))
    page.mouse.down()
    page.mouse.move(*centre(page, end), steps=3)
    page.mouse.up()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def confirm(page, name, question="Are you sure?"):
    """Playwright waits until the second press is allowed."""
    button(page, name).click()
    button(page, question).click()


def paste(page, text):
    button(page, "Load PDN").click()
    page.get_by_label("Or paste a game").fill(text)
    button(page, "Load").click()
    page.wait_for_selector("#loader", state="hidden")


def start_game(page, opponent, *, fen=None, color=None, level=None, name=None):
    page.goto("/" if fen is None else f"/?fen={fen}")
    page.get_by_label(opponent).check()
    if color:
        page.get_by_label(color, exact=True).check()
    if level is not None:
        page.get_by_role("slider").fill(str(level))
    if name:
        page.get_by_label("Your name").fill(name)
    button(page, "Start the game").click()
    page.wait_for_url("**/game/*")
    page.wait_for_selector(".piece")


def enter_room(page, address="/analysis"):
    page.goto("/static/images/crown.svg")
    page.evaluate("localStorage.setItem('crownhead.1.engine', false)")
    page.goto(address)
    page.wait_for_selector(".square.movable")


def load_file(page, contents, name="club.pdn"):
    button(page, "Load PDN").click()
    page.get_by_label("Open a file").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": contents}
    )


def choose_game(page, name, *, reopen=False):
    if reopen:
        button(page, "Games").click()
    page.locator("#found button", has_text=name).click()


def play_all(page, *moves):
    for move in moves:
        play(page, move)
        expect(page.locator("[aria-current=step]")).to_have_text(move)


def comment_box(page):
    return page.get_by_label("Comment", exact=True)


def await_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def saved_pdn(page, name="Save PDN"):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_text(encoding="utf-8")


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    tab.wait_for_selector(".square.movable")
    return tab


def same_user(page, other):
    """Brings another browser to the page's study with its token. Their edits wait apart, and so can cross."""
    enter_room(other)
    other.evaluate(
        "token => localStorage.setItem('crownhead.1.token', token)",
        page.evaluate("localStorage['crownhead.1.token']"),
    )
    other.goto(page.url)
    other.wait_for_selector(".square.movable")
    return other
