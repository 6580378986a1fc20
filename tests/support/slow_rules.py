"""A second set of rules, slow and obvious, that shares nothing with the compiled one.

A position is `(turn, pieces)`: "B" or "W", and a dict from square to "b", "w", "B" or "W".
"""

PLACES = {4 * row + n + 1: (row, 2 * n + (row + 1) % 2) for row in range(8) for n in range(4)}
SQUARE_AT = {place: square for square, place in PLACES.items()}
ROW_STEPS = {"b": [1], "w": [-1], "B": [1, -1], "W": [1, -1]}
CROWNING_ROW = {"b": 7, "w": 0}


def rays(square, piece):
    """The next square and the one beyond in each direction of the piece; None is off the board."""
    row, column = PLACES[square]
    for down in ROW_STEPS[piece]:
        for right in (-1, 1):
            yield tuple(SQUARE_AT.get((row + n * down, column + n * right)) for n in (1, 2))


def land(pieces, square, piece):
    crowned = CROWNING_ROW.get(piece) == PLACES[square][0]
    return {**pieces, square: piece.upper() if crowned else piece}


def chains(pieces, path, piece):
    """Each way to finish a jump, with the board after it. `pieces` lacks the jumping piece."""
    finished = True
    for over, beyond in rays(path[-1], piece):
        if beyond and beyond not in pieces and pieces.get(over, piece).upper() != piece.upper():
            finished = False
            yield from chains({s: p for s, p in pieces.items() if s != over}, [*path, beyond], piece)
    if finished and len(path) > 1:
        yield "x".join(map(str, path)), land(pieces, path[-1], piece)


def successors(position):
    """The position after each legal move, by the move's text."""
    turn, pieces = position
    steps, jumps = [], []
    for square, piece in pieces.items():
        if piece.upper() == turn:
            rest = {s: p for s, p in pieces.items() if s != square}
            jumps += chains(rest, [square], piece)
            free = [near for near, _ in rays(square, piece) if near and near not in pieces]
            steps += [(f"{square}-{near}", land(rest, near, piece)) for near in free]
    return {text: ("W" if turn == "B" else "B", after) for text, after in jumps or steps}


def fen(position):
    turn, pieces = position

    def listed(color):
        return ",".join("K" * p.isupper() + str(s) for s, p in sorted(pieces.items()) if p.upper() == color)

    return f"{turn}:W{listed('W')}:B{listed('B')}"
