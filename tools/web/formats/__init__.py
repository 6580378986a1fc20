"""The formats in which earlier releases stored games and studies. Nothing outside this folder knows them."""

from pathlib import Path

from ..storage.database import Database
from . import version_1, version_2


def open_database(path: Path) -> Database:
    """The file, in today's format. An upgrade that fails or is cut short leaves it as it was."""
    return Database(path, _upgrade)


def _upgrade(database: Database, version: int) -> None:
    with database.transaction(f"{database.path} could not be brought up from format {version}") as sql:
        # Format 2 took over the games of format 1 as they were, so either kind of file may hold them.
        version_1.upgrade_games(sql)
        version_2.upgrade_games(sql)
        if version == 1:
            version_1.upgrade_tables(sql)
        else:
            version_2.upgrade_tables(sql, database)
