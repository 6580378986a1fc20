"""Saving the charts of several games, when the user has named only the first."""

import hashlib
import os
from pathlib import Path

from ...engine.errors import SettingError
from ...engine.runtime.files import FilePath, write_whole


class ChartFiles:
    """`scores.svg`, and then `scores-2.svg` and so on, for `count` games.

    Each later chart ends with a seal. Under such a name, only a chart that an earlier run made for the same
    first name, and that nobody has changed, is ever replaced.
    """

    def __init__(self, first: FilePath, count: int) -> None:
        self._first = Path(first)
        later = (self._first.with_stem(f"{self._first.stem}-{number}") for number in range(2, count + 1))
        self.paths = [self._first, *later]
        for path in self.paths[1:]:
            self._require_ours(path)

    def save(self, index: int, svg: str) -> None:
        contents = svg.encode()
        if index:
            self._require_ours(self.paths[index])
            contents += self._seal(contents)
        write_whole(self.paths[index], contents)

    def _seal(self, chart: bytes) -> bytes:
        return f"<!-- {hashlib.sha256(os.fsencode(self._first.name) + chart).hexdigest()[:16]} -->\n".encode()

    def _require_ours(self, path: Path) -> None:
        if not os.path.lexists(path):
            return
        contents = path.read_bytes() if path.is_file() else b""
        chart = contents[: -len(self._seal(b""))]
        if contents != chart + self._seal(chart):
            raise SettingError(
                f"a later game's chart would replace {path}: move that file, or give the chart another name"
            )
