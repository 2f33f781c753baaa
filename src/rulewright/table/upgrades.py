"""Making an older campaign readable, or one with a spoilt character: after a backup, and all or nothing."""

import time
from typing import Any

from msgspec import DecodeError, ValidationError, convert, json

from rulewright.engine import Character, Game
from rulewright.engine.entities import Entities
from rulewright.errors import RulewrightError
from rulewright.table.backups import place_for
from rulewright.table.campaign import game_of
from rulewright.table.log import Entry
from rulewright.table.records import Note, Record, Seat, Settings
from rulewright.table.store import Store


def make_readable(store: Store, game: Game | None) -> None:
    now = time.time()
    with store.rehearsal():
        _upgrade(store, game, now)
    store.copy_to(place_for(store.path, "before-upgrade", now, unique=True))
    with store.transaction():
        _upgrade(store, game, now)


def _upgrade(store: Store, game: Game | None, now: float) -> None:
    store.migrate()
    records = Entities(store.load("records", Record))
    settings = records.get(Settings, "settings")
    game = game_of(settings, game)
    migrations = game.migrations[settings.data_version - 1 :]
    spoilt, whole = [], 0
    for id, row in store.rows("entities"):
        plain: Any = None
        try:
            plain = json.decode(row, type=dict[str, Any])
            for migration in migrations:
                migration(plain)
            store.put("entities", id, entity := convert(plain, game.any_entity))
            whole += isinstance(entity, Character)
        except (DecodeError, UnicodeDecodeError) as error:
            is_a_character = f'"type":"{game.character.__struct_config__.tag}"'.encode() in row
            if id in ("fight", "map") or not (is_a_character or plain is None):
                raise RulewrightError(f"Its {id} is damaged ({error}). Restore a backup.") from None
            _salvage(store, game, records, id, plain or {}, row, now)
            spoilt.append(error)
    if len(spoilt) > 1 and not whole:
        raise RulewrightError(
            f"None of its characters fits the {game.name} that is installed ({spoilt[0]}). "
            "Install the version that saved it, or one with a migration."
        )
    if migrations:
        store.seal_history()
    settings.data_version = game.data_version
    store.put("records", settings.id, settings)


def _salvage(
    store: Store, game: Game, records: Entities, id: str, plain: dict[str, Any], row: bytes, now: float
) -> None:
    """Keep each field that still reads, and the whole of what was stored as a note."""
    kept: dict[str, Any] = {"id": id, "name": "Unreadable character"}
    lost = []
    for field in plain.keys() - {"type", "id"}:
        try:
            convert({field: plain[field]}, game.character)
            kept[field] = plain[field]
        except ValidationError:
            lost.append(field)
    character: Character = convert(kept, game.character)
    store.put("entities", id, character)
    notice = (
        f"{character.name} was stored damaged, and has lost {', '.join(sorted(lost)) or 'every figure'}. "
        "What was stored is in a note on the sheet."
    )
    note = Note(id=f"{id}-{now}", about=id, text=row.decode(errors="replace"), author="Rulewright", at=now)
    store.put("records", note.id, note)
    store.add_line(
        Entry("table", notice, private=True), now, None, (each.id for each in records.all(Seat) if each.host)
    )
