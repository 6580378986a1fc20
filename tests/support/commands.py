"""Running the installed `crownhead` command as users do."""

import json
import shutil
import signal
import subprocess
import sysconfig

CROWNHEAD = shutil.which("crownhead", path=sysconfig.get_path("scripts"))
# Enough for a cold cache on a busy machine. It only ever ends a test that has hung.
PATIENCE = 300


def crownhead(*arguments, program=CROWNHEAD, **options):
    command = [program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE, **options)


def interruptible(*arguments, **options):
    """A running command that SIGINT can stop, which background jobs otherwise inherit as ignored."""
    return subprocess.Popen(
        [CROWNHEAD, *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )


def crownhead_json(*arguments, **options):
    """The objects that a command prints with --json. It must succeed."""
    finished = crownhead(*arguments, "--json", **options)
    assert finished.returncode == 0, finished.stderr
    return [json.loads(line) for line in finished.stdout.splitlines()]
