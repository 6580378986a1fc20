"""Format 1 had only the table of games. It knew one kind of ballot, and no drills."""

import sqlite3

from ..storage.database import create_tables


def upgrade_games(sql: sqlite3.Connection) -> None:
    sql.execute(
        """
        UPDATE games SET record = json_insert(
            record,
            '$.ballot', CASE WHEN json_extract(record, '$.opening') THEN 'three-move' END,
            '$.drill', NULL
        ) WHERE json_valid(record)
        """
    )


def upgrade_tables(sql: sqlite3.Connection) -> None:
    create_tables(sql)
