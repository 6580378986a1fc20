import asyncio
import json
from dataclasses import replace

import pytest

from crownhead.engine import Board, Color, Score
from crownhead.engine.endgame.verdict import Arbiter
from crownhead.engine.pdn import parse_games
from crownhead.engine.score import PROVED_WIN, TABLE_WIN
from crownhead.tablebase import DamagedTableError, Tablebase
from crownhead.tools.web.engines import EnginePool
from crownhead.tools.web.play.drills import Exercise, judged
from crownhead.tools.web.position.table_view import table_view
from crownhead.tools.web.probe_route import probe as answer_for
from crownhead.tools.web.views import score_view
from support.commands import crownhead_json
from support.positions import DRAWN_BEYOND_THE_TABLES
from support.web import FIRST_POSITION, await_message, job_result, refusal


def probe(server, fen):
    return server.http.get("/api/probe", params={"fen": fen})


def test_the_probe_route_answers_as_the_command_does(server):
    answer = probe(server, FIRST_POSITION.lower()).json()
    assert (answer["fen"], answer["result"], answer["plies"]) == (FIRST_POSITION, "win", 61)
    assert [answer] == crownhead_json("tb", "probe", FIRST_POSITION)


@pytest.mark.parametrize(
    ("fen", "status", "message"),
    [("B:W21-32:B1-12", 404, "no table covers"), ("B:W33:B1", 400, "no square 33"), ("", 400, "bad FEN")],
)
def test_the_probe_route_never_guesses(server, fen, status, message):
    response = probe(server, fen)
    assert (response.status_code, set(response.json())) == (status, {"fen", "error"})
    assert message in response.json()["error"]


def test_with_damaged_tables_the_probe_says_so_and_the_engine_plays_on(server, default_tables_folder, caplog):
    class Damaged(Tablebase):
        def _value(self, *position):
            super()._value(*position)  # what no table covers is still only missing
            raise DamagedTableError("a block fails its checksum")

    async def best_move(tables):
        return (await EnginePool(1, lambda _: tables).start(Board(FIRST_POSITION), 0.01)).best_move

    with Damaged(default_tables_folder) as tables:
        assert answer_for(tables, FIRST_POSITION) == (
            {"fen": FIRST_POSITION, "error": "a block fails its checksum"},
            500,
        )
        assert asyncio.run(best_move(tables)) in Board(FIRST_POSITION).legal_moves
    assert "searching without tables" in caplog.text


def test_scores_are_blacks_whoever_is_to_move(server):
    with server.socket("/analysis") as socket:
        for fen, sign in (("W:W21-32:B1-8", -1), ("B:W21-32:B1-8", -1), ("W:W25-32:B1-12", 1)):
            socket.send(json.dumps({"fen": fen}))
            reached = server.http.post("/internal/position", json={"fen": fen}).json()["fen"]
            report = await_message(socket, lambda report, reached=reached: report["fen"] == reached)
            assert len(report["lines"]) == 3
            assert sign * report["lines"][0]["cp"] > 100
            chances = report["lines"][0]["chances"]
            assert (sign * (chances["black"] - chances["white"]) > 0, sum(chances.values())) == (True, 1000)


def test_a_bad_question_leaves_the_socket_usable(server):
    with server.socket("/analysis") as socket:
        socket.send(json.dumps({"moves": ["11-18"]}))
        assert "illegal move 11-18" in await_message(socket)["error"]
        socket.send(json.dumps({"fen": FIRST_POSITION}))
        best = await_message(socket, lambda report: report["done"])["lines"][0]
        assert (best["winner"], best["plies"]) == ("white", 61)


def test_the_tables_panel_counts_a_third_repetition_as_a_draw(server):
    def results(**place):
        answer = server.http.post("/internal/position/tables", json=place).json()
        return answer["result"], {row["move"]: (row["result"], row["cut_short"]) for row in answer["moves"]}

    place = {"fen": "B:WK19,K23:BK1", "moves": ["1-5", "23-26", "5-1", "26-23", "1-5", "23-26", "5-1"]}
    result, moves = results(**place)
    assert (result, list(moves.items())[-1]) == ("win", ("26-23", ("draw", True)))
    assert results(**place, draw_rules="none")[1]["26-23"] == ("win", False)


def test_a_proof_that_the_engine_finds_can_be_walked_saved_and_opened_again(server):
    with server.socket("/analysis") as socket:
        socket.send(json.dumps({"fen": DRAWN_BEYOND_THE_TABLES}))
        report = await_message(socket, lambda report: report.get("proof"))
    assert (report["result"], report["lines"][0]["drawn"]) == ("draw", True)
    saved = server.http.get(f"/internal/proofs/{report['proof']}/file").content
    path = f"/internal/proofs/{job_result(server.http.post('/internal/proofs', content=saved))['id']}"
    tried, *_ = server.http.post(f"{path}/walk", json={"side": "white", "moves": []}).json()["tries"]
    reached = server.http.post(f"{path}/walk", json={"side": "white", "moves": [tried["move"]]}).json()
    assert reached["answer"]["text"] == tried["answer"]
    assert len(parse_games(server.http.get(f"{path}/pdn").text)) == 2

    assert job_result(server.http.post("/internal/proofs", content=b"1. 11-15")).startswith(
        "that file is not a"
    )
    assert "no longer has that proof" in refusal(server.http.get("/internal/proofs/gone"))[1]


def test_a_score_that_is_not_proved_names_no_winner():
    assert score_view(Score(TABLE_WIN, Color.BLACK)) == {"cp": TABLE_WIN, "likely": "black", "plies": None}
    assert score_view(Score(-PROVED_WIN, Color.BLACK))["winner"] == "white"


def test_an_unknown_verdict_leaves_the_tables_win_likely(tables, monkeypatch):
    monkeypatch.setattr(Arbiter, "verdict", lambda *_: None)
    view = table_view(Board(FIRST_POSITION), tables)
    assert (view["result"], view["plies"], view["likely"], view["moves"][0]["likely"]) == (
        "win",
        None,
        True,
        True,
    )


def test_a_drill_is_not_lost_where_the_count_saves_it(tables):
    def result_after(plies_before):
        game = Exercise("Draw", "B:WK1:BK32", Color.BLACK).game(tables, "token", "")
        board = Board("B:WK19,K23:BK1", draw_rules="forty-move")
        for move in ["1-5", "23-26", "5-1", "26-23"] * (plies_before // 4):
            board.push(move)
        return judged(replace(game, board=board), tables).drill.result

    assert (result_after(0), result_after(76)) == ("loss", "draw")


def test_a_drills_loss_that_is_not_proved_is_a_likely_slip(tables, monkeypatch):
    game = Exercise("Draw", "B:WK1:BK32", Color.BLACK).game(tables, "token", "")
    monkeypatch.setattr(Arbiter, "verdict", lambda *_: None)
    slipped = judged(replace(game, board=Board("B:WK19,K23:BK1")), tables)
    assert (slipped.has_slipped, slipped.drill.likely, slipped.drill.plies) == (True, True, None)
