"""What the expert would do: asked on a snapshot of what a seat may see, so that it can think anywhere."""

from collections.abc import Iterable, Sequence
from random import Random, SystemRandom
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from msgspec import json

from rulewright.engine import Character, Question, Value
from rulewright.engine.drivers.forecast import Onward
from rulewright.engine.drivers.live import AnswerNeed
from rulewright.engine.drivers.tape import Tape
from rulewright.engine.rpg.expert import actions_to_weigh, weigh_actions
from rulewright.engine.rpg.offers import decision
from rulewright.engine.rpg.sampled_fights import SampledFight
from rulewright.engine.rpg.sealed import UNSEEN, Sealed, mix, nearest_foes_place
from rulewright.engine.rpg.search import MOST_OPTIONS, Weighed, twin_of, weigh
from rulewright.engine.rpg.tactics import GIVING_UP
from rulewright.table import commands
from rulewright.table.campaign import Campaign
from rulewright.table.open_actions import stored_action
from rulewright.table.records import OpenAction
from rulewright.table.snapshots import Snapshot
from rulewright.table.storage.store import text
from rulewright.table.views.viewer import Viewer, command

T = TypeVar("T")
SECONDS = 1.25
EFFORT = 40_000


class Dilemma(NamedTuple):
    """Hashable, so that it is its own cache key."""

    snapshot: Snapshot
    who: str
    action: str = ""
    """As JSON, if it is a question in the middle of one."""
    tapes: tuple[bytes, ...] = ()
    """For each option, the usual one first: what has happened so far, and that answer."""


class Counsel(NamedTuple):
    option: str | int
    """An action as JSON, or a place among a dilemma's tapes."""
    wins: int
    fights: int
    share: float | None = None


class HintView(Value):
    label: str
    win_rate: float
    fights: int
    """How many were played out from it."""
    command: dict[str, Any]
    share: float | None
    """In a sealed choice, how often to take it. The first hint is drawn by these shares."""


class _Asked(Exception):
    """Stops a rollout at the sealed questions that it was to answer."""


class _Continued(Onward, SampledFight):
    """`supposed` is a foe's place among the sealed questions, and their answer. With none, it stops there."""

    supposed: tuple[int | None, Any] | None = None

    def ask_all(self, questions: Iterable[Question[T]]) -> list[T]:
        questions, unmet = list(questions), [key.who for key in self._given.unmet]
        if not any(question.who and unmet == [question.who.id] for question in questions):
            return super().ask_all(questions)
        if not self.supposed:
            raise _Asked(*questions)
        foes, theirs = self.supposed
        return [
            theirs if place == foes and theirs is not UNSEEN else self.ask(question)
            for place, question in enumerate(questions)
        ]


def _weighed(dilemma: Dilemma, seconds: float) -> Sequence[tuple[Weighed[Any], float | None]]:
    """The one to take first."""
    began, world = monotonic(), dilemma.snapshot.world()
    who, rng = world.character(dilemma.who), Random(0)

    def is_late(share: float) -> bool:
        return monotonic() > began + share * seconds

    if not dilemma.action:
        usual, *others = actions_to_weigh(who, decision(world.game.tactic(), who))
        # Fleeing for the sake of the free move may be legal, but at a table it is nonsense.
        options = [usual, *(action for action in others if action.usage() not in GIVING_UP)]
        return [(weighed, None) for weighed in weigh_actions(who, options, rng, EFFORT, is_late)]
    action = stored_action(world.game, dilemma.action)
    tapes = [json.decode(tape, type=Tape) for tape in dilemma.tapes]

    def begin(
        option: int, dice: Random, supposed: tuple[int | None, Any] | None = (None, UNSEEN)
    ) -> SampledFight:
        play = _Continued(twin_of(world), dice)
        play.supposed = supposed
        play.go_on_from(tapes[option])
        play.run(action)
        play.go_on_from(())
        return play

    asked: Sequence[Question[Any]] = ()
    try:
        begin(0, Random(0), None)
    except _Asked as stop:
        asked = stop.args
    if (place := nearest_foes_place(who, asked)) is None:
        return [
            (weighed, None) for weighed in weigh(range(len(tapes)), begin, who.side, rng, EFFORT, is_late)
        ]
    sealed = Sealed(asked[place], lambda option, dice, theirs: begin(option, dice, (place, theirs)))
    few, shares = mix(range(len(tapes)), sealed, who.side, rng, EFFORT, is_late)
    [drawn] = SystemRandom().choices(few, shares)
    return sorted(zip(few, shares, strict=True), key=lambda pair: (pair[0] is not drawn, -pair[1]))


def think(dilemma: Dilemma) -> list[Counsel]:
    """For a worker process. The best comes first."""
    return [
        Counsel(option if dilemma.action else text(option), sum(wins), len(wins), share)
        for (option, _, wins), share in _weighed(dilemma, SECONDS)
    ]


class Decision:
    """What is waited for from one character, as a seat sees it."""

    def __init__(self, campaign: Campaign, viewer: Viewer, who: Character) -> None:
        self._campaign, self._v, self.who = campaign, viewer, who
        asked = (
            wait for wait in viewer.waits if wait.need.key.who == who.id and isinstance(wait.need, AnswerNeed)
        )
        self._wait = next(asked, None)

    @classmethod
    def due(cls, campaign: Campaign, viewer: Viewer) -> list["Decision"]:
        """Of those whom the seat may run."""
        asked = [
            viewer.world.find(Character, wait.need.key.who)
            for wait in viewer.waits
            if isinstance(wait.need, AnswerNeed)
        ]
        acting = [who for who in viewer.acting if who.id not in viewer.busy]
        return [
            cls(campaign, viewer, who)
            for who in (*asked, *acting)
            if who and who.is_fighting and viewer.may_run(who)
        ]

    @property
    def asked(self) -> str | None:
        """The id of the question, if it is one."""
        return self._wait.id if self._wait else None

    @property
    def is_for_the_expert(self) -> bool:
        """Like any tactic, it answers at once, but acts only when what came before is over."""
        campaign, id = self._campaign, self.who.id
        return campaign.is_the_experts(id) and bool(self.asked or campaign.tactic_may_act(id))

    def _order(self, need: AnswerNeed) -> list[int]:
        return sorted(range(len(need.options)), key=lambda place: place != need.usual)[:MOST_OPTIONS]

    @property
    def can_be_weighed(self) -> bool:
        """Not if it would turn on figures or lines that are kept from the seat."""
        fight, lines = (
            self._v.world.fight,
            self._campaign.progress[self._wait.open].lines if self._wait else (),
        )
        if not fight or any(other.concealed for other in fight.cast) or not self.who.foes():
            return False
        return self._v.is_gm or all(line.to is None for line in lines)

    @property
    def dilemma(self) -> Dilemma | None:
        if not self.can_be_weighed:
            return None
        if not (self._wait and isinstance(need := self._wait.need, AnswerNeed)):
            return Dilemma(self._v.snapshot_before, self.who.id)
        run = self._campaign.records.get(OpenAction, self._wait.open).run
        tapes = (json.encode((*need.past, need.answered(place, by_hand=True))) for place in self._order(need))
        return Dilemma(self._v.snapshot_before, self.who.id, run.action, tuple(tapes))

    def hints(self, counsel: Sequence[Counsel]) -> list[HintView]:
        found: dict[str, HintView] = {}
        for option, wins, fights, share in counsel:
            if self._wait and isinstance(need := self._wait.need, AnswerNeed):
                place = self._order(need)[int(option)]
                label, sent = (
                    self._v.question(self._wait).options[place].label,
                    command(commands.Answer(need=self._wait.id, option=place)),
                )
            else:
                action = stored_action(self._v.game, str(option))
                label, sent = action.label(self._v.world), self._v.command_for(action)
            label = label.partition("\n")[0]
            found.setdefault(label, HintView(label, wins / fights, fights, sent, share))
        return list(found.values())
