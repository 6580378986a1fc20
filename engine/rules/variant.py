"""The games that have the moves of English draughts. They differ only in what it means to have no move."""

from enum import StrEnum
from functools import cached_property

from ..errors import SettingError, VariantError, quote
from .outcome import Outcome, Result, Termination, Value
from .pieces import Color


class Variant(StrEnum):
    """`Variant("Giveaway")` finds one by name, in any case. Stored files name theirs as `rules`."""

    ENGLISH = "english"
    GIVEAWAY = "giveaway"

    @cached_property
    def no_move_value(self) -> Value:
        """That of a side to move which is blocked, or has no pieces."""
        return Value(Result.WIN if self is Variant.GIVEAWAY else Result.LOSS, 0)

    @cached_property
    def no_move_sign(self) -> int:
        """The same as kernels take it: 1 for a win and -1 for a loss."""
        return self.no_move_value.result.sign

    @property
    def full_name(self) -> str:
        return "giveaway checkers" if self is Variant.GIVEAWAY else "English draughts"

    def winner_with_no_move(self, turn: Color) -> Color:
        return turn if self.no_move_sign > 0 else turn.opponent

    def outcome(self, winner: Color | None, termination: Termination) -> Outcome:
        return Outcome(winner, termination, _no_move_wins=self.no_move_sign > 0)

    @classmethod
    def _missing_(cls, value: object) -> "Variant":
        if (name := str(value).strip().lower()) not in list(cls):
            raise SettingError(f"unknown variant {quote(name)}: choose from {', '.join(cls)}")
        return cls(name)


def require_variant(what: str, own: Variant, wanted: Variant) -> None:
    """Refuse to use something, such as "the tables", for another variant than its own."""
    if own is not wanted:
        raise VariantError(f"{what} cannot be used for {wanted.full_name}, only for {own.full_name}")


def variant_keyword(variant: Variant) -> str:
    """The end of a call's arguments, for a `repr`."""
    return "" if variant is Variant.ENGLISH else f", variant={variant.value!r}"
