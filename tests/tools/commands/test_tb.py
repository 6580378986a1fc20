"""`crownhead tb`."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from crownhead.engine.pdn import parse_games
from crownhead.tablebase import Material
from crownhead.tools.cli import main
from support.commands import CROWNHEAD, PATIENCE
from support.endings import FIRST_POSITION, endings, spoil_record


def tb(*arguments, status=0):
    result = CliRunner().invoke(main, ["tb", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def tb_json(*arguments, status=0):
    return [json.loads(line) for line in tb(*arguments, "--json", status=status).stdout.splitlines()]


def test_build_reports_its_work_and_skips_what_is_done(tmp_path):
    first, second = (tb_json("build", "--pieces", 2, "--dir", tmp_path / "a b") for _ in range(2))
    assert [report["positions"] for report in first + second] == [3488, 0]
    assert "MB of memory" in tb("build", "--material", "kkvk", "--dir", tmp_path).stderr
    refused = tb("build", "--material", "kkkkvkkkk", "--memory", "0.5 GiB", "--dir", tmp_path, status=1)
    assert "536.9 MB is allowed" in refused.stderr


@pytest.mark.parametrize(
    "options", [[], ["--pieces", 11], ["--material", "3v2"], ["--pieces", 2, "--memory", "lots"]]
)
def test_wrong_usage_has_status_two(tmp_path, options):
    tb("build", *options, "--dir", tmp_path, status=2)


def test_probe_shows_the_board_the_value_and_the_moves(tables):
    text = tb("probe", FIRST_POSITION).stdout
    assert "29-32" in text
    assert "White to move: win in 61 plies\n  23-27  win in 61 plies\n" in text


def test_probe_answers_every_position_even_after_a_bad_one(tables):
    bad, uncovered, good = tb_json("probe", "B:W33:B1", "B:WK22,K23:B13,K14,K15", FIRST_POSITION, status=1)
    assert "33" in bad["error"]
    assert "KKMvKK" in uncovered["error"]
    assert (good["fen"], good["result"], good["plies"]) == (FIRST_POSITION, "win", 61)
    assert good["moves"][0] == {"move": "23-27", "result": "win", "plies": 61}


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16-be", "\r"), ("cp1252", "\n")])
def test_probe_reads_standard_input_as_people_save_it(tables, encoding, end):
    text = f"# Première{end}{FIRST_POSITION.lower()}{end}{end}\xa0b:wk19,k23:b12,k28 # a draw"
    command = [CROWNHEAD, "tb", "probe", "-", "--json"]
    finished = subprocess.run(command, input=text.encode(encoding), capture_output=True, timeout=PATIENCE)
    assert [json.loads(line)["plies"] for line in finished.stdout.splitlines()] == [61, None]


def test_probe_answers_each_line_of_a_pipe_as_it_comes(tables):
    command = [CROWNHEAD, "tb", "probe", "-", "--json"]
    with (
        ThreadPoolExecutor() as waiter,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as probe,
    ):
        for line, result in ((FIRST_POSITION, "win"), ("B:WK19,K23:B12,K28 # José", "draw")):
            probe.stdin.write(f"{line}\n".encode())
            assert json.loads(waiter.submit(probe.stdout.readline).result(PATIENCE))["result"] == result


def test_line_gives_the_perfect_game_as_moves_and_as_pdn(tables):
    (line,) = tb_json("line", FIRST_POSITION)
    (game,) = parse_games(tb("line", FIRST_POSITION, "--pdn").stdout)
    assert len(line["moves"]) == 61
    assert [str(node.move) for node in game.moves] == line["moves"]
    assert game.end().outcome() is not None


def test_stats_have_the_known_counts(tables):
    sides = ("mover_men", "mover_kings", "other_men", "other_kings")
    columns = ("positions", "wins", "losses", "draws", "longest_win_plies")
    rows = {Material(*map(row.get, sides)): tuple(map(row.get, columns)) for row in tb_json("stats")}
    assert rows == {material: ending[:5] for material, ending in endings(4).items()}
    assert tb("stats").stdout.splitlines()[-1].split()[:2] == ["Total", "6,408,836"]


def test_verify_has_status_one_for_a_fault(folder):
    assert tb_json("verify", "--deep", "--dir", folder) == [{"ok": True, "faults": []}]
    spoil_record(folder, b"R", "KvKK")
    (report,) = tb_json("verify", "--dir", folder, status=1)
    assert not report["ok"]
    assert "KvKK" in report["faults"][0]


def test_a_folder_without_tables_says_how_to_build_them(tmp_path):
    assert (
        f"crownhead tb build --pieces 4 --dir {tmp_path}" in tb("stats", "--dir", tmp_path, status=1).stderr
    )


def test_bench_measures_a_build_and_probes():
    (result,) = tb_json("bench", "--pieces", 2)
    assert result["positions"] == 3488
    assert min(result.values()) > 0
