"""A network's weights, and the file that holds them.

The file is `CROWNNET`, a format version (uint32, little-endian), a SHA-256, and then the contents that it
sums, compressed with zstd. Those are a line of JSON with the rules and the shape, and then each net's
weights, laid out as `shape.WEIGHTS`. Format 2 had only the general net. Format 1 had no line of JSON either,
and ended after the first thirteen tables of rows.
"""

import hashlib
import json
import struct
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path

import zstandard

from ..arguments import require_path
from ..errors import CrownheadError, quote
from ..rules.variant import RULES
from .routes import ENDING_PHASES, MANY_KINGS, NETS
from .shape import SHAPE, WEIGHTS

FORMAT_VERSION = 3
SHIPPED = Path(__file__).with_name("crownhead.net")

_MAGIC = b"CROWNNET"
_HEADER = struct.Struct("<8sI32s")
_FORMAT_1_BYTES = 1_915_280
_MOST_BYTES = 1 << 26
_ENDINGS = [MANY_KINGS, *([*pieces, *phases] for pieces, phases in ENDING_PHASES.items())]


class NetworkError(CrownheadError, ValueError):
    """A file is not a network that this version can use."""


@dataclass(frozen=True, slots=True, repr=False)
class Network:
    """Its nets, each laid out as `shape.WEIGHTS`. The default, all zeros, only counts material."""

    weights: bytes = bytes(WEIGHTS.itemsize)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Network":
        require_path("network", path)
        version, contents = _read(path)
        if version == 1:  # the tables that it lacks add nothing if they are zero
            weights = contents + bytes(WEIGHTS.itemsize - _FORMAT_1_BYTES)
        else:
            description, _, weights = contents.partition(b"\n")
            _check_description(path, description)
        if len(weights) / WEIGHTS.itemsize not in range(1, NETS + 1):
            raise NetworkError(f"the network {path} is damaged: it has the wrong number of weights")
        return cls(weights)

    @property
    def nets(self) -> int:
        return len(self.weights) // WEIGHTS.itemsize

    @property
    def general(self) -> "Network":
        """The same with no net for the endings."""
        return Network(self.weights[: WEIGHTS.itemsize])

    def to_bytes(self) -> bytes:
        """The contents of this network's file."""
        contents = (
            json.dumps({"rules": RULES, "shape": SHAPE, "endings": _ENDINGS}).encode() + b"\n" + self.weights
        )
        header = _HEADER.pack(_MAGIC, FORMAT_VERSION, hashlib.sha256(contents).digest())
        return header + zstandard.compress(contents, 9)

    @property
    def name(self) -> str:
        """The start of the weights' checksum, which tells networks apart and is the same in any format."""
        length = max(len(self.weights.rstrip(b"\0")), _FORMAT_1_BYTES)
        return hashlib.sha256(self.weights[:length]).hexdigest()[:12]


@cache
def shipped_network() -> Network:
    return Network.load(SHIPPED)


def _read(path: str | PathLike[str]) -> tuple[int, bytes]:
    """A file's format version and its checked contents."""
    try:
        with open(path, "rb") as file:
            header = file.read(_HEADER.size)
            if len(header) < _HEADER.size or not header.startswith(_MAGIC):
                raise NetworkError(f"{path} is not a Crownhead network")
            _, version, checksum = _HEADER.unpack(header)
            if not 1 <= version <= FORMAT_VERSION:
                raise NetworkError(
                    f"{path} has network format {version}; this Crownhead reads 1 to {FORMAT_VERSION}"
                )
            contents = zstandard.ZstdDecompressor().stream_reader(file).read(_MOST_BYTES)
    except OSError as error:
        raise NetworkError(f"cannot read the network {path}: {error.strerror}") from None
    except zstandard.ZstdError:
        contents = b""
    if hashlib.sha256(contents).digest() != checksum:
        raise NetworkError(f"the network {path} is damaged: its checksum does not match")
    return version, contents


def _check_description(path: str | PathLike[str], line: bytes) -> None:
    try:
        description = json.loads(line)
        rules, shape = description["rules"], dict(description["shape"])
        shape["endings"] = description.get("endings", _ENDINGS)
    except (KeyError, TypeError, ValueError):
        raise NetworkError(f"the network {path} is damaged: it does not state its rules and shape") from None
    if rules != RULES:
        raise NetworkError(f"the network {path} is for the rules {quote(str(rules))}, not {RULES}")
    ours = SHAPE | {"endings": _ENDINGS}
    if differing := sorted(name for name in shape | ours if shape.get(name) != ours.get(name)):
        raise NetworkError(
            f"the network {path} has a shape that Crownhead cannot run, with other {quote(differing[0])}"
        )
