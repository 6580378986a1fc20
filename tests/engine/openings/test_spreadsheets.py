"""No text in another column changes how a list is read."""

import csv
import io

import pytest

from crownhead.engine import SettingError
from crownhead.engine.openings import Opening, read_openings
from crownhead.tools.study import read_problems

MOVES = ["11-15 23-19", "9-13 21-17"]
FENS = ["W:W21,22:B1", "B:WK5:B9"]
OPENINGS = [Opening(tuple(line.split())) for line in MOVES]
NAMES = [
    "Old Fourteenth*",
    "*",
    "No. 1.",
    "7",
    "1-0",
    "B12",
    "#4",
    "Opening",
    "(a",
    "50% drawn",
    "a; b, c",
    "",
]
NOTES = ["1. 9-14 *", "like 8-11", "W:W21:B1", '[Event "x"]', "{open", "two\nlines 9-14", "a # b", "Nov-15"]


def saved(tmp_path, rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    (path := tmp_path / "list.csv").write_bytes(text.getvalue().encode())
    return path


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("other", NAMES + NOTES)
def test_only_the_column_under_the_heading_is_read(tmp_path, other, delimiter):
    def table(name, cells):
        rows = [["#", "Win-rate", name, "Note"], *([n, other, cell, other] for n, cell in enumerate(cells))]
        return saved(tmp_path, [row[other == "#4" :] for row in rows], delimiter)

    assert read_openings(table("Moves", [MOVES[0], "", MOVES[1]])) == OPENINGS
    assert [opening.fen for opening in read_openings(table("Start FEN", FENS))] == FENS
    assert [game.tags["FEN"] for game in read_problems(table("FEN", FENS))] == FENS


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("heading", [[], [["Opening", "Line", "Note"]]])
@pytest.mark.parametrize("other", NAMES)
def test_the_moves_are_found_without_a_heading_that_names_them(tmp_path, other, heading, delimiter):
    rows = [[other, MOVES[0], other], ["Edinburgh", MOVES[1], ""]]
    assert read_openings(saved(tmp_path, heading + rows, delimiter)) == OPENINGS


@pytest.mark.parametrize(
    "text",
    [
        "Name,Moves\nOld Fourteenth*,11-15 23-19\nEdinburgh,9-13 21-17\n",
        "Name,Moves,\nA,11-15,23-19\nB,9-13,21-17\n",
        "Name,Moves\nA,11-15, 23-19\nB,9-13, 21-17\n",
        "Name,Moves,Games\nA,11-15 23-19\nSmith, J,9-13 21-17,3\n",
        "Name,FEN,Moves\nA,,11-15 23-19\nB,,9-13 21-17\n",
        "A\tB,11-15 23-19,12\n<b>C</b>&nbsp;,9-13 21-17,3\n",
        "Old Fourteenth* 11-15 23-19\nEdinburgh 9-13 21-17\n",
        "Name,Moves,Result\nA,11-15 23-19,\nB,9-13 21-17,1/2-1/2\n",
        "11-15 23-19 #1 choice\n#,9-14\n9-13 21-17 #2,x\n",
        'Openings, by J. Smith\n[Event "x"]\n1. 11-15\n23-19 *\n1. 9-13 21-17 *',
        "Game 1, Tinsley\n1. 11-15\n23-19 *\nGame 2, Long, 3-2\n1. 9-13 21-17 *",
        "1,11-15 23-19\n2,9-13 21-17\n",
        "No. 1., 11-15 23-19\nNo. 2., 9-13 21-17\n",
        "A,1. 11-15 23-19\nB,1. 9-13 21-17\n",
        "1. 11-15,\n23-19, *\n1. 9-13; 21-17; *",
    ],
)
def test_other_layouts(tmp_path, text):
    (path := tmp_path / "list.csv").write_text(text)
    assert read_openings(path) == OPENINGS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("11-15 23-19,like 8-11\n", "line 1: 'like 8-11' may be more moves: put the heading Moves"),
        (
            "A,11-15,23-19,11-Aug\n",
            "line 1: '11-Aug' may be a move that a spreadsheet has turned into a date",
        ),
        ("Name,Moves\nA,9-13\nB,Nov-15\n", "line 3: 'Nov-15' may be a move"),
        ("A,11-15,23-19,8-l1\n", "line 1: '8-l1' is not a move"),
        ("Name,FEN\nA,W:W21:B1\nB,see page 21\n", "line 3: this is not PDN"),
        ("FEN,Plies\nW:W21:B1,2,7\n", "line 2 has more cells than the heading"),
        ('Name,Moves\n"A,11-15\nB,9-13\n', "line 2 opens a quote"),
    ],
)
def test_what_is_in_doubt_is_refused(tmp_path, text, message):
    (path := tmp_path / "list.csv").write_text(text)
    with pytest.raises(SettingError, match=message):
        read_openings(path)


def test_an_opening_knows_its_place_and_its_move_number(tmp_path):
    (path := tmp_path / "games.pdn").write_text('1. 9-13 *\n[FEN "W:WK19,K23:BK1"]\n40... 19-15 41. 1-5 *')
    assert [(each.place, each.first_ply) for each in read_openings(path)] == [("game 1", 0), ("game 2", 79)]
    path.write_text("# A remark\n9-13\nB:WK19,K23:BK1:H0:F40\n")
    assert [(each.place, each.first_ply) for each in read_openings(path)] == [("line 2", 0), ("line 3", 78)]
