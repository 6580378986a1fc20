"""The arguments of the commands that take problems."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator

from ...engine import pdn

_NO_PATH = re.compile(r"[^/\\]*:[^/\\]*")


def problems_in(sources: Iterable[str], encoding: str | None = None) -> Iterator[pdn.Game]:
    """Each source is a FEN, a file, or - for standard input."""
    from ..study.problems.reader import problem_at, read_problems

    for number, source in enumerate(sources, 1):
        if _NO_PATH.fullmatch(source) and not os.path.exists(source):
            yield problem_at(source, number)
        else:
            yield from read_problems(sys.stdin.buffer if source == "-" else source, encoding=encoding)
