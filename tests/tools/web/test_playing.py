import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from crownhead.engine import Board
from crownhead.engine.openings import deck
from crownhead.engine.pdn import parse_games
from crownhead.tools.web.settings import MAX_PLIES
from support.web import Player, await_message, moves_of, refusal

TWO_KINGS = {"start": "position", "fen": "B:WK32:BK1"}
THERE_AND_BACK = ["1-5", "32-28", "5-1", "28-32"]


def test_the_link_seats_one_visitor_and_no_more(server):
    white, black = server.linked_players(color="white")
    assert (white.colors, black.colors) == (["white"], ["black"])
    assert refusal(server.http.post(f"{white.path}/join", json={})) == (409, "both seats are taken")


def test_watchers_and_the_file_of_games_never_see_a_token(server):
    black, white = server.linked_players()
    with black.watch() as socket:
        seen = f"{await_message(socket)} {black.game()} {black.pdn()}".encode()
    stored = b"".join(path.read_bytes() for path in server.games.parent.rglob("*") if path.is_file())
    assert black.id.encode() in stored
    for player in (black, white):
        assert len(player.token) >= 43
        assert player.token.encode() not in seen + stored


@pytest.mark.parametrize("action", ["move", "resign", "draw", "take-back", "name"])
def test_only_a_seat_of_that_game_may_act(server, action):
    player = server.new_game()
    before = player.play("11-15")
    body = {
        "move": {"move": "22-18", "ply": 1},
        "resign": {"color": "white"},
        "name": {"color": "white", "name": "Eve"},
    }.get(action, {"ply": 0})
    assert server.http.post(f"{player.path}/{action}", json=body).status_code == 403
    player.token = server.new_game().token
    assert refusal(player.send(action, **body)) == (403, "you have no seat in this game")
    assert player.game() == before


def test_nobody_moves_out_of_turn_for_the_other_side_or_illegally(server):
    black, white = server.linked_players()
    assert refusal(white.send("move", move="11-15", ply=0)) == (409, "it is Black's turn")
    assert refusal(white.send("move", move="22-18", ply=0)) == (409, "it is Black's turn")
    assert "has no piece on 22" in refusal(black.send("move", move="22-18", ply=0))[1]
    black.play("11-15")
    white.play("22-18")
    assert refusal(black.send("move", move="9-13", ply=2)) == (
        400,
        "illegal move 9-13: Black must capture with 15x22",
    )
    assert refusal(white.send("take-back"))[0] == 409
    assert moves_of(black.game()) == ["11-15", "22-18"]


def test_a_move_that_arrives_again_is_not_played_again(server):
    player = server.new_game(**TWO_KINGS)
    player.play(*THERE_AND_BACK)
    assert "has changed" in refusal(player.send("move", move="1-5", ply=0))[1]


def test_an_edit_is_applied_once_however_often_it_arrives(server):
    player = server.new_game()
    player.play("11-15")
    for _ in range(2):
        assert player.send("move", id="reply", move="23-19", ply=1).json()["ply"] == 2
    for _ in range(2):
        assert player.send("take-back", id="back", ply=1).json()["ply"] == 1
    assert player.send("move", id="reply", move="23-19", ply=1).json()["ply"] == 1


def test_an_edit_that_comes_late_does_only_what_it_named(server):
    player = server.new_game()
    fen = player.play("11-15")["position"]["fen"]
    player.send("take-back")
    player.play("9-13")
    assert "has changed" in refusal(player.send("move", move="23-19", ply=1, fen=fen))[1]
    player.play("23-19")
    assert "has changed" in refusal(player.send("take-back", ply=0))[1]
    assert "has changed" in refusal(player.send("draw", ply=1))[1]
    assert player.send("resign", color="white").json()["ending"]["reason"] == "White resigned"


def test_a_game_that_goes_on_from_some_moves_keeps_their_count_and_numbers(server):
    player = server.new_game(**TWO_KINGS, moves=(THERE_AND_BACK * 2)[:7], first_ply=78)
    assert player.game()["take_back_to"] is None
    assert "three times" in player.play("28-32")["ending"]["reason"]
    assert "40. 1-5 32-28 41. 5-1" in player.pdn()


def test_a_chain_must_be_whole_and_unambiguous(server):
    player = server.new_game(start="position", fen="B:W6,7,14,15:B2")
    assert "must capture" in refusal(player.send("move", move="2x9", ply=0))[1]
    assert "ambiguous" in refusal(player.send("move", move="2x18", ply=0))[1]
    assert player.play("2x9x18")["history"][-1]["fen"] == "W:W7,15:B18"


@pytest.mark.parametrize(
    ("rules", "plies", "reason"),
    [
        ("acf", 8, "The same position has occurred three times"),
        ("fifty-move", 8, "The same position has occurred three times"),
        ("forty-move", 80, "40 moves each have passed with no capture and no man moved"),
    ],
)
def test_the_chosen_draw_rules_end_the_game_and_say_why(server, rules, plies, reason):
    player = server.new_game(draw_rules=rules, **TWO_KINGS)
    game = player.play(*THERE_AND_BACK * (plies // 4))
    assert (game["ending"], game["legal"]) == ({"winner": None, "reason": reason}, [])
    assert refusal(player.send("move", move="1-5", ply=plies)) == (409, "the game is over")


def test_without_draw_rules_play_goes_on(server):
    assert server.new_game(draw_rules="none", **TWO_KINGS).play(*THERE_AND_BACK * 26)["ending"] is None


def test_a_dealt_opening_is_from_the_deck_and_cannot_be_taken_back(server):
    player = server.new_game(start="three-move")
    game = player.game()
    assert (game["opening"], tuple(moves_of(game))) in [(o.number, o.moves) for o in deck("three-move")]
    assert refusal(player.send("take-back"))[0] == 409


def test_a_draw_needs_both_players_and_a_move_declines_it(server):
    black, white = server.linked_players()
    black.send("draw")
    assert black.send("draw").json()["ending"] is None
    assert black.play("11-15")["draw_offer"] == "black"
    assert white.play("23-19")["draw_offer"] is None
    white.send("draw")
    assert black.send("draw").json()["ending"] == {"winner": None, "reason": "The players agreed to a draw"}


def test_a_resigned_game_is_saved_as_pdn_with_its_names_as_text(server):
    name = 'Zoë "]\\ {x}'
    black, white = server.linked_players(name=name)
    white.send("name", name="two\nlines")
    black.play("11-15")
    black.send("resign")
    [game] = parse_games(white.pdn())
    assert (game.tags["Black"], game.tags["White"], game.result) == (name, "two lines", "0-1")
    assert [(str(node.move), node.comment) for node in game.moves] == [("11-15", "Black resigned")]


def test_the_computer_opens_as_black_and_a_take_back_undoes_its_reply_too(server):
    player = server.new_game("computer", color="white", skill=2)
    opened = player.await_ply(1)
    assert opened["take_back_to"] is None
    player.play(opened["legal"][0]["text"])
    player.await_ply(3)
    assert player.send("take-back").json()["history"] == opened["history"]


def test_at_full_strength_the_computer_plays_from_the_tables(server):
    player = server.new_game("computer", skill=20, start="position", fen="W:WK19,K23:B12,K28")
    assert moves_of(player.await_ply(1)) == ["23-27"]


@pytest.mark.parametrize("plies", [10, pytest.param(MAX_PLIES, marks=pytest.mark.slow)])
def test_fifty_games_at_once_lose_no_move(server, plies):
    def play_out(seed):
        players, board, generator = tables[seed], Board(), random.Random(seed)
        with players[0].watch() as first, players[1].watch() as second:
            while len(board.move_stack) < plies and not board.outcome():
                mover, ply = players[board.turn], len(board.move_stack)
                move = board.push(generator.choice(board.legal_moves))
                mover.send("move", move=str(move), ply=ply).raise_for_status()
                for socket in (first, second):
                    seen = await_message(socket, lambda game, ply=ply: len(moves_of(game)) > ply)
                    assert moves_of(seen) == list(map(str, board.move_stack))
        return board

    tables = [server.linked_players() for _ in range(50)]
    with ThreadPoolExecutor(len(tables)) as pool:
        boards = list(pool.map(play_out, range(len(tables))))
    for (black, _), board in zip(tables, boards, strict=True):
        assert parse_games(black.pdn())[0].end().move_stack == board.move_stack


def test_fifty_games_against_the_computer_all_get_a_reply(server):
    players = [server.new_game("computer", skill=6) for _ in range(50)]
    with ThreadPoolExecutor(len(players)) as pool:
        list(pool.map(lambda player: player.play("11-15"), players))
        games = list(pool.map(Player.await_ply, players, [2] * len(players)))
    assert [len(moves_of(game)) for game in games] == [2] * len(players)
