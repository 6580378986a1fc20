"""Running the steps, and keeping each one's traffic."""

import math
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ...engine.arguments import real_number, require, require_list
from ...engine.errors import CrownheadError, SettingError, quote
from ...engine.rules.variant import Variant
from ..client import EngineError, EngineSpec
from .playing import COUNTING, GIVEAWAY, PLAYING
from .subject import Step, Subject
from .talking import TALKING

DEFAULT_TIMEOUT = 10.0
TRAFFIC_LINES = 40
TRAFFIC_WIDTH = 1000


@dataclass(frozen=True, slots=True)
class StepResult:
    """`fault` is None if the step passed. `traffic` is its last lines, each after `>`, `<` or `!`."""

    name: str
    demand: str
    fault: str | None
    traffic: tuple[str, ...]


def check_engine(
    spec: EngineSpec | str,
    *,
    steps: Collection[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    variant: Variant | str = Variant.ENGLISH,
) -> Iterator[StepResult]:
    """Run all the steps of the engine's protocol, or those named. `timeout` is the wait for any answer.

    An engine that fails a step is restarted for the next. One that cannot start ends the check.
    """
    require("spec", spec, EngineSpec | str, "an EngineSpec or its text")
    require_list("steps", steps, "names")
    timeout, variant = real_number("timeout", timeout), Variant(variant)
    spec = EngineSpec.parse(spec) if isinstance(spec, str) else spec
    if not 0 < timeout < math.inf:
        raise SettingError(f"the timeout must be a positive number of seconds, not {timeout}")
    known = PLAYING + (GIVEAWAY if variant is Variant.GIVEAWAY else [])
    known += ([] if spec.protocol == "checkerboard" else COUNTING) + TALKING[spec.protocol]
    names = [step.name for step in known]
    for name in steps:
        if name not in names:
            raise SettingError(f"{spec.protocol} has no step {quote(name)}: choose from {', '.join(names)}")
    return _run(spec, variant, [step for step in known if not steps or step.name in steps], timeout)


def _run(spec: EngineSpec, variant: Variant, steps: list[Step], timeout: float) -> Iterator[StepResult]:
    traffic: deque[tuple[str, str]] = deque(maxlen=TRAFFIC_LINES)
    subject = Subject(
        spec, variant, timeout, lambda direction, line: traffic.append((direction, line[:TRAFFIC_WIDTH]))
    )
    try:
        for step in steps:
            traffic.clear()
            fault, started = None, subject.is_running
            try:
                if not started:
                    subject.start()
                    started = True
                    if step is not PLAYING[0]:
                        traffic.clear()
                step.run(subject)
            except CrownheadError as error:
                fault = str(error) if isinstance(error, EngineError) else f"answered badly: {error}"
                subject.kill()
            lines = tuple(f"{direction} {_visible(line)}" for direction, line in traffic.copy())
            yield StepResult(step.name, step.demand, fault, lines)
            if not started:
                return
    finally:
        subject.close()


def _visible(line: str) -> str:
    """A stray control character is often the fault, and must not reach the terminal as it is."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
