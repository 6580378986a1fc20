"""Writing reviews and lines into a game, around what is already there."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...engine.analysis import Analysis, Line
from ...engine.arguments import require
from ...engine.board import Board
from ...engine.openings import opening_name
from ...engine.pdn.game import COMMENTS_LAST, GLYPHS, Game, Node
from ...engine.rules.outcome import Result
from ...engine.rules.pieces import Color
from ...engine.score import Score, with_distance
from ...engine.version import NAME, VERSION
from .annotated_game import AnnotatedGame
from .review import Judgement, Review

VARIATION_PLIES = 10
MARKS = {Judgement.INACCURACY: "?!", Judgement.MISTAKE: "?", Judgement.BLUNDER: "??"}
# The tag that names Crownhead where `Annotator` names someone else.
SCORED_BY = "ScoredBy"

_SCORE = r"(?:[-+]\d+\.\d\d|(?:Black|White) (?:wins in \d+ pl(?:y|ies)|has a (?:proved|likely) win))"
_JUDGEMENT = r"(?:Inaccuracy|Mistake|Blunder): "
_LINES = r"Analysis at depth \d+ begins"
# A score stands last in a comment, or before these remarks. `_followed_by` parts it from earlier words.
_REMARK = rf"{_JUDGEMENT}|{_LINES}|Opening: |This move leaves the book\."
_BEFORE_REMARK = re.compile(rf"(?:^|; |(?<=\W) ){_SCORE}\.(?= (?:{_REMARK}))")
_LAST = re.compile(rf"(?:^|; |(?<=\W) ){_SCORE}$")


def with_notes(game: Game, reviews: Sequence[Review], left_book: int | None) -> Game:
    tags = dict(game.tags)
    remarks: list[list[str]] = [[] for _ in reviews]
    if reviews and (opening := opening_name(game)):
        tags.setdefault("Opening", str(opening))
        remarks[opening.ply - 1].append(f"Opening: {opening}.")
    if left_book:
        remarks[left_book - 1].append("This move leaves the book.")
    moves = [_noted(*each) for each in zip(_one_comment_a_move(game), reviews, remarks, strict=True)]
    return _signed(replace(game, tags=tags, moves=moves))


def lines_as_game(board: Board, analysis: Analysis, first_ply: int = 0) -> Game:
    """The board's moves go on with the best line. The other lines are its variations."""
    require("analysis", analysis, Analysis)
    game = Game.from_board(board, {"Event": "Analysis"}, first_ply)
    if analysis.best_move:
        best, *others = map(_nodes, analysis.lines)
        best[0].comment += f". Analysis at depth {analysis.depth} begins with this move."
        best[0].variations = others
        game.moves += best
    return _signed(game)


def score_text(score: Score) -> str:
    """From Black's side, as the result is."""
    score = score.pov(Color.BLACK)
    if not score.is_decisive:
        return str(score)
    winner = Color.BLACK if score.cp > 0 else Color.WHITE
    if score.plies is None:  # a bare "Black wins" could not be told from a person's words
        return f"{winner} has a {'proved' if score.is_proved else 'likely'} win"
    return with_distance(f"{winner} wins", score.plies)


def note_fault(node: Node, review: Review) -> None:
    """Mark a bad move of a variation, in place."""
    noted = _noted(node, review, [])
    node.comment, node.nags, node.variations = noted.comment, noted.nags, noted.variations


def is_our_line(game: Game, line: Sequence[Node]) -> bool:
    """Whether a variation is one that was added here."""
    return _is_signed(game) and bool(re.fullmatch(_SCORE, line[0].comment))


def without_scores(game: Game) -> Game:
    """The game less the scores that were written here. A person's words stay, however like ours they are."""
    if not _is_signed(game):
        return game
    return replace(game, moves=[_unscored(node, is_scored=True) for node in game.moves])


def judgement_text(review: Review) -> str:
    """What is wrong with a move that has a judgement."""
    assert review.judgement is not None
    better = review.best.moves[0]
    if review.loses:
        fault = _loss_text(review)
    elif review.throws_away:
        fault = f"this provably throws away the {review.throws_away}, which {better} keeps"
    elif review.result is not review.best_result:
        fault = f"{review.move} only draws; {better} wins (the engine's opinion)"
    else:
        fault = f"{better} was better"
    return f"{review.judgement.capitalize()}: {fault}."


def summary_text(annotated: AnnotatedGame) -> str:
    game, losing = annotated.game, annotated.losing_move

    def named(ply: int, review: Review) -> str:
        return f"{game.move_number(ply)} {review.move}{MARKS[review.judgement] if review.judgement else ''}"

    sentences = []
    if losing:
        review = annotated.reviews[losing.ply - 1]
        sentences += [f"Losing move: {game.move_number(losing.ply)} {_loss_text(review)}."]
        if review.missing_table:
            sentences += [f"It may yet be a draw, which takes the table {review.missing_table} to tell."]
        sentences += ["The win was missed."] * losing.missed
    elif thrown := [named(*each) for each in enumerate(annotated.reviews, 1) if each[1].misses_a_win]:
        sentences += [f"The win was thrown away by {thrown[-1]}"]
    if faults := [named(len(fault.moves), fault.review) for fault in annotated.variation_faults]:
        sentences += [f"Marked in the variations: {', '.join(faults)}"]
    return " ".join(sentences) or "No losing move was found."


def _loss_text(review: Review) -> str:
    holds = "wins" if review.best_result is Result.WIN else "draws"
    if review.throws_away is Result.DRAW and not review.best.is_drawn:
        holds = "at least draws"
    source = "proved" if review.throws_away else "the engine's opinion"
    return f"{review.move} loses; {review.best.moves[0]} {holds} ({source})"


def _is_signed(game: Game) -> bool:
    return any(game.tags.get(tag, "").split()[:1] == [NAME] for tag in ("Annotator", SCORED_BY))


def _signed(game: Game) -> Game:
    signature = f"{NAME} {VERSION}"
    if game.tags.setdefault("Annotator", signature).split()[:1] != [NAME]:
        game.tags[SCORED_BY] = signature
    if any(node.variations for node in game.moves):
        game.tags.update([COMMENTS_LAST])
    return game


def _one_comment_a_move(game: Game) -> list[Node]:
    """Words that introduce a move join the comment before them, which they would hide in CheckerBoard."""
    nodes = [replace(node) for node in game.moves]
    for node, following in pairwise(nodes):
        if following.comment_before and not following.setup:
            node.comment = _followed_by(node.comment, following.comment_before)
            following.comment_before = ""
    return nodes


def _noted(node: Node, review: Review, remarks: list[str]) -> Node:
    nags, variations = list(node.nags), list(node.variations)
    if review.judgement:
        remarks = [judgement_text(review), *remarks]
        if (glyph := GLYPHS[MARKS[review.judgement]]) not in nags:
            nags.append(glyph)
        if (better := _nodes(review.best)[:VARIATION_PLIES]) not in variations:
            variations.append(better)
    note = " ".join([score_text(review.score) + "." * bool(remarks), *remarks])
    return replace(node, comment=_followed_by(node.comment, note), nags=nags, variations=variations)


def _nodes(line: Line) -> list[Node]:
    return [Node(line.moves[0], score_text(line.score)), *map(Node, line.moves[1:])]


def _unscored(node: Node, is_scored: bool) -> Node:
    """A move of the main line `is_scored`, and so is the first of a variation that was added here."""
    comment, remarks = _BEFORE_REMARK.subn("", node.comment)
    added = range(0)
    if remarks and re.search(_LINES, comment):
        added = range(len(node.variations))
    elif remarks and re.search(_JUDGEMENT, comment):
        added = range(len(node.variations))[-1:]
    elif is_scored and not remarks:
        comment = _LAST.sub("", comment)
    variations = [
        [_unscored(each, place in added and each is line[0]) for each in line]
        for place, line in enumerate(node.variations)
    ]
    return replace(node, comment=comment.strip(), variations=variations)


def _followed_by(comment: str, note: str) -> str:
    if comment.endswith(note):  # a game that is annotated twice does not say everything twice
        return comment
    return f"{comment}{';' * comment[-1:].isalnum()} {note}".lstrip()
