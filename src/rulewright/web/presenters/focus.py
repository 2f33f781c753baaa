"""Who is acting on whom in one tab, and the buttons, cards and form that follow from it."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rulewright.engine import Action, Character
from rulewright.engine.drivers.live import AnswerNeed
from rulewright.engine.grid import spot
from rulewright.engine.rpg.offers import offers_of
from rulewright.engine.rules.actions import actor_of
from rulewright.table.table import Table
from rulewright.table.views.drafts import Draft, draft_of
from rulewright.table.views.schema import QuestionView
from rulewright.table.views.viewer import Viewer
from rulewright.web.presenters.page_state import PageState
from rulewright.web.presenters.portraits import portrait_of

MOST_SHOWN = 24


class Group(NamedTuple):
    name: str
    actions: list[Action]
    """Empty while it is folded, so that nobody works out odds that are not on a screen."""


class Focus:
    def __init__(self, table: Table, viewer: Viewer, state: PageState) -> None:
        self._table, self.v, self.state = table, viewer, state
        self.base = f"/t/{table.slug}/{viewer.seat.id}"

    @cached_property
    def turn(self) -> str:
        fight = self.v.world.fight
        return f"{fight.round} {fight.turn}" if fight else ""

    def _picked(self, id: str) -> Character | None:
        found = self.v.world.find(Character, id)
        return found if found and not found.retired else None

    @cached_property
    def chosen_target(self) -> Character | None:
        target = self._picked(self.state.target)
        if not target or (self.actor and self.actor.id != self.state.actor):
            return None
        return None if target.is_down and not self.state.fallen else target

    @cached_property
    def playable(self) -> list[Character]:
        return self.v.cast if self.v.may_rule else [each for each in self.v.cast if self.v.runs(each)]

    @cached_property
    def own(self) -> list[Character]:
        """A player's own characters."""
        return [each for each in self.playable if each.pc and not self.v.is_gm and self.v.runs(each)]

    @cached_property
    def actor(self) -> Character | None:
        v, picked = self.v, self._picked(self.state.actor) if self.state.turn == self.turn else None
        mine = [each for each in self.playable if not v.is_gm and v.runs(each)]
        acting = sorted(filter(v.may_run, v.acting), key=lambda each: not v.runs(each))
        likely = [
            *(each for each in acting if v.is_gm or v.runs(each)),
            *sorted(mine, key=lambda each: each.is_down),
            *acting,
        ]
        return picked if picked in self.playable else next(iter(likely), None)

    @cached_property
    def actions(self) -> list[Action]:
        """Not all can be shown: see `fitting`."""
        if not (actor := self.actor):
            return []
        actions = offers_of(actor, self.chosen_target)
        if self.chosen_target:
            return actions
        # News may bring another foe nearer, but the buttons stay on the one that they first showed.
        moment, default = f"{self.turn} {actor.id} {spot(actor)}", self._target_of(actions)
        was, first = self.state.default_target[0], self._picked(self.state.default_target[1])
        if was == moment and first and first.id != default and first in actor.foes():
            return offers_of(actor, first)
        self.state.default_target = moment, default or ""
        return actions

    def fitting(self, actions: Iterable[Action]) -> Iterator[Action]:
        """Checked one by one, as most stay folded away. A table's form opens even while it is held up."""
        v = self.v
        for each in actions:
            if v.usable([each]) and ((each.has_form and not actor_of(each)) or not v.is_held_up(each)):
                yield each

    @property
    def can_act(self) -> bool:
        return any(True for _ in self.fitting(self.actions))

    def _target_of(self, actions: list[Action]) -> str | None:
        aimed = self.fitting(
            action for action in actions if getattr(action, "target", None) not in (None, actor_of(action))
        )
        return getattr(next(aimed, None), "target", None)

    @cached_property
    def target(self) -> str | None:
        if self.chosen_target:
            return self.chosen_target.id
        return self._target_of(self.actions) if self.actor and self.actor.is_fighting else None

    @cached_property
    def again(self) -> Action | None:
        action = self.v.again(self.actor) if self.actor in self.v.acting and self.actor else None
        is_elsewhere = self.chosen_target and getattr(action, "target", None) != self.chosen_target.id
        return None if is_elsewhere else action

    def sorted_out(self, actions: list[Action], id: str) -> tuple[list[Action], list[Group]]:
        """The chief actions that are allowed, and the rest by group with the barred ones last."""
        v, unfolded = self.v, self.state.groups
        chief = self.fitting(each for each in actions if v.may_take(each) and each.is_main(v.world))
        main, groups = [each for each in chief if not v.barred(each)], []
        for name in dict.fromkeys(each.group for each in actions):
            members = self.fitting(each for each in actions if each.group == name and each not in main)
            if (first := next(members, None)) is not None:
                shown = [first, *members] if unfolded is None or f"{id}: {name}" in unfolded else []
                groups.append(Group(name, sorted(shown, key=lambda each: bool(v.barred(each)))))
        return main, groups

    @cached_property
    def present(self) -> list[Character]:
        """Those whom the table's page has room for."""
        fighting = len(self.v.world.fight.fighters) if self.v.world.fight else 0
        here = [who for who in self.v.cast if who.pc or not who.is_away]
        return [who for place, who in enumerate(here) if place < max(fighting, MOST_SHOWN) or who.pc]

    def portrait(self, who: Character) -> str:
        return portrait_of(who, self.v.game.look, self._table.slug, self.v.seat.id)

    def tactic_of(self, id: str) -> str:
        return self._table.character_record(id).tactic

    def cards(self) -> Iterator[tuple[Hashable, ...]]:
        """The arguments of the `member` macro."""
        v, fight = self.v, self.v.world.fight
        for who in self.present:
            classes = {
                "friend": who.pc,
                "down": who.is_down,
                "outside": fight and not who.is_fighting,
                "acting": who in v.acting,
                "playing": who is self.actor,
                "target": who.id == self.target,
            }
            note = ""
            if who.pc and not v.game.has_gm and who.name not in (runner := v.runner(who).name):
                note = f"played by {runner}"
            if (tactic := self.tactic_of(who.id)) and v.may_run(who):
                note = f"by tactic: {tactic}"
            names = " ".join(name for name, applies in classes.items() if applies)
            yield v.character(who), self.portrait(who), names, note, v.game.terms, v.seat.role != "screen"

    @cached_property
    def is_my_move(self) -> bool:
        return self.v.seat in self.v.waiting_for and not self.left_to_the_expert

    @cached_property
    def left_to_the_expert(self) -> list[Character]:
        """Those for whom this seat is waited on, if the expert is deciding for them all."""
        v = self.v
        needs = [wait.need for wait in v.waits if wait.seat == v.seat.id]
        if not all(isinstance(need, AnswerNeed) for need in needs):
            return []
        asked = [v.world.find(Character, need.key.who) for need in needs]
        due = asked or [who for who in v.acting if v.runs(who)]
        handed = [who for who in due if who and who.is_fighting and self._table.is_the_experts(who.id)]
        return handed if handed == due else []

    @cached_property
    def questions(self) -> list[QuestionView]:
        return self.v.questions()

    @cached_property
    def their_questions(self) -> list[QuestionView]:
        return self.v.others_questions()

    @property
    def next_sealed_choice(self) -> str | None:
        """Whose it is, if the next decision that Auto would make here is a sealed one."""
        v = self.v
        wait = next((each for each in v.waits if each.seat == v.seat.id or not self.is_my_move), None)
        if not (wait and isinstance(wait.need, AnswerNeed) and wait.need.sealed):
            return None
        return (v.world.find(Character, wait.need.key.who) or self._table.seat(wait.seat)).name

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
        return draft_of(self.v, self.state.draft or {})
