"""Makes SQLite's files forget what was deleted from the database."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from engine.core.refusals import BadSetup

PATIENCE = 60  # seconds to wait for a transaction of the bot's, or for a backup


def scrub(file: Path) -> None:
    """Write the file afresh and empty its log, which holds earlier versions of its pages.

    `secure_delete` is not enough for the file: a row that moves to another page may leave a copy.
    """
    try:
        with closing(sqlite3.connect(file, timeout=PATIENCE, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("VACUUM")
            cause = "" if _empty_log(connection) else "another program keeps reading it"
    except sqlite3.Error as error:
        cause = str(error)
    if cause:
        raise BadSetup(
            f"The member is erased from the database, but {file} may still hold traces: {cause}. "
            "Run the same command again to remove them."
        )


def _empty_log(connection: sqlite3.Connection) -> bool:
    """Truncate the log in short tries, since the bot cannot write while one waits for a reader."""
    connection.execute("PRAGMA busy_timeout = 500")
    for _ in range(PATIENCE):
        busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if not busy:
            return True
        time.sleep(0.5)
    return False
