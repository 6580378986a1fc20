import io
import json
import os
from pathlib import Path

import pytest

from crownhead.engine import Board, SettingError
from crownhead.engine.openings import Opening
from crownhead.engine.pdn import parse_games
from crownhead.tools.study import Collection, Query
from crownhead.tools.study.archive import collection as module

GAMES = """
[Event "Spring Open, game 1"] [Date "1954.05.17"] [Black "Müller, Eva"] [White "W Stone"] [Result "1-0"]
1. 11-15 23-19 2. 8-11 22-17 3. 4-8 17-13 *

[Event "Spring Open, game 12"] [Date "1954-??-??"] [Black "E Stone"] [White "Eva Muller"] [Result "0-1"]
{A transposition} 1. 11-15 22-17! (22-18 {Single Corner} 15x22) 2. 8-11 23-19 3. 4-8 25-22 *

[Event "Bad"] 1. 11-15 11-16 *

[Event "Club 1961"] [Black "W Stone"] [White "E Stone"] [Result "1/2-1/2"]
1. 10-14 22-18 2. 12-16 *

[Event "Ending"] [Date "3/4/1999"] [Site "Leeds"] [FEN "W:WK26,K27:B21,K25"]
1. 27-23 /FEN "B:W18:B1"/ 1-5 18-14 *
"""
OLD_FOURTEENTH = Opening(("11-15", "23-19", "8-11", "22-17", "4-8")).board()


@pytest.fixture
def games():
    Path("games.pdn").write_text(GAMES, encoding="utf-8")
    return "games.pdn"


@pytest.mark.parametrize(
    ("asked", "numbers"),
    [
        ({}, [1, 2, 4, 5]),
        ({"players": "eva MULLER"}, [1, 2]),
        ({"players": "Müller"}, [1, 2]),
        ({"players": ["E Stone"]}, [2, 4]),
        ({"players": ["stone", "stone"]}, [4]),
        ({"players": ["Stone", "Muller"], "result": "loss"}, [1, 2]),
        ({"players": ["Stone"], "result": "win"}, []),
        ({"black": "stone"}, [2, 4]),
        ({"white": "stone", "result": "draw"}, [4]),
        ({"event": "game 1"}, [1]),
        ({"event": "(.*"}, []),
        ({"result": "0-1"}, [2]),
        ({"text": "0:1"}, [2]),
        ({"text": "0 - 1"}, [2]),
        ({"result": "*"}, [5]),
        ({"date": "1954"}, [1, 2]),
        ({"date": "1954-05"}, [1]),
        ({"date": "1950-1961"}, [1, 2, 4]),
        ({"date": "1954-05-17..1998"}, [1, 4]),
        ({"date": "1962.."}, [5]),
        ({"date": "..1954"}, [1, 2]),
        ({"opening": "Old Fourteenth"}, [1, 2]),
        ({"opening": 126}, [1]),
        ({"opening": "Denny"}, [4]),
        ({"opening": "Single Corner"}, []),
        ({"text": "leeds"}, [5]),
        ({"text": "doctor club"}, [4]),
        ({"position": OLD_FOURTEENTH.fen()}, [1, 2]),
        ({"position": OLD_FOURTEENTH, "in_order": True}, [1]),
        ({"position": OLD_FOURTEENTH.flipped()}, []),
        ({"position": OLD_FOURTEENTH.flipped(), "reversed": True}, [1, 2]),
        ({"position": "B:WK23,K26:B21,K25"}, [5]),
        ({"position": "W:W18:B5"}, [5]),
        ({"position": "B:W18:B5"}, []),
        ({"position": "W:WK18:B5"}, []),
    ],
)
def test_games_are_found_by_what_is_asked(games, asked, numbers):
    assert [game.number for game in Collection(games).find(Query(**asked))] == numbers


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"date": "May"}, "is not a date"),
        ({"date": "1954-13"}, "is not a date"),
        ({"date": "1960..1950"}, "is not a date"),
        ({"result": "3-0"}, "is not a result"),
        ({"result": "win"}, "name one"),
        ({"players": ["a", "b", "c"]}, "two players"),
        ({"event": 5}, "event must be text"),
        ({"text": "a" * 1001}, "longer than 1,000"),
        ({"opening": "Sicilian"}, "unknown opening"),
    ],
)
def test_a_bad_query_is_refused_with_the_cause(asked, words):
    with pytest.raises(SettingError, match=words):
        Query(**asked)


def test_a_game_comes_back_whole_from_the_cache_and_a_bad_one_is_named(games):
    Collection(games)
    collection, originals = Collection(games), parse_games(GAMES)
    assert [collection.game(number) for number in (1, 2, 4, 5)] == originals[:2] + originals[3:]
    assert [(file, str(error)) for file, error in collection.errors] == [(games, str(originals[2].error))]
    with pytest.raises(SettingError, match="no good game 3: illegal move 11-16"):
        collection.game(3)


def is_read_again(file):
    reports = []
    Collection(file, progress=lambda done, total: reports.append(done / total))
    assert reports[-1:] in ([], [1])
    return bool(reports)


def test_the_index_notices_a_change_that_keeps_the_size_and_the_time(games, cache):
    assert (is_read_again(games), is_read_again(games)) == (True, False)
    before = os.stat(games)
    Path(games).write_text(GAMES.replace("Leeds", "Derby"), encoding="utf-8")
    os.utime(games, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert len(Collection(games).find(Query(text="Derby"))) == len(list(cache.iterdir())) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda b: b"",
        lambda b: b[:-9],
        lambda b: b[:-9] + bytes(9),
        lambda b: b.replace(b"version 2", b"version 1"),
    ],
)
def test_a_spoilt_index_is_made_again(games, cache, spoil):
    found = Collection(games).find()
    [index] = cache.iterdir()
    index.write_bytes(spoil(index.read_bytes()))
    assert (is_read_again(games), is_read_again(games), Collection(games).find()) == (True, False, found)


def test_a_cache_that_cannot_be_written_is_done_without(games):
    assert len(Collection(games, cache=games)) == 4


def test_an_exception_from_progress_cancels_and_stores_nothing(games, cache):
    def cancel(done, total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        Collection(games, progress=cancel)
    assert not cache.exists()


def test_an_open_file_is_indexed_in_memory(cache):
    assert len(Collection(io.BytesIO(GAMES.encode("utf-16")), io.BytesIO())) == 4
    assert not cache.exists()


def test_a_file_past_the_limit_is_refused(games, monkeypatch):
    monkeypatch.setattr(module, "MAX_FILE_BYTES", 100)
    with pytest.raises(SettingError, match="over the limit"):
        Collection(games)


def test_find_prints_json_and_reports_the_bad_game_each_time(games, run):
    for _ in range(2):
        finished = run("games", "find", games, "--moves", "1. 10-14, 22-18", "--json")
        found = json.loads(finished.stdout)
        assert (found["file"], found["game"], found["tags"]["Event"]) == (games, 4, "Club 1961")
        assert (found["ballot"], found["opening"], found["ply"]) == (68, "White Doctor", 2)
        assert "Skipped games.pdn, game 3, line 8: illegal move 11-16" in finished.stderr


def test_find_prints_the_games_as_pdn(games, run):
    printed = run("games", "find", "-", "--player", "muller", "--pdn", input=GAMES.encode()).stdout_bytes
    assert parse_games(printed.decode()) == parse_games(GAMES)[:2]


def test_a_listing_names_the_files_and_keeps_escape_codes_from_the_terminal(games, run):
    game = '[Black "Stone\x1b[2J {0}"] [Result "1-0"] 1. 9-13 {' + "A long remark. " * 10 + "} *"
    Path("more.pdn").write_text(game, encoding="utf-8")
    lines = run("games", "find", "more.pdn", games, "--black", "stone", "--limit", 1, color=True).stdout
    assert lines.splitlines() == [
        "File      Game  Black          Result  Opening",
        "more.pdn     1  Stone [2J {0}  1-0     Edinburgh",
        "Found 3 of 5 games, and listed the first 1.",
    ]


def test_explore_turns_reversed_games_round(games, run):
    fen = OLD_FOURTEENTH.flipped().fen()
    explored = json.loads(run("games", "explore", games, "--position", fen, "--reversed", "--json").stdout)
    assert (explored["fen"], explored["games"]) == (fen, 2)
    assert explored["moves"] == [
        {"move": "8-11", "games": 1, "black_wins": 1, "white_wins": 0, "draws": 0},
        {"move": "16-20", "games": 1, "black_wins": 0, "white_wins": 1, "draws": 0},
    ]


def test_explore_starts_at_the_opening_that_is_asked_for(games):
    collection = Collection(games)
    assert collection.explore(Query(opening="Old Fourteenth")).fen == OLD_FOURTEENTH.fen()
    assert (collection.explore().fen, collection.explore(Query(black="stone")).games) == (Board().fen(), 2)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["absent.pdn"], 1, "absent.pdn"),
        (["games.pdn", "--moves", "11-15 11-16"], 1, "illegal move 11-16"),
        (["games.pdn", "--position", "B:W33:B1"], 1, "no square 33"),
        (["games.pdn", "--date", "soon"], 2, "is not a date"),
        (["games.pdn", "--in-order"], 2, "needs --moves"),
        (["-"], 1, "this is not PDN"),
    ],
)
def test_the_command_names_what_is_wrong(games, run, arguments, status, words):
    assert words in run("games", "find", *arguments, status=status, input="Dear Sir").stderr


def test_faulty_games_count_only_when_asked_for_and_then_as_far_as_their_fault(tmp_path):
    file = tmp_path / "games.pdn"
    file.write_text('1. 11-15 1-0\n1. 9-13 22-18 2. 9-9 0-1\n[FEN "nonsense"] 1. 11-15 *\n')
    for _ in ("indexed", "cached"):
        good, every = Collection(file, cache=tmp_path), Collection(file, faulty=True, cache=tmp_path)
        assert (len(good), len(every), len(every.errors)) == (1, 2, 2)
        (found,) = every.find(Query(text="0-1"))
        assert (found.number, found.plies, found.error) == (2, 2, every.game(2).error)
        assert "illegal move 9-9" in found.error.message
        assert good.find(Query(text="0-1")) == []
