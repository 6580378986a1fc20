import random

import pytest

from crownhead.engine.pdn import format_game, parse_games
from crownhead.tools.web.errors import RefusalError
from crownhead.tools.web.settings import MAX_STUDY_BYTES
from crownhead.tools.web.study.changes import Change
from crownhead.tools.web.study.tree import ROOT
from crownhead.tools.web.study.tree_pdn import game_of, tree_of
from support.web import Student, refusal, steps_of


@pytest.fixture
def student(server):
    return Student(server)


@pytest.fixture
def study(student):
    return student.load("1. 11-15 {good} 23-19 *")["study"]


def test_an_edit_that_arrives_again_changes_nothing(student, study):
    first = {"id": "first", "at": 1, "text": "better", "was": "good"}
    student.change(study, "comment", **first)
    latest = student.change(study, "comment", at=1, text="best", was="better")
    assert student.change(study, "comment", **first) == latest


def test_a_refusal_is_final_even_when_its_cause_has_gone(student, study):
    early = {"id": "early", "at": 7, "text": "Too soon."}
    assert refusal(student.send(study, "comment", **early)) == (409, "the study no longer has that move")
    student.change(study, "move", at=0, move="9-14", step=7)
    assert refusal(student.send(study, "comment", **early)) == (409, "the study no longer has that move")


@pytest.mark.parametrize(
    "texts", [("good for Black", "loses"), ("a" * 6000, "b" * 5000), ("good\n\nindeed", "goo")]
)
def test_comments_written_at_once_are_kept_whole_and_edited_apart(student, study, texts):
    for text in texts:
        both = student.change(study, "comment", at=1, text=text, was="good")
    assert steps_of(both)["11-15"] == list(texts)
    latest = student.change(study, "comment", at=1, text=f"{texts[0]}!", was=texts[0])
    assert steps_of(latest)["11-15"] == [f"{texts[0]}!", texts[1]]


def test_a_move_that_two_tabs_play_is_one_move_by_either_id(student, study):
    for step in (7, 8):
        student.change(study, "move", at=0, move="9-14", step=step)
    latest = student.change(study, "comment", at=8, text="Quiet.")
    assert (len(latest["tree"]["steps"]), steps_of(latest)["9-14"]) == (3, ["Quiet."])


def test_a_deletion_takes_nothing_that_it_has_not_seen(student, study):
    student.change(study, "comment", at=2, text="New.")
    for seen in ({"steps": [1, 2], "comments": ["good"]}, {"steps": [1], "comments": ["good", "New."]}):
        assert "another tab has added" in refusal(student.send(study, "delete-move", at=1, **seen))[1]
    assert not steps_of(student.change(study, "delete-move", at=1, steps=[1, 2], comments=["good", "New."]))


def test_an_undo_leaves_later_changes_and_is_done_once(student, study):
    student.change(study, "comment", id="mine", at=1, text="better", was="good")
    student.change(study, "comment", tab="two", at=1, text="loses", was="good")
    student.change(study, "title", tab="two", title="Theirs")
    undone = student.change(study, "undo", undoes="mine")
    assert (steps_of(undone)["11-15"], undone["tree"]["title"]) == (["loses", "good"], "Theirs")
    assert "undone already" in refusal(student.send(study, "undo", undoes="mine"))[1]


@pytest.mark.parametrize(
    ("name", "later", "cause"),
    [
        ("move", {"at": 7, "move": "22-18"}, "22-18 has been played after it since"),
        ("comment", {"at": 7, "text": "Theirs."}, "9-14 has been given a comment since"),
    ],
)
def test_an_undo_that_would_take_anothers_work_is_refused(student, study, name, later, cause):
    student.change(study, "move", id="mine", at=0, move="9-14", step=7)
    student.change(study, name, tab="two", **later)
    assert refusal(student.send(study, "undo", undoes="mine")) == (409, cause)


def test_an_edit_past_a_limit_holds_up_no_other(student, study):
    huge = student.send(study, "comment", at=2, text="x" * MAX_STUDY_BYTES)
    assert refusal(huge) == (409, "a study holds at most 1,024 KB")
    assert steps_of(student.change(study, "comment", at=2, text="Short."))["23-19"] == ["Short."]


def test_a_late_edit_does_not_bring_back_a_deleted_study(student, study):
    student.post(f"/studies/{study['id']}/delete")
    assert student.post(f"/studies/{study['id']}/begin", tree=study["tree"]).status_code == 410
    assert student.load("1. 11-15 {good} 23-19 *")["study"]["id"] != study["id"]


@pytest.mark.parametrize(
    ("spoilt", "cause"),
    [
        ({"steps": [{"id": 1, "parent": 1, "move": "11-15"}]}, "no place of its own"),
        ({"steps": [{"id": 1, "parent": 0, "move": "11-18"}]}, "illegal move"),
        ({"fen": "nonsense"}, "bad FEN"),
        ({"tags": {"two words": ""}}, "cannot be the name of a tag"),
    ],
)
def test_a_tree_that_could_not_be_opened_again_is_not_stored(student, spoilt, cause):
    study = student.open()
    assert cause in refusal(student.post(f"/studies/{study['id']}/begin", tree=study["tree"] | spoilt))[1]
    assert student.get("/studies").json() == {"studies": []}


def edited_at_random(tree, dice):
    tree = tree.model_copy(deep=True)
    at = dice.choice([ROOT, *(step.id for step in tree.steps)])
    try:
        match dice.choice(["move", "move", "move", "promote", "delete", "comment", "title"]):
            case "move":
                move = dice.choice(tree.board_after(tree.line_to(at)).legal_moves)
                tree.add(at, str(move), dice.getrandbits(48))
            case "promote":
                tree.promote(at)
            case "delete":
                tree.delete(at, [s.id for s in tree.steps], [text for s in tree.steps for text in s.comments])
            case "comment":
                tree.write_comment(at, f"Note {dice.random()}", "", before=False)
            case "title":
                tree.title = f"Title {dice.random()}"
    except RefusalError:
        return edited_at_random(tree, dice)
    return tree


def histories(seed):
    dice = random.Random(seed)
    trees = [tree_of(parse_games(dice.choice(["{Empty.} *", "11-15 (9-13) 23-19 8-11 1-0"]))[0])]
    for _ in range(30):
        trees.append(edited_at_random(trees[-1], dice))
    return trees


@pytest.mark.parametrize("seed", range(20))
def test_undoing_every_change_passes_back_through_every_tree(seed):
    trees = histories(seed)
    tree = trees[-1]
    for earlier, later in zip(trees[-2::-1], trees[:0:-1], strict=True):
        tree = Change.between(earlier, later, "id").patch.undone_in(tree)
        assert game_of(tree) == game_of(earlier)


@pytest.mark.parametrize("seed", range(20))
def test_a_study_that_is_saved_and_loaded_has_its_title_and_its_lines(seed):
    def shape(tree, parent=ROOT):
        return [(s.move, s.id == tree.end, shape(tree, s.id)) for s in tree.children()[parent]]

    for tree in histories(seed)[1::3]:
        saved = game_of(tree)
        loaded = tree_of(parse_games(format_game(saved))[0])
        assert (loaded.title, shape(loaded)) == (tree.title, shape(tree))
        assert game_of(loaded) == saved
