import random
import subprocess
import sys
import time
from contextlib import closing

import pytest

from crownhead.engine import Board, SettingError
from crownhead.engine.board import position_of
from crownhead.engine.book import Book, BookError
from crownhead.engine.book.file import Valuer, read_contents
from crownhead.engine.book.keys import key_of
from crownhead.engine.openings import Opening, deck
from crownhead.engine.pdn import parse_games
from crownhead.tools.book import build_book, builder, summarise_book
from crownhead.tools.book.graph import Graph
from crownhead.tools.book.planning import Planner
from crownhead.tools.book.roots import opening_roots
from support.books import assert_whole, played, write_book
from support.opponents import wait_until

QUICK = {"nodes": 300, "threads": 2}
KELSO = [Opening(("10-15",))]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my.book"


def test_a_new_book_has_every_ballot_and_no_gap(path):
    report = build_book(path, positions=450, **QUICK)
    summary = summarise_book(path)
    assert 450 <= report.positions == report.added == summary.positions < 470
    assert [ballot.opening for ballot in summary.ballots] == deck("three-move-174")
    assert [(valuer.nodes, valuer.searches) for valuer in summary.valuers] == [(300, report.searches)]
    assert summary.processor_seconds == report.processor_seconds > 0
    assert_whole(path)


def test_the_file_alone_carries_a_build_on(path, tmp_path):
    first = build_book(path, positions=40, openings=KELSO, **QUICK)
    written = path.read_bytes()
    assert build_book(path, positions=40, openings=KELSO, **QUICK).searches == 0
    assert path.read_bytes() == written
    (copy := tmp_path / "copy.book").write_bytes(written)
    second = build_book(copy, positions=80, openings=KELSO, **QUICK)
    assert second.added == second.positions - first.positions
    assert second.processor_seconds > first.processor_seconds
    assert read_contents(copy).valuers[0].searches == first.searches + second.searches
    assert set(read_contents(path).entries()["key"].tolist()) < set(
        read_contents(copy).entries()["key"].tolist()
    )
    assert played("11-15") not in Book(copy)
    assert_whole(copy)


def test_a_book_of_kings_goes_round_in_circles_and_stops_at_the_tables(path, tables):
    build_book(path, positions=120, openings=[Opening(fen="B:WK29,K30,K32:BK1,K3,K4")], **QUICK)
    assert_whole(path)
    path.unlink()
    report = build_book(path, openings=[Opening(fen="B:WK29,K32:BK1,K4")], tables=tables, **QUICK)
    assert (report.positions, read_contents(path).valuers[0].table_pieces) == (1, 4)


def test_an_interrupted_build_keeps_what_was_finished(path):
    def interrupt(report):
        reached.append(report.positions)
        if report.positions >= 30:
            raise KeyboardInterrupt

    reached = []
    with pytest.raises(KeyboardInterrupt):
        build_book(path, openings=KELSO, progress=interrupt, **QUICK)
    assert len(Book(path)) == reached[-1]
    assert build_book(path, seconds=0, openings=KELSO, **QUICK).added == 0
    assert_whole(path)


def test_the_file_keeps_up_with_a_running_build(path, monkeypatch):
    monkeypatch.setattr(builder, "SAVE_SECONDS", 0)
    seen = []
    build_book(
        path, positions=30, openings=KELSO, progress=lambda r: seen.append((len(Book(path)), r)), **QUICK
    )
    assert [saved for saved, _ in seen[1:]] == [report.positions for _, report in seen[:-1]]


def test_a_repertoire_is_taken_with_its_variations_and_up_to_a_fault(path):
    games = parse_games("1. 11-15 23-19 (22-18 2. 15x22 25x18) 2. 15-18 22x15 *\n\n1. 9-13 24-20 2. 9-14 *")
    warnings = []
    build_book(path, positions=12, repertoire=games, warn=warnings.append, **QUICK)
    book = Book(path)
    lines = ["11-15 23-19 15-18 22x15", "11-15 22-18 15x22 25x18", "9-13 24-20"]
    assert all(played(line) in book for line in lines) and "game 2" in "".join(warnings)


def test_a_blunder_in_the_repertoire_is_shown_as_one(path):
    game = '[FEN "B:W21,22,23,27,30,31,32:B1,2,3,5,6,7,14"] 1. 14-17 *'
    build_book(path, positions=6, repertoire=parse_games(game), nodes=3000, threads=1)
    best, *_, worst = Book(path).moves(parse_games(game)[0].start())
    assert str(worst.move) == "14-17" and worst.score.cp < best.score.cp - 30


def test_more_effort_values_every_leaf_again_and_less_values_none(path):
    built = build_book(path, positions=80, openings=KELSO, **QUICK)
    assert build_book(path, revalue=True, openings=KELSO, nodes=200).searches == 0
    assert build_book(path, revalue=True, nodes=600).positions == built.positions
    contents = read_contents(path)
    leaves = contents.entries()[contents.entries()["leaf"] != 0]
    assert {contents.valuers[number].nodes for number in leaves["valuer"]} == {600}
    assert contents.valuers[-1].searches == len(leaves)
    assert_whole(path)


def test_revaluing_begins_with_the_leaves_that_games_reach(path):
    write_book(path, {"": ("12-16", -60), "11-15": ("23-19", 0), "9-13": ("22-18", 40)}, nodes=100)
    graph = Graph(read_contents(path), opening_roots([Opening()]))
    jobs = Planner(graph, Valuer("a test", "none", 0, 200)).revaluing(3)
    order = [key_of(position_of(played(moves))) for moves in ("11-15", "9-13", "")]
    assert [job.questions[0].key for job in jobs] == order


def test_what_cannot_be_built_is_refused_and_nothing_is_overwritten(path):
    def build_again(_):
        with pytest.raises(BookError, match="another build is writing"):
            build_book(path, positions=1)

    with pytest.raises(BookError, match="there is no book"):
        build_book(path, revalue=True)
    with pytest.raises(BookError, match="there is no folder"):
        build_book(path / "inside.book")
    with pytest.raises(SettingError, match="no position to build from"):
        build_book(path, repertoire=parse_games("Dear diary"), warn=lambda _: None)
    build_book(path, positions=1, openings=[Opening()], progress=build_again, **QUICK)
    path.write_text("my novel")
    with pytest.raises(BookError, match="is not a Crownhead book"):
        build_book(path, positions=1)
    assert path.read_text() == "my novel"


@pytest.mark.slow
def test_the_shipped_book_can_be_extended(path):
    shipped, opening = Book(), Opening(fen="B:W21-28,30,31:B2,3,5-12")
    build_book(path, positions=len(shipped) + 5, openings=[opening], from_shipped=True, **QUICK)
    assert opening.board() in Book(path) and Book(path).moves(Board()) == shipped.moves(Board())


@pytest.mark.slow
def test_a_build_that_is_killed_again_and_again_only_grows(path):
    script = "import sys; from crownhead.tools.book import builder; builder.SAVE_SECONDS = 0;"
    script += "builder.build_book(sys.argv[1], nodes=1000, threads=2)"
    generator, count = random.Random(1), 0
    for _ in range(5):
        with subprocess.Popen([sys.executable, "-c", script, path]) as process:
            try:
                wait_until(lambda count=count: path.exists() and len(Book(path)) > count)
                count = len(Book(path))
                time.sleep(generator.random() / 4)
            finally:
                process.kill()
        assert len(Book(path)) >= count
        count = len(Book(path))
    build_book(path, positions=count + 20, nodes=1000)
    assert_whole(path)
    assert not list(path.parent.glob("*.part"))


@pytest.mark.slow
def test_a_cluster_builds_a_book(path, tables, tmp_path_factory):
    from support.cluster import Cluster

    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.have_workers(2)
        report = build_book(
            path, positions=60, openings=KELSO, nodes=300, tables=tables, scheduler=cluster.address
        )
        assert report.positions >= 60 and cluster.files_written() == []
    assert_whole(path)
