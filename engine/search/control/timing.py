"""How long to think."""

import math
from dataclasses import dataclass

from ...limits import Limits

# The clock is shared out as if the game had this many moves left that need thought.
HORIZON = 18
# How far a hard move may run over its share, and how much of the clock one move may ever take.
OVERRUN = 4.0
MOST_OF_CLOCK = 0.7
# The next depth takes about as long as all before it, so none is begun in the last part of a share.
LAST_START = 0.65


@dataclass(frozen=True, slots=True)
class Budget:
    """Seconds: the move's fair `share`, which may stretch, and the `deadline`, which may not."""

    share: float = math.inf
    deadline: float = math.inf

    @classmethod
    def of(cls, limits: Limits, overhead: float) -> "Budget":
        """`overhead` is what each move costs on the clock outside the search."""
        fixed = math.inf if limits.time is None else limits.time
        if limits.clock is None:
            return cls(deadline=fixed)
        moves = min(limits.moves_to_go or HORIZON, 2 * HORIZON)
        available = max(limits.clock - overhead, 0.0)
        # What stays in hand covers the overhead of later moves, which a small increment does not.
        later = (moves - 1) * (limits.increment - overhead / 2)
        share = max(available + later, available / 4) / moves
        deadline = min(OVERRUN * share, MOST_OF_CLOCK * available, fixed)
        return cls(min(share, deadline), deadline)

    @property
    def allowance(self) -> float:
        """What an ordinary move takes, with a clock or a fixed time."""
        return min(self.share, self.deadline)

    def is_spent(self, seconds: float, best_move_effort: float, score_drop: int) -> bool:
        """Whether to play now. A move whose rivals took little refuting is easy; a falling score is not."""
        doubt = 1.6 - 1.2 * best_move_effort
        worry = 1 + min(max(score_drop, 0), 20) / 25
        return seconds >= LAST_START * self.share * doubt * worry
