"""What a page's template is given: a seat's viewer, and what that browser has picked or typed."""

from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple, get_args

from msgspec import Meta, Struct, ValidationError, convert

from rulewright.engine import Action, Character, Panel, Plan, Tactic
from rulewright.engine.actions import actor_of, invalid
from rulewright.engine.fields import Field, form, references
from rulewright.engine.modifiers import Extra
from rulewright.engine.stock_tactics import all_tactics
from rulewright.files.house_rules import sample_rule
from rulewright.lab import Simulation
from rulewright.table import casting, corrections
from rulewright.table.forecasts import Snapshot
from rulewright.table.playing import may_cancel
from rulewright.table.records import Dossier, Encounter, Knock
from rulewright.table.refusals import Busy, Refusal
from rulewright.table.running import stored_action
from rulewright.table.table import Table
from rulewright.table.viewer import Viewer
from rulewright.table.views import OddsView, OfferView, QuestionView
from rulewright.web.charts import Chart

Page = Literal["play", "cast", "sheet", "build", "journal", "odds", "prepare", "lab", "invite", "settings"]
PAGES: tuple[Page, ...] = get_args(Page)


class PageState(Struct):
    """Held by the browser, which sends it again after any reconnection."""

    page: Page = "play"
    character: str = ""
    turn: str = ""
    """The turn in which `actor` and `target` were picked. They lapse with it."""
    actor: str = ""
    target: str = ""
    draft: dict[str, Any] | None = None
    tool: str = ""
    token: str = ""
    picks: dict[str, Any] = {}
    stage: int = 0
    search: Annotated[str, Meta(max_length=200)] = ""
    before: Annotated[int, Meta(ge=0, le=2**53)] = 0
    expressions: Annotated[str, Meta(max_length=8000)] = "2d6+1"
    at_least: bool = False
    forecast: bool = False


class Draft(NamedTuple):
    action: Action
    offer: OfferView | None
    problem: str | None
    fields: list[Field]
    odds: OddsView | None
    extra: Extra | None
    named: list[Character]


class Screen:
    def __init__(
        self,
        table: Table,
        viewer: Viewer,
        state: PageState,
        charts: Callable[[tuple[str, bool]], Chart | None] = lambda _: None,
        prospects: Callable[[Snapshot], Simulation | None] = lambda _: None,
    ) -> None:
        self._table, self._charts, self._prospects = table, charts, prospects
        self.v, self.state = viewer, state
        self.table_id, self.settings, self.seats = table.id, table.settings, table.seats
        self.base = f"/t/{table.id}/{viewer.seat.id}"

    # The turn, and who is in focus

    @cached_property
    def turn(self) -> str:
        fight = self.v.world.fight
        return f"{fight.round} {fight.turn}" if fight else ""

    def _picked(self, id: str) -> Character | None:
        found = self.v.world.find(Character, id)
        return found if found and not found.retired and self.state.turn == self.turn else None

    @cached_property
    def playable(self) -> list[Character]:
        return [each for each in self.v.cast if self.v.may_run(each)]

    @cached_property
    def own(self) -> list[Character]:
        """A player's own characters."""
        return [each for each in self.playable if each.pc and self.v.runs(each) and not self.v.is_gm]

    @cached_property
    def actor(self) -> Character | None:
        v, picked = self.v, self._picked(self.state.actor)
        mine = [each for each in self.playable if v.runs(each) and not v.is_gm]
        acting = sorted(filter(v.may_run, v.acting), key=lambda each: not v.runs(each))
        likely = [
            *(each for each in acting if v.is_gm or v.runs(each)),
            *sorted(mine, key=lambda each: each.is_down),
            *acting,
        ]
        return picked if picked in self.playable else next(iter(likely), None)

    @cached_property
    def actions(self) -> list[Action]:
        found = self.v.actions(self.actor, self._picked(self.state.target)) if self.actor else []
        return [each for each in found if not self.v.is_held_up(each)]

    @cached_property
    def target(self) -> str | None:
        return next((id for each in self.actions if (id := getattr(each, "target", None))), None)

    @cached_property
    def targets(self) -> list[Character]:
        actor, fight = self.actor, self.v.world.fight
        if not (actor and fight and self.target and actor.id in fight.fighters):
            return []
        return [
            each
            for each in fight.cast
            if each.id == self.target or (each.side != actor.side and not each.is_down)
        ]

    @cached_property
    def again(self) -> Action | None:
        action = self.v.again(self.actor) if self.actor in self.v.acting and self.actor else None
        picked = self._picked(self.state.target)
        return (
            action if action and (not picked or getattr(action, "target", picked.id) == picked.id) else None
        )

    def sorted_out(self, actions: list[Action]) -> tuple[list[Action], list[tuple[str, list[Action]]]]:
        """The chief actions that are allowed, and the rest by group with the barred ones last."""
        main = [each for each in actions if each.is_main(self.v.world) and not self.v.barred(each)]
        groups = list(dict.fromkeys(each.group for each in actions))
        rest = sorted(
            (each for each in actions if each not in main),
            key=lambda each: (groups.index(each.group), bool(self.v.barred(each))),
        )
        return main, [(group, list(members)) for group, members in groupby(rest, key=lambda each: each.group)]

    @cached_property
    def table_actions(self) -> list[Action]:
        return [each for each in self.v.table_actions() if each.has_form or not self.v.is_held_up(each)]

    @cached_property
    def is_my_move(self) -> bool:
        return self.v.seat in self.v.waiting_for

    @cached_property
    def questions(self) -> list[QuestionView]:
        return self.v.questions()

    @cached_property
    def their_questions(self) -> list[QuestionView]:
        theirs = [wait for wait in self.v.waits if wait.seat != self.v.seat.id]
        return list(map(self.v.question, theirs)) if self.v.may_rule else []

    def awaited(self) -> list[str]:
        """In words, for the banner."""
        v = self.v
        characters = [*(v.world.find(Character, wait.need.key.who) for wait in v.waits), *v.acting]
        seats = [*(self._table.seat(wait.seat) for wait in v.waits), *map(v.runner, v.acting)]
        named = (
            f"{each.name} ({seat.name})" if each and each.name not in seat.name else seat.name
            for each, seat in zip(characters, seats, strict=True)
        )
        return list(dict.fromkeys(named)) or [seat.name for seat in v.waiting_for]

    @cached_property
    def draft(self) -> Draft | None:
        v, raw = self.v, self.state.draft or {}
        if not (action := v.drafted(raw.get("action"))):
            return None
        named = [v.world.character(id) for id in dict.fromkeys(references(action))]
        named = named if v.may_rule else [each for each in named if each.id == actor_of(action)]
        try:
            extras = [
                each
                for each in convert(raw.get("extras", ()), tuple[Extra, ...])
                if v.world.find(Character, each.who) in named
            ]
        except ValidationError:
            extras = []
        extra = extras[0] if extras else Extra(named[0].id, 0) if named else None
        problem = str(Busy()) if v.is_held_up(action) else invalid(action, v.world)
        try:
            options = action.options(v.world)
        except KeyError:
            return None
        offer = None if problem else v.offer(action, with_odds=False)
        odds = None if problem else v.odds(action, (extra,) if extra and extra.value else ())
        return Draft(action, offer, problem, list(form(action, options)), odds, extra, named)

    # Corrections

    @cached_property
    def undoable(self) -> corrections.Undoable | None:
        try:
            return corrections.undoable(self._table, self.v.seat) if self.v.seat.role != "screen" else None
        except Refusal:
            return None

    def can_redo(self) -> bool:
        return self.v.may_rule and bool(self._table.store.last_undone())

    def amendable(self) -> list[tuple[corrections.Amendable, list[Character], str | None]]:
        """Each with the characters that it names, and its target."""
        found = []
        for each in corrections.amendable(self._table, self.v.seat) if self.v.may_rule else ():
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

    # Sheets and the builder

    @cached_property
    def character(self) -> Character | None:
        return self.v.world.find(Character, self.state.character)

    def dossier(self, character: Character) -> Dossier | None:
        return self._table.dossier(character.id) if self.v.may_run(character) else None

    def settable(self, character: Character) -> list[tuple[str, list[Field]]]:
        fields = [each for each in casting.settable(character) if each.path != "hidden" or self.v.is_gm]
        sections = dict.fromkeys(each.section for each in fields)
        return [(section, [each for each in fields if each.section == section]) for section in sections]

    def retired(self) -> list[Character]:
        return sorted(
            (each for each in self.v.world.all(Character) if each.retired), key=lambda each: each.name
        )

    @cached_property
    def plan(self) -> Plan:
        return self.v.game.plan(self.state.picks, self.v.world.switches)

    def preview(self) -> list[Panel]:
        return list(self.v.game.sheet(self.plan.character))

    # The rest

    def chart(self) -> Chart | None:
        return self._charts((self.state.expressions, self.state.at_least))

    def prospects(self) -> Simulation | None:
        return (
            self._prospects(self.v.snapshot_before) if self.v.may_rule and self._table.world.fight else None
        )

    @property
    def lab_tactics(self) -> list[Tactic]:
        return all_tactics(self.v.game)

    def encounters(self) -> list[Encounter]:
        return (
            sorted(self._table.records.all(Encounter), key=lambda each: each.name) if self.v.may_rule else []
        )

    @property
    def sample_rule(self) -> str:
        return sample_rule(self.v.game)

    def knocks(self) -> list[Knock]:
        return sorted(self._table.records.all(Knock), key=lambda each: each.at) if self.v.seat.host else []

    def name_of(self, id: str | None) -> str:
        player = next((each for each in self.v.world.players if each.id == id), None)
        return found.name if (found := self.v.world.find(Character, id) or player) else ""

    @cached_property
    def panels(self) -> list[Panel]:
        return list(self.v.game.panels(self.v.world))
