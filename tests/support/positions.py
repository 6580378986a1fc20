"""Positions that several tests use."""

FIRST_POSITION = "W:WK19,K23:B12,K28"
FIRST_POSITION_DRAWN = "B:WK19,K23:B12,K28"
PAYNE = "W:WK26,K27:B21,K25"


def random_fen(generator, pieces):
    """Any arrangement of that many pieces, split between the sides as evenly as can be."""
    armies = {"W": [], "B": []}
    colors = generator.sample("WB", 2)
    for index, square in enumerate(generator.sample(range(1, 33), pieces)):
        color = colors[index % 2]
        is_king = generator.random() < 0.5 or (square <= 4 if color == "W" else square >= 29)
        armies[color].append(f"{'K' * is_king}{square}")
    return f"{generator.choice('WB')}:W{','.join(armies['W'])}:B{','.join(armies['B'])}"
