import pytest

from crownhead.engine.pdn import format_game, parse_games
from support.cases import case
from support.web import FIRST_POSITION, Server, Student, job_result, refusal, steps_of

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
    assert list(steps_of(study)) == ["11-15", "22-18"]
    assert "must capture" in study["tree"]["fault"]


def test_a_position_is_saved_with_its_result_and_draw_rules_and_loads_with_them(student):
    study = student.begin(fen="B:W18:B14", draw_rules="fifty-move")
    student.change(study, "move", at=0, move="14x23")
    [game] = parse_games(student.pdn(study))
    assert (game.tags["FEN"], game.result) == ("B:W18:B14", "1-0")
    assert student.load(student.pdn(study))["study"]["tree"]["draw_rules"] == "fifty-move"


def test_moves_after_the_end_are_a_variation_even_when_saved_and_loaded_again(student):
    study = student.load("1. 11-15 23-19 1-0")["study"]
    student.change(study, "move", at=2, move="8-11", step=3)
    assert moves_in(student, study) == parse_games("1. 11-15 23-19 (23-19 2. 8-11) *")[0].moves
    again = student.load(student.pdn(study))["study"]["tree"]
    assert (again["end"], [step["parent"] for step in again["steps"]]) == (2, [0, 1, 2])
    student.change(study, "promote", at=3)
    assert [str(node.move) for node in moves_in(student, study)] == ["11-15", "23-19", "8-11"]


def test_studies_and_files_are_private_to_their_browser(server, student):
    study, file = student.load("1. 11-15 *")["study"], student.load("1. 9-13 * 1. 9-14 *")["file"]
    other = Student(server)
    assert (other.get("/studies").json(), other.get("/files").json()) == ({"studies": []}, {"files": []})
    for response in (
        other.get(f"/studies/{study['id']}"),
        other.post("/studies", source=study["id"]),
        other.post(f"/studies/{study['id']}/begin", tree=study["tree"]),
        other.send(study, "title", title="Mine"),
    ):
        assert refusal(response) == (410, "that study has been deleted, or is another browser's")
    other.post(f"/studies/{study['id']}/delete")
    assert (other.get("/studies/pdn").text, student.view(study)) == ("", study)
    assert other.post("/studies", file=file["id"]).status_code == 404
    assert server.http.get("/internal/studies").status_code == 403


def test_the_title_and_the_chosen_main_line_come_back_without_the_old_result(student):
    study = student.load('[Event "Open"] [Termination "time"] 1. 11-15 (1. 9-13) 23-19 1-0')["study"]
    student.change(study, "title", title="Mine")
    assert student.change(study, "promote", id="up", at=2)["result"] == "*"
    [saved] = parse_games(student.pdn(study))
    assert (saved.result, saved.tags["Event"], "Termination" in saved.tags) == ("*", "Open", False)
    again = student.load(student.pdn(study))["study"]
    assert (again["tree"]["title"], moves_in(student, again)) == (
        "Mine",
        parse_games("9-13 (11-15 23-19)")[0].moves,
    )
    assert student.change(study, "undo", undoes="up")["result"] == "1-0"


def test_a_game_keeps_its_own_move_numbers(student):
    study = student.load(f'[FEN "{FIRST_POSITION}"] 40... 23-27 41. 28-32 *')["study"]
    assert "40... 23-27 41. 28-32" in student.pdn(study)


def test_a_game_keeps_its_notes_in_any_file_and_its_original_too(student):
    text = '[Black "Tinsley, M."] 1. 11-15 23-19 1-0\n'
    old = student.load(f"{text}1. 9-13 *")["file"]
    noted = student.change(student.begin(file=old["id"], number=1), "move", at=1, move="22-18")
    newer = '1. 11-15 23-19 *\n[Black "M Tinsley"] [Date "1954"] 1. 11-15 {New.} 23-19 1-0'
    origin = {"file": student.load(newer)["file"]["id"], "number": 2}
    assert student.open(**origin) == student.load(text)["study"] == noted
    original = student.open(**origin, original=True)
    assert steps_of(original) == {"11-15": ["New."], "23-19": []}
    assert [notes["id"] for notes in original["other_notes"]] == [noted["id"]]
    assert not student.open(**origin | {"number": 1})["edited"]
    student.post(f"/files/{old['id']}/remove")
    assert steps_of(student.open(source=noted["id"], original=True)) == {"11-15": [], "23-19": []}


def test_a_game_that_its_players_repeated_is_another_game(student):
    file = student.load('[Event "1847, game 2"] 1. 11-15 *\n[Event "1847, game 12"] 1. 11-15 *')["file"]
    noted = student.change(student.begin(file=file["id"], number=1), "title", title="The first time")
    repeat = student.open(file=file["id"], number=2)
    assert (repeat["edited"], repeat["other_notes"][0]["id"]) == (False, noted["id"])


def test_a_text_with_notes_of_its_own_is_not_hidden_by_the_browsers(student):
    noted = student.change(student.load("1. 11-15 *")["study"], "comment", at=1, text="Mine.")
    loaded = student.load("1. 11-15 {A friend's.} *")["study"]
    assert (steps_of(loaded), loaded["other_notes"][0]["id"]) == ({"11-15": ["A friend's."]}, noted["id"])


def test_a_review_is_kept_with_its_study_and_saved_in_its_pdn(student):
    study = student.load(f'[FEN "{FIRST_POSITION}"] 1. 19-16 12x19x26 *')["study"]
    review = job_result(student.post(f"/studies/{study['id']}/review"))
    assert review["moves"][0]["fault"]["mark"] == "??"
    assert student.get(f"/studies/{study['id']}").json()["review"] == review
    first = moves_in(student, study)[0]
    assert (first.nags, first.comment) == ([4], "Blunder: 19-16 loses; 23-27 wins (proved).")
    again = student.load(student.pdn(study))["study"]
    job_result(student.post(f"/studies/{again['id']}/review"))
    assert moves_in(student, again)[0] == first
    assert student.change(study, "rules", draw_rules="none")["review"] is None


@pytest.mark.slow
def test_a_review_marks_the_variations_too_and_keeps_their_comments(student):
    study = student.load(f'[FEN "{FIRST_POSITION}"] 1. 23-27 (1. 19-16 {{Mine.}} 12x19x26) *')["study"]
    review = job_result(student.post(f"/studies/{study['id']}/review"))
    assert [(each["id"], each["fault"] and each["fault"]["mark"]) for each in review["variations"]] == [
        (2, "??"),
        (3, None),
    ]
    [[slip, _]] = moves_in(student, study)[0].variations
    assert (slip.nags, slip.comment.split()[:4]) == ([4], ["Mine.", "Blunder:", "19-16", "loses;"])


def test_a_check_names_the_steps_that_are_faulty_or_lack_an_answer(server, student):
    study = student.load(format_game(case("repertoire.pdn")))["study"]
    moves, path = (
        {step["id"]: step["move"] for step in study["tree"]["steps"]},
        f"/studies/{study['id']}/check",
    )
    found = job_result(student.post(path, side="black"))
    assert [moves[fault["id"]] for fault in found["faults"]] == ["8-12", "6-10"]
    assert moves[found["gaps"][0]["id"]] == "10-14" and "22-17" in found["gaps"][0]["replies"]
    assert refusal(student.post(path, side="red"))[0] == 400
    assert refusal(Student(server).post(path, side="black"))[0] == 410


def test_studies_files_and_their_undo_outlive_a_killed_server(tmp_path):
    with Server(tmp_path / "games.sqlite") as server:
        student = Student(server)
        file = student.load("1. 9-13 * 1. 9-14 *")["file"]
        study = student.begin(file=file["id"], number=2)
        deletion = {"id": "cut", "at": 1, "steps": [1], "comments": []}
        student.change(study, "delete-move", **deletion)
        server.kill()
        server.start()
        assert student.get("/files").json() == {"files": [file]}
        student.change(study, "undo", undoes="cut")
        assert steps_of(student.change(study, "delete-move", **deletion)) == {"9-14": []}
