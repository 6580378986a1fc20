"""A five-piece build on two Dask workers against one on two local threads. Its argument is the rounds."""

import statistics
import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster

from crownhead.tablebase import build_tables

PIECES, ROUNDS = 5, 3
MOST_RATIO = 1.5


def build(pieces: int, threads: int | None = None, scheduler: str | None = None) -> tuple[float, bytes]:
    """The seconds, and the file."""
    with tempfile.TemporaryDirectory(prefix="crownhead-") as folder:
        report = build_tables(folder, pieces=pieces, threads=threads, scheduler=scheduler)
        return report.seconds, Path(folder, "data.mdb").read_bytes()


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else ROUNDS
    ratios = []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        # Every process loads its kernels first.
        build(4, threads=2)
        build(4, scheduler=cluster.scheduler_address)
        for _ in range(rounds):
            local, expected = build(PIECES, threads=2)
            remote, found = build(PIECES, scheduler=cluster.scheduler_address)
            if found != expected:
                sys.exit("the cluster built other tables")
            ratios.append(remote / local)
            print(f"two threads {local:.1f} s, two workers {remote:.1f} s: {ratios[-1]:.2f} times")
    if statistics.median(ratios) > MOST_RATIO:
        sys.exit(f"the median is over {MOST_RATIO}")


if __name__ == "__main__":
    main()
