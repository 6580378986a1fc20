"""Whose studies and files a browser may use: its own, and those that the computer's owner has given it."""

import json
from dataclasses import dataclass

from .database import Database

# Narrows a query to the rows of a browser, given its `owners` as the parameter.
OWNED = "owner IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Browser:
    key: str
    adopted: tuple[str, ...] = ()

    @property
    def owners(self) -> str:
        return json.dumps([self.key, *self.adopted])


class Browsers:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def with_key(self, key: str) -> Browser:
        with self._transaction("the studies could not be read") as sql:
            rows = sql.execute("SELECT owner FROM adoptions WHERE browser = ?", [key])
            return Browser(key, tuple(owner for (owner,) in rows))

    def all(self) -> list[Browser]:
        """Each that has a study or a file here, with only its own."""
        with self._transaction("the studies could not be read") as sql:
            rows = sql.execute("SELECT owner FROM studies UNION SELECT owner FROM files")
            return [Browser(key) for (key,) in rows]

    def adopt(self, browser: Browser, owner: str) -> None:
        """The other browser keeps its work, and sees none of this one's."""
        with self._transaction("the studies could not be brought over") as sql:
            sql.execute("INSERT OR IGNORE INTO adoptions VALUES (?, ?)", [browser.key, owner])
