"""A campaign in memory: the game's world, the table's records, and who may see and do what."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from random import Random, SystemRandom
from typing import NamedTuple
from urllib.parse import quote

from rulewright.engine import Action, Character, EndEffect, Game, GiveEffect, Player, Square, Tactic, World
from rulewright.engine.drivers.live import Line, Need
from rulewright.engine.registry import game_ids, load_game
from rulewright.engine.rpg.fights import DuringFight
from rulewright.engine.rpg.tactics import tactic_named
from rulewright.engine.rules.actions import actor_of, invalid
from rulewright.engine.state.entities import Change, Entities, Entity
from rulewright.engine.state.fields import references
from rulewright.errors import RulewrightError
from rulewright.files.house_rules import HouseRules
from rulewright.table.hearsay import Hearsay
from rulewright.table.records import CharacterRecord, OpenAction, Record, Run, Seat, Settings, fingerprint
from rulewright.table.refusals import Refusal
from rulewright.table.stalemates import Stalemate
from rulewright.table.storage.search_index import SearchIndex
from rulewright.table.storage.store import Store
from rulewright.table.veil import Veil
from rulewright.table.visibility import VisibleWorld


class Wait(NamedTuple):
    """Something that an open action needs from a seat."""

    id: str
    open: str
    seat: str
    need: Need


class Progress(NamedTuple):
    """How far an open action got. It is never stored: running the action again gives it back."""

    label: str
    waits: tuple[Wait, ...]
    lines: tuple[Line, ...]
    changes: tuple[Change, ...]
    involved: frozenset[str]
    hearsay: Hearsay
    sealed: tuple[tuple[str | None, str], ...]
    """Who has made a sealed choice so far, and its label."""


class Ping(NamedTuple):
    """Somebody points at the map. It is never stored."""

    by: str
    at: Square
    when: float


class Outdated(RulewrightError):
    """An older version of its game saved it, so it must be migrated."""


def game_of(settings: Settings, game: Game | None = None) -> Game:
    """As the book has it. Refuses one that could not open the campaign."""
    package = f"the package {settings.package}" if settings.package else "the package that provides it"
    if game is None and settings.game not in game_ids():
        raise RulewrightError(f"Its game, {settings.game}, is not installed. Install {package}.")
    game = game or load_game(settings.game)
    if settings.data_version > game.data_version:
        raise RulewrightError(f"A newer {game.name} saved it. Upgrade {package} to open it.")
    return game.unamended


class Campaign:
    def __init__(self, store: Store, game: Game | None = None) -> None:
        self.id = store.path.stem
        self.slug = quote(self.id, safe="")
        """The id as an address or a cookie's name can hold it: a file may have been renamed."""
        self.store = store
        self.records = Entities(store.load("records", Record))
        book = game_of(self.settings, game)
        if self.settings.data_version < book.data_version:
            raise Outdated
        self.game = book.with_packs([each.changes for each in self.settings.packs])
        earlier = {switch.name: switch.earlier for switch in book.switches if switch.earlier}
        self.world = World(
            self.game,
            store.load("entities", self.game.any_entity),
            earlier | dict(self.settings.switches),
            self.players,
        )
        self.progress: dict[str, Progress] = {}
        self.rng: Random = SystemRandom()
        self.clock: Callable[[], float] = time.time
        self.ping: Ping | None = None
        self.stalemate = Stalemate()
        """Since a person last gave a command."""
        self.endless: set[tuple[str, int | None]] = set()
        """Actions that have been found to loop, each with the move that it followed."""
        self._visible: dict[tuple[bool, bool], VisibleWorld] = {}
        self._veil: tuple[object, Veil] | None = None

    @cached_property
    def search_index(self) -> SearchIndex:
        return SearchIndex()

    @property
    def settings(self) -> Settings:
        return self.records.get(Settings, "settings")

    @property
    def seats(self) -> list[Seat]:
        return sorted(self.records.all(Seat), key=lambda seat: seat.place)

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(Player(seat.id, seat.name) for seat in self.seats if seat.role == "player")

    @property
    def host(self) -> Seat:
        return self.records.get(Seat, "host")

    @property
    def open_actions(self) -> list[OpenAction]:
        return sorted(self.records.all(OpenAction), key=lambda each: each.order)

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules.of(self.game, self.world.switches, self.settings.packs)

    def rules_known_to(self, seat: Seat) -> HouseRules:
        return self.house_rules if self.may_rule(seat) else self.house_rules.less_stock()

    def play_by(self, game: Game, switches: Mapping[str, str]) -> None:
        """The same game, under other packs or switches."""
        self.game = game
        self.world.play_by(game, switches)

    def seat(self, id: str) -> Seat:
        if not (seat := self.records.find(Seat, id)):
            raise Refusal("There is no such seat at this table.")
        return seat

    def seat_with(self, token: str) -> Seat | None:
        key = fingerprint(token)
        return next((seat for seat in self.seats for device in seat.devices if device.key == key), None)

    def character_record(self, character: str) -> CharacterRecord:
        """To read. One that has never been written is blank."""
        return self.records.find(CharacterRecord, character) or CharacterRecord(id=character)

    def tactic_of(self, character: str | None) -> Tactic | None:
        """The one that they have been handed to. One that draws uses the campaign's dice."""
        words = self.character_record(character or "").tactic
        return tactic_named(self.game, words).for_fight(self.rng) if words else None

    def is_the_experts(self, character: str) -> bool:
        words = self.character_record(character).tactic
        return bool(words) and tactic_named(self.game, words).searches

    def runner(self, character: str | None) -> Seat:
        """The seat that decides for a character or a player: that player's, or else the host's."""
        character_record = self.records.find(CharacterRecord, character)
        return self.records.find(Seat, (character_record and character_record.seat) or character) or self.host

    def may_rule(self, seat: Seat) -> bool:
        """Whether the seat may overrule the book: the GM, or with no GM, anyone who plays."""
        return seat.role == "gm" or (not self.game.has_gm and seat.role == "player")

    def may_run(self, seat: Seat, character: str | None) -> bool:
        return self.may_rule(seat) or (character is not None and self.runner(character) is seat)

    def is_concealed(self, character: Character) -> bool:
        if not self.settings.conceal or self.runner(character.id).role != "gm":
            return False
        return not character.pc or self.character_record(character.id).lent

    @property
    def veil(self) -> Veil:
        """As the world now stands, in the middle of a command too."""
        last_change = self.world.trail[-1] if self.world.trail else None
        if self._veil is None or self._veil[0] is not last_change:
            self._veil = last_change, Veil(self.world)
        return self._veil[1]

    def public_face(self, entity: Entity, veil: Veil) -> Entity | None:
        return veil.face(entity, concealed=isinstance(entity, Character) and self.is_concealed(entity))

    def visible_open(self, seat: Seat) -> list[OpenAction]:
        return [each for each in self.open_actions if not each.run.secret or seat in self.witnesses(each.run)]

    def waits(self, seat: Seat) -> list[Wait]:
        """All that is being waited for, as far as this seat knows."""
        return [wait for each in self.visible_open(seat) for wait in self.progress[each.id].waits]

    def busy(self, seat: Seat, *, upkeep: bool = True) -> frozenset[str]:
        """The entities that open actions involve."""
        counted = [each for each in self.visible_open(seat) if upkeep or not each.run.upkeep]
        return frozenset().union(*(self.progress[each.id].involved for each in counted))

    def holds_up(self, seat: Seat, action: Action) -> bool:
        """Whether it must wait for an open action: it names someone involved, moves a held fight on,
        or is possible only by what has happened so far.

        The fight's own steps never stop the table from ending it, changing who is in it, or giving and
        ending effects. Where fighters act by answering, such a step is always open.
        """
        may_cut_in = isinstance(action, DuringFight | GiveEffect | EndEffect)
        busy = self.busy(seat, upkeep=not may_cut_in)
        fight = self.world_seen_by(seat).fight if "fight" in busy else None
        if fight and (isinstance(action, DuringFight) or actor_of(action) in fight.fighters):
            return True
        return not busy.isdisjoint(references(action)) or self._counts_on_an_open_action(seat, action)

    def _counts_on_an_open_action(self, seat: Seat, action: Action) -> bool:
        def is_possible(*, provisional: bool) -> bool:
            world = self.visible_to(seat, provisional=provisional).world
            return not (invalid(action, world) or action.barred(world))

        has_changes = any(self.progress[each.id].changes for each in self.visible_open(seat))
        return has_changes and not is_possible(provisional=False) and is_possible(provisional=True)

    @property
    def is_in_mid_step(self) -> bool:
        """Whether something that nobody chose is open, or anything that holds the fight."""
        return any(
            each.run.seat is None or (not each.run.secret and "fight" in self.progress[each.id].involved)
            for each in self.open_actions
        )

    def tactic_may_act(self, character: str) -> bool:
        involved = (self.progress[each.id].involved for each in self.open_actions if not each.run.secret)
        return not (self.is_in_mid_step or any(character in each for each in involved))

    def visible_to(self, seat: Seat, *, provisional: bool = True) -> VisibleWorld:
        everything, provisional = key = seat.role == "gm", provisional and bool(self.progress)
        if key not in self._visible:

            def so_far() -> list[Sequence[Change]]:
                known = [record for record in self.open_actions if everything or not record.run.secret]
                return [self.progress[record.id].changes for record in known] if provisional else []

            self._visible[key] = VisibleWorld(
                self.world, so_far, None if everything else lambda: self.veil, self.public_face
            )
        return self._visible[key]

    def world_seen_by(self, seat: Seat) -> World:
        """The world as the seat may see it, with open actions' changes so far. Treat it as read-only."""
        return self.visible_to(seat).world

    def outdate_visible(self, ids: Collection[str] | None = None) -> None:
        """As to these entities; or altogether, when what decides who sees what may have changed."""
        if ids is None:
            self._visible, self._veil = {}, None
        for visible in self._visible.values():
            visible.outdate(ids or ())

    def commit(self) -> None:
        """What stands can no longer be rolled back."""
        self._veil = None, self.veil
        self.world.commit()
        self.records.commit()

    def hearers(self, characters: Sequence[str] | None, teller: str | None = None) -> list[Seat]:
        """Every seat, or only the GM's, the teller's and those that run some characters."""
        if characters is None:
            return self.seats
        runners = [self.runner(each) for each in characters]
        return [seat for seat in self.seats if seat.role == "gm" or seat.id == teller or seat in runners]

    def witnesses(self, run: Run) -> list[Seat]:
        """The seats that know of an action."""
        if run.whispered_to:
            return [seat for seat in self.seats if seat.id in (run.seat, run.whispered_to)]
        return self.hearers((), run.seat) if run.secret else self.seats

    def hearers_of(self, line: Line, run: Run) -> list[Seat]:
        return self.witnesses(run) if run.secret else self.hearers(line.to)
