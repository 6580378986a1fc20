"""The studies on disk. Each keeps its latest changes, so that they can be undone, even after a restart."""

import json
import time
from collections.abc import Iterable
from http import HTTPStatus
from itertools import count

from ..errors import RefusalError
from ..settings import KB, MAX_STUDY_BYTES, UNDO_STEPS
from ..storage.browsers import OWNED, Browser
from ..storage.database import Database
from ..tokens import key_of
from ..views import Json
from .changes import Change, Patch
from .study import Study
from .tree import Tree

ID_LENGTH = 20
_UNREAD, _UNSAVED = "the study could not be read", "the study could not be saved"


class StudyStore:
    def __init__(self, database: Database) -> None:
        self._database, self._transaction = database, database.transaction

    def find(self, browser: Browser, study_id: str) -> Study | None:
        query = f"SELECT owner, tree, original, version, edited, review FROM studies WHERE id = ? AND {OWNED}"
        with self._transaction(_UNREAD) as sql:
            if not (row := sql.execute(query, [study_id, browser.owners]).fetchone()):
                return None
            owner, *records, version, edited, review = row
            tree, original = map(Tree.model_validate_json, records)
            rows = sql.execute("SELECT summary FROM changes WHERE study = ? ORDER BY rowid", [study_id])
            changes = [json.loads(summary) for (summary,) in rows]
            return Study(
                study_id, owner, tree, original, version, bool(edited), review and json.loads(review), changes
            )

    def load(self, browser: Browser, study_id: str) -> Study:
        if study := self.find(browser, study_id):
            return study
        if self.is_taken(study_id):
            raise RefusalError("that study has been deleted, or is another browser's", HTTPStatus.GONE)
        raise RefusalError("this server has no such study", HTTPStatus.NOT_FOUND)

    def is_taken(self, study_id: str) -> bool:
        """A deleted study keeps its id, so that an edit which was on its way does not bring it back."""
        query = "SELECT id FROM studies WHERE id = :id UNION SELECT id FROM deleted_studies WHERE id = :id"
        with self._transaction(_UNREAD) as sql:
            return sql.execute(query, {"id": study_id}).fetchone() is not None

    def unedited(self, browser: Browser, original: Tree) -> Study:
        """A study of an original. Until it is edited, every tab that opens that original gets the same."""
        for attempt in count():
            study_id = key_of(f"{browser.key} {_digest(original)} {attempt}")[:ID_LENGTH]
            if not self.is_taken(study_id):
                break
            if (stored := self.find(browser, study_id)) and not stored.edited:
                return stored
        return Study(study_id, browser.key, original, original)

    def grown_from(self, browser: Browser, original: Tree) -> Study | None:
        """The latest study of this very original, with an edited one before any other."""
        query = f"SELECT id FROM studies WHERE digest = ? AND {OWNED} ORDER BY edited DESC, changed DESC"
        with self._transaction(_UNREAD) as sql:
            row = sql.execute(query, [_digest(original), browser.owners]).fetchone()
        return self.find(browser, row[0]) if row else None

    def notes_on(self, browser: Browser, study: Study) -> list[Json]:
        """The summaries of the edited studies of the same game, the latest first."""
        return self._summaries(f"{OWNED} AND game = ? AND edited", [browser.owners, study.game])

    def summaries(self, browser: Browser) -> list[Json]:
        return self._summaries(OWNED, [browser.owners])

    def patch(self, study: Study, change_id: str) -> Patch:
        if any(change["undoes"] == change_id for change in study.changes):
            raise RefusalError("that change has been undone already")
        query = "SELECT patch FROM changes WHERE study = ? AND id = ?"
        with self._transaction(_UNREAD) as sql:
            if row := sql.execute(query, [study.id, change_id]).fetchone():
                return Patch.model_validate_json(row[0])
        raise RefusalError(f"that change is not among the study's last {UNDO_STEPS}")

    def save(self, study: Study, changes: Iterable[Change] = ()) -> None:
        study.tree.check_shape()
        if len(_record(study.tree).encode()) > MAX_STUDY_BYTES:
            raise RefusalError(f"a study holds at most {MAX_STUDY_BYTES // KB:,} KB")
        latest = "SELECT rowid FROM changes WHERE study = :id ORDER BY rowid DESC LIMIT :kept"
        with self._transaction(_UNSAVED) as sql:
            self._database.check_room()
            self.write(study, changes, time.time())
            stale = f"DELETE FROM changes WHERE study = :id AND rowid NOT IN ({latest})"
            sql.execute(stale, {"id": study.id, "kept": UNDO_STEPS})

    def write(self, study: Study, changes: Iterable[Change], changed: float) -> None:
        """Store it as its next version, whatever the limits."""
        about = study.id, study.owner, changed, study.version + 1, study.edited, study.game
        review = study.review and json.dumps(study.review)
        records = json.dumps(study.summary()), review, _record(study.tree), _record(study.original)
        rows = [(study.id, c.id, json.dumps(c.summary()), c.patch.model_dump_json()) for c in changes]
        with self._transaction(_UNSAVED) as sql:
            row = *about, _digest(study.original), *records
            sql.execute("INSERT OR REPLACE INTO studies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            sql.executemany("INSERT INTO changes VALUES (?, ?, ?, ?)", rows)

    def save_review(self, study: Study, review: Json) -> None:
        query = "UPDATE studies SET review = ?, version = version + 1 WHERE id = ?"
        with self._transaction("the review could not be saved") as sql:
            sql.execute(query, [json.dumps(review), study.id])

    def delete(self, study: Study) -> None:
        with self._transaction("the study could not be deleted") as sql:
            sql.execute("DELETE FROM changes WHERE study = ?", [study.id])
            sql.execute("DELETE FROM studies WHERE id = ?", [study.id])
            sql.execute("INSERT INTO deleted_studies VALUES (?)", [study.id])

    def _summaries(self, condition: str, values: list[str]) -> list[Json]:
        query = f"SELECT id, changed, summary FROM studies WHERE {condition} ORDER BY changed DESC"
        with self._transaction("the studies could not be read") as sql:
            rows = sql.execute(query, values)
            return [{"id": id_, "changed": changed, **json.loads(summary)} for id_, changed, summary in rows]


def _record(tree: Tree) -> str:
    return tree.model_dump_json(exclude_defaults=True)


def _digest(tree: Tree) -> str:
    return key_of(_record(tree))
