"""An annotated game as the JSON object that `annotate` prints."""

from ...engine.openings import opening_name
from .annotated_game import AnnotatedGame
from .review import Review


def review_json(annotated: AnnotatedGame) -> dict[str, object]:
    game, losing = annotated.game, annotated.losing_move
    opening = opening_name(game) if game.moves else None
    return {
        "moves": [_move_json(review) for review in annotated.reviews],
        "losing_move": losing
        and {
            "ply": losing.ply,
            "move": str(losing.move),
            "better": str(losing.better),
            "proved": losing.proved,
            "missed": losing.missed,
        },
        "variation_faults": [
            {"line": list(map(str, fault.moves)), **_move_json(fault.review)}
            for fault in annotated.variation_faults
        ],
        "left_book": annotated.left_book,
        "opening": opening and {"number": opening.number, "name": opening.name},
        "error": game.error and str(game.error),
    }


def _move_json(review: Review) -> dict[str, object]:
    return {
        "move": str(review.move),
        "side": review.score.color.name.lower(),
        "cp": review.score.cp,
        "wdl": review.chances,
        "result": review.result,
        "proved": review.proved,
        "best": str(review.best.moves[0]),
        "best_cp": review.best.score.cp,
        "best_wdl": review.best_chances,
        "best_result": review.best_result,
        "judgement": review.judgement,
        "throws_away": review.throws_away,
    }
