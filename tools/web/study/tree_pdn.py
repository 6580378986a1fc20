"""A tree to and from a PDN game.

PDN cannot begin a variation after the last move, so such a line is written as one that repeats that move.
"""

from ....engine import Board
from ....engine.board import board_at, position_of
from ....engine.openings import opening_name
from ....engine.pdn import Game, Node
from ....engine.pdn.game import UNFINISHED
from ..files.library import fault_words
from ..pdn_tags import add_terms
from ..settings import MAX_TITLE_LENGTH
from .tree import ROOT, Step, Tree

TITLE_TAG = "StudyName"
# A move after the last goes on with the main line, as in a study that began from a position.
OPEN_ENDED = ("MainLine", "open")
# These hold only for the line that was recorded.
_ENDING_TAGS = ("Result", "Termination", "PlyCount")


def tree_of(game: Game) -> Tree:
    """Raises `FenError` if the game has no position to start from."""
    tags = dict(game.tags)
    # What `game_of` adds by itself is not kept, or it would outlive a new title or another main line.
    title = tags.pop(TITLE_TAG, "")[:MAX_TITLE_LENGTH]
    for name, added in (("Event", title or None), ("Opening", str(opening_name(game))), OPEN_ENDED):
        if name in tags and tags[name] == added:
            del tags[name]
    tree = Tree(
        title=title,
        fen=game.start().fen(),
        draw_rules=game.draw_rules,
        tags=tags,
        comments=_listed(game.comment),
        first_ply=game.first_ply,
        fault=fault_words(game.error) if game.error else "",
    )

    def grow(parent: int, line: list[Node], rank: int = 0, setup: str | None = None) -> None:
        """A variation starts from the `setup` of the move that it replaces."""
        for node in line:
            step = Step(
                id=len(tree.steps) + 1,
                parent=parent,
                move=str(node.move),
                rank=rank,
                comments=_listed(node.comment),
                comments_before=_listed(node.comment_before),
                nags=node.nags,
                setup=node.setup or setup,
            )
            tree.steps.append(step)
            is_last = node is game.moves[-1]
            if is_last:
                tree.recorded_end = step.id
            for variation in node.variations:
                if is_last and variation[1:] and variation[0] == Node(node.move):
                    grow(step.id, variation[1:], len(tree.steps))
                else:
                    grow(parent, variation, len(tree.steps), step.setup)
            parent, rank, setup = step.id, 0, None

    grow(ROOT, game.moves)
    if game.moves and OPEN_ENDED not in game.tags.items():
        tree.end = tree.recorded_end
    tree.check_shape()
    return tree


def game_of(tree: Tree) -> Game:
    children = tree.children()

    def line_from(steps: list[Step], board: Board) -> list[Node]:
        """The line that begins with the first of `steps`. The others are its variations."""
        nodes = []
        while steps:
            step, *others = steps
            variations = [line_from([other], board_at(position_of(board))) for other in others]
            if step.setup:
                for first, *_ in variations:
                    first.setup = None if first.setup == step.setup else first.setup or board.fen()
                board = Board(step.setup)
            move, comment, before = (
                board.push(step.move),
                _joined(step.comments),
                _joined(step.comments_before),
            )
            nodes.append(Node(move, comment, list(step.nags), variations, before, step.setup))
            steps = children[step.id]
            if step.id == tree.end:
                variations += ([Node(move), *line_from([tried], board.copy())] for tried in steps)
                break
        return nodes

    start = Board(tree.fen, variant=tree.variant)
    game = Game.from_board(start, tags_of(tree), tree.first_ply)
    game.moves, game.comment = line_from(children[ROOT], start), _joined(tree.comments)
    if tree.title:
        game.tags[TITLE_TAG] = tree.title
        game.tags.setdefault("Event", tree.title)
    if tree.end is None and game.moves:
        game.tags.update([OPEN_ENDED])
    return add_terms(game, tree.draw_rules)


def tags_of(tree: Tree) -> dict[str, str]:
    """The tags that hold for the present main line. Its result is the recorded one, or else the board's."""
    line = tree.main_line()
    is_recorded = tree.recorded_end == (line[-1].id if line else ROOT)
    tags = {name: value for name, value in tree.tags.items() if is_recorded or name not in _ENDING_TAGS}
    if tags.get("Result", UNFINISHED) == UNFINISHED:
        tags["Result"] = Game.from_board(tree.board_after(line)).result
    return tags


def _listed(comment: str) -> list[str]:
    return [comment] if comment else []


def _joined(comments: list[str]) -> str:
    return "\n\n".join(comments)
