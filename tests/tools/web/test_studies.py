import pytest

from crownhead.engine.pdn import parse_games
from support.web import FIRST_POSITION, Server, Student, job_result, refusal

ANNOTATED = """[Event "Caf\u00e9"]
[Result "1-0"]
[GameType "21"]

{Before.} 1. 11-15! {Best.} ({Or} 1. 9-14 22-18 (1... 22-17)) 23-19 $14
/FEN "B:W6,7,14,15:B2"/ 2. 2x9x18 *
"""


@pytest.fixture
def student(server):
    return Student(server)


def moves_in(student, study):
    return parse_games(student.pdn(study))[0].moves


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_loaded_game_is_saved_with_nothing_lost(student, encoding):
    study = student.load(ANNOTATED.replace("\n", "\r\n").encode(encoding))["study"]
    [saved], [given] = parse_games(student.pdn(study)), parse_games(ANNOTATED)
    assert (saved.moves, saved.comment) == (given.moves, given.comment)
    assert saved.tags == given.tags | {"DrawRules": "acf", "Opening": "Old Faithful"}


def test_a_faulty_game_loads_as_far_as_its_fault(student):
    study = student.load("1. 11-15 22-18 2. 9-13 *")["study"]
    assert [step["move"] for step in study["steps"]] == ["11-15", "22-18"]
    assert "must capture" in study["fault"]
    assert refusal(student.post("/files", " \n")) == (400, "there is no game in that text")
    assert "this is not PDN" in refusal(student.post("/files", "Dear reader"))[1]


def test_a_position_is_saved_with_its_result_and_draw_rules_and_loads_with_them(student):
    study = student.post("/studies", fen="B:W18:B14", draw_rules="fifty-move", keep=True).json()
    student.change(study, "move", at=0, move="14x23")
    [game] = parse_games(student.pdn(study))
    assert (game.tags["FEN"], game.result) == ("B:W18:B14", "1-0")
    assert student.load(student.pdn(study))["study"]["draw_rules"] == "fifty-move"


def test_moves_after_the_end_are_a_variation_even_when_saved_and_loaded_again(student):
    study = student.load("1. 11-15 23-19 1-0")["study"]
    tried = student.change(study, "move", at=2, move="8-11")["at"]
    assert moves_in(student, study) == parse_games("1. 11-15 23-19 (23-19 2. 8-11) *")[0].moves
    again = student.load(student.pdn(study))["study"]
    assert (again["end"], [step["parent"] for step in again["steps"]]) == (2, [0, 1, 2])
    student.change(study, "promote", at=tried)
    assert [str(node.move) for node in moves_in(student, study)] == ["11-15", "23-19", "8-11"]


def test_two_tabs_add_up_and_neither_removes_what_it_has_not_seen(student):
    study = student.load("1. 11-15 {Old.} *")["study"]
    student.change(study, "move", at=0, move="9-14")
    student.change(study, "comment", at=1, text="One.", was="Old.")
    latest = student.change(study, "comment", at=1, text="Two.", was="Old.")
    assert [(step["move"], step["comment"]) for step in latest["steps"]] == [
        ("11-15", "One.\nTwo."),
        ("9-14", ""),
    ]
    for name, body in (("delete-move", {"at": 1}), ("undo", {})):
        stale = student.post(f"/studies/{study['id']}/{name}", version=study["version"], **body)
        assert refusal(stale) == (409, "the study has changed in another tab: look at it, and try again")


def test_studies_and_files_are_private_to_their_browser(server, student):
    study, file = student.load("1. 11-15 *")["study"], student.load("1. 9-13 * 1. 9-14 *")["file"]
    other = Student(server)
    assert (other.get("/studies").json(), other.get("/files").json()) == ({"studies": []}, {"files": []})
    assert other.get(f"/studies/{study['id']}").status_code == 404
    assert other.post(f"/studies/{study['id']}/delete").status_code == 404
    assert other.post("/studies", file=file["id"]).status_code == 404
    assert server.http.get("/internal/studies").status_code == 403


def test_a_file_is_searched_and_explored_and_its_bad_games_are_named(student):
    text = '[Black "Zo\u00eb"] 1. 11-15 23-19 1-0 [Black "B"] 1. 9-9 * [Black "C"] 1. 11-15 1/2-1/2'
    file = student.load(text.encode("cp1252"))["file"]
    assert student.load(text.encode("cp1252"))["file"] == file
    found = student.post(f"/files/{file['id']}/games", text="zoe").json()
    assert ([game["number"] for game in found["games"]], found["fault_count"]) == ([1], 1)
    (played,) = student.post(f"/files/{file['id']}/moves", fen="B:W21-32:B1-12").json()["moves"]
    assert played == {"move": "11-15", "games": 2, "black_wins": 1, "white_wins": 0, "draws": 1}
    assert "no good game 2" in refusal(student.post("/studies", file=file["id"], number=2))[1]
    student.post(f"/files/{file['id']}/remove")
    assert student.get("/files").json() == {"files": []}


def test_removing_a_file_removes_its_index_too(server, student):
    file = student.load("1. 9-13 * 1. 10-14 *")["file"]
    folder = server.games.with_name("games.sqlite-files") / file["id"]
    assert sorted(path.suffix for path in folder.iterdir()) == [".index", ".pdn"]
    student.post(f"/files/{file['id']}/remove")
    assert not folder.exists()


def test_a_review_is_kept_with_its_study(student):
    study = student.load(f'[FEN "{FIRST_POSITION}"] 1. 19-16 12x19 *')["study"]
    review = job_result(student.post(f"/studies/{study['id']}/review"))
    assert review["moves"][0]["fault"]["mark"] == "??"
    assert student.get(f"/studies/{study['id']}").json()["review"] == review


@pytest.mark.slow
def test_studies_files_and_their_undo_outlive_a_killed_server(tmp_path):
    with Server(tmp_path / "games.sqlite") as server:
        student = Student(server)
        file = student.load("1. 9-13 * 1. 9-14 *")["file"]
        study = student.post("/studies", file=file["id"], number=2, keep=True).json()
        study = student.change(study, "delete-move", at=1, version=study["version"])
        server.kill()
        server.start()
        assert student.get("/files").json() == {"files": [file]}
        assert student.change(study, "undo", version=study["version"])["steps"][0]["move"] == "9-14"
