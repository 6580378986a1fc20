"""A clock that compiled code can read: the system's own steady one."""

import ctypes
import sys
import time

import numpy as np

from .intrinsics import call_address
from .jit import Int64Array, inline

_NANOSECONDS = 10**9
_ON_WINDOWS = sys.platform == "win32"

if sys.platform == "win32":
    _frequency = ctypes.c_int64()
    ctypes.windll.kernel32.QueryPerformanceFrequency(ctypes.byref(_frequency))
    _function, _CLOCK, TICKS_A_SECOND = ctypes.windll.kernel32.QueryPerformanceCounter, 0, _frequency.value
else:
    _function, _CLOCK, TICKS_A_SECOND = ctypes.CDLL(None).clock_gettime, time.CLOCK_MONOTONIC, _NANOSECONDS

# The words of a clock. They are filled anew in each process, since kernels are cached.
CLOCK = (ctypes.cast(_function, ctypes.c_void_p).value, _CLOCK, 0, 0)
_ADDRESS, _WHICH, _SECONDS, _TICKS = range(4)


@inline
def read_clock(clock: Int64Array) -> int:
    """The ticks since some moment."""
    words = int(np.int64(clock.ctypes.data))
    if _ON_WINDOWS:
        call_address(clock[_ADDRESS], words + 8 * _TICKS)
    else:
        call_address(clock[_ADDRESS], clock[_WHICH], words + 8 * _SECONDS)
    return int(clock[_SECONDS] * _NANOSECONDS + clock[_TICKS])
