"""The data folder: a file for each campaign, and the keys of the server's owner."""

import re
import secrets
import sqlite3
from collections.abc import Mapping
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from rulewright.engine import Game
from rulewright.errors import RulewrightError
from rulewright.table.records import fingerprint
from rulewright.table.refusals import NotFound, Refusal, Unsaved
from rulewright.table.seating import new_token
from rulewright.table.table import Table

SUFFIX = ".rulewright"
MOST_OWNER_KEYS = 20


def default_folder() -> Path:
    return user_data_path("rulewright", appauthor=False)


class Folder:
    """Only one process can hold a folder, so two servers never write one campaign."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tables: dict[str, Table] = {}
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path / "server.sqlite", isolation_level=None, timeout=0.5, check_same_thread=False
            )
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._db.executescript("BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS owner (key TEXT); COMMIT;")
        except (OSError, sqlite3.Error) as error:
            if "locked" in str(error):
                raise RulewrightError(
                    f"Another Rulewright is serving {path}. Stop it, or give this one --data."
                ) from None
            raise RulewrightError(
                f"The data folder {path} cannot be used ({error}). Choose another with --data."
            ) from None

    def close(self) -> None:
        for table in self._tables.values():
            table.close()
        self._db.close()

    def new_owner_key(self) -> str:
        token = new_token()
        self._db.execute("INSERT INTO owner VALUES (?)", (fingerprint(token),))
        self._db.execute(
            "DELETE FROM owner WHERE rowid <= (SELECT max(rowid) FROM owner) - ?", (MOST_OWNER_KEYS,)
        )
        return token

    def is_owner(self, token: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM owner WHERE key = ?", (fingerprint(token),)).fetchone())

    def ids(self) -> list[str]:
        """The most recently played first."""

        def touched(file: Path) -> float:
            return max(each.stat().st_mtime for each in (file, Path(f"{file}-wal")) if each.exists())

        return [file.stem for file in sorted(self.path.glob(f"*{SUFFIX}"), key=touched, reverse=True)]

    def table(self, id: str) -> Table:
        if id not in self._tables:
            if id not in self.ids():
                raise NotFound("There is no such table here.")
            try:
                self._tables[id] = Table.open(self.path / f"{id}{SUFFIX}")
            except (RulewrightError, sqlite3.Error, msgspec.DecodeError, KeyError) as error:
                raise Refusal(f"{id}{SUFFIX} could not be opened, and is left as it is. {error}") from error
        return self._tables[id]

    def create(
        self, game: Game, name: str, switches: Mapping[str, str] = {}, *, conceal: bool = False
    ) -> Table:
        """The id is long and random, since knowing it is what lets someone ask for a seat."""
        slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:24].strip("-") or game.id
        id = f"{slug}-{secrets.token_hex(6)}"
        try:
            self._tables[id] = Table.create(
                self.path / f"{id}{SUFFIX}", game, name, switches, conceal=conceal
            )
        except sqlite3.Error as error:
            raise Unsaved(f"The campaign could not be made ({error}). Check the disk.") from error
        return self._tables[id]
