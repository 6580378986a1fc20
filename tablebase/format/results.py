"""Blocks of win, loss and draw. A block names its commonest result and lists the runs of the other two."""

import numpy as np

from ...engine.runtime.intrinsics import leading_zeros, pointer, trailing_zeros
from ...engine.runtime.jit import Int64Array, inline, kernel
from ...engine.runtime.simd import above, lane_bits, load
from .cell_values import DRAWN, LOST, SCAN, UNSTORED, WIN_WITHOUT_DISTANCE, Bytes, Cells
from .coded_lines import (
    Runs,
    Scratch,
    best_order,
    close_block,
    code,
    fill,
    find_line,
    first_of_its_length,
    last_of_its_length,
    line_end,
    open_block,
    peek,
    read_number,
    settings_of,
    skip_to,
    width_of,
    write_bits,
)

LOSS, DRAW, WIN = range(3)
# A line is a multiple of this. Long ones take less room and longer to probe.
_LEAST_LINE_BYTES, _LONG_LINE_MULTIPLE = 48, 4
# A run could as well start at _EARLIEST or end at _LATEST, since the cells between store nothing.
_START, _END, _RESULT, _EARLIEST, _LATEST = range(5)


@inline
def result_at(address: int, size: int, cell: int) -> int:
    settings = settings_of(address, size)
    common, line_bytes = _read_settings(settings)
    lines, ends = open_block(address, size, line_bytes)
    if lines == 0 or cell >= line_end(ends, lines - 1):
        return common
    line, cell = find_line(ends, lines, cell)
    bit = 0
    while bit < 8 * line_bytes:
        gap, kind, length, bit = _read_run(address + line * line_bytes, bit, settings)
        cell -= gap + length
        if cell < 0:
            return _rare_result(common, kind) if cell + length >= 0 else common
    return common


@kernel
def unpack_results(address: int, size: int, cells: Cells, count: int) -> None:
    """Fill `count` cells. Those that store nothing get any result."""
    settings = settings_of(address, size)
    common, line_bytes = _read_settings(settings)
    lines, ends = open_block(address, size, line_bytes)
    usual, rare = _cell_of(common), (_cell_of(_rare_result(common, 0)), _cell_of(_rare_result(common, 1)))
    cell = 0
    for line in range(lines):
        bit, end = 0, min(line_end(ends, line), count)
        while cell < end and bit < 8 * line_bytes:
            gap, kind, length, bit = _read_run(address + line * line_bytes, bit, settings)
            cell = fill(cells, cell, min(cell + gap, end), usual)
            cell = fill(cells, cell, min(cell + length, end), rare[1] if kind else rare[0])
        cell = fill(cells, cell, max(cell, end), usual)
    fill(cells, cell, count, usual)


def pack_results(cells: Cells, count: int, long_lines: bool, scratch: Scratch) -> bytes:
    cells[count : count + SCAN] = UNSTORED
    scratch.widths.fill(0)
    multiple = _LONG_LINE_MULTIPLE if long_lines else 1
    size = _pack(cells, count, multiple, scratch.runs, scratch.widths, scratch.ends, scratch.block)
    return scratch.block[:size].tobytes()


@inline
def _read_settings(settings: int) -> tuple[int, int]:
    """The common result, and the bytes of a line."""
    first: int = pointer(settings, np.uint8)[0]
    return first & 3, (1 + (first >> 2 & 3)) * _LEAST_LINE_BYTES


@inline
def _rare_result(common: int, kind: int) -> int:
    return kind + (kind >= common)


@inline
def _cell_of(result: int) -> int:
    return LOST if result == LOSS else DRAWN if result == DRAW else WIN_WITHOUT_DISTANCE


@inline
def _read_run(line_address: int, bit: int, settings: int) -> tuple[int, int, int, int]:
    """The gap before a run, its kind, its length, and the next bit to read."""
    orders = pointer(settings + 1, np.uint8)
    gap, used = read_number(peek(line_address, bit), orders[0] & 15)
    word = peek(line_address, bit + used)
    kind = word & 1
    extra, also_used = read_number(word >> 1, orders[1 + kind] & 15)
    return gap, kind, extra + 1, bit + used + 1 + also_used


@kernel
def _pack(
    cells: Cells, count: int, multiple: int, runs: Runs, widths: Int64Array, ends: Runs, block: Bytes
) -> int:
    found = _find_runs(cells, count, runs)
    common = _commonest(runs, found)
    listed, cell = _drop_runs_of(common, runs, found), 0
    for run in range(listed):
        widths[0, width_of(runs[run, _START] - cell)] += 1
        cell = runs[run, _END]
        widths[1 + runs[run, _RESULT], width_of(cell - runs[run, _START] - 1)] += 1
    orders = best_order(widths[0]) | best_order(widths[1]) << 8 | best_order(widths[2]) << 16

    address, line_bits = int(np.int64(block.ctypes.data)), 8 * _LEAST_LINE_BYTES * multiple
    bit = pending = line = cell = 0
    for run in range(listed):
        kind = runs[run, _RESULT]
        gap_order, length_order = orders & 15, orders >> 8 + 8 * kind & 15
        start, end = _cheapest_span(runs[run], cell, gap_order, length_order)
        gap, gap_bits = code(start - cell, gap_order)
        extra, extra_bits = code(end - start - 1, length_order)
        if bit + gap_bits + 1 + extra_bits > (line + 1) * line_bits:
            line += 1
            bit, pending = skip_to(address, bit, line * line_bits)
        bit, pending = write_bits(address, bit, pending, gap, gap_bits)
        bit, pending = write_bits(address, bit, pending, extra << 1 | kind, extra_bits + 1)
        ends[line] = cell = end
    return close_block(address, bit, ends, line + (listed > 0), common | multiple - 1 << 2 | orders << 8)


@inline
def _drop_runs_of(common: int, runs: Runs, found: int) -> int:
    """Keep the runs of the other two results, which become kinds 0 and 1, and return how many they are."""
    listed = earliest = 0
    for run in range(found):
        start, end, result = runs[run, _START], runs[run, _END], runs[run, _RESULT]
        kept = runs[np.uint64(listed)]
        kept[_START], kept[_END], kept[_RESULT] = start, end, result - (result > common)
        kept[_EARLIEST], kept[_LATEST] = earliest, runs[run + 1, _START] if run + 1 < found else end
        listed += result != common
        earliest = end
    return listed


@inline
def _cheapest_span(run: Runs, cell: int, gap_order: int, length_order: int) -> tuple[int, int]:
    """Stretch a run as far as its own code has room for, where that shortens the gap before or after it."""
    longest = 1 + last_of_its_length(run[_END] - run[_START] - 1, length_order)
    sooner = cell + first_of_its_length(run[_START] - cell, gap_order) - 1
    start = sooner if sooner >= max(cell, max(run[_EARLIEST], run[_END] - longest)) else run[_START]
    return start, min(start + longest, run[_LATEST])


@inline
def _find_runs(cells: Cells, count: int, runs: Runs) -> int:
    """Write each run's start, end and result. A run passes over cells that store nothing."""
    found = end = 0
    last = -1
    for first in range(0, count, SCAN):
        scanned = load(cells, first, SCAN)
        stored, not_won = lane_bits(scanned), lane_bits(above(scanned, DRAWN - 1))
        lost = lane_bits(above(scanned, DRAWN))
        changes = stored if last < 0 else stored & _unlike(last, not_won, lost)
        while changes:
            place = trailing_zeros(changes)
            before = stored & (1 << place) - 1
            runs[max(found - 1, 0), _END] = first + 64 - leading_zeros(before | 1) if before else end
            last = WIN - (not_won >> place & 1) - (lost >> place & 1)
            runs[found, _START], runs[found, _RESULT] = first + place, last
            found += 1
            changes = (stored ^ before) & _unlike(last, not_won, lost)
        end = first + 64 - leading_zeros(stored | 1) if stored else end
    runs[max(found - 1, 0), _END] = end
    return found


@inline
def _unlike(result: int, not_won: int, lost: int) -> int:
    """The cells whose result differs, found without a branch."""
    return (not_won ^ -(result != WIN)) | (lost ^ -(result == LOSS))


@inline
def _commonest(runs: Runs, found: int) -> int:
    losses = draws = wins = 0
    for run in range(found):
        length, result = runs[run, _END] - runs[run, _START], runs[run, _RESULT]
        losses += length * (result == LOSS)
        draws += length * (result == DRAW)
        wins += length * (result == WIN)
    return LOSS if losses >= max(draws, wins) else DRAW if draws >= wins else WIN
