import pytest

from crownhead.engine import Board, Color, IllegalMoveError, Limits, Score
from crownhead.engine.errors import SettingError
from crownhead.protocol.client import EngineClient, EngineCrashError, EngineError, EngineStartError
from support.opponents import mock

DEPTH = Limits(depth=3)


def lines_sent(spec, board, limits, **more):
    traffic = []
    with EngineClient(
        spec, draw_rules="fifty-move", on_traffic=lambda *event: traffic.append(event)
    ) as client:
        client.new_game()
        client.play(board, limits, **more)
    return [line for direction, line in traffic if direction == ">"]


@pytest.fixture
def white_to_move():
    board = Board()
    board.push("11-15")
    return board


@pytest.mark.parametrize(
    ("protocol", "go"),
    [
        ("ugi", "go p1time 9000 p2time 2500 p1inc 0 p2inc 100 movestogo 7"),
        ("uci", "go btime 9000 wtime 2500 binc 0 winc 100 movestogo 7"),
    ],
)
def test_ugi_and_uci_give_each_side_its_own_clock(white_to_move, protocol, go):
    limits = Limits(clock=2.5, increment=0.1, moves_to_go=7)
    spec = mock(f"proto={protocol} 'option.hash size=64'")
    assert lines_sent(spec, white_to_move, limits, opponent=Limits(clock=9)) == [
        protocol,
        "setoption name DrawRules value fifty-move",
        "setoption name Hash Size value 64",
        "isready",
        f"{protocol}newgame",
        "isready",
        "position startpos moves 11-15",
        go,
        "quit",
    ]


def test_hub_hears_of_the_variant_the_pieces_taken_and_a_clock_without_its_increment():
    board = Board("B:W6,14,22,K32:B1")
    board.push("1x26")
    assert lines_sent(mock("proto=hub option.hash=8"), board, Limits(clock=2.5, increment=0.1)) == [
        "hub",
        "set-param name=variant value=english",
        "set-param name=hash value=8",
        "init",
        "new-game",
        "ping",
        "pos pos=BbeeeeweeeeeeeweeeeeeeweeeeeeeeeW moves=1x26x6x14x22",
        "level time=2.400 inc=0.100",
        "go think",
        "quit",
    ]


@pytest.mark.parametrize("protocol", ["ugi", "hub"])
def test_jumps_with_the_same_ends_are_told_apart(protocol):
    with EngineClient(mock(f"proto={protocol}")) as client:
        assert client.name.startswith("Mock")
        reply = client.play(Board("B:W6,7,14,15:B2"), DEPTH)
        assert str(reply.move) == {"ugi": "2x11x18", "hub": "2x9x18"}[protocol]
        assert (reply.score, reply.depth, reply.nodes) == (Score(25, Color.BLACK), 7, 100)
        assert client.play(Board("W:WK10:B14,15,22,23"), DEPTH).move.to_square == 10


@pytest.mark.parametrize(
    ("protocol", "score", "meaning"),
    [
        ("ugi", "mate 3", "win in 5 plies"),
        ("ugi", "mate -3", "loss in 6 plies"),
        ("ugi", "cp 29999", "win"),
        ("ugi", "cp much", "None"),
        ("hub", "99.95", "win in 5 plies"),
        ("hub", "-1.5", "-1.50"),
        ("hub", "nan", "None"),
    ],
)
def test_scores(protocol, score, meaning):
    with EngineClient(mock(f"proto={protocol}", score=score)) as client:
        assert str(client.play(Board(), DEPTH).score) == meaning


def test_noise_is_not_an_answer():
    with EngineClient(mock(fault="noise")) as client:
        assert str(client.play(Board(), DEPTH).move) == "10-14"


def test_a_failed_engine_can_be_started_again(tmp_path):
    with EngineClient(mock(fault="crash", once=tmp_path / "crashed")) as client:
        with pytest.raises(EngineCrashError, match="status 3"):
            client.play(Board(), DEPTH)
        assert "the mock has fallen over" in client.last_output()
        with pytest.raises(EngineError, match="not running"):
            client.play(Board(), DEPTH)
        client.start()
        assert str(client.play(Board(), DEPTH).move) == "10-14"


def test_a_request_with_no_answer_is_refused_and_costs_nothing():
    with EngineClient(mock()) as client:
        with pytest.raises(SettingError, match="needs a limit"):
            client.play(Board(), Limits())
        with pytest.raises(IllegalMoveError, match="game is over"):
            client.play(Board("B:W18:B"), DEPTH)
        assert client.is_running


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("cmd=no-such-engine", "was not found"),
        (f'cmd="{__file__}"', "could not be run"),
        (mock("dir=no-such-folder"), "no folder no-such-folder"),
        (mock(fault="crash", at="ugi"), r"status 3\n  \| the mock has fallen over"),
        (mock("startup=0.2", fault="hang", at="ugi"), "no answer within 0.2 s .is proto=ugi right"),
        (mock("option.Hahs=1"), "no option 'Hahs' .it offers Hash Size, DrawRules"),
        (mock(fault="complaint", at="setoption"), "refused an option: out of tea"),
        (mock("proto=hub", fault="complaint", at="init"), "reported an error: out of tea"),
    ],
    ids=lambda value: value[-20:],
)
def test_an_engine_that_cannot_start_says_why(spec, message):
    with pytest.raises(EngineStartError, match=message):
        EngineClient(spec).start()
