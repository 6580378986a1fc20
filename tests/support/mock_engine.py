"""An engine that plays its first legal move in UGI, UCI or Hub, and misbehaves on request.

It is run as a script, with `key=value` arguments:

    fault=NAME    what goes wrong: see FAULTS
    at=WORD       on which command (default: go)
    once=PATH     only while this file is absent; the fault creates it
    after=N       only once N searches have gone well
    score=TEXT    what follows "score" in its info line
    doubts=A,B    the moves that it prefers at depths 1, 2 and so on
    pids=PATH     a folder in which to leave its process id
"""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import slow_rules

SETTINGS = dict(argument.split("=", 1) for argument in sys.argv[1:])
START = "B", dict.fromkeys(range(1, 13), "b") | dict.fromkeys(range(21, 33), "w")


def say(*lines):
    print(*lines, sep="\n", flush=True)


def crash():
    print("the mock has fallen over", file=sys.stderr, flush=True)
    os._exit(3)


def flood(stream, text):
    while True:
        stream.write(text * 1000)


def hang():
    """Deaf to its input closing, and with a child that is just as deaf."""
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
    leave_pid(f"{child.pid}.hung")
    time.sleep(600)


def leave_pid(name):
    if "pids" in SETTINGS:
        Path(SETTINGS["pids"], name).touch()


FAULTS = {
    "crash": crash,
    "hang": hang,
    "flood": lambda: flood(sys.stdout, "info string more\n"),
    "flood-one-line": lambda: flood(sys.stdout, "more"),
    "flood-stderr": lambda: flood(sys.stderr, "more\n"),
    "illegal": lambda: say("bestmove 1-32", "done move=1-32"),
    "nonsense": lambda: say('bestmove "}[\x1b', "done"),
    "no-move": lambda: say("bestmove none"),
    "complaint": lambda: say('error message="out of tea"', "info string error: out of tea"),
    "noise": lambda: os.write(1, b"\xff\xfe\r\n\r\ninfo depth x score cp\ninfo string bestmove 1-32\n"),
    "slow": lambda: time.sleep(0.05),
}


def misbehave(word, searches):
    due = (
        "fault" in SETTINGS and word == SETTINGS.get("at", "go") and searches >= int(SETTINGS.get("after", 0))
    )
    if due and not os.path.exists(SETTINGS.get("once", "")):
        if "once" in SETTINGS:
            Path(SETTINGS["once"]).touch()
        FAULTS[SETTINGS["fault"]]()


def from_fen(fen):
    turn, *sides = fen.split(":")
    listed = [(side[0], item) for side in sides for item in side[1:].split(",") if item]
    return turn, {int(item.lstrip("K")): color if item[0] == "K" else color.lower() for color, item in listed}


def hub_successors(position):
    def hub_form(text, after):
        path = text.split("x")
        taken = sorted(
            s for s, piece in position[1].items() if piece.upper() == after[0] and s not in after[1]
        )
        return "x".join([path[0], path[-1], *map(str, taken)]) if taken else text

    return {hub_form(text, after): after for text, after in slow_rules.successors(position).items()}


def main():
    leave_pid(str(os.getpid()))
    position, successors, searches = START, slow_rules.successors, 0
    for line in sys.stdin:
        word, *rest = shlex.split(line)
        misbehave(word, searches)
        if word in ("ugi", "uci"):
            say(
                "id name Mock",
                "option name Hash Size type spin",
                "option name DrawRules type combo",
                f"{word}ok",
            )
        elif word == "hub":
            successors = hub_successors
            say(
                "id name=Mock version=2", "param name=variant value=normal", "param name=hash value=1", "wait"
            )
        elif word in ("isready", "init", "ping"):
            say({"isready": "readyok", "init": "ready", "ping": "pong"}[word])
        elif word == "position":
            position = START if rest[0] == "startpos" else from_fen(rest[1])
            for move in rest[rest.index("moves") + 1 :] if "moves" in rest else []:
                position = successors(position)[move]
        elif word == "pos":
            arguments = dict(argument.split("=") for argument in rest)
            turn, *squares = arguments["pos"]
            position = turn, {square: piece for square, piece in enumerate(squares, 1) if piece != "e"}
            for move in arguments.get("moves", "").split():
                position = successors(position)[move]
        elif word == "go":
            searches += 1
            move = min(successors(position))
            for depth, doubt in enumerate(filter(None, SETTINGS.get("doubts", "").split(",")), 1):
                is_hub = successors is hub_successors
                say(
                    f'info depth={depth} pv="{doubt} 1-32"'
                    if is_hub
                    else f"info depth {depth} pv {doubt} 1-32"
                )
            if successors is hub_successors:
                say(f"info depth=7 nodes=100 score={SETTINGS.get('score', '0.25')}", f"done move={move}")
            else:
                say(f"info depth 7 score {SETTINGS.get('score', 'cp 25')} nodes 100 pv {move}")
                say("info depth 6 multipv 2 score cp -999", f"bestmove {move} ponder 1-5")
        elif word == "quit":
            break


main()
