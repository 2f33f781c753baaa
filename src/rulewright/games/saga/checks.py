"""The skill check, in which only the gap between two ratings counts."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    Event,
    Hits,
    Modifiers,
    Option,
    Options,
    Play,
    Rating,
    Ref,
    Tally,
    Verdict,
    Words,
    World,
    by_name,
    replaceable,
    tally,
    total,
)
from rulewright.games.saga.person import Deed, Person, living, person
from rulewright.games.saga.ratings import SKILLS, TITLES

AT_HOME = "survive at home"
Stakes = Annotated[Words, Meta(title="What failure costs", description="Agree it first. No risk, no roll.")]


def pool(world: World, rating: int, against: int) -> int:
    return 1 if rating == against else abs(rating - against) + int(world.content.constants.extra_dice)


@replaceable
def check(
    play: Play,
    who: Person | None,
    rating: int,
    against: int,
    why: str,
    other: Person | None = None,
    *,
    repeat: int = 0,
    sides: int = 0,
) -> bool:
    """Whether `rating` wins. Any die in its top quarter gives it to the higher; equals throw one die."""
    sides = sides or int(play.world.switches["die"].removeprefix("d"))
    hit = Hits((sides // 2 if rating == against else sides * 3 // 4) + 1, most=1)
    dice = pool(play.world, rating, against)
    return play.roll(who, dice, sides, why=why, against=other, repeat=repeat, read=hit) == (rating >= against)


class Checked(Event):
    kind = "check"

    who: Person
    sentence: str
    """`{who}`, `{other}` and `{what}` are filled in."""
    what: str
    rating: Modifiers
    against: Modifiers
    other: Person | None = None

    def text(self) -> str:
        return self.sentence.format(who=self.who.name, other=self.other and self.other.name, what=self.what)

    def tallies(self) -> Sequence[Tally]:
        return tally(self.who, "Rating", self.rating), tally(self.other, "Against", self.against)


def skill_options(who: Person) -> list[Option]:
    at_home = [Option(AT_HOME, f"Survive in {who.terrain}")] if who.terrain else []
    return [*(Option(skill, f"{TITLES[skill]} {total(who.rating(skill))}") for skill in SKILLS), *at_home]


def skill_rating(play: Play, who: Person, skill: str) -> Modifiers:
    if skill == AT_HOME:
        return *who.rating("survive"), (who.terrain, who.constants.terrain_bonus), *play.extra(who)
    return *who.rating(skill), *play.extra(who)


class Check(Deed, tag="check"):
    group, main, has_form = "Checks", True, True

    skill: str = "notice"
    difficulty: Annotated[Rating, Meta(description="Set by players with no stake in it.")] = 3
    stakes: Stakes = ""

    def label(self, world: World) -> str:
        return "Skill check"

    def options(self, world: World) -> Options:
        return {"skill": skill_options(self.who(world))}

    def rule(self, play: Play) -> Verdict:
        who = self.who(play.world)
        rating = skill_rating(play, who, self.skill)
        won = check(play, who, total(rating), self.difficulty, "the check")
        sentence = "{who} succeeds at {what}." if won else "{who} fails at {what}."
        play.tell(Checked(who, sentence, rating[0][0], rating, (("Difficulty", self.difficulty),)))
        if self.stakes and not won:
            play.say(who, "The cost: {}", self.stakes)
        return SUCCESS if won else FAILURE


class Contest(Deed, tag="contest"):
    group, main, has_form = "Checks", True, True

    target: Annotated[Ref, Meta(title="Against")]
    skill: str = "run"
    their_skill: str = "run"
    stakes: Stakes = ""

    def label(self, world: World) -> str:
        return "Opposed check"

    def options(self, world: World) -> Options:
        return {
            "target": by_name(each for each in living(world) if each.id != self.actor),
            "skill": skill_options(self.who(world)),
            "their_skill": skill_options(person(world, self.target)),
        }

    def rule(self, play: Play) -> Verdict:
        who, other = self.who(play.world), person(play.world, self.target)
        rating, against = skill_rating(play, who, self.skill), skill_rating(play, other, self.their_skill)
        won = check(play, who, total(rating), total(against), "the check", other)
        sentence = "{who} beats {other} at {what}." if won else "{who} loses to {other} at {what}."
        play.tell(Checked(who, sentence, rating[0][0], rating, against, other))
        if self.stakes and not won:
            play.say(who, "The cost: {}", self.stakes)
        return SUCCESS if won else FAILURE
