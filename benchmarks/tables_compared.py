"""Whether two folders of tables give the same results, in random positions of every table that they share.

    python benchmarks/tables_compared.py FOLDER OTHER_FOLDER [--positions N] [--python OTHER_PYTHON]

Opening tables of an older format would convert them, so name the Python of a release that reads the other
folder as it is. Each table gets an equal share of the positions. The exit status is 1 if any result differs.
"""

import argparse
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

from crownhead.engine import BoardBatch
from crownhead.tablebase import Tablebase, random_endings
from crownhead.tablebase.store.old_formats import old_tables
from crownhead.tablebase.store.snapshot import Snapshot

# It names its tables, and then answers each batch. It uses only what every release has.
OTHER_READER = """
import pickle, sys
from crownhead.tablebase import Tablebase
tables = Tablebase(sys.argv[1])
answer = [str(each.material) for each in tables.stats()]
while True:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.flush()
    if not sys.stdin.buffer.peek(1):
        break
    answer = tables.probe_batch(*pickle.load(sys.stdin.buffer)).tolist()
"""
AT_ONCE = 100_000


def count_differences(folder: Path, other_folder: Path, positions: int, python: str, seed: int) -> int:
    tables, generator, differences = Tablebase(folder), np.random.default_rng(seed), 0
    command = [python, "-P", "-c", OTHER_READER, str(other_folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdin and other.stdout
        names = pickle.load(other.stdout)
        shared = [material for material in tables.materials if str(material) in names]
        share = -(-positions // len(shared))
        for material in shared:
            for left in range(share, 0, -AT_ONCE):
                batch = random_endings(material, min(left, AT_ONCE), generator)
                boards = np.array([batch.black, batch.white, batch.kings, batch.turn], np.int64)
                pickle.dump(boards.tolist(), other.stdin)
                other.stdin.flush()
                (wrong,) = np.nonzero(tables.probe_batch(*boards) != pickle.load(other.stdout))
                differences += len(wrong)
                for fen in BoardBatch.from_bitboards(*boards[:, wrong[:1]]).fens() if len(wrong) else ():
                    print(f"{material}: {len(wrong):,} differ, such as {fen}", flush=True)
    alone = len(names) + len(tables.materials) - 2 * len(shared)
    print(f"{differences:,} of {share * len(shared):,} results differ in {len(shared)} tables")
    print(f"{alone} more tables are in only one of the folders")
    return differences


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs=2)
    parser.add_argument("--positions", type=int, default=10_000_000)
    parser.add_argument("--python")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for each in given.folders[: 1 if given.python else 2]:
        if old_tables(Snapshot(each)):
            parser.error(f"{each} has an older format: name it second, with the --python of its own release")
    sys.exit(
        count_differences(*given.folders, given.positions, given.python or sys.executable, given.seed) > 0
    )
