"""What a seat may know of the table's own records: corrections, sheets' extras, encounters and requests."""

from functools import cached_property
from typing import Any

from msgspec.structs import replace

from rulewright.engine import Character, Tactic
from rulewright.engine.content.links import links_in
from rulewright.engine.display.forms import Field
from rulewright.engine.display.wording import in_plain_words
from rulewright.engine.grid import Map
from rulewright.engine.rpg.expert import Expert
from rulewright.engine.state.fields import references
from rulewright.table.campaign import Campaign, Ping
from rulewright.table.commands.actions import may_cancel
from rulewright.table.commands.amend import Amendable, amendable
from rulewright.table.commands.effects import standing_modifiers
from rulewright.table.commands.seats import unclaimed
from rulewright.table.commands.sheets import settable
from rulewright.table.commands.undo import Undoable, undoable
from rulewright.table.open_actions import stored_action
from rulewright.table.records import CharacterRecord, Encounter, JoinRequest
from rulewright.table.refusals import Refusal
from rulewright.table.views.maps import map_detail
from rulewright.table.views.pages import pins_on
from rulewright.table.views.schema import MapDetail
from rulewright.table.views.viewer import Viewer

PING_SECONDS = 4


class Affairs:
    def __init__(self, campaign: Campaign, viewer: Viewer) -> None:
        self._table, self.v = campaign, viewer

    @cached_property
    def undoable(self) -> Undoable | None:
        try:
            return undoable(self._table, self.v.seat) if self.v.seat.role != "screen" else None
        except Refusal:
            return None

    def can_redo(self) -> bool:
        return self.v.may_rule and bool(self._table.store.history.last_undone())

    def amendable(self) -> list[tuple[Amendable, list[Character], str | None]]:
        """Each with the characters that it names, and its target."""
        found = []
        for each in amendable(self._table, self.v.seat) if self.v.may_rule else ():
            action = stored_action(self.v.game, each.run.action)
            ids = dict.fromkeys([*references(action), *(throw.key.who for throw in each.throws)])
            named = list(filter(None, (self.v.world.find(Character, id) for id in ids)))
            if each.throws or named:
                found.append((each, named, getattr(action, "target", None)))
        return found

    def cancellable(self) -> list[tuple[str, str]]:
        table, seat = self._table, self.v.seat
        mine = [
            each
            for each in table.visible_open(seat)
            if each.run.seat and may_cancel(self.v.may_rule, seat.id, each)
        ]
        return [(each.id, table.progress[each.id].label) for each in mine]

    def character_record(self, character: Character) -> CharacterRecord | None:
        return self._table.character_record(character.id) if self.v.may_run(character) else None

    def settable(self, character: Character) -> list[tuple[str, list[Field]]]:
        fields = [each for each in settable(character) if each.path != "hidden" or self.v.is_gm]
        sections = dict.fromkeys(each.section for each in fields)
        return [(section, [each for each in fields if each.section == section]) for section in sections]

    def retired(self) -> list[Character]:
        return sorted(
            (each for each in self.v.world.all(Character) if each.retired), key=lambda each: each.name
        )

    def standing_modifiers(self, who: Character) -> list[tuple[str, str]]:
        """Each one's name, and what it does."""
        effects = filter(None, (active.own for active in standing_modifiers(who)))
        return [
            (effect.name, " ".join(in_plain_words(effect, self.v.game.content, ""))) for effect in effects
        ]

    def ping(self) -> Ping | None:
        ping = self._table.ping
        return ping if ping and self._table.clock() - ping.when < PING_SECONDS else None

    def encounter_command(self, encounter: Encounter, **changes: Any) -> dict[str, Any]:
        """The one that prepares it again, with these changes."""
        fields = {
            name: getattr(encounter, name)
            for name in ("name", "troops", "posts", "map_id", "entry", "fight", "tactics")
        }
        return {"type": "prepare", "encounter": encounter.id, **fields, **changes}

    @cached_property
    def unclaimed(self) -> list[Character]:
        free, ready_made = unclaimed(self._table, self.v.seat)
        return [*free, *ready_made]

    def encounters(self) -> list[Encounter]:
        return (
            sorted(self._table.records.all(Encounter), key=lambda each: each.name) if self.v.may_rule else []
        )

    def fights_as_told(self) -> list[Encounter]:
        """In the order that the seat's pages first link to them, and then by name."""
        journal, places = self.v.journal, dict[str, int]()
        for page in journal.contents.by_id.values():
            for link in links_in(page.text):
                if (found := journal.follow(link, page.author)) and found.kind == "encounter":
                    places.setdefault(found.id, len(places))
        fights = [encounter for encounter in self.encounters() if encounter.fight]
        return sorted(fights, key=lambda encounter: places.get(encounter.id, len(places)))

    def join_requests(self) -> list[JoinRequest]:
        return (
            sorted(self._table.records.all(JoinRequest), key=lambda each: each.at) if self.v.seat.host else []
        )

    @property
    def table_tactics(self) -> list[Tactic]:
        return [*self.v.game.tactics, Expert()]

    def marked(self, ground: Map) -> MapDetail:
        """With its pins, and wherever someone is pointing."""
        ping = None if ground.hidden else self.ping()
        pins = pins_on(self._table, self.v, ground, ground)
        return replace(map_detail(ground), pins=pins, ping=ping.at if ping else None)
