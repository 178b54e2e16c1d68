"""The file, beside the review history, that remembers cards from one run to the next."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from svmref.cards.home import data_folder
from svmref.errors import InputError

FORMAT = 1

_TABLES = (
    "CREATE TABLE identities (id TEXT PRIMARY KEY, file BLOB NOT NULL, clues TEXT NOT NULL)",
    "CREATE TABLE changes (id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, time INTEGER NOT NULL)",
)


@contextmanager
def open_ledger() -> Iterator[sqlite3.Connection]:
    """One transaction, which other processes wait for."""
    file = data_folder() / "cards.sqlite3"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as ledger:
            ledger.execute("BEGIN IMMEDIATE")
            (version,) = ledger.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError("was written by a newer svmref; upgrade svmref.", file)
            if version == 0:
                for table in _TABLES:
                    ledger.execute(table)
                ledger.execute(f"PRAGMA user_version = {FORMAT}")
            yield ledger
            ledger.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        reason = getattr(error, "strerror", None) or error
        advice = "restore it, or set SVMREF_HOME to a folder that you can write to"
        raise InputError(f"cannot be used ({reason}); {advice}.", file) from error
