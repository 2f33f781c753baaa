"""Copies of a campaign, kept in `backups/ID` beside its file."""

import logging
import re
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from rulewright.table.log import day_of_play
from rulewright.table.refusals import Unsaved
from rulewright.table.store import SUFFIX, Store

MOST_OF_PLAY = 60
"""Those made before an upgrade or a restoring are kept for good."""

logger = logging.getLogger(__name__)


class Backup(NamedTuple):
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        day = date.fromisoformat(self.name[:10])
        return f"{day:%A} {day.day} {day:%B %Y}, {self.name[11:].replace('-', ' ')}"


def _folder(campaign: Path) -> Path:
    return campaign.parent / "backups" / campaign.stem


def backups_of(campaign: Path) -> list[Backup]:
    """The newest first."""
    found = [
        each for each in _folder(campaign).glob(f"*{SUFFIX}") if re.match(r"\d{4}-\d\d-\d\d-", each.name)
    ]
    return list(
        map(Backup, sorted(found, key=lambda each: (each.name[:10], each.stat().st_mtime), reverse=True))
    )


def place_for(campaign: Path, occasion: str, at: float, *, unique: bool = False) -> Path:
    folder = _folder(campaign)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Unsaved(f"{folder} could not be made ({error.strerror}). Check the disk.") from error
    paths = (folder / f"{day_of_play(at)}-{occasion}{f'-{n}' * (n > 1)}{SUFFIX}" for n in count(1))
    return next(each for each in paths if not (unique and each.exists()))


class DailyBackups:
    """One before each day's first command, and one when the server stops. Play goes on if one fails."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._played: float | None = None

    def before_command(self, now: float) -> None:
        if self._played is None or day_of_play(self._played) != day_of_play(now):
            self._back_up("before-play", now, again=False)
        self._played = now

    def before_closing(self) -> None:
        if self._played is not None:
            self._back_up("after-play", self._played, again=True)

    def _back_up(self, occasion: str, at: float, *, again: bool) -> None:
        try:
            path = place_for(self._store.path, occasion, at)
            if again or not path.exists():
                self._store.copy_to(path)
            for old in [each for each in backups_of(self._store.path) if each.name.endswith("-play")][
                MOST_OF_PLAY:
            ]:
                old.path.unlink()
        except (Unsaved, OSError) as error:
            logger.warning("No backup was made. %s", error)
