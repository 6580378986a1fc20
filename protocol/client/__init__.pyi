from .client import EngineClient as EngineClient
from .dialect import Reply as Reply, Report as Report
from .errors import (
    EngineCrashError as EngineCrashError,
    EngineError as EngineError,
    EngineFloodError as EngineFloodError,
    EngineMoveError as EngineMoveError,
    EngineStartError as EngineStartError,
    EngineTimeoutError as EngineTimeoutError,
)
from .spec import EngineSpec as EngineSpec
