"""The names in surface/python.txt are there, and take every call that they took."""

import ast
import builtins
import enum
import inspect
import io
import re
from importlib import import_module

import pytest

from crownhead.engine import Board, BoardBatch, CrownheadError
from crownhead.engine.pdn import parse_games
from crownhead.engine.proof import ProofError
from crownhead.protocol.client import EngineClient
from crownhead.tools.environment import EngineEnv
from crownhead.tools.match import Match, Player, run_match
from crownhead.tools.study import Collection
from support.released import sections

PACKAGES = sections("python.txt")
ENTRY = re.compile(r"(?P<name>[\w.\[\]]+)(?:(?P<call>\(.*\))| is (?P<bases>.+)| = (?P<value>.+))?")
KNOWN_BASES = vars(builtins) | vars(enum) | {"CrownheadError": CrownheadError}


@pytest.fixture(scope="module")
def instances(tables):
    """For the classes whose attributes only an instance has."""
    return {
        "Board": Board(),
        "BoardBatch": BoardBatch(1),
        "Collection": Collection(io.BytesIO(b"1. 11-15 *")),
        "EngineEnv": EngineEnv(),
        "EngineClient": EngineClient("cmd=crownhead"),
        "PdnError": parse_games("1. 11-12 *")[0].error,
        "ProofError": ProofError("it fails"),
        "Standings": run_match(Match(players=[Player.parse("random")] * 2, games=2)),
        "Tablebase": tables,
    }


def call_faults(old, function):
    """How `function` refuses or misreads calls that the signature `old` took."""
    was, now = ast.parse(f"def old{old}: ...").body[0].args, inspect.signature(function)
    positional, keywords = [each.arg for each in was.args], [each.arg for each in was.kwonlyargs]
    required = positional[: len(positional) - len(was.defaults)]
    required += [name for name, default in zip(keywords, was.kw_defaults, strict=True) if default is None]
    for by_position, by_name in [(positional, keywords), ([], positional + keywords), ([], required)]:
        try:
            bound = now.bind(*by_position, **{name: name for name in by_name})
        except TypeError as error:
            return [str(error)]
        if moved := [
            name for name, given in bound.arguments.items() if given in positional and name != given
        ]:
            return [f"{name} has moved" for name in moved]
    return []


def faults(line, package, instances):
    entry = ENTRY.fullmatch(line)
    first, *members = entry["name"].replace("[0]", ".0").split(".")
    found = instances[first] if members and first in instances else getattr(package, first)
    for member in members:
        if member in getattr(found, "__dataclass_fields__", ()) and inspect.isclass(found):
            return []
        owner, found = found, found[0] if member == "0" else getattr(found, member)
    if entry["call"]:
        is_unbound = members and inspect.isclass(owner) and inspect.isfunction(found)
        return call_faults(entry["call"], found.__get__(owner) if is_unbound else found)
    if entry["bases"]:
        bases = (KNOWN_BASES.get(name) or getattr(package, name) for name in entry["bases"].split(", "))
        return [f"it is no {base.__name__}" for base in bases if not issubclass(found, base)]
    return [f"it is {found!r}"] if entry["value"] and found != ast.literal_eval(entry["value"]) else []


@pytest.mark.parametrize("name", PACKAGES)
def test_a_package_offers_what_it_did(name, instances):
    package = import_module(name)
    assert {line: found for line in PACKAGES[name] if (found := faults(line, package, instances))} == {}


@pytest.mark.parametrize(
    ("function", "is_compatible"),
    [
        (lambda a, b=0, *, c=0: None, True),
        (lambda a, b=0, c=0, new=0: None, True),
        (lambda a, new=0, b=0, *, c=0: None, False),
        (lambda a, b=0, *, c=0, new: None, False),
        (lambda a, *, b=0, c=0: None, False),
        (lambda a, /, b=0, *, c=0: None, False),
        (lambda a, b, *, c=0: None, False),
        (lambda a, b=0, *, renamed=0: None, False),
    ],
)
def test_only_a_change_that_breaks_an_old_call_is_a_fault(function, is_compatible):
    assert (call_faults("(a, b=..., *, c=...)", function) == []) == is_compatible
