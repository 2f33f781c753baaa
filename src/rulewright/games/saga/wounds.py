"""Wounds: taking them, dying of them and healing."""

from itertools import count, islice
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import Act, Action, Hits, Option, Options, Play, Ref, World, by_name, step, titled
from rulewright.games.saga.checks import check
from rulewright.games.saga.person import PARTS, Deed, Part, Person, Wound, living, person, spoken


def _change(who: Person, part: Part, **fields: Any) -> None:
    who.wounds = replace(who.wounds, **{part: replace(who.wounds[part], **fields)})


def minor_wound(play: Play, who: Person, part: Part) -> None:
    """A third turns the first two into a Major, and stays."""
    play.say(who, "{who} takes a Minor Wound to the {}.", spoken(part))
    third = who.wounds[part].minor == 2
    _change(who, part, minor=1 if third else who.wounds[part].minor + 1)
    if third:
        major_wound(play, who, part, "The two before it become a Major Wound to {who}’s {}.")


def major_wound(
    play: Play, who: Person, part: Part, sentence: str = "{who} takes a Major Wound to the {}."
) -> None:
    """Healing that was rolled ahead for a Minor no longer stands."""
    wound = who.wounds[part]
    _change(who, part, major=min(999, wound.major + 1), ahead=wound.ahead if wound.major else ())
    play.say(who, sentence, spoken(part))
    if who.is_vital(part):
        who.aided = False
        play.say(who, "{who} is helpless, and will die without aid.")


@step
def random_wound(play: Play, attacker: Person, who: Person) -> None:
    """Two Minors or a Major. A part that has a Major passes one Minor on to its neighbour instead."""
    major = play.roll(attacker, 1, 6, why="the wound's severity", against=who, read=Hits(5))
    part = PARTS[play.roll(attacker, 1, 6, why="the body part", against=who) - 1]
    if who.wounds[part].major:

        def another() -> Part | None:
            other = PARTS[play.roll(attacker, 1, 6, why="the adjacent part", against=who) - 1]
            return None if other == "body" else other

        minor_wound(play, who, play.until(another) if part == "body" else "body")
    elif major:
        major_wound(play, who, part)
    else:
        minor_wound(play, who, part)
        minor_wound(play, who, part)


def die(play: Play, who: Person, how: str) -> None:
    who.dead = True
    play.say(who, "{who} dies {}.", how)


def mends(play: Play, who: Person, part: Part, day: int) -> bool:
    constants = who.constants
    difficulty = constants.major_difficulty if who.wounds[part].major else constants.minor_difficulty
    return check(play, who, 0, difficulty, f"healing the {spoken(part)}", repeat=day)


def successes(play: Play, who: Person, part: Part, days: int | None = None) -> tuple[int, ...]:
    """A roll a day, until the part is healed or the days are up. Gives the days that succeed."""
    needed = max(1, who.constants.successes_to_heal - who.wounds[part].successes)
    each_day = count(1) if days is None else range(1, days + 1)
    return tuple(islice((day for day in each_day if mends(play, who, part, day)), needed))


def heal(play: Play, who: Person, part: Part, days: int) -> tuple[int, ...]:
    """Let days pass for one part. Gives the days among them on which it mended."""
    wound = who.wounds[part]
    good = wound.ahead or successes(play, who, part, days)
    passed = tuple(day for day in good if day <= days)
    so_far, needed = wound.successes + len(passed), who.constants.successes_to_heal
    if passed and so_far >= needed:
        who.wounds = replace(who.wounds, **{part: Wound()})
        who.reconcile()
        play.say(who, "{who}’s {} is healed.", spoken(part))
    else:
        _change(who, part, successes=so_far, ahead=tuple(day - days for day in good if day > days))
        play.say(who, "{who}’s {} has {} of {} healing successes.", spoken(part), so_far, needed)
    return passed


class RollHealing(Act, tag="roll-healing"):
    group, main, bulk = "Wounds", True, True

    def label(self, world: World) -> str:
        return "Roll healing ahead"

    def note(self, world: World) -> str:
        return "Marks each success on the calendar"

    def parts(self, world: World) -> list[Part]:
        who = person(world, self.actor)
        return [] if who.dead else [part for part in who.wounds.hurt if not who.wounds[part].ahead]

    def impossible(self, world: World) -> str | None:
        return None if self.parts(world) else "There is no wound left to roll for."

    def rule(self, play: Play) -> None:
        who = person(play.world, self.actor)
        for part in self.parts(play.world):
            _change(who, part, ahead=(ahead := successes(play, who, part)))
            play.say(who, "{who}’s {} will be healed in {} days.", spoken(part), ahead[-1])


class Aid(Deed, tag="aid"):
    group, main = "Wounds", True

    target: Ref

    def label(self, world: World) -> str:
        return f"Give {person(world, self.target).name} medical aid"

    def note(self, world: World) -> str:
        return "The table may ask for a Heal check first"

    def options(self, world: World) -> Options:
        return {"target": by_name(each for each in living(world) if each.is_dying)}

    def rule(self, play: Play) -> None:
        patient = person(play.world, self.target)
        patient.aided, patient.minutes = True, 0
        play.say(self.who(play.world), "{who} gives aid. {} will live, but is still helpless.", patient)


class Kill(Deed, tag="kill"):
    group, has_form = "Wounds", True

    target: Ref

    def label(self, world: World) -> str:
        return f"Kill {person(world, self.target).name}"

    def options(self, world: World) -> Options:
        return {"target": by_name(each for each in living(world) if each.is_helpless)}

    def rule(self, play: Play) -> None:
        die(play, person(play.world, self.target), f"at the hand of {self.who(play.world).name}")


class Injure(Action, tag="injure"):
    """For a fall, an arrow, or whatever else was agreed as the cost of a failed check."""

    group, has_form = "The world", True

    who: Annotated[Ref, Meta(title="Who")]
    part: Part = "body"
    major: Annotated[bool, Meta(title="A Major Wound")] = False

    def label(self, world: World) -> str:
        return "Give a wound"

    def options(self, world: World) -> Options:
        return {"who": by_name(living(world)), "part": [Option(each, titled(each)) for each in PARTS]}

    def rule(self, play: Play) -> None:
        (major_wound if self.major else minor_wound)(play, person(play.world, self.who), self.part)
