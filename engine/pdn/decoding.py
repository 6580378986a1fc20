"""Bytes to text, whichever encoding and line ends a file was saved with."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

CHUNK_SIZE = 1 << 16
_LATIN_FALLBACK = "crownhead-latin"
_BYTE_ORDER_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def text_chunks(stream: IO[bytes] | IO[str]) -> Iterator[str]:
    """The stream's text in pieces of bounded size, with every line ending in a line feed."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    while data := stream.read(CHUNK_SIZE):
        if isinstance(data, bytes):
            decoder = decoder or _decoder_for(data)
            data = decoder.decode(data)
        yield newlines.decode(data)
    yield newlines.decode(decoder.decode(b"", final=True) if decoder else "", final=True)


def _decoder_for(head: bytes) -> codecs.IncrementalDecoder:
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), None)
    if encoding is None:
        # PDN is mostly ASCII, so unmarked UTF-16 has a zero in most of its odd bytes, or of its even ones.
        even, odd = head[0::2].count(0), head[1::2].count(0)
        encoding = (
            "utf-8" if abs(even - odd) <= len(head) // 4 else "utf-16-le" if odd > even else "utf-16-be"
        )
    return codecs.getincrementaldecoder(encoding)(
        _LATIN_FALLBACK if encoding.startswith("utf-8") else "replace"
    )


def _read_as_latin(error: UnicodeError) -> tuple[str, int]:
    """Reads a byte that is not UTF-8 as Windows' Latin-1, so that a file of both kinds reads too."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.start + 1].decode("cp1252", "replace"), error.start + 1


codecs.register_error(_LATIN_FALLBACK, _read_as_latin)
