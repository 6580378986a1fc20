"""The limits that Linux puts on this process in a container or a systemd unit, which psutil does not see.

A limit may be set on the process's own control group or on any above it, in version 1 or 2 of the interface.
"""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

PROCESS = Path("/proc/self")
# For each version: the files of limits, the file of what is in use, and the prefix of totals in memory.stat
_MEMORY_FILES = (
    (("memory.max", "memory.high"), "memory.current", ""),
    (("memory.limit_in_bytes",), "memory.usage_in_bytes", "total_"),
)


def free_memory(process: Path = PROCESS) -> int:
    """The least that any limit leaves. Cached files count as free, since Linux drops them when it must."""
    free = sys.maxsize
    for group in _groups(process, "memory"):
        for limit_files, usage_file, prefix in _MEMORY_FILES:
            if limits := _numbers(group, *limit_files):
                words = _words(group / "memory.stat")
                stats = dict(zip(words[::2], map(int, words[1::2]), strict=False))
                # In version 1 this also tells of groups above those that a container can see.
                limit = min(*limits, stats.get("hierarchical_memory_limit", sys.maxsize))
                cached = sum(stats.get(f"{prefix}{age}_file", 0) for age in ("active", "inactive"))
                free = min(free, limit - max(sum(_numbers(group, usage_file)) - cached, 0))
    return max(free, 0)


def core_quota(process: Path = PROCESS) -> int:
    """The fewest cores that can use all of the processor time that is allowed."""
    cores = sys.maxsize
    for group in _groups(process, "cpu"):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                cores = min(cores, math.ceil(quota / period))
    return cores


@cache
def _groups(process: Path, controller: str) -> list[Path]:
    """The folders of the process's own group and of those above it."""
    own = {}
    for line in _text(process / "cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    folders = []
    for kind, options, root, mount_point in _mounts(process):
        if kind in own and (kind == "cgroup2" or controller in options) and own[kind].is_relative_to(root):
            below = own[kind].relative_to(root)  # a container may have only its own part of the tree
            folders += [Path(mount_point, each) for each in (below, *below.parents)]
    return folders


def _mounts(process: Path) -> Iterator[tuple[str, list[str], str, str]]:
    for line in _text(process / "mountinfo").split("\n"):
        mount, _, system = (part.split(" ") for part in line.partition(" - "))
        if system[0].startswith("cgroup"):
            yield system[0], system[-1].split(","), _unescaped(mount[3]), _unescaped(mount[4])


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda found: chr(int(found[1], 8)), path)


def _numbers(group: Path, *names: str) -> list[int]:
    """Without the `max` and the `-1` that stand for no limit."""
    return [int(word) for name in names for word in _words(group / name) if word.isdigit()]


def _words(file: Path) -> list[str]:
    return _text(file).split()


def _text(file: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(file.read_bytes())
    return ""
