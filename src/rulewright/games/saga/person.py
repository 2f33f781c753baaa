"""A character's sheet, and the ratings that follow from it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta

from rulewright import engine
from rulewright.engine import (
    Character,
    Count,
    Gauge,
    Modifiers,
    Name,
    Rating,
    Ref,
    Timed,
    Value,
    Words,
    World,
)
from rulewright.games.saga.content import Armour, Book, Constants, Weapon
from rulewright.games.saga.ratings import (
    EITHER,
    HAND_TO_HAND,
    MOTIVATIONS,
    PAIR_TOTAL,
    PAIRS,
    TITLES,
    Bases,
    FightingSkill,
    Motivations,
    Skills,
)

Part = Literal["head", "body", "left_arm", "right_arm", "left_leg", "right_leg"]
PARTS: tuple[Part, ...] = get_args(Part)

Story = Annotated[str, Meta(max_length=2000, extra={"section": "Story"})]
IN_A_FIGHT = {"section": "In a fight"}


def spoken(part: str) -> str:
    return part.replace("_", " ")


class Wound(Value):
    """All the wounds on one body part."""

    minor: Annotated[int, Meta(ge=0, le=2)] = 0
    major: Count = 0
    successes: Annotated[Count, Meta(title="Healing successes")] = 0
    ahead: Annotated[tuple[int, ...], Meta(max_length=20)] = ()
    """In how many days each success that was rolled ahead comes."""

    def __bool__(self) -> bool:
        return bool(self.minor or self.major)

    def __str__(self) -> str:
        counts = (self.major, "Major"), (self.minor, "Minor")
        return ", ".join(f"{count} {name}" for count, name in counts if count) or "unhurt"


class Wounds(Value, dict=True):
    head: Wound = Wound()
    body: Wound = Wound()
    left_arm: Wound = Wound()
    right_arm: Wound = Wound()
    left_leg: Wound = Wound()
    right_leg: Wound = Wound()

    def __getitem__(self, part: Part) -> Wound:
        wound: Wound = getattr(self, part)
        return wound

    @cached_property
    def hurt(self) -> tuple[Part, ...]:
        return tuple([part for part in PARTS if self[part]])


class Penalty(Timed):
    source: Name
    by: Rating
    skills: tuple[FightingSkill, ...] = ()
    """With none, it falls on every defence."""

    @property
    def name(self) -> str:
        return self.source if self.skills else f"Open from {self.source}"


class Drive(Value):
    """A Driving Motivation."""

    topic: Name
    motivation: Words
    context: Words = ""
    rating: Annotated[Rating, Meta(title="The talker's skill rating")] = 0

    @property
    def name(self) -> str:
        return f"{self.topic} ({self.context})" if self.context else self.topic


class Person(Character, tag="person", kw_only=True):
    main: Annotated[bool, Meta(title="Main character")] = False
    important: Annotated[bool, Meta(description="At risk from a plague, like a main character.")] = False
    dead: bool = False
    aided: Annotated[bool, Meta(title="Given medical aid")] = False
    minutes: Annotated[Count, Meta(title="Minutes without aid")] = 0
    shield: bool = False
    left_handed: bool = False
    terrain: Annotated[Words, Meta(title="Terrain for Survive")] = ""
    heard: Annotated[Count, Meta(title="Appeals heard in this Discussion")] = 0

    home: Story = ""
    station: Story = ""
    ties: Story = ""
    backstory: Story = ""
    goals: Story = ""

    prone: Annotated[bool, Meta(extra=IN_A_FIGHT)] = False
    weakening: Annotated[Count, Meta(extra=IN_A_FIGHT)] = 0
    dropped: Annotated[tuple[Literal["weapon", "shield"], ...], Meta(extra=IN_A_FIGHT)] = ()
    out: Annotated[Literal["no", "surrendered", "fled"], Meta(extra=IN_A_FIGHT)] = "no"
    defence: Annotated[Words, Meta(title="Favoured defence", extra=IN_A_FIGHT)] = ""
    held_by: tuple[Ref, ...] = ()
    tackled_by: tuple[Ref, ...] = ()

    skills: Skills = Skills()
    motivations: Motivations = Motivations()
    bases: Bases = Bases()
    weapon: Weapon | None = None
    armour: Armour | None = None
    wounds: Wounds = Wounds()
    penalties: Annotated[tuple[Penalty, ...], Meta(max_length=100)] = ()
    drives: Annotated[tuple[Drive, ...], Meta(title="Driving Motivations", max_length=500)] = ()

    @property
    def book(self) -> Book:
        book: Book = self.world.content
        return book

    @property
    def constants(self) -> Constants:
        return self.book.constants

    @property
    def weapon_arm(self) -> Part:
        return "left_arm" if self.left_handed else "right_arm"

    def is_vital(self, part: Part) -> bool:
        return part == "head" or (part == "body" and self.world.switches["body_major"] == "as_head")

    @property
    def is_helpless(self) -> bool:
        return bool(self.wounds.head.major or (self.wounds.body.major and self.is_vital("body")))

    @property
    def is_dying(self) -> bool:
        return self.is_helpless and not (self.aided or self.dead)

    @property
    def is_lame(self) -> bool:
        return bool(self.wounds.left_leg.major or self.wounds.right_leg.major)

    @property
    def is_floored(self) -> bool:
        return self.prone or self.is_lame or bool(self.tackled_by)

    @property
    def can_move(self) -> bool:
        return not (self.is_floored or self.held_by)

    @property
    def is_down(self) -> bool:
        return self.dead or self.out != "no" or self.is_helpless

    @property
    def is_hurt(self) -> bool:
        return bool(self.wounds.hurt)

    def base(self, uses: str) -> str:
        """The skill that a rating is built on."""
        if uses not in EITHER:
            return uses
        chosen: str = getattr(self.bases, uses)
        first, second = EITHER[uses]
        return chosen if chosen != "best" else first if self.skills[first] >= self.skills[second] else second

    def rating(self, skill: str) -> Modifiers:
        parts: Modifiers = ((TITLES[skill], self.skills[skill]),)
        if skill not in HAND_TO_HAND:
            return parts
        if minors := self.wounds.head.minor:
            count = minors if self.world.switches["repeats"] == "stack" else 1
            parts += (("Head wound", count * self.constants.head_minor),)
        if self.held_by and skill in ("speed", "strength"):
            parts += (("Held", self.constants.grappled),)
        if self.tackled_by and skill != "fighting_mind":
            parts += (("Tackled", self.constants.grappled),)
        return parts + self.penalties_on(skill) if self.penalties else parts

    def penalties_on(self, skill: str | None) -> Modifiers:
        """With no skill, those on every defence."""
        found = [
            (each.name, each.by)
            for each in self.penalties
            if (skill in each.skills if skill else not each.skills)
        ]
        if self.world.switches["repeats"] == "stack":
            return tuple(found)
        return tuple(dict(sorted(found, key=lambda each: -each[1])).items())

    def gauges(self) -> list[Gauge]:
        """A Major counts as the two Minors that make one."""
        wounds = sum(self.wounds[part].minor + 2 * self.wounds[part].major for part in self.wounds.hurt)
        return [Gauge("Wounds", wounds, None, rises=True)]

    def conditions(self) -> list[str]:
        if self.dead:
            return ["dead"]
        states = (
            self.out != "no" and self.out,
            self.is_helpless and "helpless",
            self.is_dying and f"dying: {self.constants.minutes_to_live - self.minutes} minutes left",
            (self.prone or self.is_lame) and "prone",
            *(f"held by {self.world.character(id).name}" for id in self.held_by),
            *(f"tackled by {self.world.character(id).name}" for id in self.tackled_by),
            *(f"{spoken(part)}: {self.wounds[part]}" for part in self.wounds.hurt),
            *(
                f"{', '.join(TITLES[skill] for skill in each.skills) or 'defences'} {each.by:+}"
                + (" (last round)" if each.rounds == 1 else "")
                for each in self.penalties
            ),
            self.weakening and f"Weakening {self.weakening * self.constants.weakening:+}",
            *(f"dropped {each}" for each in self.dropped),
        )
        return [str(each) for each in states if each]

    def problems(self) -> Iterator[str]:
        for left, right in PAIRS:
            if (both := self.motivations[left] + self.motivations[right]) > PAIR_TOTAL:
                yield f"{left.title()} and {right.title()} add up to {both}, and the most is {PAIR_TOTAL}."
        for drive in self.drives:
            if drive.motivation not in MOTIVATIONS:
                yield f"{drive.motivation!r} is not a motivation. Choose from: {', '.join(MOTIVATIONS)}."

    def reconcile(self) -> None:
        if not self.is_helpless:
            self.aided, self.minutes = False, 0


def person(world: World, id: str) -> Person:
    return world.get(Person, id)


def living(world: World) -> list[Person]:
    return [each for each in world.cast if isinstance(each, Person) and not each.dead]


class Deed(engine.Deed[Person]):
    """What a character does outside the rounds of a fight."""

    def barred(self, world: World) -> str | None:
        who = self.who(world)
        if who.dead or who.is_helpless:
            return f"{who.name} is {'dead' if who.dead else 'helpless'}."
        return self.forbidden(who)
