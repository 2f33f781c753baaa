"""What a page's template is given."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from rulewright.engine import Character, Panel, Plan, Tactic, in_units
from rulewright.engine.grid import Map
from rulewright.engine.rpg.tactics import all_tactics
from rulewright.files.house_rules import sample_rule
from rulewright.lab import Simulation
from rulewright.table.commands.encounters import is_spent, map_of_encounter
from rulewright.table.library import own_pack
from rulewright.table.log import ShownEntry
from rulewright.table.records import Device, Encounter, JoinRequest
from rulewright.table.snapshots import Snapshot
from rulewright.table.table import Table
from rulewright.table.views.affairs import Affairs
from rulewright.table.views.hints import Counsel, Decision, Dilemma, HintView
from rulewright.table.views.purses import Purses
from rulewright.table.views.sheets import live_picks
from rulewright.table.views.viewer import Viewer
from rulewright.web.jobs.charts import Chart
from rulewright.web.jobs.trials import Trial
from rulewright.web.presenters.focus import Focus
from rulewright.web.presenters.page_state import PageState
from rulewright.web.presenters.reading import Reading
from rulewright.web.presenters.shelves import Shelves
from rulewright.web.presenters.workbench import Workbench


class Screen(Focus, Affairs):
    _table: Table

    def __init__(
        self,
        table: Table,
        viewer: Viewer,
        state: PageState,
        charts: Callable[[tuple[str, bool]], Chart | None] = lambda _: None,
        fight_forecast: Callable[[Snapshot], Simulation | None] = lambda _: None,
        trials: Callable[[Trial], Any] = lambda _: None,
        counsel: Callable[[Dilemma], list[Counsel] | None] = lambda _: None,
    ) -> None:
        super().__init__(table, viewer, state)
        self._charts, self._fight_forecast, self._trials = charts, fight_forecast, trials
        self._counsel = counsel
        self.table_id, self.slug = table.id, table.slug
        self.settings, self.seats = table.settings, table.seats

    @cached_property
    def latest(self) -> list[ShownEntry]:
        return self.v.log(limit=60).entries

    @cached_property
    def so_far(self) -> list[ShownEntry]:
        return self.v.provisional()

    # Sheets and the builder

    @cached_property
    def character(self) -> Character | None:
        return self.v.world.find(Character, self.state.character)

    @cached_property
    def plan(self) -> Plan:
        return self.v.game.plan(self.state.picks, self.v.world.switches)

    @cached_property
    def picks(self) -> dict[str, Any]:
        return live_picks(self.v, self.state.picks)

    def preview(self) -> list[Panel]:
        return list(self.v.game.sheet(self.plan.character))

    # The pages that have presenters of their own

    @cached_property
    def shelves(self) -> Shelves:
        return Shelves(self.v, self.state)

    @cached_property
    def workbench(self) -> Workbench:
        return Workbench(self._table, self.v, self.state, self._trials)

    @cached_property
    def reading(self) -> Reading:
        return Reading(self._table, self.v, self.state)

    @cached_property
    def purses(self) -> Purses:
        return Purses(self.v, self.state.actor or self.state.character, self.state.search)

    # Maps

    @cached_property
    def map(self) -> Map | None:
        """The one that is shown; or on the Maps page, the one that was picked."""
        if self.state.page != "maps":
            return self.v.map(None)
        return (
            self.v.map(self.state.map or self.state.character)
            or self.v.map(None)
            or next(iter(self.v.maps), None)
        )

    @property
    def chosen_token(self) -> Character | None:
        return self.v.world.find(Character, self.state.target) or (
            self.actor if self.state.page == "play" else None
        )

    def is_unseen(self, who: Character) -> bool:
        return who.id in self._table.veil.unseen

    def map_of(self, encounter: Encounter) -> Map | None:
        return map_of_encounter(self._table, encounter)

    def is_spent(self, encounter: Encounter) -> bool:
        return is_spent(self._table, encounter)

    def square_in_words(self) -> str:
        """Empty in a game that counts in squares."""
        return "" if self.v.game.unit in ("square", "space") else f"A square is {in_units(self.v.world, 1)}."

    # A first minute

    def next_step(self) -> str:
        """For a GM who is just starting: "invite", "characters", "foes", or "" once play has begun."""
        v = self.v
        if not v.seat.host or v.world.fight or any(not who.pc for who in v.cast) or self.encounters():
            return ""
        if not any(who.pc for who in v.cast):
            return "characters" if len(self.seats) > 1 else "invite"
        return "foes" if v.game.has_gm else ""

    # The rest

    @property
    def own_pack(self) -> str:
        """Its name, once it has anything in it."""
        name = own_pack(self._table)
        return name if any(pack.name == name for pack in self.settings.packs) else ""

    def chart(self) -> Chart | None:
        return self._charts((self.state.expressions, self.state.at_least))

    @cached_property
    def decision(self) -> Decision | None:
        """One that this seat can have a hint on."""
        due = Decision.due(self._table, self.v) if self.v.world.fight else []
        return next(
            (decision for decision in due if self.v.runs(decision.who) and decision.can_be_weighed), None
        )

    def hints(self) -> list[HintView] | None:
        """None while the expert thinks."""
        counsel = self.decision and (dilemma := self.decision.dilemma) and self._counsel(dilemma)
        return self.decision.hints(counsel)[:3] if self.decision and counsel else None

    def fight_forecast(self) -> Simulation | None:
        return (
            self._fight_forecast(self.v.snapshot_before)
            if self.v.may_rule and self._table.world.fight
            else None
        )

    @property
    def lab_tactics(self) -> list[Tactic]:
        return all_tactics(self.v.game)

    @property
    def sample_rule(self) -> str:
        return sample_rule(self.v.game)

    def devices_of(self, knock: JoinRequest) -> list[Device]:
        """Those that hold the seat that is asked for."""
        return [device for seat in self.seats if seat.id == knock.seat for device in seat.devices]

    def name_of(self, id: str | None) -> str:
        if found := self.v.world.find(Character, id):
            return found.name
        return next((seat.name for seat in self.seats if seat.id == id), "")

    @cached_property
    def panels(self) -> list[Panel]:
        return list(self.v.game.panels(self.v.world))
