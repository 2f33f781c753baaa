"""A seat's view, built only from what that seat may see. Pages and the API both come from here."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from msgspec import ValidationError, json, to_builtins
from msgspec.structs import replace

from rulewright.engine import Action, Character, Figures, Offers, Panel, Rows, Text, Turn, fitted
from rulewright.engine.display.panels import Block
from rulewright.engine.drivers.forecast import Forecast, Rule
from rulewright.engine.drivers.live import AnswerNeed, DiceNeed
from rulewright.engine.drivers.tape import plain
from rulewright.engine.grid import Map
from rulewright.engine.rpg.deeds import is_misaimed
from rulewright.engine.rpg.effects import effects_borne
from rulewright.engine.rpg.offers import offers_of, table_offers_of
from rulewright.engine.rules.actions import actor_of, invalid
from rulewright.engine.rules.modifiers import Extra
from rulewright.engine.state.fields import references
from rulewright.table import commands
from rulewright.table.campaign import Campaign, Wait
from rulewright.table.commands.actions import is_worth_repeating, offered_in
from rulewright.table.commands.notes import readers, readers_of
from rulewright.table.journal import Journal
from rulewright.table.library import Library
from rulewright.table.log import ShownEntry, shown
from rulewright.table.open_actions import stored_action
from rulewright.table.records import CharacterRecord, Note, OpenAction, Seat
from rulewright.table.refusals import NotFound
from rulewright.table.snapshots import Snapshot
from rulewright.table.storage.store import text
from rulewright.table.transaction import tellings
from rulewright.table.views.log_pages import log_of
from rulewright.table.views.maps import map_view
from rulewright.table.views.odds import as_seen_by, for_an_offer, for_options
from rulewright.table.views.odds_requests import OddsRequest, pack_rule
from rulewright.table.views.schema import (
    BlockView,
    CharacterView,
    DeviceView,
    DiceView,
    FightView,
    FigureView,
    ListedMap,
    LogPage,
    OddsView,
    OfferView,
    OptionView,
    PanelView,
    PlainCommand,
    QuestionView,
    RowView,
    SealedChoice,
    SeatView,
    View,
)
from rulewright.text import loosely

OddsSource = Callable[[OddsRequest], Forecast | None]

MOST_OPTIONS_WITH_ODDS = 30
MOST_OUT_OF_TURN = 12
"""The characters whose chief actions a view lists unasked, in a fight."""
T = TypeVar("T")


def command(value: commands.Command) -> PlainCommand:
    return plain(value)  # type: ignore[no-any-return]


class Viewer:
    """Good until the table's next command. `odds` gives None for what is not yet worked out."""

    def __init__(self, campaign: Campaign, seat: Seat, odds: OddsSource = lambda _: None) -> None:
        self._campaign, self._odds = campaign, odds
        self.odds_pending = 0
        self.seat = seat
        self.game = campaign.game
        self._visible = campaign.visible_to(seat)
        self.world = self._visible.world
        self.may_rule = campaign.may_rule(seat)
        self.is_gm = seat.role == "gm"

    @property
    def cast(self) -> list[Character]:
        return self._visible.cast

    @property
    def maps(self) -> list[Map]:
        return (
            sorted(self.world.maps.values(), key=lambda ground: loosely(ground.name)) if self.may_rule else []
        )

    def map(self, id: str | None) -> Map | None:
        """The one that is shown, unless a seat that may rule names another."""
        ground: Map | None = self.world.maps.get(id) if id and self.may_rule else self.world.map
        return ground

    @cached_property
    def library(self) -> Library:
        return Library(self._campaign, self.seat)

    @cached_property
    def journal(self) -> Journal:
        return Journal(self._campaign, self.seat)

    def once(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """For what is the same for every seat that sees the same world."""
        return self._visible.once(key, work_out)

    def named(self, id: str) -> Character:
        """One that is out of sight gets the same refusal as one that is not there."""
        if not (found := self.world.find(Character, id)):
            raise NotFound(f"There is no character with the id {id!r} at this table.")
        return found

    def runner(self, character: Character) -> Seat:
        return self._campaign.runner(character.id)

    def runs(self, character: Character) -> bool:
        return self.runner(character) is self.seat if self.seat.host else character.id in self._assigned

    @cached_property
    def _assigned(self) -> set[str]:
        return {each.id for each in self._campaign.records.all(CharacterRecord) if each.seat == self.seat.id}

    def may_run(self, character: Character) -> bool:
        return self._campaign.may_run(self.seat, character.id)

    @cached_property
    def waits(self) -> list[Wait]:
        return self._campaign.waits(self.seat)

    @cached_property
    def busy(self) -> frozenset[str]:
        return self._campaign.busy(self.seat)

    @cached_property
    def acting(self) -> list[Character]:
        """Whose turn it is, unless an open action is holding up the fight."""
        return list(self.world.fight.acting()) if self.world.fight and "fight" not in self.busy else []

    @cached_property
    def turn(self) -> Turn | None:
        return None if self.waits else self.game.turn(self.world)

    @cached_property
    def waiting_for(self) -> list[Seat]:
        seats = [*(self._campaign.seat(wait.seat) for wait in self.waits), *map(self.runner, self.acting)]
        if self.world.fight and not seats:  # It is the turn of someone unseen.
            seats = [self._campaign.host] * (self.game.has_gm and not self.is_gm)
        return list(
            dict.fromkeys([*seats, *([self._campaign.runner(self.turn.player)] if self.turn else [])])
        )

    def character(self, character: Character) -> CharacterView:
        return CharacterView(
            character.id,
            character.name,
            character.side,
            *self._visible.state_of(character),
            character.pc,
            self.runs(character),
            character.is_down,
            character.hidden,
            character.concealed,
            None if character.is_away else character.at,
            character.token_size,
            self.once(("effects", character.id), lambda: effects_borne(character))
            if character.active_effects
            else (),
        )

    def may_take(self, action: Action) -> bool:
        actor = actor_of(action)
        return self.may_rule or (not action.for_gm and self._campaign.may_run(self.seat, actor))

    def usable(self, actions: Sequence[Action]) -> list[Action]:
        """Those that make sense and are this seat's to take, barred or not."""
        return [each for each in actions if self.may_take(each) and not invalid(each, self.world)]

    def actions(self, character: Character, focus: Character | None = None) -> list[Action]:
        return self.usable(offers_of(character, focus)) if self.may_run(character) else []

    def table_actions(self) -> list[Action]:
        return self.usable(self.table_offers())

    def table_offers(self) -> list[Action]:
        return table_offers_of(self.world)

    def barred(self, action: Action) -> str | None:
        return action.barred(self.world)

    def is_held_up(self, action: Action) -> bool:
        return bool(self.busy) and self._campaign.holds_up(self.seat, action)

    def again(self, character: Character) -> Action | None:
        """This seat's last action, for the same character or the next like creature."""
        try:
            last = stored_action(self.game, self.seat.last_action) if self.seat.last_action else None
        except ValidationError:
            return None
        former = self.world.find(Character, actor_of(last)) if last else None
        if not (
            last and former and (former is character or (former.stock and former.stock == character.stock))
        ):
            return None
        same = replace(last, actor=character.id)
        others = [each for each in offers_of(character) if type(each) is type(same)]
        retargeted = [replace(same, target=each.target) for each in others if hasattr(each, "target")]
        if not (others and is_worth_repeating(same) and same.is_main(self.world)):
            return None
        usable = self.usable([same, *retargeted])
        return next(
            (each for each in usable if not (is_misaimed(each, self.world) or self.barred(each))), None
        )

    def drafted(self, draft: Any) -> Action | None:
        """What a half-filled form stands for, with any field that no longer fits put right."""
        try:
            action = self.game.read_action(draft)
        except (ValidationError, AttributeError):
            return None
        known = all(self.world.find(Character, id) for id in references(action))
        if not (known and type(action) in self.game.commands and self.may_take(action)):
            return None
        return action if action.impossible(self.world) else fitted(action, self.world)

    @property
    def _snapshot(self) -> Snapshot:
        return self._visible.snapshot

    @property
    def snapshot_before(self) -> Snapshot:
        """Without open actions' changes, for running one of them again from the top."""
        return self._campaign.visible_to(self.seat, provisional=False).snapshot

    def _is_secret(self, ids: Sequence[str]) -> bool:
        return any(
            not (found := self.world.find(Character, id)) or found.concealed for id in ids if id != "fight"
        )

    def _forecast(self, request: OddsRequest) -> Forecast | None:
        found = self._odds(request)
        self.odds_pending += found is None
        return None if found is None or self._is_secret(found.involved) else found

    def _odds_of_outlook(self, rule: Rule, extras: tuple[Extra, ...]) -> OddsView | None:
        packed, named = pack_rule(rule)
        if self._is_secret(named):
            return None
        return for_an_offer(
            self._forecast(OddsRequest(self._snapshot, packed, extras)), self.world, whole=True
        )

    def odds(self, action: Action, extras: tuple[Extra, ...] = ()) -> OddsView | None:
        if action.bulk or self._is_secret(list(references(action))):
            return None
        return for_an_offer(self._forecast(OddsRequest(self._snapshot, text(action), extras)), self.world)

    def odds_onward(self, action: Action, extras: tuple[Extra, ...] = ()) -> OddsView | None:
        """With all that the rules then do of themselves, for an action that only sets something going."""
        fighters = self.world.fight.fighters if self.world.fight else ()
        if action.bulk or self._is_secret([*references(action), *fighters]):
            return None
        at_once, later = (
            self._forecast(OddsRequest(self._snapshot, text(action), extras, onward=onward))
            for onward in (False, True)
        )
        if not (at_once and later):
            return None
        beyond_its_cost = tuple(shift for shift in later.shifts if shift not in at_once.shifts)
        return for_an_offer(replace(later, shifts=beyond_its_cost), self.world, whole=True)

    def offer(self, action: Action, *, with_odds: bool = True) -> OfferView:
        barred = self.barred(action)
        return OfferView(
            action.label(self.world),
            action.note(self.world),
            action.group,
            actor_of(action),
            barred,
            self.odds(action) if with_odds and not barred else None,
            self.command_for(action),
            self.help(action),
        )

    def help(self, action: Action) -> str:
        """From the glossary; or for a game without one, what its author wrote on the action."""
        term = self.game.terms.of_action(action)
        return term.text if term else " ".join((type(action).__doc__ or f"{action.usage()}.").split())

    def command_for(self, action: Action) -> PlainCommand:
        return command(commands.Do(action=to_builtins(action), seen=offered_in(self.world, action)))

    def offers(
        self, only: Character | None = None, target: Character | None = None, *, barred: bool = False
    ) -> list[OfferView]:
        """All that one character can do. Without one: whoever's turn it is, then the others' chief
        actions, then the table's."""
        if only:
            actions = self.actions(only, target)
        else:
            mine = [each for each in self.cast if self.runs(each) and (each.pc or self.world.fight)]
            actions = [
                action for each in self.acting if each in mine for action in self.actions(each, target)
            ]
            others = [each for each in mine if each not in self.acting]
            for who in others[:MOST_OUT_OF_TURN] if self.world.fight else others:
                offered = offers_of(who, target) if self.may_run(who) else []
                actions += self.usable(
                    [each for each in offered if not self.world.fight or each.is_main(self.world)]
                )
            urgent = [panel for panel in self.game.panels(self.world) if panel.urgent]
            actions += self.usable([action for panel in urgent for action in panel.actions()])
            actions += self.table_actions()
        free = (each for each in actions if not self.is_held_up(each))
        return [self.offer(each) for each in free if barred or not self.barred(each)]

    def panel(self, panel: Panel, *, live: bool = True) -> PanelView:
        """One that is not `live` is of someone who is not in play, and has no offers."""

        def offers(actions: Sequence[Action], *, with_odds: bool = False) -> list[OfferView]:
            return (
                [self.offer(action, with_odds=with_odds) for action in self.usable(actions)] if live else []
            )

        def shown(block: Block) -> BlockView:
            match block:
                case Text():
                    return BlockView("text", block.text)
                case Figures():
                    figures = [
                        FigureView(
                            figure.name,
                            figure.value,
                            figure.parts,
                            next(iter(offers([figure.action])), None) if figure.action else None,
                        )
                        for figure in block.figures
                    ]
                    return BlockView("figures", figures=figures)
                case Rows():
                    rows = [RowView(list(row.cells), offers(row.actions)) for row in block.rows]
                    return BlockView("rows", head=list(block.head), rows=rows)
                case Offers():
                    return BlockView("offers", offers=offers(block.actions, with_odds=True))

        return PanelView(panel.title, list(map(shown, panel.blocks)), panel.urgent)

    def question(self, wait: Wait) -> QuestionView:
        need, seat = wait.need, self._campaign.seat(wait.seat).name
        progress = self._campaign.progress[wait.open]
        heard = str if self.is_gm else progress.hearsay.words
        if isinstance(need, DiceNeed):
            who = self.world.find(Character, need.key.who)
            other = self.world.find(Character, need.key.about)
            is_a_repeat = need.repeats(self._campaign.records.get(OpenAction, wait.open).run.tape)
            more = " more" if need.kept else " again" * is_a_repeat
            against = f" against {other.name}" if other else ""
            purpose = self.world.game.mechanics.purpose(need.key.why)
            dice_words = f"{need.count}d{need.sides}{more} {purpose}{against}."
            words = f"{who.name}: roll {dice_words}" if who else f"Roll {dice_words}"
            dice = DiceView(need.count, need.sides, need.labels, need.total_will_do)
            rolled = OptionView("Roll for me", None, command(commands.GiveDice(need=wait.id)))
            return QuestionView(
                wait.id, heard(words), progress.label, need.key.who, seat, False, False, dice, [rolled]
            )

        options = [
            OptionView(heard(label), odds, command(commands.Answer(need=wait.id, option=index)), group)
            for index, ((_, label), group, odds) in enumerate(
                zip(need.options, need.groups, self._odds_of_options(wait, need), strict=True)
            )
        ]
        may_stand = need.may_stand and wait.seat == self.seat.id
        return QuestionView(
            wait.id,
            heard(need.text),
            progress.label,
            need.key.who,
            seat,
            need.sealed,
            may_stand,
            None,
            options,
        )

    def _odds_of_options(self, wait: Wait, need: AnswerNeed) -> list[OddsView | None]:
        run = self._campaign.records.get(OpenAction, wait.open).run
        if any(need.outlooks):
            return [self._odds_of_outlook(rule, run.extras) if rule else None for rule in need.outlooks]
        action = stored_action(self.game, run.action)
        knows_all = self.is_gm or all(line.to is None for line in self._campaign.progress[wait.open].lines)
        named = [*references(action), *filter(None, (each.key.who for each in need.past))]
        if (
            action.bulk
            or not knows_all
            or self._is_secret(named)
            or len(need.options) > MOST_OPTIONS_WITH_ODDS
        ):
            return [None] * len(need.options)

        actor, asked = (self.world.find(Character, id) for id in (actor_of(action), need.key.who))

        def forecast(index: int) -> Forecast | None:
            given = json.encode((*need.past, need.answered(index, by_hand=True)))
            found = self._forecast(OddsRequest(self.snapshot_before, run.action, run.extras, given))
            return as_seen_by(found, asked, actor) if found and asked else found

        return for_options(list(map(forecast, range(len(need.options)))), self.world)

    def questions(self) -> list[QuestionView]:
        return [self.question(wait) for wait in self.waits if wait.seat == self.seat.id]

    def others_questions(self) -> list[QuestionView]:
        theirs = [wait for wait in self.waits if wait.seat != self.seat.id]
        return list(map(self.question, theirs)) if self.may_rule else []

    def sealed(self) -> list[SealedChoice]:
        campaign = self._campaign
        made = (
            choice
            for record in campaign.visible_open(self.seat)
            for choice in campaign.progress[record.id].sealed
        )
        return [SealedChoice(who, label) for who, label in made if campaign.runner(who) is self.seat]

    def provisional(self) -> list[ShownEntry]:
        campaign = self._campaign
        return [
            shown(entry, sees_secrets=self.is_gm)
            for record in campaign.visible_open(self.seat)
            for line in campaign.progress[record.id].lines
            for entry, seats in tellings(campaign, line, record.run, campaign.progress[record.id].hearsay)
            if self.seat in seats
        ]

    def log(self, *, limit: int, after: int | None = None, before: int = 2**62, search: str = "") -> LogPage:
        return log_of(self._campaign, self.seat, limit=limit, after=after, before=before, search=search)

    def may_read(self, about: str) -> bool:
        return self.seat in readers(self._campaign, about)

    def notes(self, about: str) -> list[Note]:
        found = [note for note in self._campaign.records.all(Note) if note.about == about]
        readable = [note for note in found if self.seat in readers_of(self._campaign, note)]
        return sorted(readable, key=lambda note: note.at)

    def view(
        self, only: Character | None = None, target: Character | None = None, *, barred: bool = False
    ) -> View:
        def seat_view(seat: Seat) -> SeatView:
            devices = [DeviceView(each.id, each.label, each.at) for each in seat.devices]
            return SeatView(seat.id, seat.name, seat.role, seat.host, devices if self.seat.host else [])

        fight, ground = self.world.fight, self.world.map
        acting = [each.id for each in self.acting]
        return View(
            self.seat.version,
            self._campaign.settings.name,
            self.game.id,
            seat_view(self.seat),
            list(map(seat_view, self._campaign.seats)),
            list(map(self.character, self.cast)),
            FightView(fight.round, fight.headline(), fight.turn, acting, list(fight.fighters))
            if fight
            else None,
            map_view(ground) if ground else None,
            [ListedMap(other.id, other.name, not other.hidden) for other in self.maps],
            self.offers(only, target, barred=barred),
            self.questions(),
            self.sealed(),
            [seat.name for seat in self.waiting_for],
            self.provisional(),
            self.others_questions(),
            list(map(self.panel, self.game.panels(self.world))),
            self.game.timekeeping.now(self.world) if self.game.timekeeping.units else "",
            self.seat.handout if self.journal.page(self.seat.handout) else None,
        )
