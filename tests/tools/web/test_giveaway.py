import pytest
from playwright.sync_api import expect

from support.browser import button, play, saved_pdn
from support.web import Player, Server, Student, refusal

# Black's only move takes White's last piece.
LAST_PIECE = "B:W18:B14"


def test_a_game_keeps_its_variant_and_is_won_by_the_side_with_no_move(server):
    player = server.new_game(start="position", fen=LAST_PIECE, variant="giveaway")
    assert player.play("14x23")["ending"] == {"winner": "white", "reason": "White has no pieces left"}
    study = Student(server).open(game=player.id)
    assert (study["tree"]["variant"], study["result"]) == ("giveaway", "0-1")
    dealt = server.http.post(
        "/internal/games", json={"mode": "local", "start": "three-move", "variant": "giveaway"}
    )
    assert refusal(dealt) == (400, "the ballots are only for English checkers")


def test_notes_on_a_game_do_not_open_with_the_same_moves_of_the_other_variant(server):
    student = Student(server)
    english = student.load(b"1. 11-15 23-19 *")["study"]
    student.change(english, "title", title="Mine")
    giveaway = student.load(b'[Variant "Giveaway"] 1. 11-15 23-19 *')["study"]
    assert (giveaway["tree"]["title"], giveaway["other_notes"]) == ("", [])


@pytest.mark.slow
def test_a_drill_is_still_giveaway_after_a_restart(tmp_path):
    with Server(tmp_path / "games.sqlite", "--variant", "giveaway") as server:
        assert "/?variant=giveaway " in "".join(server.log)
        drills = server.http.get("/internal/drills?variant=giveaway").json()
        assert [drill["goal"] for drill in drills["classics"]] == ["win"] * 4 + ["draw"]
        first = drills["classics"][0]
        player = Player(
            server, server.http.post("/internal/drills/classic", json={"number": first["number"]})
        )
        server.kill()
        server.start()
        worst = server.http.get("/api/probe", params={"fen": first["fen"], "variant": "giveaway"}).json()[
            "moves"
        ][-1]
        assert player.play(worst["move"])["drill"]["result"] == worst["result"] != "win"


@pytest.mark.slow
def test_a_game_is_played_studied_and_reviewed_in_a_browser(page):
    page.goto("/?variant=giveaway")
    expect(page.locator("#giveaway-note")).to_be_visible()
    page.get_by_label("Variant").select_option("english")
    page.get_by_label("Opening").select_option("three-move")
    page.get_by_label("Variant").select_option("giveaway")
    expect(page.get_by_label("Opening")).to_have_value("go-as-you-please")
    page.get_by_label("Opening").select_option("position")
    page.get_by_label("Position (FEN)").fill("B:W22:B14")
    page.get_by_label("Same device").check()
    button(page, "Start the game").click()
    expect(page.locator("#detail")).to_contain_text("Run out of moves to win.")
    play(page, "14-18")
    play(page, "22x15")
    expect(page.locator("#status")).to_have_text("Black wins Black has no pieces left.")

    page.get_by_role("link", name="Review").click()
    expect(page.locator("#judgement")).to_have_text("No losing move was found.")
    expect(page.locator("#table-value")).to_have_text("Black wins in 2 plies")
    page.wait_for_url("**variant=giveaway*")
    assert '[Variant "Giveaway"]' in saved_pdn(page)

    button(page, "Set up").click()
    button(page, "Starting position").click()
    expect(page.locator(".piece")).to_have_count(24)
    button(page, "Done").click()
    expect(page.locator("#lines li")).to_have_count(3)
    expect(page.locator("#book")).to_be_hidden()
    button(page, "Set up").click()
    page.get_by_label("Variant").select_option("english")
    button(page, "Done").click()
    expect(page.locator("#book")).to_be_visible()
