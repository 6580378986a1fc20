"""A game's score as an SVG chart."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from ...engine.arguments import require
from ...engine.rules.pieces import Color
from ...engine.score import Score
from .annotated_game import AnnotatedGame
from .notes import MARKS, score_text
from .review import Judgement, Review

_WIDTH, _HEIGHT = 760, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 740, 44, 276
_MIDDLE = (_TOP + _BOTTOM) // 2
_MOST_TICKS = 12
_LONGEST_TITLE = 80
_LEVELS = {
    10_000: "Black wins",
    100: "+1",
    50: "+0.5",
    0: "even",
    -50: "-0.5",
    -100: "-1",
    -10_000: "White wins",
}
_INK, _FAINT = "#26221f", "#d9d4ca"
_COLORS = {Judgement.INACCURACY: "#b8860b", Judgement.MISTAKE: "#d9661f", Judgement.BLUNDER: "#c1121f"}


def score_chart(annotated: AnnotatedGame) -> str:
    """Black's score after each move, with the marked moves named."""
    require("annotated", annotated, AnnotatedGame)
    reviews, tags = annotated.reviews, annotated.game.tags
    title = f"{tags.get('Black') or 'Black'} v {tags.get('White') or 'White'}, {annotated.game.result}"
    title = escape("".join(filter(str.isprintable, title))[:_LONGEST_TITLE])
    scores = [review.best.score for review in reviews[:1]] + [review.score for review in reviews]
    step = (_RIGHT - _LEFT) / max(len(reviews), 1)
    points = " ".join(f"{_LEFT + ply * step:.1f},{_height(score):.1f}" for ply, score in enumerate(scores))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}"'
            f' height="{_HEIGHT}" role="img" font-family="sans-serif" font-size="11" fill="{_INK}">',
            f"<title>{title}</title>",
            f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>',
            f'<text x="{_LEFT}" y="22" font-size="15">{title}</text>',
            *_axes(len(reviews), step),
            f'<polygon points="{_LEFT},{_MIDDLE} {points} {_RIGHT},{_MIDDLE}" opacity="0.15"/>',
            f'<polyline points="{points}" fill="none" stroke="{_INK}" stroke-width="1.5"/>',
            *_marks(reviews, step),
            "</svg>\n",
        ]
    )


def rise(score: Score) -> float:
    """Where a graph puts a score: from -1 where White wins, to 1 where Black does."""
    return math.tanh(score.pov(Color.BLACK).cp / 100)


def _height(score: Score) -> float:
    return _MIDDLE - (_MIDDLE - _TOP) * rise(score)


def _axes(plies: int, step: float) -> Iterator[str]:
    for cp, label in _LEVELS.items():
        y = _height(Score(cp, Color.BLACK))
        yield f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="{_FAINT}"/>'
        yield f'<text x="{_LEFT - 8}" y="{y + 4:.1f}" text-anchor="end">{label}</text>'
    moves = (plies + 1) // 2
    every = 1 if moves <= _MOST_TICKS else 5 * math.ceil(moves / (5 * _MOST_TICKS))
    for move in range(every, moves + 1, every):
        x = _LEFT + (2 * move - 1) * step
        yield f'<text x="{x:.1f}" y="{_BOTTOM + 20}" text-anchor="middle">{move}</text>'
    yield f'<text x="{(_LEFT + _RIGHT) // 2}" y="{_HEIGHT - 8}" text-anchor="middle">move</text>'


def _marks(reviews: Sequence[Review], step: float) -> Iterator[str]:
    for ply, review in enumerate(reviews, start=1):
        if review.judgement:
            x, y = _LEFT + ply * step, _height(review.score)
            name = f"{review.move}{MARKS[review.judgement]}"
            yield (
                f'<g class="{review.judgement}" fill="{_COLORS[review.judgement]}">'
                f"<title>{name} {score_text(review.score)}</title>"
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4"/>'
                f'<text x="{x - 6:.1f}" y="{y + (14 if review.score.color is Color.WHITE else -6):.1f}"'
                f' text-anchor="end">{name}</text></g>'
            )
