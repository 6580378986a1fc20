import io
import zipfile

import pytest

from support.web import Student, job_result, refusal, steps_of

GAMES = """[Black "Zo\u00eb"] [Event "Game 3"] 1. 11-15 23-19 1-0
[Black "B"] 1. 9-13 22-18 2. 9-9 0-1
[Black "C"] 1. 11-15 1/2-1/2
[FEN "nonsense"] 1. 11-15 *
"""
MIXED = '[Black "Zo\u00eb"] 1. 11-15 *\n'.encode() + '[Black "Ren\u00e9"] 1. 9-13 *\n'.encode("cp1252")


@pytest.fixture
def student(server):
    return Student(server)


@pytest.fixture
def file(student):
    return student.load(GAMES.encode("cp1252"))["file"]


def search(student, file, **question):
    return student.post(f"/files/{file['id']}/games", **question).raise_for_status().json()


def zipped(text):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr(zipfile.ZipInfo("games.pdn"), text)
    return archive.getvalue()


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("zoe", [1]),
        ("0-1", [2]),
        ("1-0", [1]),
        ("\u00bd-\u00bd", [3]),
        ("zoe 0-1", []),
        ("3", [3, 1]),
        ("#3", [3]),
        ("", [1, 2, 3]),
    ],
)
def test_games_are_found_by_words_result_and_number(student, file, text, numbers):
    assert [game["number"] for game in search(student, file, text=text)["games"]] == numbers


def test_a_game_with_a_bad_move_is_listed_and_opens_as_far_as_it(student, file):
    found = search(student, file)
    assert found["games"][1]["fault"].startswith("illegal move 9-9")
    assert (found["fault_count"], found["faults"][0][:22]) == (1, "game 4, line 4: bad FE")
    assert list(steps_of(student.open(file=file["id"], number=2))) == ["9-13", "22-18"]
    assert "no good game 4" in refusal(student.post("/studies", file=file["id"], number=4))[1]


def test_a_search_gives_the_page_and_the_neighbours_of_a_game(student):
    file = student.load("1. 11-15 1-0\n1. 9-13 0-1\n" * 60)["file"]
    found = search(student, file, result="white", around=102)
    assert (found["skip"], found["previous"]["number"], found["next"]["number"]) == (50, 100, 104)
    assert "next" not in search(student, file, around=120)


def test_a_file_is_explored(student, file):
    played, _ = student.post(f"/files/{file['id']}/moves", fen="B:W21-32:B1-12").json()["moves"]
    assert played == {"move": "11-15", "games": 2, "black_wins": 1, "white_wins": 0, "draws": 1}


def test_a_file_is_kept_once_and_removed_with_its_index(server, student, file):
    assert student.load(GAMES.encode("cp1252"))["file"] == file
    folder = server.games.with_name("games.sqlite-files") / file["id"]
    assert sorted(path.suffix for path in folder.iterdir()) == [".index", ".pdn"]
    student.post(f"/files/{file['id']}/remove")
    assert (student.get("/files").json(), folder.exists()) == ({"files": []}, False)


@pytest.mark.parametrize("copies", [1, 20_000])
@pytest.mark.parametrize(
    ("contents", "cause", "way_on"),
    [
        (b"   \n", "no game", "Load a PDN file"),
        (b"; 1. 11-15\n", ";", "Load a PDN file"),
        (b"Dear reader\n", "this is not PDN", "Load a PDN file"),
        (zipped(GAMES), "zip", "unpack it"),
        (b'[Variant "Russian"]\n1. 11-15 *\n', "Russian", "only English draughts"),
        (MIXED, "mixes UTF-8 with another encoding", "Choose its encoding"),
    ],
    ids=["blank", "semicolons", "prose", "zip", "russian", "mixed"],
)
def test_a_file_with_no_game_to_show_gets_its_cause_and_a_way_on(student, contents, cause, way_on, copies):
    response = student.post("/files", contents * copies)
    message = job_result(response) if response.is_success else refusal(response)[1]
    assert cause in message and way_on in message and "--" not in message
    assert student.get("/files").json() == {"files": []}


def test_a_file_is_read_in_the_encoding_that_is_chosen(student):
    file = job_result(student.post("/files?encoding=utf-8", MIXED))["file"]
    good, other = search(student, file)["games"]
    assert (good["tags"]["Black"], good["fault"]) == ("Zo\u00eb", None)
    assert other["fault"].endswith("is in another encoding: retype it")
    assert "unknown encoding" in refusal(student.post("/files?encoding=runes", MIXED))[1]
