"""Bytes to text, for every file that users give us."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

import chardet

from ..arguments import require
from ..errors import CrownheadError, SettingError, quote

CHUNK_SIZE = 1 << 16
SAMPLE_SIZE = 1 << 24
UNDECODED = re.compile("[\udc80-\udcff]")
"""What stands in the text for a byte that the encoding has no letter for."""
NAME_THE_ENCODING = "name the file's encoding, as in --encoding utf-8 or --encoding cp1252"
# A game file has too few accented letters to tell one code page from another, so only one is offered.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252".split()  # noqa: SIM905
_NARROW_MOVE = re.compile(rb"\d[-x]\d\d?\s|:W[K\d,]++:B")
_WIDE_MOVE = re.compile(rb"\d\0[-x]\0\d\0|:\0W\0[K\d]\0")


class EncodingError(CrownheadError, ValueError):
    """The bytes are not text, or not in one encoding."""


def text_chunks(stream: IO[bytes] | IO[str], encoding: str | None = None) -> Iterator[str]:
    """The stream's text in pieces of bounded size, with every line ending in a line feed."""
    block = stream.read(CHUNK_SIZE if encoding else SAMPLE_SIZE)
    name, decoder = None, None
    if isinstance(block, bytes):
        name = checked_encoding(encoding) or _encoding_of(block)
        decoder = codecs.getincrementaldecoder(name)("surrogateescape")
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    while True:
        if name and not encoding:
            _refuse_mixture(block, name)  # type: ignore[arg-type]
        try:
            text = lines.decode(block, final=not block)
        except UnicodeError:
            raise EncodingError(f"the text is cut short, or is not {name}: {NAME_THE_ENCODING}") from None
        yield from (text[start : start + CHUNK_SIZE] for start in range(0, len(text), CHUNK_SIZE))
        if not block:
            return
        block = stream.read(CHUNK_SIZE)


def checked_encoding(encoding: str | None) -> str | None:
    """Python's own name for an encoding that a user has named."""
    if encoding is None:
        return None
    require("encoding", encoding, str, "a name such as utf-8")
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise SettingError(f"unknown encoding {quote(encoding)}: try utf-8, utf-16 or cp1252") from None
    return codecs.lookup(encoding).name


def _encoding_of(sample: bytes) -> str:
    found = chardet.detect(sample, max_bytes=SAMPLE_SIZE, include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise EncodingError(f"this is not text but {found['mime_type']}: unpack it, or {NAME_THE_ENCODING}")
    return found["encoding"]


def _refuse_mixture(block: bytes, name: str) -> None:
    """Nearly any bytes pass for Windows-1252 or UTF-16, so a mixture would raise no error."""
    if name == "cp1252" and not block.decode("utf-8", "ignore").isascii():
        raise EncodingError(
            "the file mixes UTF-8 with another encoding: "
            "--encoding utf-8 reads the UTF-8 part and shows where the rest is"
        )
    if b"\0" in block and _NARROW_MOVE.search(block) and _WIDE_MOVE.search(block):
        raise EncodingError("the file mixes UTF-16 with another encoding: save its two parts as two files")
