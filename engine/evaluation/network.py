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
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

import zstandard

from ..arguments import require_path
from ..errors import CrownheadError, quote
from ..rules.variant import Variant, require_variant
from .routes import ENDING_PHASES, MANY_KINGS, NETS
from .shape import SHAPE, WEIGHTS

FORMAT_VERSION = 3
SHIPPED = {
    Variant.ENGLISH: Path(__file__).with_name("crownhead.net"),
    Variant.GIVEAWAY: Path(__file__).with_name("giveaway.net"),
}

_MAGIC = b"CROWNNET"
_HEADER = struct.Struct("<8sI32s")
_FORMAT_1_BYTES = 1_915_280
_MOST_BYTES = 1 << 26
_ENDINGS = [MANY_KINGS, *([*pieces, *phases] for pieces, phases in ENDING_PHASES.items())]


class NetworkError(CrownheadError, ValueError):
    """A file is not a network that this version can use."""


@dataclass(frozen=True, repr=False)
class Network:
    """Its nets, each laid out as `shape.WEIGHTS`. The default, all zeros, is blank."""

    weights: bytes = bytes(WEIGHTS.itemsize)
    variant: Variant = Variant.ENGLISH

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Network":
        require_path("network", path)
        version, contents = _read(path)
        if version == 1:  # the tables that it lacks add nothing if they are zero
            weights, variant = contents + bytes(WEIGHTS.itemsize - _FORMAT_1_BYTES), Variant.ENGLISH
        else:
            description, _, weights = contents.partition(b"\n")
            variant = _checked_variant(path, description)
        if len(weights) / WEIGHTS.itemsize not in range(1, NETS + 1):
            raise NetworkError(f"the network {path} is damaged: it has the wrong number of weights")
        return cls(weights, variant)

    @property
    def nets(self) -> int:
        return len(self.weights) // WEIGHTS.itemsize

    @property
    def counts_material(self) -> bool:
        """Whether its output is added to a count of material, which in giveaway would only mislead."""
        return self.variant is Variant.ENGLISH

    @property
    def general(self) -> "Network":
        """The same with no net for the endings."""
        return Network(self.weights[: WEIGHTS.itemsize], self.variant)

    def to_bytes(self) -> bytes:
        """The contents of this network's file."""
        description = {"rules": self.variant, "shape": SHAPE, "endings": _ENDINGS}
        contents = json.dumps(description).encode() + b"\n" + self.weights
        header = _HEADER.pack(_MAGIC, FORMAT_VERSION, hashlib.sha256(contents).digest())
        return header + zstandard.compress(contents, 9)

    @cached_property
    def name(self) -> str:
        """The start of the weights' checksum, which tells networks apart and is the same in any format."""
        length = max(len(self.weights.rstrip(b"\0")), _FORMAT_1_BYTES)
        return hashlib.sha256(self.weights[:length]).hexdigest()[:12]


def shipped_network(variant: Variant = Variant.ENGLISH) -> Network:
    return _load_once(SHIPPED[variant])


def network_for(variant: Variant, given: Network | None) -> Network:
    """The one that a user has given, if it is of this variant, or with none the shipped one."""
    if given is None:
        return shipped_network(variant)
    require_variant("the network", given.variant, variant)
    return given


_load_once = cache(Network.load)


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


def _checked_variant(path: str | PathLike[str], line: bytes) -> Variant:
    """That of a file's line of JSON, which must state the shape that this version runs."""
    try:
        description = json.loads(line)
        rules, shape = description["rules"], dict(description["shape"])
        shape["endings"] = description.get("endings", _ENDINGS)
    except (KeyError, TypeError, ValueError):
        raise NetworkError(f"the network {path} is damaged: it does not state its rules and shape") from None
    if rules not in list(Variant):
        raise NetworkError(f"the network {path} is for the rules {quote(str(rules))}, which Crownhead lacks")
    ours = SHAPE | {"endings": _ENDINGS}
    if differing := sorted(name for name in shape | ours if shape.get(name) != ours.get(name)):
        raise NetworkError(
            f"the network {path} has a shape that Crownhead cannot run, with other {quote(differing[0])}"
        )
    return Variant(rules)
