"""A Hand-to-Hand combat: starting one, its phases, and getting ready for it."""

from typing import Annotated, Literal

from msgspec import Meta

from rulewright.engine import (
    Action,
    Character,
    Fight,
    Option,
    Options,
    Play,
    Ref,
    World,
    by_name,
    start_fight,
)
from rulewright.engine.grid import face
from rulewright.games.saga.bouts import PairUp, foes
from rulewright.games.saga.calendar import calendar_of
from rulewright.games.saga.content import DAGGER, HANDS, SPEAR, SWORD, distance_name
from rulewright.games.saga.footwork import Footwork
from rulewright.games.saga.hands import release, victims
from rulewright.games.saga.person import Deed, Person, living, person
from rulewright.games.saga.ratings import Bases
from rulewright.games.saga.rounds import Actions

STEPS = {"pairing": PairUp(), "footwork": Footwork(), "actions": Actions()}
AS_THEY_STAND = 0


class Melee(Fight, tag="melee", kw_only=True):
    """Nobody has a turn: every step asks whoever it needs."""

    phase: Literal["pairing", "footwork", "actions"] = "pairing"
    pairs: tuple[tuple[str, str], ...] = ()
    line_up: int = AS_THEY_STAND
    """The distance that each bout starts at."""

    @classmethod
    def opener(cls, world: World) -> Action:
        """Those in the scene come first."""
        scene = calendar_of(world).scene
        able = [each.id for each in living(world) if not each.is_down]
        able.sort(key=lambda id: not (scene and id in scene.who))
        return Confront(tuple(able[:1]), tuple(able[1:2]))

    @property
    def standing(self) -> list[Person]:
        return [each for each in self.cast if not each.is_down]  # type: ignore[misc]

    def upkeep(self) -> Action:
        return STEPS[self.phase]

    def headline(self) -> str:
        return f"Round {self.round}" if self.round else "Pairing up"

    def pair(self, who: Person, enemy: Person) -> None:
        one, other = sorted((who.id, enemy.id), key=self.fighters.index)
        self.pairs += ((one, other),)
        if not who.at and who.line == enemy.line:
            who.line += SPEAR

    def part_the_fallen(self, play: Play) -> None:
        fallen = [each for each in self.cast if each.is_down and isinstance(each, Person)]
        for who in fallen:
            self._part(play, who)

    def _part(self, play: Play, who: Person) -> None:
        for victim in victims(who):
            release(play, who, victim)
        who.held_by = who.tackled_by = ()
        self.pairs = tuple([pair for pair in self.pairs if who.id not in pair])

    def take_places(self) -> None:
        """Two ranks, with a space between one bout and the next. Those who wait stand behind their side."""
        if self.line_up == AS_THEY_STAND:
            return
        standing, ground = self.standing, self.world.map
        places: dict[Person, tuple[int, int]] = {}
        row = 0
        for lone in sorted(standing, key=lambda each: -len(foes(each))):
            if lone not in places:
                near = lone.side == standing[0].side
                own, theirs = (0, self.line_up) if near else (self.line_up, 0)
                behind = 0 if foes(lone) else -SPEAR if near else SPEAR
                places[lone] = own + behind, row + len(foes(lone)) // 2
                places |= {each: (theirs, row + number) for number, each in enumerate(foes(lone))}
                row += len(foes(lone)) + 1
        for who, (x, _) in places.items():
            who.line, who.at = x, None
        for who, (x, y) in places.items() if ground else ():
            assert ground
            ground.place(
                who,
                near=(x + (ground.size[0] - self.line_up) // 2, y + max(0, (ground.size[1] - row + 1) // 2)),
            )
        for who in standing:
            for enemy in foes(who)[:1]:
                face(who, enemy)

    def admit(self, play: Play, character: Character) -> None:
        super().admit(play, character)
        self.queue = ()

    def release(self, play: Play, character: Character) -> None:
        """Wounds stay. What was dropped is picked up, and the rest wears off."""
        assert isinstance(character, Person)
        self._part(play, character)
        super().release(play, character)
        character.prone, character.weakening, character.out = False, 0, "no"
        character.penalties, character.dropped = (), ()


class Confront(Action, tag="confront"):
    group, main, has_form = "Fight", True, True

    one: Annotated[tuple[Ref, ...], Meta(title="One side")]
    other: Annotated[tuple[Ref, ...], Meta(title="The other side")]
    start: Annotated[int, Meta(title="They line up at")] = SPEAR

    def label(self, world: World) -> str:
        return "Start a fight"

    def note(self, world: World) -> str:
        """Arms cannot be taken up once it has begun."""
        unarmed = [who.name for id in self.one + self.other if not (who := person(world, id)).weapon]
        return f"Unarmed: {', '.join(unarmed)}" if unarmed else ""

    def options(self, world: World) -> Options:
        able = by_name(each for each in living(world) if not each.is_down)
        starts = [Option(each, f"{distance_name(each)} distance") for each in (SPEAR, SWORD, DAGGER)]
        return {"one": able, "other": able, "start": [*starts, Option(AS_THEY_STAND, "As they stand")]}

    def impossible(self, world: World) -> str | None:
        if world.fight:
            return "A fight is already under way."
        if not (self.one and self.other):
            return "A fight needs someone on each side."
        return None if set(self.one).isdisjoint(self.other) else "Nobody can be on both sides."

    def rule(self, play: Play) -> None:
        names = [f"{person(play.world, side[0]).name[:45]}’s side" for side in (self.one, self.other)]
        names[1] += " too" * (names[0] == names[1])
        for name, side in zip(names, (self.one, self.other), strict=True):
            for id in side:
                person(play.world, id).side = name
        melee = start_fight(play, self.one + self.other)
        assert isinstance(melee, Melee)
        melee.line_up = self.start


class BeforeAFight(Deed):
    group, has_form = "Arms", True

    def forbidden(self, who: Person) -> str | None:
        return "That is settled before a fight begins." if who.is_fighting else None


class Equip(BeforeAFight, tag="equip"):
    weapon: str = HANDS
    armour: str = ""
    shield: bool = False

    def label(self, world: World) -> str:
        return "Take up arms"

    def options(self, world: World) -> Options:
        who = self.who(world)
        weapons = who.book.weapons | ({who.weapon.name: who.weapon} if who.weapon else {})
        suits = who.book.armour | ({who.armour.name: who.armour} if who.armour else {})
        return {
            "weapon": [Option(name, f"{name}: {each.summary}") for name, each in weapons.items()],
            "armour": [
                Option("", "None"),
                *(Option(name, f"{name} {each.defence:+}") for name, each in suits.items()),
            ],
        }

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        if not (who.weapon and who.weapon.name == self.weapon):
            who.weapon = None if self.weapon == HANDS else who.book.weapons[self.weapon]
        if not (who.armour and who.armour.name == self.armour):
            who.armour = who.book.armour.get(self.armour)
        who.shield = self.shield
        play.say(
            who,
            "{who} now has: {}.",
            ", ".join(filter(None, (self.weapon, "shield" * self.shield, self.armour))),
        )


def equip(who: Person) -> Equip:
    return Equip(
        who.id, who.weapon.name if who.weapon else HANDS, who.armour.name if who.armour else "", who.shield
    )


class ChooseBases(BeforeAFight, tag="choose-bases"):
    bases: Bases = Bases()

    def label(self, world: World) -> str:
        return "Choose a fighting style"

    def note(self, world: World) -> str:
        return "Which skill each rating is built on"

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        who.bases = self.bases
        play.say(who, "{who} settles on a fighting style.")
