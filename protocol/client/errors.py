"""The ways in which another program's engine can fail."""

from ...engine.errors import CrownheadError


class EngineError(CrownheadError):
    """An engine did not do as its protocol asks."""


class EngineStartError(EngineError):
    """An engine could not be started, or refused an option."""


class EngineCrashError(EngineError):
    """An engine's process ended."""


class EngineTimeoutError(EngineError):
    """An engine did not answer in the time allowed."""


class EngineFloodError(EngineError):
    """An engine wrote far more than any answer needs."""


class EngineMoveError(EngineError):
    """An engine answered with something that is not a legal move."""
