"""A real Dask scheduler and real workers on loopback, each a process in an empty folder of its own."""

import json
import os
import subprocess
import sys

from distributed import Client

from .commands import PATIENCE
from .opponents import wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        self._processes = []
        self.workers = []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def add_workers(self, count, *options):
        """Returns once the scheduler knows the workers that are alive, and no others."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        for _ in range(count):
            self.workers.append(
                self._start("worker", self.address, "--no-nanny", "--nthreads", "1", *options)
            )
        alive = {worker.pid for worker in self.workers}
        wait_until(lambda: set(self.client.run(os.getpid, on_error="ignore").values()) == alive)

    def have_workers(self, count):
        for worker in self.workers[count:]:
            kill(worker)
        self.add_workers(count - sum(worker.poll() is None for worker in self.workers))

    def busy_worker(self):
        """A worker that has a unit to run, if there is one."""
        pids = self.client.run(os.getpid)
        busy = {pids[address] for address, keys in self.client.processing().items() if keys}
        return next((worker for worker in self.workers if worker.pid in busy), None)

    def files_written(self):
        return list(self._folder.glob("process-*/*"))

    def close(self):
        self.client.close()
        for process in self._processes:
            kill(process)

    def _start(self, role, *arguments):
        (home := self._folder / f"process-{len(self._processes)}").mkdir()
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *map(str, arguments)]
        folders = {"CROWNHEAD_TABLEBASE": str(home / "tables"), "DASK_TEMPORARY_DIRECTORY": str(self._folder)}
        with open(f"{home}.log", "w") as log:
            self._processes.append(subprocess.Popen(command, cwd=home, env=os.environ | folders, stderr=log))
        return self._processes[-1]


def kill(process):
    process.kill()
    process.wait(PATIENCE)
