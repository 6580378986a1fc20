"""What became of each edit, so that one which arrives again gets the same answer and changes nothing."""

from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

from ....engine import CrownheadError
from ..errors import RefusalError, status_of
from .database import Database

Outcome = TypeVar("Outcome")

_FAILURE = "the change could not be saved"


class Receipts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def once(self, target: str, edit_id: str, apply: Callable[[], Outcome]) -> Outcome | None:
        """Apply an edit, and commit what it saves together with its receipt. None if that was done before.

        A refusal is final too, or a copy that was held up on its way could be applied after all. A fault of
        the server's own gets no receipt, so that the same edit may be tried again.
        """
        query = "SELECT status, cause FROM receipts WHERE target = ? AND edit = ?"
        with self._database.transaction(_FAILURE) as sql:
            receipt = sql.execute(query, [target, edit_id]).fetchone()
        if receipt:
            status, cause = receipt
            if status != HTTPStatus.OK:
                raise RefusalError(cause, HTTPStatus(status))
            return None
        try:
            with self._database.transaction(_FAILURE):
                outcome = apply()
                self._write(target, edit_id, HTTPStatus.OK)
        except CrownheadError as error:
            if status_of(error) < HTTPStatus.INTERNAL_SERVER_ERROR:
                self._database.check_room()
                self._write(target, edit_id, status_of(error), str(error))
            raise
        return outcome

    def _write(self, target: str, edit_id: str, status: HTTPStatus, cause: str | None = None) -> None:
        with self._database.transaction(_FAILURE) as sql:
            sql.execute("INSERT INTO receipts VALUES (?, ?, ?, ?)", [target, edit_id, status.value, cause])
