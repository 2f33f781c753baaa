"""The data folder: a file for each campaign, and the keys of the server's owner."""

import os
import re
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from platformdirs import user_data_path

from rulewright.engine import Game
from rulewright.errors import RulewrightError
from rulewright.table.backups import DailyBackups, backups_of, place_for
from rulewright.table.records import fingerprint
from rulewright.table.refusals import NotFound, Refusal, Unsaved
from rulewright.table.seating import new_token
from rulewright.table.store import SUFFIX, copy_database
from rulewright.table.table import Table

MOST_OWNER_KEYS = 20


def default_folder() -> Path:
    return user_data_path("rulewright", appauthor=False)


class InUse(RulewrightError):
    """A server holds the folder."""


def campaign_files(folder: Path) -> list[Path]:
    """The most recently played first."""

    def touched(file: Path) -> float:
        return max((each.stat().st_mtime for each in (file, Path(f"{file}-wal")) if each.exists()), default=0)

    return sorted(folder.glob(f"*{SUFFIX}"), key=touched, reverse=True)


def opened(file: Path, called: str = "") -> Table:
    if not os.access(file, os.W_OK):
        raise Unsaved(f"{called or file.name} is read-only. Make it writable, and try again.")
    try:
        return Table.open(file)
    except (RulewrightError, sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError, KeyError) as error:
        reason = error if isinstance(error, RulewrightError) else f"It is damaged or out of reach ({error})."
        raise Refusal(f"{called or file.name} could not be opened, and is left as it is. {reason}") from error


@contextmanager
def glimpse(file: Path, called: str = "") -> Iterator[Table]:
    """A passing copy of a campaign, which a server may be playing."""
    with TemporaryDirectory() as scratch:
        copy = Path(scratch) / file.name
        with closing(sqlite3.connect(file)) as source:
            try:
                source.execute("PRAGMA schema_version")
            except sqlite3.Error as error:
                raise Refusal(f"{called or file.name} is not a campaign, or is damaged ({error}).") from None
            copy_database(source, copy)
        with closing(opened(copy, called)) as table:
            yield table


class Folder:
    """Only one process can hold a folder, so two servers never write one campaign."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tables: dict[str, Table] = {}
        self._backups: dict[str, DailyBackups] = {}
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path / "server.sqlite", isolation_level=None, timeout=0.5, check_same_thread=False
            )
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._db.executescript("BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS owner (key TEXT); COMMIT;")
            self._db.execute(
                "PRAGMA user_version = 1"
            )  # SQLite objects to a read-only folder only at a write.
        except (OSError, sqlite3.Error) as error:
            if hasattr(self, "_db"):
                self._db.close()
            if "locked" in str(error):
                raise InUse(
                    f"Another Rulewright is serving {path}. Stop it, or give this one --data."
                ) from None
            raise RulewrightError(
                f"The data folder {path} cannot be used ({error}). Mend it, or choose another with --data."
            ) from None

    def close(self) -> None:
        for id in list(self._tables):
            self._close(id)
        self._db.close()

    def _close(self, id: str) -> None:
        if table := self._tables.pop(id, None):
            self._backups.pop(id).before_closing()
            table.close()

    def new_owner_key(self) -> str:
        token = new_token()
        try:
            self._db.execute("INSERT INTO owner VALUES (?)", (fingerprint(token),))
            self._db.execute(
                "DELETE FROM owner WHERE rowid <= (SELECT max(rowid) FROM owner) - ?", (MOST_OWNER_KEYS,)
            )
        except sqlite3.OperationalError as error:
            raise Unsaved(f"This browser could not be remembered ({error}). Check the disk.") from error
        return token

    def is_owner(self, token: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM owner WHERE key = ?", (fingerprint(token),)).fetchone())

    def ids(self) -> list[str]:
        return [file.stem for file in campaign_files(self.path)]

    def file(self, id: str) -> Path:
        if id not in self.ids():
            raise NotFound("There is no such table here.")
        return self.path / f"{id}{SUFFIX}"

    def table(self, id: str) -> Table:
        return self._tables.get(id) or self._keep(opened(self.file(id)))

    def _keep(self, table: Table) -> Table:
        self._tables[table.id], self._backups[table.id] = table, DailyBackups(table.store)
        table.before_command = lambda: self._backups[table.id].before_command(table.clock())
        return table

    def _new_file(self, name: str, game: Game) -> Path:
        """The id is long and random, since knowing it is what lets someone ask for a seat."""
        slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:24].strip("-") or game.id
        return self.path / f"{slug}-{secrets.token_hex(6)}{SUFFIX}"

    def create(
        self, game: Game, name: str, switches: Mapping[str, str] = {}, *, conceal: bool = False
    ) -> Table:
        file = self._new_file(name, game)
        try:
            return self._keep(Table.create(file, game, name, switches, conceal=conceal))
        except (sqlite3.Error, Unsaved) as error:
            with suppress(OSError):
                file.unlink()
            raise Unsaved(f"The campaign could not be made ({error}). Check the disk.") from error

    def adopt(self, copy: Path, called: str = "") -> Table:
        """Add a copy of a campaign, as one of its own."""
        with glimpse(copy, called) as table:
            table.store.copy_to(file := self._new_file(table.settings.name, table.game))
        return self.table(file.stem)

    def restore(self, id: str, backup: str) -> Table:
        """Put a backup in a campaign's place. The campaign as it stood becomes a backup itself."""
        file = self.file(id)
        if not (chosen := next((each for each in backups_of(file) if each.name == backup), None)):
            known = ", ".join(each.name for each in backups_of(file)[:8]) or "none"
            raise NotFound(f"That campaign has no backup called {backup!r}. Its latest are: {known}.")
        counts: dict[str, tuple[int, int]] = {}
        with suppress(Refusal, sqlite3.Error):
            old = self.table(id)
            counts = {each.id: (each.version, old.store.last_number(each.id)) for each in old.seats}
        with glimpse(chosen.path) as table:
            table.store.copy_to(restored := file.with_suffix(".restored"))
        self._close(id)
        aside = place_for(file, "before-restoring", time.time(), unique=True)
        try:
            for ending in "", "-wal":
                if (part := Path(f"{file}{ending}")).exists():
                    shutil.copyfile(part, f"{aside}{ending}")
            for ending in "-wal", "-shm":
                Path(f"{file}{ending}").unlink(missing_ok=True)
            restored.replace(file)
        except OSError as error:
            raise Unsaved(f"The backup could not be restored ({error.strerror}). Check the disk.") from error
        table = self.table(id)
        with table.transaction(table.host) as tx:
            tx.announce(f"The campaign is restored to {chosen.title}.")
            for seat in table.seats:
                version, number = counts.get(seat.id, (0, 0))
                seat.version = max(seat.version, version)
                table.store.renumber_last(seat.id, number + 1)
        return table
