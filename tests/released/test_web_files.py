"""The games, studies and loaded files that the server of each release left when it was killed."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from crownhead.engine.pdn import parse_games, read_games
from crownhead.tools.web import export_studies
from crownhead.tools.web.formats import open_database
from support.browser import CHROMIUM, CHROMIUM_FLAGS
from support.web import FIRST_POSITION, Server, Student, moves_of, steps_of

CLUB, REVIEWED, LONG = (
    {"id": id_} for id_ in ("94cd62036f4dcc14a737", "e2ee9de7fd9492720bea", "4c11735faa247af4fe2a")
)
FILE = "e722e9f42e5d49f5ee40"


def serving(games):
    return Server(games, "--dir", "tablebase-1")


def local_storage(folder):
    return json.loads((folder / "local-storage.json").read_text("utf-8"))


def student_of(server, folder):
    return Student(server, json.loads(local_storage(folder)["crownhead.1.token"]))


def game_in(server, game_id):
    return server.http.get(f"/internal/games/{game_id}").raise_for_status().json()


def play(server, game_id, token, move):
    body = {"move": move, "ply": game_in(server, game_id)["ply"]}
    played = server.http.post(
        f"/internal/games/{game_id}/move", json=body, headers={"Authorization": f"Bearer {token}"}
    )
    return moves_of(played.json())


def test_the_games_of_format_1_open_and_keep_their_seats(stored):
    with serving(stored("web-games-1", "tablebase-1") / "games.sqlite") as server:
        game = game_in(server, "a8d382570244bd209f3a")
        assert (moves_of(game), game["draw_rules"]) == (["11-15", "22-18", "15x22"], "forty-move")
        assert (game["seats"]["black"]["name"], game["draw_offer"]) == ("Zoë", "black")
        assert play(server, game["id"], "xMboYdGmvOMquVTy2te08mLZd_L83LtAuoNFbTxpUO4", "25x18")[3:] == [
            "25x18"
        ]

        game = game_in(server, "a75c315587c4557813c4")
        assert (game["history"][0]["fen"], moves_of(game)) == (FIRST_POSITION, ["23-27"])
        assert game["ending"] == {"winner": "white", "reason": "Black resigned"}

        game = game_in(server, "07d77013bb76d6db065b")
        assert (game["mode"], game["opening"], game["seats"]["black"]["skill"]) == ("computer", 51, 3)
        assert (moves_of(game), game["ballot"], game["take_back_to"]) == (
            ["9-14", "24-19", "5-9"],
            "three-move",
            None,
        )


def test_the_games_studies_and_files_of_format_2_open_whole(stored):
    folder = stored("web-studies-2", "tablebase-1")
    with serving(folder / "studies") as server:
        check_games(server)
        student = student_of(server, folder)
        listed = student.get("/studies").json()["studies"]
        assert [study["id"] for study in listed] == [LONG["id"], REVIEWED["id"], CLUB["id"]]
        check_file(student)
        check_club_study(student)
        check_reviewed_study(student)
        check_study_with_more_drafts_than_were_kept(student)


def test_the_games_and_studies_of_format_3_open_with_their_variant(stored):
    with serving(stored("web-3", "tablebase-1") / "games.sqlite") as server:
        game, token = game_in(server, "b67be94bfe6b2c7e4938"), "tfOvWV3ge7aoUT12gn2nU5UElFA3A0dS21bpydOkAc4"
        assert game["variant"] == "giveaway"
        assert play(server, game["id"], token, "25x18") == ["11-15", "22-18", "15x22", "25x18"]
        student = Student(server, "3" * 64)
        study = student.view({"id": "2dbe028f88612a79efd5"})
        assert (study["tree"]["variant"], study["tree"]["tags"]["Event"]) == ("giveaway", "Café")
        assert steps_of(study) == {"11-15": ["Mine."], "22-18": ["Later."], "23-19": []}
        assert steps_of(student.change(study, "undo", undoes=study["changes"][0]["id"]))["22-18"] == []


def check_games(server):
    game = game_in(server, "e37fd208ab8917302fd1")
    assert ([seat["name"] for seat in game["seats"].values()], game["draw_offer"]) == (
        ["Zoë", "Bob"],
        "black",
    )
    bob = "9_6GyL3th4uD3kQYGaVejnrnTxwfzpG_G8B2W2nkvkE"
    assert play(server, game["id"], bob, "25x18") == ["11-15", "22-18", "15x22", "25x18"]
    game = game_in(server, "7c265c716997cc51478f")
    assert (game["ballot"], moves_of(game), game["take_back_to"]) == ("eleven-man", ["12-16", "24-19"], None)
    game = game_in(server, "8191410288881b0dd503")
    assert (game["drill"]["goal"], game["drill"]["result"], game["take_back_to"]) == ("win", "draw", 0)
    assert game_in(server, "16670127d1cf17e6ca57")["ending"]["reason"] == "Black resigned"


def check_file(student):
    assert student.get("/files").json() == {"files": [{"id": FILE, "name": "club.pdn"}]}
    games = student.post(f"/files/{FILE}/games").json()["games"]
    assert [game["tags"]["Black"] for game in games] == ["Zoë", "Faulty", "Ada"]
    assert student.open(file=FILE, number=1)["id"] == CLUB["id"]
    assert list(steps_of(student.open(source=CLUB["id"], original=True))) == ["11-15", "23-19", "8-11"]


def check_club_study(student):
    [game], [expected] = (
        parse_games(student.pdn(CLUB)),
        parse_games("11-15 {Best.} 22-18 {The single corner.} (23-19)"),
    )
    assert (game.moves, game.comment, game.result) == (expected.moves, "", "*")
    assert [game.tags[name] for name in ("StudyName", "Event", "DrawRules")] == [
        "Club night",
        "Café",
        "fifty-move",
    ]
    *_, deleted, _, undone = student.view(CLUB)["changes"]
    student.change(CLUB, "undo", undoes=undone["id"])
    restored = student.change(CLUB, "undo", undoes=deleted["id"])
    assert (restored["tree"]["comments"], "8-11" in steps_of(restored)) == (["Undone."], True)


def check_reviewed_study(student):
    assert student.view(REVIEWED)["review"]["summary"] == "Losing move: 1. 19-16 loses; 23-27 wins (proved)."
    [game] = parse_games(student.pdn(REVIEWED))
    [move] = game.moves
    assert move.comment.endswith("Blunder: 19-16 loses; 23-27 wins (proved).")
    assert (game.comment, game.result, move.nags, move.comment[:10]) == (
        "Before.",
        "1-0",
        [1, 4],
        "Too eager.",
    )
    assert [(node.comment_before, node.nags) for (node,) in move.variations] == [("Or", [14])]


def check_study_with_more_drafts_than_were_kept(student):
    study, joined = student.view(LONG), f"{'a' * 6000}\n{'b' * 5000}"
    assert steps_of(study) == {"9-13": ["Draft 104"], "22-18": [joined]}
    assert (study["result"], len(study["changes"])) == ("0-1", 100)
    assert steps_of(student.change(LONG, "comment", at=2, was=joined, text=f"{joined}!"))["22-18"] == [
        f"{joined}!"
    ]


def test_a_spoilt_study_of_format_2_keeps_its_rows_and_hides_no_other(stored):
    games = stored("web-studies-2") / "studies"
    with closing(sqlite3.connect(games)) as database, database:
        database.execute("UPDATE drafts SET record = '{' WHERE study = ?", [LONG["id"]])
    assert export_studies("all.pdn", games=games) == 3
    assert "A visitor's" in {game.tags.get("StudyName") for game in read_games("all.pdn")}
    with closing(sqlite3.connect(games)) as database:
        assert database.execute("SELECT id FROM old_studies").fetchall() == [(LONG["id"],)]


def as_giveaway(folder):
    with closing(sqlite3.connect(folder / "studies")) as database, database:
        database.execute("UPDATE drafts SET record = json_set(record, '$.tags.Variant', 'Giveaway')")
    return folder


def test_a_study_of_giveaway_is_exported_without_its_review_by_the_english_rules(stored):
    assert export_studies("all.pdn", games=as_giveaway(stored("web-studies-2")) / "studies") == 4
    exported = Path("all.pdn").read_text("utf-8")
    assert "{The single corner.}" in exported and "(proved)" not in exported


def test_a_stored_study_of_giveaway_goes_by_its_own_rules(stored):
    folder = as_giveaway(stored("web-studies-2", "tablebase-1"))
    with serving(folder / "studies") as server:
        student = student_of(server, folder)
        study = student.change(REVIEWED, "title", title="Losing to win")
        assert (study["tree"]["title"], study["review"]) == ("Losing to win", None)
        assert study["tree"]["variant"] == "giveaway"

        ended = student.open(fen="W:W18:B14")
        ended["tree"]["tags"]["Variant"] = "suicide"
        student.post(f"/studies/{ended['id']}/begin", tree=ended["tree"]).raise_for_status()
        assert student.change(ended, "move", at=0, move="18x9")["result"] == "1-0"


@pytest.mark.parametrize(("gap", "encoding"), [(0, "cp1252"), (1 << 16, "utf-8")])
def test_a_mixed_file_keeps_its_encoding_and_loses_its_old_index(
    stored, tmp_path, monkeypatch, gap, encoding
):
    copy = stored("web-studies-2") / "studies-files" / FILE / "games.pdn"
    copy.write_bytes("{Zoë} 1. 11-15 *".encode() + b"\n" * gap + copy.read_bytes())
    monkeypatch.setenv("CROWNHEAD_CACHE", str(tmp_path))
    index = tmp_path / "games" / f"{hashlib.sha256(os.fsencode(copy.resolve())).hexdigest()[:32]}.index"
    index.parent.mkdir()
    index.touch()
    with (
        closing(open_database(copy.parents[2] / "studies")) as database,
        database.transaction("") as sql,
    ):
        assert sql.execute("SELECT encoding FROM files").fetchall() == [(encoding,)]
    assert not index.exists()


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="this needs chromium on PATH")
def test_what_a_browser_stored_opens_and_its_unsent_comment_is_sent(stored):
    folder = stored("web-studies-2", "tablebase-1")
    with serving(folder / "studies") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        page = browser.new_page(base_url=server.url)
        page.goto("/static/images/crown.svg")
        page.evaluate("all => void Object.assign(localStorage, all)", local_storage(folder))
        page.goto("/")
        page.locator("#recent-games a", has_text="Against Bob").wait_for()
        page.locator("#study-list a", has_text="Club night").click()
        page.get_by_text("Saved", exact=True).wait_for()
        assert steps_of(student_of(server, folder).view(CLUB))["11-15"] == ["Best, and never sent."]
