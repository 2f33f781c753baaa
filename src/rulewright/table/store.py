"""A campaign's SQLite file. A transaction is on the disk before it is acknowledged."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import json

from rulewright.engine.entities import Entities, Entity
from rulewright.errors import RulewrightError
from rulewright.table.deeds import Deed
from rulewright.table.log import Entry
from rulewright.table.refusals import Unsaved

APPLICATION_ID = 0x52577274
SUFFIX = ".rulewright"

MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = []
"""One for each change to the schema or to what its rows hold, in order. The first upgrades format 1."""

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE entities (id TEXT PRIMARY KEY NOT NULL, json TEXT NOT NULL);
CREATE TABLE records (id TEXT PRIMARY KEY NOT NULL, json TEXT NOT NULL);
-- A move is what one undo takes back: a deed and those that followed from it.
-- `undone` is 0 while a deed stands, counts up while it can be redone, and is -1 once it cannot.
CREATE TABLE deeds (id INTEGER PRIMARY KEY, move INTEGER NOT NULL, secret INTEGER NOT NULL,
                    undone INTEGER NOT NULL, json TEXT NOT NULL);
CREATE INDEX deeds_by_state ON deeds (undone, id);
CREATE INDEX deeds_by_move ON deeds (move);
CREATE TABLE lines (id INTEGER PRIMARY KEY, at REAL NOT NULL, deed INTEGER, public INTEGER NOT NULL,
                    words TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE seen (seat TEXT, number INTEGER, line INTEGER NOT NULL,
                   PRIMARY KEY (seat, number)) WITHOUT ROWID;
CREATE TABLE receipts (seat TEXT, id TEXT, command TEXT NOT NULL, reply TEXT NOT NULL,
                       PRIMARY KEY (seat, id)) WITHOUT ROWID;
CREATE TABLE pictures (id TEXT PRIMARY KEY, media_type TEXT NOT NULL, data BLOB NOT NULL);
"""

Shelf = Literal["entities", "records"]


class StoredDeed(NamedTuple):
    id: int
    move: int
    deed: Deed


class StoredLine(NamedTuple):
    number: int
    at: float
    undone: bool
    entry: Entry


def text(value: object) -> str:
    return json.encode(value).decode()


_decoder: Callable[[Any], json.Decoder[Any]] = lru_cache(maxsize=32)(json.Decoder)


@lru_cache(maxsize=8192)
def _entry(row: str) -> Entry:
    """Every page reads the latest lines again after each command."""
    return json.decode(row, type=Entry)


def current_format() -> int:
    return 1 + len(MIGRATIONS)


def copy_database(source: sqlite3.Connection, path: Path) -> None:
    """Safe while in play. The copy appears whole or not at all."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as target:
            source.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")
        partial.replace(path)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink(missing_ok=True)
        raise Unsaved(f"{path} could not be written ({error}). Check the disk.") from error


class Store:
    def __init__(self, path: Path, *, new: bool = False) -> None:
        self.path = path
        # A server's event loop may run in another thread than the one that opened the file.
        self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            if new:
                self._db.executescript(f"BEGIN; {SCHEMA} PRAGMA user_version = {current_format()}; COMMIT;")
            self._check_format()
            self._db.execute("PRAGMA synchronous = FULL")
        except BaseException:
            self._db.close()
            raise

    def _check_format(self) -> None:
        if self._one("PRAGMA application_id") != APPLICATION_ID:
            raise RulewrightError("It is not a Rulewright campaign.")
        if self._one("PRAGMA user_version") > current_format():
            raise RulewrightError("A newer Rulewright saved it. Upgrade to open it.")

    @property
    def is_current(self) -> bool:
        return bool(self._one("PRAGMA user_version") == current_format())

    def migrate(self) -> None:
        """Inside a transaction."""
        for migration in MIGRATIONS[self._one("PRAGMA user_version") - 1 :]:
            migration(self._db)
        self._db.execute(f"PRAGMA user_version = {current_format()}")

    def begin_play(self) -> None:
        """Until now, nothing has been written to the file."""
        self._db.execute("PRAGMA journal_mode = WAL")

    def close(self) -> None:
        self._db.close()

    def copy_to(self, path: Path) -> None:
        copy_database(self._db, path)

    def in_memory(self) -> "Store":
        """A copy that goes by the same name, and never touches the disk."""
        twin = copy(self)
        twin._db = sqlite3.connect(":memory:", isolation_level=None)
        self._db.backup(twin._db)
        return twin

    def _one(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self._db.execute("BEGIN IMMEDIATE")
            yield
            self._db.execute("COMMIT")
        except BaseException as error:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")
            if isinstance(error, sqlite3.OperationalError):
                raise Unsaved(
                    f"The campaign could not be saved ({error}), so nothing was done. Check the disk."
                ) from error
            raise

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is always rolled back."""
        self._db.execute("BEGIN")
        try:
            yield
        finally:
            self._db.execute("ROLLBACK")

    def rows(self, shelf: Shelf) -> list[tuple[str, bytes]]:
        return self._db.execute(f"SELECT id, CAST(json AS BLOB) FROM {shelf}").fetchall()

    def load(self, shelf: Shelf, kind: Any) -> list[Entity]:
        rows = self._one(f"SELECT CAST('[' || group_concat(json) || ']' AS BLOB) FROM {shelf}")
        entities: list[Entity] = _decoder(list[kind]).decode(rows or b"[]")
        return entities

    def put(self, shelf: Shelf, id: str, entity: object) -> None:
        self._db.execute(f"INSERT OR REPLACE INTO {shelf} VALUES (?, ?)", (id, text(entity)))

    def save(self, shelf: Shelf, entities: Entities, ids: Iterable[str]) -> None:
        for id in ids:
            if entity := entities.find(Entity, id):
                self.put(shelf, id, entity)
            else:
                self._db.execute(f"DELETE FROM {shelf} WHERE id = ?", (id,))

    def add_deed(self, deed: Deed, *, follows: bool) -> int:
        self._db.execute("UPDATE deeds SET undone = -1 WHERE undone > 0")
        id: int = (self._one("SELECT max(id) FROM deeds") or 0) + 1
        move = (
            follows and self._one("SELECT move FROM deeds WHERE undone = 0 ORDER BY id DESC LIMIT 1")
        ) or id
        self._db.execute("INSERT INTO deeds VALUES (?, ?, ?, 0, ?)", (id, move, deed.secret, text(deed)))
        return id

    def _deeds(self, condition: str, *values: object) -> list[StoredDeed]:
        rows = self._db.execute(f"SELECT id, move, json FROM deeds WHERE {condition} ORDER BY id", values)
        return [StoredDeed(id, move, json.decode(row, type=Deed)) for id, move, row in rows]

    def last_move(self, *, public: bool = False) -> list[StoredDeed]:
        newest = self._one(
            "SELECT move FROM deeds WHERE undone = 0 AND secret <= ? ORDER BY id DESC LIMIT 1", not public
        )
        return self._deeds("+undone = 0 AND move = ?", newest)

    def deeds_after(self, id: int) -> list[StoredDeed]:
        return self._deeds("undone = 0 AND id > ?", id)

    def last_undone(self) -> list[StoredDeed]:
        return self._deeds("undone > 0 AND undone = (SELECT max(undone) FROM deeds)")

    def mark(self, deeds: Iterable[StoredDeed], state: Literal["done", "undone", "replaced"]) -> None:
        latest = max(0, self._one("SELECT max(undone) FROM deeds") or 0)
        undone = {"done": 0, "undone": latest + 1, "replaced": -1}[state]
        self._db.executemany(
            "UPDATE deeds SET undone = ? WHERE id = ?", [(undone, each.id) for each in deeds]
        )

    def seal_history(self) -> None:
        """Let undo go back no further than now. What was undone stays struck out."""
        self._db.execute(
            "UPDATE lines SET deed = (SELECT 0 FROM deeds WHERE id = deed AND undone != 0) WHERE deed > 0"
        )
        self._db.execute("DELETE FROM deeds")

    def add_line(self, entry: Entry, at: float, deed: int | None, seats: Iterable[str]) -> None:
        """A line of deed 0 belongs to an action that was abandoned."""
        words = f"{entry.speaker} {entry.text}".casefold()
        added = self._db.execute(
            "INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?)",
            (at, deed, not entry.private, words, text(entry)),
        )
        self._db.executemany(
            "INSERT INTO seen SELECT :seat, coalesce(max(number), 0) + 1, :line FROM seen WHERE seat = :seat",
            [{"seat": seat, "line": added.lastrowid} for seat in seats],
        )

    def last_number(self, seat: str) -> int:
        return self._one("SELECT max(number) FROM seen WHERE seat = ?", seat) or 0

    def renumber_last(self, seat: str, at_least: int) -> None:
        query = "UPDATE seen SET number = max(number, ?) WHERE seat = ? AND number = ?"
        self._db.execute(query, (at_least, seat, self.last_number(seat)))

    def catch_up(self, seat: str) -> None:
        """Give a new seat everything that was said in the open."""
        self._db.execute(
            "INSERT INTO seen SELECT ?, row_number() OVER (ORDER BY id), id FROM lines WHERE public", (seat,)
        )

    def lines(
        self, seat: str, *, limit: int, after: int | None = None, before: int = 2**62, search: str = ""
    ) -> list[StoredLine]:
        """In order: the first `limit` after a number, or else the last `limit` before one."""
        rows = self._db.execute(
            f"""SELECT number, at, lines.deed = 0 OR coalesce(undone, 0) != 0, lines.json
                FROM seen JOIN lines ON lines.id = line LEFT JOIN deeds ON deeds.id = lines.deed
                WHERE seat = ? AND number > ? AND number < ? AND instr(words, ?)
                ORDER BY number {"DESC" if after is None else "ASC"} LIMIT ?""",
            (seat, after or 0, before, search.casefold(), limit),
        )
        return sorted(StoredLine(number, at, bool(undone), _entry(row)) for number, at, undone, row in rows)

    def receipt(self, seat: str, id: str) -> tuple[str, str] | None:
        query = "SELECT command, reply FROM receipts WHERE seat = ? AND id = ?"
        return self._db.execute(query, (seat, id)).fetchone()  # type: ignore[no-any-return]

    def add_receipt(self, seat: str, id: str, command: str, reply: str) -> None:
        self._db.execute("INSERT INTO receipts VALUES (?, ?, ?, ?)", (seat, id, command, reply))

    def picture(self, id: str) -> tuple[str, bytes] | None:
        return self._db.execute("SELECT media_type, data FROM pictures WHERE id = ?", (id,)).fetchone()  # type: ignore[no-any-return]

    def add_picture(self, id: str, media_type: str, data: bytes) -> None:
        self._db.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?)", (id, media_type, data))
