"""The review history: one append-only table in SQLite, shared by every tab and notebook."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from svmref.cards.home import data_folder
from svmref.cards.review.events import Event, Moment
from svmref.errors import InputError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"svmr")

_SCHEMA = (
    """CREATE TABLE events (
        time REAL NOT NULL CHECK (time BETWEEN 0 AND 1e11),
        utc_offset INTEGER NOT NULL CHECK (abs(utc_offset) < 86400),
        kind TEXT NOT NULL,
        card TEXT NOT NULL,
        value INTEGER NOT NULL CHECK (kind != 'rating' OR value IN (1, 2, 3, 4)),
        interval INTEGER NOT NULL CHECK (interval BETWEEN 0 AND 1e10),
        task TEXT NOT NULL,
        mistake TEXT NOT NULL,
        advice TEXT NOT NULL,
        id INTEGER PRIMARY KEY
    )""",
    "CREATE INDEX events_by_card ON events (card)",
    *(
        f"CREATE TRIGGER no_{change} BEFORE {change} ON events "
        "BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END"
        for change in ("update", "delete")
    ),
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_DAMAGED = (
    "is damaged or is not a review history, and was left as it is; "
    "restore it from a backup, or move it away to start afresh."
)


def history_file() -> Path:
    return data_folder() / "history.sqlite3"


@dataclass(frozen=True)
class Log:
    """The table of events, inside one transaction."""

    connection: sqlite3.Connection

    def starting_at(self, first_id: int) -> list[Event]:
        return self._select("id >= :value", first_id)

    def of_note(self, note: str) -> list[Event]:
        """The events of the card with this id, or of its blanks."""
        return self._select("card = :value OR card BETWEEN :value || '.' AND :value || '/'", note)

    def append(self, event: Event) -> None:
        row = (*event.moment, *event[1:-1])
        self.connection.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", row)

    def _select(self, condition: str, value: int | str) -> list[Event]:
        query = f"SELECT * FROM events WHERE {condition} ORDER BY id"
        rows = self.connection.execute(query, {"value": value})
        return [Event(Moment(row[0], row[1]), *row[2:]) for row in rows]


@dataclass(frozen=True)
class History:
    """Holds no connection between uses, so any thread may use it and nothing needs closing.

    SQLite's rollback journal is kept on purpose: its write-ahead log does not work in a home
    folder on a network drive, and leaves recent ratings outside the file that people back up.
    """

    path: Path
    patience: float = 5.0  # seconds to wait for another writer

    @contextmanager
    def reading(self) -> Iterator[Log]:
        with self._transaction("DEFERRED") as log:
            yield log

    @contextmanager
    def writing(self) -> Iterator[Log]:
        """Nobody else writes during the block. It is on disk when the block ends, or not at all."""
        with self._transaction("IMMEDIATE") as log:
            yield log

    def prepare(self) -> None:
        """Create the file if need be, and find out now whether a rating could be saved."""
        with self.writing() as log:
            if log.connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise InputError(_DAMAGED, self.path)
            log.connection.execute("SAVEPOINT trial")
            log.append(Event(Moment.now(), "limit"))
            log.connection.execute("ROLLBACK TO trial")

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[Log]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = sqlite3.connect(self.path, timeout=self.patience, isolation_level=None)
            with closing(connection):
                connection.execute(f"BEGIN {mode}")
                self._check_format(connection)
                yield Log(connection)
                connection.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise InputError(_explain(error), self.path) from error

    def _check_format(self, connection: sqlite3.Connection) -> None:
        owner, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if (owner, version, tables) == (0, 0, 0):
            for statement in _SCHEMA:
                connection.execute(statement)
        elif owner != APPLICATION_ID or version < 1:
            raise InputError(_DAMAGED, self.path)
        elif version > FORMAT_VERSION:
            raise InputError(
                f"has format version {version} and this svmref reads version {FORMAT_VERSION}, "
                "so it was left as it is; upgrade svmref.",
                self.path,
            )


def _explain(error: OSError | sqlite3.Error) -> str:
    name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "is locked by another program; close that program and try again."
    if isinstance(error, OSError):
        reason = error.strerror
    elif name in ("SQLITE_ERROR", "SQLITE_NOTADB") or name.startswith("SQLITE_CORRUPT"):
        return _DAMAGED
    else:
        reason = str(error)
    return (
        f"the review history cannot be saved here ({reason}); "
        "set SVMREF_HOME to a folder that you can write to."
    )
