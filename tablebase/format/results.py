"""Patches of win, loss and draw. Each stored cell is range-coded, by the results before it and above it.

Cells under threat follow each other more closely than they follow the calm cells between them, so each kind
is a sequence of its own. A block's settings give the odds of the results in each context.
"""

import numpy as np

from ...engine.runtime.intrinsics import natural, pointer, trailing_zeros
from ...engine.runtime.jit import Record, inline, subroutine
from ...engine.runtime.simd import above, lane_bits, load, store, zeros
from .blocks import BLOCK_PATCHES, CODED, DRAFT, byte_at, close_block
from .cell_values import Bytes
from .threats import CALM, FORKED, SIDE, THREATENED

LOSS, DRAW, WIN, _NO_RESULT = range(4)
# A context has two bits each for the result before, the result above that, the one above, and the threats.
_ABOVE_BEFORE, _ABOVE, _THREATS = 2, 4, 6
CONTEXTS = 3 << _THREATS
# Once a row is decoded, these words take the place of its threats.
NOT_WON, LOST = range(2)

# A setting is two of these, in 1024ths: the chance of a loss, and that of a draw if it is no loss.
_CHANCES = np.array([1, 4, 12, 32, 72, 144, 260, 420, 604, 764, 880, 952, 992, 1012, 1020, 1023])
_COSTS = np.round(-1024 * np.log2([_CHANCES / 1024, 1 - _CHANCES / 1024])).astype(np.int64)
_SHARE_BITS = 20

_LOSS_CHANCES, _DRAW_CHANCES = np.tile(_CHANCES, 16), _CHANCES.repeat(16)
# By setting: each result's share of the range, the results in that order, and where each share starts.
# The likeliest comes first, so that the processor guesses right and need not wait for the arithmetic.
_SHARES = np.column_stack(
    [1024 * _LOSS_CHANCES, *((1024 - _LOSS_CHANCES) * [_DRAW_CHANCES, 1024 - _DRAW_CHANCES])]
)
_ORDERS = np.argsort(-_SHARES, kind="stable")
_LIKELIEST, _LIKELIEST_SHARES = _ORDERS[:, 0].copy(), _SHARES.max(axis=1)
_STARTS = np.take_along_axis(np.sort(_SHARES)[:, ::-1].cumsum(axis=1), _ORDERS.argsort(), 1) - _SHARES
_RANGE_BYTES, _SHIFT_BYTES = 7, 3
_FULL_RANGE, _LEAST_RANGE = 1 << 8 * _RANGE_BYTES, 1 << 8 * (_RANGE_BYTES - _SHIFT_BYTES)

# A patch that is being decoded. `latest` has the last calm result and the last threatened one of each column.
_PATCH = [("rows", np.int64, (SIDE, 3)), ("latest", np.int8, (2, SIDE))]
PATCH = np.dtype(
    [*_PATCH, *((name, np.int64) for name in ("settings", "address", "size", "read", "code", "range"))]
)
# A block that is being packed. A cell is noted as its context and its result, until the odds are known.
RESULTS_DRAFT = np.dtype(
    [
        *DRAFT,
        *_PATCH,
        ("results", np.int16, (SIDE, SIDE)),
        ("noted", np.int64, BLOCK_PATCHES + 1),
        ("counts", np.int32, 4 * CONTEXTS),
        ("settings", np.uint8, CONTEXTS),
        ("notes", np.uint16, BLOCK_PATCHES * SIDE * SIDE),
    ]
)


@inline
def open_patch(patch: Record, settings: int, address: int, size: int) -> None:
    """Its rows must have their threats."""
    patch.settings, patch.address, patch.size = settings, address, size
    patch.code, patch.read, patch.range = (
        _shift_in(0, address, size, 0, _RANGE_BYTES),
        _RANGE_BYTES,
        _FULL_RANGE,
    )
    _forget_results(patch)


@subroutine
def decode_rows(patch: Record, first: int, end: int) -> None:
    """Those before `first` must be decoded already."""
    code, range_, read = patch.code, patch.range, patch.read
    for row in range(first, end):
        words, not_won, lost = patch.rows[natural(row)], 0, 0
        for kind in range(THREATENED + 1):
            latest, cells, forked = patch.latest[kind], words[kind], words[FORKED] * kind
            before = above_before = _NO_RESULT
            while cells:
                column = trailing_zeros(cells)
                over = int(np.int64(latest[natural(column)]))
                # These four settings are fetched while the cell before is still being decoded.
                near = _context(kind + (forked >> column & 1), over, above_before, 0)
                setting = natural(pointer(patch.settings + near, np.int32)[0] >> 8 * before & 255)
                unit, before, above_before = range_ >> _SHARE_BITS, _LIKELIEST[setting], over
                range_ = unit * _LIKELIEST_SHARES[setting]
                if code >= range_:
                    code, before = code - range_, natural(_ORDERS[setting, 1])
                    range_ = unit * _SHARES[setting, before]
                    if code >= range_:
                        code, before = code - range_, natural(_ORDERS[setting, 2])
                        range_ = unit * _SHARES[setting, before]
                latest[natural(column)] = before
                if range_ < _LEAST_RANGE:
                    code = _shift_in(code, patch.address, patch.size, read, _SHIFT_BYTES)
                    range_, read = range_ << 8 * _SHIFT_BYTES, read + _SHIFT_BYTES
                cells &= cells - 1
            results = load(latest, 0, SIDE)
            not_won |= words[kind] & ~lane_bits(above(results, DRAW))
            lost |= words[kind] & ~lane_bits(results)
        words[NOT_WON], words[LOST] = not_won, lost
    patch.code, patch.range, patch.read = code, range_, read


@inline
def result_at(patch: Record, row: int, column: int) -> int:
    words = patch.rows[natural(row)]
    return int(WIN - (words[NOT_WON] >> column & 1) - (words[LOST] >> column & 1))


@subroutine
def note_patch(draft: Record, number: int, rows: int) -> None:
    """Add the draft's `results` to its block. Its `rows` must have their threats."""
    if number == 0:
        draft.noted[0], draft.counts[:] = 0, 0
    count = draft.noted[number]
    draft.entries[number] = _only_result(draft, rows)
    _forget_results(draft)
    for row in range(rows if draft.entries[number] == CODED else 0):
        words, results = draft.rows[row], draft.results[row]
        for kind in range(THREATENED + 1):
            latest, cells, forked = draft.latest[kind], words[kind], words[FORKED] * kind
            before = above_before = _NO_RESULT
            while cells:
                column = natural(trailing_zeros(cells))
                over, result = int(np.int64(latest[column])), int(np.int64(results[column]))
                note = _context(kind + (forked >> column & 1), over, above_before, before) << 2 | result
                draft.notes[np.uint64(count)] = note
                draft.counts[np.uint64(note)] += 1
                latest[column], before, above_before = result, result, over
                cells, count = cells & cells - 1, count + 1
    draft.noted[number + 1] = count


@subroutine
def close_results(draft: Record, patches: int) -> int:
    """Code the patches that have been noted, and return the size of the block."""
    for context in range(CONTEXTS):
        counts = draft.counts[4 * context :]
        loss = _likeliest_chance(counts[LOSS], counts[DRAW] + counts[WIN])
        draft.settings[context] = loss | _likeliest_chance(counts[DRAW], counts[WIN]) << 4
    draft.ends[0] = 0
    for number in range(patches):
        start = draft.ends[number]
        is_coded = draft.entries[number] == CODED
        draft.ends[number + 1] = start + (_encode(draft, number, draft.codes[start:]) if is_coded else 0)
    return close_block(draft, patches, int(np.int64(draft.settings.ctypes.data)), CONTEXTS)


@inline
def _context(threats: int, over: int, above_before: int, before: int) -> int:
    return threats << _THREATS | over << _ABOVE | above_before << _ABOVE_BEFORE | before


@inline
def _forget_results(patch: Record) -> None:
    store(patch.latest, 0, zeros(np.int8, 128) + _NO_RESULT)


@inline
def _shift_in(code: int, address: int, size: int, read: int, count: int) -> int:
    for place in range(read, read + count):
        code = code << 8 | byte_at(address, size, place)
    return code


@inline
def _only_result(draft: Record, rows: int) -> int:
    """The result that all of a patch's stored cells have, or else CODED."""
    losses = draws = wins = 0
    for row in range(rows):
        results = load(draft.results, row * SIDE, SIDE)
        stored = draft.rows[row, CALM] | draft.rows[row, THREATENED]
        losses |= stored & ~lane_bits(results)
        draws |= stored & lane_bits(results & DRAW)
        wins |= stored & lane_bits(results & WIN)
    return CODED if (losses != 0) + (draws != 0) + (wins != 0) > 1 else WIN if wins else int(draws != 0)


@inline
def _likeliest_chance(happened: int, did_not: int) -> int:
    best, fewest = 0, 1 << 62
    for chance in range(len(_CHANCES)):
        bits = happened * _COSTS[0, chance] + did_not * _COSTS[1, chance]
        if bits < fewest:
            best, fewest = chance, bits
    return best


@inline
def _encode(draft: Record, number: int, codes: Bytes) -> int:
    """Write one patch, and return its size."""
    low, range_, size = 0, _FULL_RANGE, 0
    for place in range(draft.noted[number], draft.noted[number + 1]):
        note, unit = np.int64(draft.notes[np.uint64(place)]), range_ >> _SHARE_BITS
        setting, result = draft.settings[natural(int(note) >> 2)], note & 3
        low, range_ = low + unit * _STARTS[setting, result], unit * _SHARES[setting, result]
        if range_ < _LEAST_RANGE:
            size = _shift_out(codes, size, low, _SHIFT_BYTES)
            low, range_ = (low & _LEAST_RANGE - 1) << 8 * _SHIFT_BYTES, range_ << 8 * _SHIFT_BYTES
    # Of the numbers in the range, the roundest takes the fewest bytes.
    step = _FULL_RANGE
    while low + step - 1 & -step >= low + range_:
        step >>= 8
    size = _shift_out(codes, size, low + step - 1 & -step, _RANGE_BYTES)
    while size > 1 and codes[size - 1] == 0:
        size -= 1
    return size


@inline
def _shift_out(codes: Bytes, size: int, low: int, count: int) -> int:
    carry, place = low >= _FULL_RANGE, size
    while carry:
        place -= 1
        codes[place] += 1
        carry = codes[place] == 0
    for byte in range(count):
        codes[size + byte] = low >> 8 * (_RANGE_BYTES - 1 - byte) & 255
    return size + count
