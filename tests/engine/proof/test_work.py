"""Work folders, and clusters."""

import subprocess
import sys
from contextlib import closing

import lmdb
import pytest

from crownhead.engine import Board, Result, VariantError
from crownhead.engine.proof import Proof, Solver, WorkError, check_proof, solve
from crownhead.engine.proof.search.graph import Graph
from support.commands import crownhead_json
from support.opponents import wait_until
from support.positions import FIRST_POSITION, PAYNE

# A draw that takes some seconds with the tables of four pieces
LONG_DRAW = "B:WK22,K23:B13,K14,K15"
# The command, with a save after every turn, so that no machine is quick enough to finish before it is killed
SAVING_ALWAYS = """
from crownhead.engine.proof import solver
from crownhead.tools.cli import main
solver.SAVE_SECONDS, solver.SAVING_SHARE = 0, 1e9
main()
"""


@pytest.fixture
def work(tmp_path):
    assert solve(Board(PAYNE), None, work=tmp_path / "work").nodes
    return tmp_path / "work"


def edit(work, change):
    with lmdb.open(str(work / "work.mdb"), subdir=False) as file, file.begin(write=True) as transaction:
        change(transaction, [*transaction.cursor().iternext(values=False)])


def test_a_later_solve_and_a_reader_have_what_was_proved(work):
    with Solver(None, work=work) as writer:
        again, written = writer.solve(Board(PAYNE)), (work / "work.mdb").read_bytes()
        assert (again.result, again.nodes) == (Result.WIN, 0)
        check_proof(again.proof, None)
        with pytest.raises(WorkError, match="another solve is running"):
            Solver(None, work=work)
        with Solver(None, work=work, read_only=True) as reader:
            assert reader.known(Board(PAYNE)) == (Result.WIN, Result.WIN, again.best_move)
            assert reader.solve(Board("B:WK32:BK1")).result is Result.DRAW
    assert (work / "work.mdb").read_bytes() == written


def test_short_runs_add_up_to_a_proof(tmp_path):
    runs = 1
    while not (solution := solve(Board(FIRST_POSITION), None, nodes=1, work=tmp_path)).result:
        runs += 1
    assert 1 < runs < 100
    check_proof(solution.proof, None)


def test_a_proof_may_be_larger_than_the_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("crownhead.engine.proof.solver.Graph", lambda memory: Graph(100_000))
    for module in ("crew", "search.sweeper"):
        monkeypatch.setattr(f"crownhead.engine.proof.{module}.TURN_ROOM", 256)
    board = Board(FIRST_POSITION)
    assert solve(board, None).out_of_memory
    solution = solve(board, None, work=tmp_path)
    assert solution.result is Result.WIN
    check_proof(solution.proof, None)
    again = solve(board, None, work=tmp_path)
    assert (again.nodes, again.proof.size) == (0, solution.proof.size)


def test_a_folder_for_other_rules_or_larger_tables_is_refused(work, tables):
    with pytest.raises(VariantError, match="cannot be used for giveaway"):
        Solver(None, variant="giveaway", work=work)
    solve(Board("B:WK22,K23:BK1,K14,K15"), tables, work=work, nodes=1)
    with pytest.raises(WorkError, match="rests on tables that are not here, such as KKKvK"):
        Solver(None, work=work)
    with pytest.raises(WorkError, match="not a work folder"):
        Solver(None, work=work / "missing", read_only=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda records, keys: records.put(keys[1], b"x" + records.get(keys[1])[1:]), "fails its checksum"),
        (lambda records, keys: records.delete(keys[1]), "a block is missing"),
        (lambda records, keys: records.delete(keys[0]), "not Crownhead's work"),
    ],
)
def test_a_damaged_record_is_named(work, change, message):
    edit(work, change)
    with pytest.raises(WorkError, match=message):
        Solver(None, work=work)


@pytest.mark.parametrize(("kept", "message"), [(0.6, "cut short"), (0.01, "cannot use the work")])
def test_a_file_that_is_cut_short_is_named_and_left_alone(work, kept, message):
    with lmdb.open(str(work / "work.mdb"), subdir=False, readonly=True) as file:
        used = (file.info()["last_pgno"] + 1) * file.stat()["psize"]
    (work / "work.mdb").write_bytes(short := (work / "work.mdb").read_bytes()[: int(kept * used)])
    with pytest.raises(WorkError, match=message):
        Solver(None, work=work)
    assert (work / "work.mdb").read_bytes() == short


@pytest.mark.slow
def test_a_solve_that_is_killed_several_times_ends_with_an_accepted_proof(tmp_path, tables):
    file, arguments = tmp_path / "work.mdb", ["solve", LONG_DRAW, "--work", str(tmp_path), "--time", "600"]

    def stamp():
        return file.exists() and file.stat().st_mtime_ns

    for _ in range(3):
        with subprocess.Popen([sys.executable, "-c", SAVING_ALWAYS, *arguments]) as process:
            for _ in range(4):  # so that it dies in a save, or just after one
                before = stamp()
                wait_until(lambda before=before: stamp() != before)
            assert process.poll() is None
            process.kill()
    (solved,) = crownhead_json(*arguments, "--proof", tmp_path / "proof")
    assert solved["result"] == "draw"
    check_proof(Proof.load(tmp_path / "proof"), tables)


@pytest.mark.slow
def test_a_cluster_proves_it_although_a_worker_is_lost(tmp_path, tables):
    from support.cluster import Cluster, kill

    with closing(Cluster(tmp_path)) as cluster:
        cluster.have_workers(2)

        def lose_a_worker(so_far):
            if cluster.workers[1:] and (worker := cluster.busy_worker()):
                kill(worker)
                cluster.workers.remove(worker)

        solution = solve(Board(LONG_DRAW), tables, scheduler=cluster.address, report=lose_a_worker)
        assert (solution.result, len(cluster.workers), cluster.files_written()) == (Result.DRAW, 1, [])
    check_proof(solution.proof, tables)
