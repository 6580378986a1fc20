"""Driving the pages in Chromium as a person would."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect

from crownhead.engine import Board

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


def address(page):
    """Asked of the page itself, as `page.url` hears late of a change that a script makes."""
    return page.evaluate("location.href")


def expect_marked(page, mark, numbers):
    expect(page.locator(f".square.{mark}")).to_have_count(len(numbers))
    for number in numbers:
        expect(page.locator(f'.square.{mark}[data-square="{number}"]')).to_be_attached()


def expect_piece(page, number, kind):
    expect(page.locator(f'.piece[data-square="{number}"]')).to_have_attribute("data-kind", kind)


def expect_position(page, board):
    """The `board` may be a FEN."""
    pieces = (Board(board) if isinstance(board, str) else board).pieces()
    kinds = [f"{n} {str(p.color).lower()} {'king' if p.king else 'man'}" for n, p in pieces.items()]
    page.wait_for_function(
        """kinds => String(kinds.sort()) === String([...document.querySelectorAll(".piece")]
        .map(({ dataset }) => `${dataset.square} ${dataset.kind}`).sort())""",
        arg=kinds,
    )


@contextmanager
def holding_back(page, pattern):
    """The next such request, which the block must cause, reaches the server only once the block is over."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    yield
    while not held:
        page.wait_for_timeout(10)
    with page.expect_response(pattern) as answer:
        held[0].continue_()
    answer.value.finished()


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


def enter_room(page, path="/analysis"):
    page.goto("/static/images/crown.svg")
    page.evaluate("localStorage.setItem('crownhead.1.engine', false)")
    page.goto(path)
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
    tab.goto(address(page))
    tab.wait_for_selector(".square.movable")
    return tab


def same_user(page, other):
    """Brings another browser to the page's study with its token. Their edits wait apart, and so can cross."""
    enter_room(other)
    other.evaluate(
        "token => localStorage.setItem('crownhead.1.token', token)",
        page.evaluate("localStorage['crownhead.1.token']"),
    )
    other.goto(address(page))
    other.wait_for_selector(".square.movable")
    return other
