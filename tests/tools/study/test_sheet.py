import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from crownhead.engine import Board, Limits, SettingError
from crownhead.engine.pdn import format_game, parse_games
from crownhead.tools.analysis import analyse, annotate_game, lines_as_game
from crownhead.tools.study import format_sheet
from support.browser import CHROMIUM, CHROMIUM_FLAGS

PAYNE = "W:WK26,K27:B21,K25"
PROBLEM = f'[Event "Payne"] [Result "0-1"] [FEN "{PAYNE}"] 1. 26-22! {{The idea}} (27-23 25-29) 25x18 *\n'
GAME = """[Black "Ann"] [White "Bob"] [Annotator "Crownhead"] [Result "1-0"]
1. 11-15 {+0.05} 22-18 {+0.10} 2. 15x22 {Forced; +0.08}
26x17?? {+0.90. Blunder: 25x18 was better.} (25x18) *"""


class Page(HTMLParser):
    """The tags of a sheet, and the text of each section."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self._section = [], {"head": ""}, "head"
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._section = dict(attributes)["class"] if tag == "section" else self._section

    def handle_data(self, data):
        self.text[self._section] = " ".join(f"{self.text.get(self._section, '')} {data}".split())


def test_a_problem_has_its_task_in_front_and_its_solution_apart():
    page = Page(format_sheet(parse_games(PROBLEM * 2)))
    assert page.text["diagrams"].count(PAYNE) == 2
    assert page.text["diagrams"].endswith("White to play and win 2. Payne")
    assert "26-22" not in page.text["diagrams"]
    assert page.text["solutions"].endswith("2. Payne 1. 26-22! The idea ( 1. 27-23 25-29 ) 1... 25x18")


def test_an_annotated_game_has_a_diagram_before_its_mistake_and_no_scores():
    page, [game] = Page(format_sheet(parse_games(GAME))), parse_games(GAME)
    board = game.end()
    board.pop()
    assert (
        board.fen() in page.text["diagrams"]
        and "White played 26x17. What is better?" in page.text["diagrams"]
    )
    assert page.text["solutions"].endswith("2... 26x17?? Blunder: 25x18 was better. ( 2... 25x18 )")
    moves = "1. 11-15 22-18 2. 15x22 Forced 2... 26x17?? (Diagram 1)"
    assert page.text["games"].endswith(f"ACF 120, Single Corner. Black won. {moves}")


LIKE_OURS = [
    "Cake gives this +0.12. I disagree.",
    "Black wins. That claim is wrong.",
    "Black wins",
    "Good; +0.40",
    "+0.31",
    "White wins in 7 plies. Blunder, I say.",
]


@pytest.mark.parametrize("words", LIKE_OURS)
@pytest.mark.parametrize("tags", ["", '[Annotator "A club member"]'])
@pytest.mark.parametrize("is_reviewed", [False, True])
def test_a_person_keeps_every_word_and_only_our_scores_go(tables, words, tags, is_reviewed):
    play = "1. 11-15 {W} 22-18 {W} (23-19 {W} 8-11 {W}) 2. 15x22 25x18 3. 10-15 {W} (8-11 {W}) *"
    [game] = parse_games(tags + play.replace("W", words))
    if is_reviewed:
        [game] = parse_games(format_game(annotate_game(game, tables, Limits(depth=4)).game))
    text = " ".join(Page(format_sheet([game])).text.values())
    assert text.count(words) == 6
    assert not re.search(r"[-+]\d\.\d\d", text.replace(words, ""))


@pytest.mark.parametrize(
    "comment", ["Black wins", "+0.05 Cake gives +0.12", "+0.05. Black wins", "+0.05. Odd"]
)
def test_words_added_after_the_review_are_kept(comment):
    assert comment in Page(format_sheet(parse_games(GAME.replace("+0.05", comment)))).text["games"]


def test_the_lines_of_an_analysis_lose_their_scores(tables):
    game = lines_as_game(Board(), analyse(Board(), tables, Limits(depth=4), multipv=3))
    text = Page(format_sheet([game])).text["games"]
    assert "Analysis at depth 4" in text and not re.search(r"[-+]\d\.\d\d", text)


def test_a_game_keeps_its_own_move_numbers():
    text = f'[Annotator "Ann"] [FEN "{PAYNE}"] 40... 26-30? 41. 25-29 *'
    page = Page(format_sheet(parse_games(text)))
    assert page.text["diagrams"].endswith("move 40") and page.text["solutions"].endswith("40... 26-30?")
    assert page.text["games"].endswith("40... 26-30? (Diagram 1) 41. 25-29")
    assert (
        Page(format_sheet(parse_games(text.replace("?", ""))))
        .text["solutions"]
        .endswith("40... 26-30 41. 25-29")
    )


def test_the_command_takes_an_encoding(run):
    Path("in.pdn").write_text('[Black "Иван"] 1. 11-15 *', encoding="cp1251")
    assert "Иван" in run("sheet", "in.pdn", "--encoding", "cp1251").stdout


def test_a_game_with_no_marks_shows_its_last_position():
    [game] = parse_games("1. 11-15 23-19 *")
    assert game.end().fen() in Page(format_sheet([game])).text["diagrams"]


def test_the_tables_supply_a_missing_solution_and_correct_the_task(tables):
    page = Page(format_sheet(parse_games(f'[FEN "{PAYNE}"] 1/2-1/2'), tables))
    assert "White to play and win" in page.text["diagrams"]
    assert "The stated result is wrong" in page.text["solutions"]
    assert f"1. {tables.line(PAYNE)[0]}" in page.text["solutions"]


def test_users_words_stay_text_and_the_page_needs_no_other_file():
    words = "<script src=x>&amp;</style>"
    tags = "".join(f'[{name} "{words}"]' for name in ("Event", "Black", "Result", "Opening"))
    play = f"{{{words}}} 1. 11-15? {{{words}}} ({{{words}}} 9-13) *"
    html = format_sheet(parse_games(f'{tags} {play}\n{tags} [FEN "B:W32:B9,11"] {play}'), title=words)
    page = Page(html)
    assert all(words in text for text in page.text.values()) and len(page.text) == 4
    assert not [
        tag for tag, attributes in page.tags if tag == "script" or {"src", "href", "id"} & set(attributes)
    ]
    assert "url(" not in html


def test_an_empty_sheet_is_refused():
    with pytest.raises(SettingError, match="no problem or game"):
        format_sheet([])


def test_the_command_leaves_out_a_bad_problem_and_never_writes_over_its_input(tables, run):
    Path("club_night.txt").write_text(f"{PAYNE}\nB:W33:B1\n", encoding="utf-8")
    assert "no square 33" in run("sheet", "club_night.txt", "-o", "sheet.html", status=1).stderr
    page = Page(Path("sheet.html").read_text("utf-8"))
    assert page.text["head"].endswith("club night") and Board(PAYNE).fen() in page.text["diagrams"]
    assert "never overwritten" in run("sheet", "club_night.txt", "-o", "club_night.txt", status=2).stderr


@pytest.mark.slow
@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_nine_diagrams_fill_a_page_and_the_solutions_start_another():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS).new_page()
        for paper in ("A4", "Letter"):
            for problems, pages in ((1, 2), (9, 2), (10, 3)):
                page.set_content(format_sheet(parse_games(PROBLEM * problems)))
                assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == pages
