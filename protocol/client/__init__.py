"""A client for any engine: a process that speaks UGI, UCI or Hub, or a CheckerBoard library."""

from .client import EngineClient
from .dialect import Reply
from .errors import (
    EngineCrashError,
    EngineError,
    EngineFloodError,
    EngineMoveError,
    EngineStartError,
    EngineTimeoutError,
)
from .spec import EngineSpec

__all__ = [
    "EngineClient",
    "EngineCrashError",
    "EngineError",
    "EngineFloodError",
    "EngineMoveError",
    "EngineSpec",
    "EngineStartError",
    "EngineTimeoutError",
    "Reply",
]
