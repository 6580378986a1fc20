import pytest

from crownhead.engine import CrownheadError
from crownhead.engine.pdn import parse_games, read_games
from crownhead.tools.web import export_studies
from support.commands import crownhead
from support.web import Server, Student, refusal


def titled(student, title):
    return student.change(student.begin(), "title", title=title)


def titles(student):
    return [study["title"] for study in student.get("/studies").json()["studies"]]


@pytest.mark.parametrize("action", ["shelves", "adopt", "pdn"])
def test_being_at_this_computer_is_not_enough_without_the_key(server, action):
    for key in ("", "guess", "\u00e9"):
        assert refusal(Student(server).post(f"/owner/{action}", key=key))[0] == 403


def test_the_owner_gets_a_browsers_work_back_and_gives_it_none_of_theirs(server):
    key, (old, new, visitor) = server.owners_url.partition("#")[2], (Student(server) for _ in range(3))
    study, file = titled(old, "Lost with the site's data"), old.load("1. 9-13 * 1. 9-14 *")["file"]
    titled(new, "Made since")
    titled(visitor, "A visitor's")
    shelves = new.post("/owner/shelves", key=key).json()["shelves"]
    (shelf,) = (shelf for shelf in shelves if study["id"] in (each["id"] for each in shelf["studies"]))
    new.post("/owner/adopt", key=key, browser=shelf["browser"])
    new.change(study, "title", title="Found")
    assert (titles(new), titles(old), titles(visitor)) == (
        ["Found", "Made since"],
        ["Found"],
        ["A visitor's"],
    )
    assert new.get("/files").json() == {"files": [file]}
    assert {game.tags["Event"] for game in parse_games(new.get("/studies/pdn").text)} == {
        "Found",
        "Made since",
    }
    everything = parse_games(new.post("/owner/pdn", key=key).text)
    assert {"Found", "Made since", "A visitor's"} <= {game.tags.get("Event") for game in everything}


@pytest.mark.slow
def test_every_study_is_exported_with_no_browser(tmp_path):
    games, output = tmp_path / "games.sqlite", tmp_path / "all.pdn"
    with pytest.raises(CrownheadError, match="there is no file of games"):
        export_studies(output, games=games)
    with Server(games) as server:
        for title in ("One", "Zo\u00eb's"):
            titled(Student(server), title)
        with pytest.raises(CrownheadError, match="another server is using"):
            export_studies(output, games=games)
    with pytest.raises(CrownheadError, match="is an input"):
        export_studies(games, games=games)
    assert crownhead("serve", "--games", games, "--export", output).stderr.endswith(": 2\n")
    assert {game.tags["StudyName"] for game in read_games(output)} == {"One", "Zo\u00eb's"}
