"""Each file was written by a release, which also gave the values that are expected here.

A folder is named after its format. Version 1.1.0 wrote proof 2, work 1 and those of format 3. Release c6f1c80
wrote book 1 and the others of format 2, and 1ddef7e the rest.
"""

import pytest

from crownhead.engine import Board, BoardBatch, Result, Value
from crownhead.engine.book import Book
from crownhead.engine.evaluation.network import Network
from crownhead.engine.pdn import read_games
from crownhead.engine.proof import Proof, Solver, check_proof
from crownhead.protocol.checkerboard.commands import answer_command
from crownhead.protocol.checkerboard.preferences import Preferences
from crownhead.tablebase import Tablebase, build_tables, verify_tables
from crownhead.tools.training.dataset import read_samples
from support.endings import FIRST_POSITION, endings
from support.evaluation import Evaluator
from support.released import run_json

both_kinds_of_table = pytest.mark.parametrize(
    ("name", "distances"),
    [(f"tablebase-{version}{kind}", not kind) for version in (1, 2, 3) for kind in ("", "-wdl")],
)


def assert_known_values(tables, distances):
    known = endings(3)
    counts = {s.material: (s.positions, s.wins, s.losses, s.draws) for s in tables.stats()}
    assert {material: counts[material] for material in known} == {m: e[:4] for m, e in known.items()}
    for ending in filter(lambda ending: ending.example, known.values()):
        assert tables.probe(ending.example) == Value(
            Result.WIN, ending.longest_win_plies if distances else None
        )


@both_kinds_of_table
def test_tables_open_with_every_value_right(stored, name, distances):
    folder = stored(name)
    with Tablebase(folder, warn=print) as tables:
        written = (folder / "data.mdb").read_bytes()
        assert_known_values(tables, distances)
        # A king on 1 against a king on 13, and one on 1 against two on 31 and 32.
        black, white = 1, [1 << 12, 3 << 30]
        assert tables.probe_batch(black, white, [black | each for each in white], 0).tolist() == [1, -1]
        batch = BoardBatch.from_bitboards(black, white, [black | each for each in white], 0)
        values, plies = tables.lookup_batch(batch), [tables.probe(fen).plies or -1 for fen in batch.fens()]
        assert (values.results.tolist(), values.plies.tolist()) == ([1, -1], plies)
    assert run_json(f"tb verify --deep --threads 1 --dir {name}")[0]["ok"]
    assert build_tables(folder, pieces=3, wdl_only=not distances).tables == 0
    assert (folder / "data.mdb").read_bytes() == written


@both_kinds_of_table
def test_a_build_adds_larger_tables_to_them(stored, name, distances):
    folder = stored(name)
    report = build_tables(folder, materials=["KKvKM"], wdl_only=not distances, threads=1)
    assert report.tables == 3  # KKvKK, and KKvKM with either side to move
    with Tablebase(folder) as tables:
        assert_known_values(tables, distances)
        assert tables.probe(FIRST_POSITION) == Value(Result.WIN, 61 if distances else None)
    assert verify_tables(folder, deep=True, threads=1) == []


@pytest.mark.parametrize("name", ["tablebase-1-wdl", "tablebase-2-wdl", "tablebase-3-wdl"])
def test_a_build_adds_distances_to_tables_that_had_none(stored, name):
    folder = stored(name)
    build_tables(folder, pieces=3, threads=1)
    with Tablebase(folder) as tables:
        assert_known_values(tables, distances=True)
    assert verify_tables(folder, deep=True, threads=1) == []


@pytest.mark.parametrize(
    ("version", "name", "scores"),
    [
        (1, "402edd7489e0", [-10, 127, 34, 25, -81, 14, 92]),
        (2, "fb6f196c4788", [-12, 131, 23, 16, -99, 15, 84]),
        (3, "a930a8ab5687", [7, 20, -33, 0, -43, 2, -14]),
    ],
)
def test_a_network_keeps_its_name_and_its_evaluations(stored, version, name, scores):
    network = Network.load(stored(f"network-{version}") / "small.net")
    # A position of each phase. Material alone would give 0 or -30.
    fens = [
        "B:W21-32:B1-12",
        "W:W19,21-28:B1-8,10",
        "B:W21-25,K3,30:B5-11",
        "W:W17,22-25,K2:B6-9,K31,11",
        "B:W18,26,27,29,K4:B1,5,10,12,K32",
        "W:W20,24,28,K13:B2,3,7,K30",
        "B:WK19,K23,30:B1,12,K28",
    ]
    assert network.name == name
    assert list(map(Evaluator(network), fens)) == pytest.approx(scores, abs=1)


@pytest.mark.parametrize(
    ("version", "count", "sums"),
    [
        (1, 1345, [2798444710433, 17541146512665, 2963318740512, -21425, -1038]),
        (2, 1106, [2251940978673, 16282546677247, 2254230675860, -16196, -840]),
        (3, 1916, [6652084108786, 19312297943264, 6963957026574, -170777, -1572]),
    ],
)
def test_training_games_keep_every_sample(stored, version, count, sums):
    (samples,) = map(read_samples, stored(f"training-{version}").glob("*/games/*"))
    assert len(samples) == count
    assert [samples[field].sum() for field in ("own", "other", "kings", "score", "link")] == sums


@pytest.mark.parametrize(("version", "samples"), [(1, 1345), (2, 1106)])
def test_a_fit_goes_on_from_its_checkpoint(stored, version, samples, monkeypatch):
    monkeypatch.setattr("crownhead.tools.training.fitting.RECALLED_BATCHES", 0)  # as those fits began
    folder = stored(f"checkpoint-{version}", f"training-{version}", f"network-{version}")
    line = f"train fit training-{version}/generation-001/games --start network-{version}/small.net --epochs 2"
    (fit,) = run_json(f"{line} --output checkpoint-{version}/new.net")
    assert [file.name for file in folder.iterdir()] == ["new.net"]  # an unused checkpoint would stay
    (afresh,) = run_json(f"{line} --output afresh.net")
    assert (fit["samples"], fit["loss_before"]) == (samples, afresh["loss_before"])
    assert afresh["loss"] < fit["loss_before"]
    if version == 1:
        assert fit["loss"] < afresh["loss"]  # it has the checkpoint's epoch behind it
    else:
        assert fit["loss"] == pytest.approx(afresh["loss"], rel=0.01)


@pytest.mark.parametrize(
    ("version", "network", "pairs"),
    [
        (1, "88fe3974d027", [1, 0, 0, 3, 2]),
        (2, "3d7d30cca31e", [0, 0, 0, 2, 4]),
        (3, "a930a8ab5687", [0, 0, 2, 1, 3]),
    ],
)
def test_a_training_run_remembers_its_finished_generation(stored, version, network, pairs):
    folder = stored(f"training-{version}", "tablebase-2")
    (first,) = run_json(f"train run training-{version} --generations 1 --dir tablebase-2")
    assert (first["network"], first["pairs"], first["won"]) == (network, pairs, True)
    assert (folder / "best.net").exists()


def test_a_book_keeps_its_moves_and_can_grow(stored):
    file = stored("book-1", "tablebase-2") / "small.book"
    moves = Book(file).moves(Board())
    scores = {"11-15": 4, "9-14": 0, "10-15": -3, "10-14": -4, "12-16": -4}
    assert (len(Book(file)), {str(each.move): each.score.cp for each in moves}) == (30, scores)
    assert (list(map(str, moves[0].line)), moves[0].nodes) == (["11-15", "22-17", "8-11", "17-14"], 40968)
    (grown,) = run_json(
        "book build book-1/small.book --positions 33 --nodes 2000 --threads 1 --dir tablebase-2"
    )
    assert grown["positions"] == 30 + grown["added"] >= 33


@pytest.mark.parametrize(
    ("version", "name", "fen", "result", "size"),
    [
        (1, "win", "W:WK26,K27:B21,K25", Result.WIN, 6),
        (1, "draw", "B:WK19,K23:BK1,K6", Result.DRAW, 13_217),
        (2, "win", "W:WK26,K27:B21,K25", Result.WIN, 6),
        (2, "draw", "B:WK19,K23:BK1,K6", Result.DRAW, 12_076),
    ],
)
def test_a_proof_still_holds(stored, version, name, fen, result, size):
    proof = Proof.load(stored(f"proof-{version}", "tablebase-1") / f"{name}.proof")
    assert (proof.fen, proof.at_least, proof.at_most) == (fen, result, result)
    assert (proof.size, proof.table_pieces) == (size, 3)
    with Tablebase("tablebase-1", warn=print) as tables:
        check_proof(proof, tables)


def test_a_proof_of_giveaway_still_holds_with_its_tables(stored):
    stored("proof-2", "tablebase-3")
    (checked,) = run_json("check-proof proof-2/giveaway.proof --dir tablebase-3")
    assert (checked["variant"], checked["result"], checked["proof_size"]) == ("giveaway", "loss", 40)


def test_a_work_folder_keeps_what_was_proved(stored):
    folder = stored("work-1", "tablebase-3")
    with Tablebase("tablebase-3") as tables, Solver(tables, work=folder) as solver:
        solution = solver.solve(Board("W:WK26,K27:B21,K25"))
        assert (solution.result, solution.nodes, solution.proof.size) == (Result.WIN, 0, 6)
        check_proof(solution.proof, tables)


def test_a_match_resumes_in_the_middle_of_a_pair(stored):
    file = stored("match-1") / "random.pdn"
    written = file.read_bytes()
    match = "match --engine 'random name=Zoë' --engine 'random name=Bob' --seed 7 --pdn match-1/random.pdn"
    (result,) = run_json(f"{match} --games 5 --resume")
    assert (result["wins"], result["losses"], result["pentanomial"]) == (3, 2, [1, 0, 0, 0, 1])
    assert run_json(f"{match} --games 6 --resume")[0]["games"] == 6
    assert file.read_bytes().startswith(written)
    *_, fifth, sixth = (game.tags for game in read_games(file))
    assert (sixth["Round"], sixth["Opening"], sixth["White"]) == ("6", fifth["Opening"], "Zoë")


def test_a_match_with_an_engine_limits_and_adjudication_is_known_again(stored):
    stored("match-1", "tablebase-1")
    Tablebase("tablebase-1", warn=print).close()  # converts them
    (result,) = run_json(
        "match --engine 'cmd=crownhead option.Hash=1 option.TablebasePieces=0' --engine 'random name=Bob'"
        " --games 2 --tc 600+1 --depth 3 --openings two-move --draw-rules fifty-move --max-plies 30"
        " --resign 'score=400 moves=3' --draw 'score=10 moves=8 after=30' --tablebase tablebase-1"
        " --pdn match-1/engine.pdn --resume"
    )
    engine = result["engines"][0]
    assert (result["draws"], engine["moves"], engine["nodes"]) == (2, 28, 2504)
    assert engine["seconds"] == pytest.approx(0.1637 + 0.0911)


def test_the_options_chosen_in_checkerboard_are_remembered(stored):
    preferences = Preferences(stored("checkerboard-options-1"))
    preferences.load()
    chosen = {
        "hashsize": "32",
        "searchthreads": "2",
        "dbpath": "my tables",
        "max_dbpieces": "5",
        "allscores": "1",
        "enable_wld": "0",
        "Skill": "7",
        "DrawRules": "fifty-move",
    }
    assert {name: answer_command(f"get {name}", preferences)[1] for name in chosen} == chosen
