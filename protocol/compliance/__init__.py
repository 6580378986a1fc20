"""Named steps that show whether any engine keeps to the rules and to its protocol."""

from .runner import StepResult, check_engine

__all__ = ["StepResult", "check_engine"]
