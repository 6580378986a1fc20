"""Format 2 kept a study as its latest drafts, each a whole tree, of which `draft` named the present one.

A comment was one text, and a move's place among its siblings was its place in the list of steps. The indexes
of loaded files were in the user's cache folder.
"""

import hashlib
import json
import os
import sqlite3
from collections import Counter, deque
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from pathlib import Path

from ....engine.runtime.files import cache_folder
from ....engine.runtime.text import UNDECODED, EncodingError, text_chunks
from ..files.library import copy_path
from ..storage.database import Database, create_tables
from ..study.changes import Change
from ..study.store import StudyStore
from ..study.study import Study
from ..study.tree import ROOT, Step, Tree
from ..tokens import new_id
from ..views import Json

# The moves that came with a game were numbered from 1, and those that the player added from here on.
_FIRST_ADDED = 10_001
_BLOCK_BYTES = 1 << 16


def upgrade_games(sql: sqlite3.Connection) -> None:
    sql.execute(
        """
        UPDATE games SET record = json_insert(
            record,
            '$.dealt', CASE json_extract(record, '$.ballot')
                WHEN 'three-move' THEN 3 WHEN 'eleven-man' THEN 2 ELSE 0 END,
            '$.first_ply', 0,
            '$.variant', 'english',
            '$.drill.likely', json('false')
        ) WHERE json_valid(record)
        """
    )


def upgrade_tables(sql: sqlite3.Connection, database: Database) -> None:
    sql.execute("DROP TABLE about")  # which named one variant for all the games
    for table in ("studies", "files"):
        sql.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    create_tables(sql)
    sql.execute("INSERT INTO files SELECT id, owner, name, digest, size, NULL FROM old_files ORDER BY rowid")
    for (file_id,) in sql.execute("SELECT id FROM files").fetchall():
        _remove_index(copy := copy_path(database, file_id))
        sql.execute("UPDATE files SET encoding = ? WHERE id = ?", [_encoding_used(copy), file_id])

    studies = StudyStore(database)
    for (study_id,) in sql.execute("SELECT id FROM old_studies").fetchall():
        # The rows of a study that cannot be read stay where they are, and keep no other from opening.
        with suppress(KeyError, TypeError, ValueError):
            _upgrade_study(sql, studies, study_id)
            sql.execute("DELETE FROM drafts WHERE study = ?", [study_id])
            sql.execute("DELETE FROM old_studies WHERE id = ?", [study_id])
    sql.execute("DROP TABLE old_files")
    if not sql.execute("SELECT 1 FROM old_studies").fetchone():
        sql.execute("DROP TABLE old_studies")
        sql.execute("DROP TABLE drafts")


def _upgrade_study(sql: sqlite3.Connection, studies: StudyStore, study_id: str) -> None:
    query = "SELECT owner, changed, draft, review FROM old_studies WHERE id = ?"
    owner, changed, present, review = sql.execute(query, [study_id]).fetchone()
    rows = sql.execute("SELECT number, record FROM drafts WHERE study = ?", [study_id])
    drafts = {number: _tree(record) for number, record in rows}
    oldest = min(drafts)
    original = _as_loaded(drafts[oldest]) if oldest > 1 else drafts[oldest]
    line = original.main_line()
    for tree in (original, *drafts.values()):
        tree.recorded_end = line[-1].id if line else ROOT

    changes = {n: Change.between(drafts[n - 1], drafts[n], new_id()) for n in sorted(drafts)[1:]}
    # The drafts after the present one had been undone.
    undoings = [
        Change.between(drafts[n], drafts[n - 1], new_id(), kind="undo", undoes=changes[n].id)
        for n in range(max(drafts), present, -1)
    ]
    tree = drafts[present]
    review = review and _review(review, tree)
    study = Study(study_id, owner, tree, original, edited=max(drafts) > 1, review=review)
    studies.write(study, [*changes.values(), *undoings], changed)


def _tree(record: str) -> Tree:
    fields, siblings = json.loads(record), Counter[int]()
    steps = []
    for step in fields.pop("steps", []):
        step["comments"] = _listed(step.pop("comment", ""))
        step["comments_before"] = _listed(step.pop("comment_before", ""))
        steps.append(Step(**step, rank=siblings[step["parent"]]))
        siblings[step["parent"]] += 1
    return Tree(comments=_listed(fields.pop("comment", "")), steps=steps, **fields)


def _review(record: str, tree: Tree) -> Json:
    """It went by the English rules, whatever the tags said."""
    review = {"draw_rules": tree.draw_rules, "variant": "english", **json.loads(record)}
    for move in review["moves"]:
        move["chances"] = None
        if fault := move.get("fault"):
            move["fault"] = {"mark": fault["mark"], "judgement": fault["verdict"]}
    return review


def _listed(comment: str) -> list[str]:
    return [comment] if comment else []


def _as_loaded(tree: Tree) -> Tree:
    """As much of the original as the oldest draft shows, once the first has been dropped."""
    steps = [step.model_copy(update={"rank": step.id}) for step in tree.steps if step.id < _FIRST_ADDED]
    loaded = tree.model_copy(update={"title": "", "steps": steps})
    line = loaded.main_line()
    loaded.end = line[-1].id if line else None
    return loaded


def _encoding_used(copy: Path) -> str | None:
    """A mixed file must now name its encoding. It was read in that of its first block with an accent."""
    with suppress(OSError), copy.open("rb") as file:
        try:
            deque(text_chunks(file), maxlen=0)
        except EncodingError:
            file.seek(0)
            block = next(filterfalse(bytes.isascii, iter(partial(file.read, _BLOCK_BYTES), b"")), b"")
            return "cp1252" if UNDECODED.search(block.decode("utf-8", "surrogateescape")) else "utf-8"
    return None


def _remove_index(copy: Path) -> None:
    name = hashlib.sha256(os.fsencode(copy.resolve())).hexdigest()[:32]
    with suppress(OSError):
        (cache_folder() / "games" / f"{name}.index").unlink()
