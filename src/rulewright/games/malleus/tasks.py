"""Multi-turn and collective actions, reloading, prepared actions, and whatever else the GM prices."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import Count, Option, Options, Play, Ref, Result, Words, World, by_name
from rulewright.games.malleus.abilities import Manner, usable, use
from rulewright.games.malleus.aspects import Consents
from rulewright.games.malleus.attacks import wield
from rulewright.games.malleus.charts import Cost, Slot
from rulewright.games.malleus.checks import check
from rulewright.games.malleus.creature import Creature, creature
from rulewright.games.malleus.deeds import WASTED, Deed, overcomes_poison
from rulewright.games.malleus.economy import PAID_BY, SLOTS, cannot_pay, interrupt
from rulewright.games.malleus.entries import Favour, Task
from rulewright.games.malleus.rolls import trial_of

NO_CHECK = Option("", "No check")


def abilities_of(who: Creature) -> list[Option]:
    ranks, every = dict(who.abilities), who.book.every
    return [Option(n, f"{n} {ranks[n] if n in ranks else every[n].untrained:+}") for n in usable(who)]


def in_turns(name: str, turns: int) -> Task:
    return Task(name, turns, turns, turns)


def owed(task: Task) -> dict[Slot, int]:
    return {slot: getattr(task, slot) for slot in SLOTS}


def _finish(play: Play, who: Creature, task: Task) -> Result:
    play.say(who, "{who} finishes: {}.", task.name)
    if task.reloads in who.unready:
        unready = list(who.unready)
        unready.remove(task.reloads)
        who.unready = tuple(unready)
    if not task.ability:
        return None
    return use(play, who, task.ability, play.world.find(Creature, task.target) or who, Manner(dc=task.dc))


def _paid(task: Task, slots: tuple[Slot, ...]) -> tuple[Task, tuple[Slot, ...]]:
    """Each action goes to the greatest kind still owed that it can stand for. Returns those left over."""
    left, spare = owed(task), []
    for slot in reversed(slots):
        if kind := next((each for each in SLOTS if left[each] and slot in PAID_BY[each]), None):
            left[kind] -= 1
        else:
            spare.append(slot)
    return replace(task, **left), tuple(reversed(spare))


def work(play: Play, who: Creature, owner: Creature, task: Task) -> Result:
    """Give the task every action that it can use. Whoever gives the last one rolls."""
    if task is not who.task:
        interrupt(play, who)
    progress, who.slots = _paid(task, who.slots)
    if not overcomes_poison(play, who):
        return WASTED
    if who.combat and any(owed(progress).values()):
        owner.task = progress
        play.say(who, "{who} works on: {}.", task.name)
        return None
    owner.task = None
    return _finish(play, who, task)


class Labour(Deed):
    """It takes whatever actions there are, so its cost is only the least of them."""

    group = "Turn"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return ("minor",)

    def note(self, world: World) -> str:
        return self.detail(self.who(world))

    def rule(self, play: Play) -> Result:
        return self.perform(play, self.who(play.world))


class BeginTask(Labour, tag="begin-task"):
    has_form = True

    what: Annotated[Words, Meta(title="Doing what")] = ""
    turns: Annotated[int, Meta(description="Ten seconds each.", ge=1, le=99)] = 1
    ability: str = ""
    dc: Annotated[Count, Meta(title="DC", description="0 for the ability's own.")] = 0
    collective: Annotated[bool, Meta(description="Others with the ability can join in.")] = False
    interruptible: Annotated[bool, Meta(description="Progress survives an interruption.")] = False

    def label(self, world: World) -> str:
        return "Begin a long task"

    def options(self, world: World) -> Options:
        return {"ability": [NO_CHECK, *abilities_of(self.who(world))]}

    def perform(self, play: Play, who: Creature) -> Result:
        task = in_turns(self.what or self.ability or "a long task", self.turns)
        ways = {"collective": self.collective, "interruptible": self.interruptible}
        return work(play, who, who, replace(task, ability=self.ability, dc=self.dc, **ways))


class Work(Labour, tag="work"):
    main = True

    owner: Annotated[Ref, Meta(title="Whose task")]

    def task(self, world: World) -> Task:
        task = creature(world, self.owner).task
        assert task
        return task

    def label(self, world: World) -> str:
        return f"{'Carry on' if self.owner == self.actor else 'Help'} with: {self.task(world).name}"

    def detail(self, who: Creature) -> str:
        return "needs " + ", ".join(
            f"{count} {slot}" for slot, count in owed(self.task(who.world)).items() if count
        )

    def options(self, world: World) -> Options:
        who = self.who(world)
        shared = [each for each in who.friends() if each.task and each.task.collective]
        return {"owner": by_name([who] * bool(who.task) + shared)}

    def forbidden(self, who: Creature) -> str | None:
        task = self.task(who.world)
        if task.ability and who.rank(task.ability) is None:
            return f"It takes {task.ability}."
        if who.combat and _paid(task, who.slots)[1] == who.slots:
            return f"{who.name} has no action left that it can use."
        return None

    def perform(self, play: Play, who: Creature) -> Result:
        return work(play, who, creature(play.world, self.owner), self.task(play.world))


class Reload(Labour, tag="reload"):
    """A full turn. Clearing a jam takes another."""

    group, main = "Attacks", True

    weapon: str

    def label(self, world: World) -> str:
        return f"Reload the {self.weapon.lower()}"

    def detail(self, who: Creature) -> str:
        return "a full turn"

    def options(self, world: World) -> Options:
        who = self.who(world)
        return {"weapon": [Option(name, name) for name in who.arms() if name in who.unready]}

    def forbidden(self, who: Creature) -> str | None:
        return "That is under way." if who.task and who.task.reloads == self.weapon else None

    def perform(self, play: Play, who: Creature) -> Result:
        wield(play, who, who.arm(self.weapon))
        task = in_turns(f"reloading the {self.weapon.lower()}", 1)
        return work(play, who, who, replace(task, reloads=self.weapon))


class Improvise(Deed, tag="improvise"):
    group, has_form = "Turn", True

    what: Annotated[Words, Meta(title="Doing what")] = ""
    action: Annotated[
        Literal["minor", "move", "standard", "free", "immediate", "reaction"],
        Meta(description="A minor action is about 1 second, a move 3 and a standard 6."),
    ] = "minor"
    ability: str = ""
    dc: Annotated[Count, Meta(title="DC")] = 12

    def label(self, world: World) -> str:
        return "Do something else"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return (self.action,)

    def options(self, world: World) -> Options:
        who = self.who(world)
        standard = [each for each in abilities_of(who) if who.book.ability(each.value).pool == "none"]
        return {"ability": [NO_CHECK, *standard]}

    def barred(self, world: World) -> str | None:
        """Even the Routed may do something desperate."""
        return cannot_pay(self.who(world), self.action)

    def perform(self, play: Play, who: Creature) -> Result:
        play.say(who, "{who} acts: {}", self.what or "something else.")
        return check(play, trial_of(play, who, self.ability, self.dc)).verdict if self.ability else None


class Prepare(Deed, tag="prepare"):
    group, has_form = "Turn", True

    ability: str
    trigger: Annotated[Words, Meta(title="When")] = ""

    def label(self, world: World) -> str:
        return "Prepare an action"

    def options(self, world: World) -> Options:
        return {"ability": abilities_of(self.who(world))}

    def forbidden(self, who: Creature) -> str | None:
        return "It must be declared before the fight." if who.combat else None

    def perform(self, play: Play, who: Creature) -> None:
        matter = f"{who.name} prepares {self.ability}{self.trigger and f', for when {self.trigger}'}."
        play.say(who, "{}", matter)
        who.favours = tuple(each for each in who.favours if each.name != "Prepared")
        if play.ask(Consents(None, matter)):
            who.favours = *who.favours[-19:], Favour("Prepared", who.constants.prepared, self.ability)
