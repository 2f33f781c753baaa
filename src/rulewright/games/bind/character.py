"""A character's sheet, and the figures that follow from it."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import Annotated, Literal, NamedTuple, Self

from msgspec import Meta

from rulewright import engine
from rulewright.engine import (
    Count,
    Gauge,
    Item,
    Modifiers,
    Money,
    Rating,
    Ref,
    Tags,
    Words,
    barred_from,
    figure_modifiers,
    kept,
    total,
    without,
)
from rulewright.games.bind.content import BOOK, Book, Constants
from rulewright.games.bind.gear import HANDS, Gear, Kit, Weapon
from rulewright.games.bind.knacks import Knack
from rulewright.games.bind.lives import Backstory
from rulewright.games.bind.spells import Formula, Invocation, Spell, invocation_of
from rulewright.games.bind.traits import SPHERES, Attribute, Feature, Skill, Traits, divided

BOOKKEEPING = {"section": "Bookkeeping"}
FATE_SPHERE_FP = 2

Wielding = tuple[Modifiers, int, Modifiers]
"""The Bonus, AP and Damage with a weapon, before load and effects."""


class Layer(NamedTuple):
    """One source of Damage Resistance."""

    name: str
    dr: int
    covering: int


class Character(engine.Character, tag="fighter", kw_only=True):
    overt = (
        "dead", "saved", "holds", "carrying", "ward", "post", "foe", "behind",
        "flying", "nerve", "task", "darkness", "cover", "high_ground", "room", "unaware",
    )  # fmt: skip

    buffers = ("fp",)

    hp: Annotated[Rating, Meta(title="HP")] = 6
    fp: Annotated[Count, Meta(title="FP")] = 0
    ap: Annotated[int, Meta(title="AP", ge=-9999, le=999)] = 0
    ep: Annotated[int, Meta(title="EP", ge=0, le=99999)] = 0
    mp: Annotated[Count, Meta(title="MP")] = 0
    xp: Annotated[int, Meta(title="Total XP", ge=0, le=99999)] = 0
    xp_unspent: Annotated[int, Meta(title="Unspent XP", ge=0, le=99999)] = 0
    race: Words = ""
    named: Annotated[bool, Meta(title="Named NPC", description="Gains FP by resting.")] = False
    features: tuple[Feature, ...] = ()
    legs: Count = 2
    hide: Annotated[Count, Meta(title="Natural armour's DR")] = 0
    hide_covering: Annotated[
        Count, Meta(title="Natural armour's Covering", description="0 for the usual.")
    ] = 0
    swarm: Annotated[Count, Meta(title="Swarm's full HP", description="0 for a single creature.")] = 0
    spread: Annotated[Count, Meta(title="Steps the swarm covers")] = 1

    saved: Annotated[bool, Meta(title="Saved from dying")] = False
    dead: bool = False
    epitaph: Annotated[Words, Meta(title="God and cause of death")] = ""
    prone: Annotated[Count, Meta(title="Speed Penalty from being prone or trapped")] = 0
    web: Annotated[Count, Meta(title="TN of the web that holds them")] = 0
    unaware: Annotated[bool, Meta(description="Does not dodge, and is open to a Sneak Attack.")] = False
    darkness: Annotated[Count, Meta(title="Problems with seeing", description="1 for darkness alone.")] = 0
    screams: Annotated[bool, Meta(title="Guided by screams")] = False
    enclosed: Annotated[bool, Meta(title="In an enclosed space")] = False
    room: Annotated[Count, Meta(title="Attackers there is room for")] = 99
    cover: Annotated[Count, Meta(title="Cover with no map")] = 0
    high_ground: Annotated[bool, Meta(title="On higher ground")] = False
    flying: Literal["no", "flying", "gliding"] = "no"
    holding_breath: bool = False
    breath_ep: Annotated[Count, Meta(title="EP from held breath", extra=BOOKKEEPING)] = 0
    nerve: Literal["fights", "hesitates", "hangs back"] = "fights"

    defence: Annotated[Words, Meta(title="Last defence used", extra=BOOKKEEPING)] = ""
    ploy: tuple[Attribute, Skill] | None = None
    holds: tuple[Ref, ...] = ()
    carrying: Ref | None = None
    ward: Ref | None = None
    post: Annotated[Words, Meta(title="Place guarded", extra=BOOKKEEPING)] = ""
    passed_by: tuple[Ref, ...] = ()
    foe: Ref | None = None
    """Whom they last attacked."""
    behind: Annotated[bool, Meta(title="Behind their foe", extra=BOOKKEEPING)] = False
    free_move: bool = False
    gap: Rating | None = None
    """In a retreat, how many Areas ahead they are."""
    caught: Annotated[bool, Meta(title="Caught this round", extra=BOOKKEEPING)] = False
    task: Annotated[Words, Meta(title="Item they are spending the round on", extra=BOOKKEEPING)] = ""
    effort: Annotated[
        Literal["none", "running", "other"], Meta(title="AP spent this round on", extra=BOOKKEEPING)
    ] = "none"
    sprinted: Annotated[bool, Meta(title="Sprinted all last round", extra=BOOKKEEPING)] = False
    surprise: Annotated[Count, Meta(title="AP lost to an ambush", extra=BOOKKEEPING)] = 0
    smelt: Annotated[bool, Meta(title="Has breathed the stench", extra=BOOKKEEPING)] = False

    mastered_weapon: Annotated[Words, Meta(title="Weapon Master’s weapon")] = ""
    specialities: Annotated[Tags, Meta(title="Specialist’s subjects")] = ()
    chosen_enemies: Tags = ()
    emphasis: Annotated[Words, Meta(title="Emphatic’s Descriptor and Action")] = ""
    kinds: Annotated[Tags, Meta(title="Counts as", description="For a Chosen Enemy.")] = ()
    surges: Annotated[Count, Meta(title="Adrenaline Surges this Interval", extra=BOOKKEEPING)] = 0
    surged: Annotated[bool, Meta(title="Has surged this round", extra=BOOKKEEPING)] = False
    rage: Annotated[Count, Meta(title="Rounds of a Berserker’s rage", extra=BOOKKEEPING)] = 0
    raged: Annotated[bool, Meta(title="Has raged this round", extra=BOOKKEEPING)] = False
    run_up: Annotated[Count, Meta(title="Steps of a Fast Charge", extra=BOOKKEEPING)] = 0
    grudge: Annotated[bool, Meta(title="Has a grudge to avenge", extra=BOOKKEEPING)] = False

    traits: Traits = Traits()
    kit: Kit = Kit()
    backstory: Annotated[Backstory, Meta(title="Code and Stories")] = Backstory()
    gold: Annotated[Money, Meta(title="Gold pieces")] = 0
    silver: Annotated[Money, Meta(title="Silver pieces")] = 0
    copper: Annotated[Money, Meta(title="Copper pieces")] = 0
    spells: Annotated[tuple[Spell, ...], Meta(max_length=50)] = ()
    composed: Annotated[tuple[Formula, ...], Meta(title="Composed spells", max_length=50)] = ()

    @kept()
    def book(self) -> Book:
        content: Book = self.world.content if self.world else BOOK
        return content

    @kept()
    def constants(self) -> Constants:
        return self.book.constants

    def about(self) -> Sequence["Character"]:
        """Their `company`, which in a fight is left unsifted for speed: they and the hidden are in it."""
        if (fight := self.world.fight) and self.id in fight.fighters:
            return self.world.named(fight.fighters)
        return self.company()

    def freshen(self) -> None:
        """At full HP and MP. A player's has all their Fate; an NPC, only what magic or a Knack gives."""
        self.hp = self.max_hp
        magic = self.traits.fate + FATE_SPHERE_FP + self.traits.charisma if self.traits.fate > 0 else 0
        self.fp = max(0, magic + total(self.from_knacks("FP")))
        self.fp = self.max_fp if self.pc else min(self.fp, self.max_fp)
        if self.max_mp:
            self.mp = self.max_mp

    @kept("known_abilities", "features")
    def knacks(self) -> Mapping[str, Knack]:
        names = *self.known_abilities, *["Snap Draw"] * ("snap draw" in self.features)
        return {name: self.book.knacks[name] for name in names if name in self.book.knacks}

    @property
    def knack_count(self) -> int:
        """Each of a Specialist's subjects is a Knack."""
        return len(self.knacks) + (len(self.specialities[1:]) if "Specialist" in self.knacks else 0)

    @kept("knacks", "specialities")
    def knack_additions(self) -> tuple[tuple[str, tuple[str, int]], ...]:
        """Each figure or tag that a Knack adds to, in lower case, with what it adds."""
        return tuple(
            (name.casefold(), (knack.name, by * (self.knack_count if knack.per_knack else 1)))
            for knack in self.knacks.values()
            for name, by in knack.adds
        )

    def from_knacks(self, *names: str) -> Modifiers:
        """What they add to a figure, or to a roll with these tags."""
        if not self.knack_additions:
            return ()
        wanted = {*map(str.casefold, names)}
        return tuple([part for name, part in self.knack_additions if name in wanted])

    def spells_within(self, levels: tuple[int, ...]) -> dict[str, Spell | Invocation]:
        """Their own first, then every common spell that these levels in the `SPHERES` allow."""
        listed = self.book.spells
        own: dict[str, Spell | Invocation] = {spell.name: spell for spell in self.spells}
        own |= {formula.name: invocation_of(formula) for formula in self.composed}
        own |= {name: listed[name] for name in self.known_abilities if name in listed and name not in own}
        return own | dict(self.book.common_spells(levels)) | own

    @kept("spells", "composed", "known_abilities", "traits")
    def spells_unaided(self) -> Mapping[str, Spell | Invocation]:
        """With no boon."""
        return self.spells_within(tuple(self.traits[sphere] for sphere in SPHERES))

    @kept("known_abilities", "kit", "belongings")
    def has_uses(self) -> bool:
        """Knacks and spells are never used as abilities are."""
        gear = *self.kit.items, *self.belongings
        others = {*self.known_abilities} - self.book.knacks.keys() - self.book.spells.keys()
        return bool(others) or any(item.use for item in gear)

    def mp_parts(self) -> Modifiers:
        spheres = sum(self.traits[sphere] > 0 for sphere in SPHERES)
        return ("Spheres", self.constants.mp_per_sphere * spheres), *self.from_knacks("MP")

    @kept("traits", "knacks", "specialities")
    def max_mp(self) -> int:
        """With 0, whatever MP they have are the GM's to give, and to limit."""
        return max(0, total(self.mp_parts()))

    @kept("hp", "dead")
    def is_down(self) -> bool:
        return self.hp <= 0 or self.dead

    @property
    def is_dying(self) -> bool:
        return self.hp <= 0 and not self.saved and not self.dead

    @property
    def can_react(self) -> bool:
        is_affected = self.effects_in_force or self.world.surroundings
        return not (self.is_down or self.unaware or (is_affected and barred_from(self, "reactions")))

    @kept("darkness", "in_the_dark")
    def problems_seeing(self) -> int:
        """An unlit square is one. The GM's count, if there is one, includes the darkness."""
        return self.darkness or int(self.in_the_dark)

    @property
    def speed(self) -> int:
        return self.traits.speed - self.prone

    def hp_parts(self) -> Modifiers:
        if self.swarm:
            return (("Swarm", self.swarm),)
        return ("Base", self.constants.hp), ("Strength", self.traits.strength), *self.from_knacks("HP")

    @kept("traits", "swarm", "knacks", "specialities")
    def max_hp(self) -> int:
        return max(1, total(self.hp_parts()))

    @property
    def regains_fate(self) -> bool:
        return self.pc or self.named or self.xp > 0

    def fp_parts(self) -> Modifiers:
        """Any NPC can store Fate, though most have none."""
        if not (self.regains_fate or self.fp):
            return ()
        own = ("Charisma", self.traits.charisma), *self.from_knacks("FP"), *figure_modifiers(self, "FP")
        if self.xp:
            return (f"XP ÷ {self.constants.xp_per_fp}", divided(self.xp, self.constants.xp_per_fp)), *own
        return ("Base", self.constants.npc_fp), *own

    @property
    def max_fp(self) -> int:
        return max(0, total(self.fp_parts()))

    def ap_parts(self) -> Modifiers:
        return (
            ("Base", self.constants.ap),
            ("Speed", self.traits.speed),
            ("Prone", -self.prone),
            *self.added_to("AP"),
            *((("Berserker", 1),) if self.rage else ()),
        )

    def step_parts(self) -> Modifiers:
        """How far 1 AP takes them."""
        effects = figure_modifiers(self, "Move")
        if self.flying != "no":
            return ("Flying", self.constants.flying_steps), ("Flight", self.traits.flight), *effects
        legs = self.constants.leg_steps if self.legs >= 4 else 0
        return ("Base", self.constants.steps), ("Athletics", self.traits.athletics), ("Legs", legs), *effects

    @property
    def steps(self) -> int:
        return max(0, total(self.step_parts()))

    @property
    def body_weight(self) -> int:
        return self.constants.body_weight * self.max_hp

    def own_weights(self) -> Modifiers:
        goods = ceil(sum(item.weight * item.count for item in self.belongings)) if self.belongings else 0
        coins = (self.gold + self.silver + self.copper) // self.constants.coins_per_weight
        parts = [("Gear", self.kit.weight + goods), ("Coins", coins), ("Hide", self.hide)]
        for feature in "wings", "web":
            if feature in self.features:
                parts.append((feature.title(), max(0, self.traits.strength)))
        if self.tentacle_pairs:
            parts.append(("Tentacles", self.tentacle_pairs))
        return tuple(parts)

    @property
    def tentacle_pairs(self) -> int:
        count = 2 + max(0, self.traits.strength + self.traits.dexterity)
        return divided(count, 2) if "tentacles" in self.features else 0

    def lightened(self) -> Modifiers:
        """What spells add to the load, or take from it. They take away no more than the EP."""
        ignored = max(-self.ep, total(figure_modifiers(self, "EP")))
        return *figure_modifiers(self, "Weight"), *([("EP ignored", ignored)] if ignored else [])

    def load_parts(self) -> Modifiers:
        parts = *self.own_weights(), ("EP", self.ep + self.breath_ep), *self.lightened()
        held = self.holds[self.tentacle_pairs :]
        for id in (*held, self.carrying) if self.carrying else held:
            parts += (("A body", self.world.character(id).body_weight),)
        return parts

    @property
    def load(self) -> int:
        return total(self.load_parts())

    @kept("kit", "belongings", "gold", "silver", "copper", "hide", "features", "traits")
    def own_weight(self) -> int:
        return total(self.own_weights())

    @property
    def load_penalty(self) -> int:
        is_plain = not (self.holds or self.carrying or self.active_effects)
        load = self.own_weight + self.ep + self.breath_ep if is_plain else max(0, self.load)
        return -(load // self.hp if self.hp > 0 else load)

    def added_to(self, figure: Literal["AP", "Damage"]) -> Modifiers:
        """By effects; and by load, under the switch that reads it that way."""
        if not (world := self.world):
            return ()
        load = (("Load", self.load_penalty),) if world.switches["load_penalty"] == "attributes" else ()
        return load + figure_modifiers(self, figure) if self.effects_in_force or world.surroundings else load

    @kept("traits")
    def base_damage(self) -> Modifiers:
        return ("Base", self.constants.damage), ("Strength", self.traits.strength)

    @kept("kit", "hide", "hide_covering", "features")
    def layers(self) -> tuple[Layer, ...]:
        natural = self.constants.natural_covering
        layers = [Layer(suit.name, suit.dr, suit.covering)] if (suit := self.kit.armour) else []
        if self.hide:
            layers.append(Layer("Natural armour", self.hide, self.hide_covering or natural))
        if "undead" in self.features:
            layers.append(Layer("Undead", self.constants.undead_dr, natural))
        return tuple(layers)

    def too_heavy(self, item: Gear) -> int:
        """A held item may weigh half the bearer's full HP in two hands, or a quarter in one."""
        in_one_hand = self.kit.hands_used >= HANDS or (isinstance(item, Weapon) and item.strapped)
        return min(0, divided(self.max_hp, 4 if in_one_hand else 2) - item.heft)

    def wielding(self, weapon: Weapon) -> Wielding:
        cramped = -max(0, min(weapon.damage, weapon.heft)) if self.enclosed else 0
        bonus = (
            ("Dexterity", self.traits.dexterity),
            ("Melee", self.traits.melee),
            (weapon.name, weapon.attack),
            ("Too heavy", self.too_heavy(weapon)),
            ("Enclosed", cramped),
        )
        return bonus, weapon.cost, (*self.base_damage, (weapon.name, weapon.damage))

    @kept("kit", "traits", "max_hp", "enclosed")
    def wielded(self) -> Mapping[str, Wielding]:
        """For each weapon in hand, by name."""
        return {name: self.wielding(weapon) for name, weapon in self.kit.weapons.items()}

    @property
    def in_plate(self) -> bool:
        return self.kit.armour is not None and self.kit.armour.plate

    @property
    def is_hurt(self) -> bool:
        return self.hp != self.max_hp

    def gauges(self) -> list[Gauge]:
        gauges = [Gauge("HP", self.hp, self.max_hp, "hp")]
        if (max_fp := self.max_fp) or self.fp:
            gauges.append(Gauge("FP", self.fp, max_fp, "fp"))
        if self.max_mp:
            gauges.append(Gauge("MP", self.mp, self.max_mp, "mp"))
        if self.world and self.is_fighting:
            gauges.append(Gauge("AP", self.ap, total(self.ap_parts()), "ap"))
        return gauges

    def conditions(self) -> list[str]:
        if self.is_down:
            return ["dead" if self.dead else "unconscious" if self.saved else "dying"]
        names = ", ".join(self.world.character(id).name for id in self.holds)
        burden = self.world.character(self.carrying).name if self.carrying else ""
        guarded = self.world.character(self.ward).name if self.ward else self.post
        present = {
            "webbed" if self.web else "prone": self.prone,
            f"grappling {names}": names,
            f"carrying {burden}": burden,
            f"guarding {guarded}": guarded,
            "fleeing" if self.concealed else f"fleeing, gap {self.gap}": self.gap is not None,
            f"busy with {self.task}": self.task,
            self.flying: self.flying != "no",
            self.nerve: self.nerve != "fights",
            "unaware": self.unaware,
            "in darkness": self.darkness and not self.in_the_dark,
            "enclosed": self.enclosed,
            f"cover +{self.cover}": self.cover,
            "higher ground": self.high_ground,
            "holding breath": self.holding_breath,
            "free move": self.free_move,
            "berserk": self.rage,
            f"{self.ep + self.breath_ep} EP": self.ep + self.breath_ep,
            f"load −{-self.load_penalty}": not self.concealed and self.load_penalty,
        }
        return [condition for condition, holds in present.items() if holds]

    def gear_in_use(self) -> list[Item]:
        return [*self.kit.in_use, *self.belongings]

    def problems(self) -> Iterator[str]:
        """AP have no maximum: the gauge shows what a round starts with."""
        yield from self.book.unknown_names(self.kit)
        mana = "MP", self.mp, self.max_mp or self.mp
        for name, value, most in ("HP", self.hp, self.max_hp), ("FP", self.fp, self.max_fp), mana:
            if value > most:
                yield f"{name} is {value}, above its maximum of {most}."

    def reconcile(self) -> None:
        if self.is_down:
            drop_out(self)
        else:
            self.saved = False

    def outline(self) -> Self:
        outline = super().outline()
        outline.hp = 0 if self.hp <= 0 else self.constants.hp - self.is_hurt
        outline.prone, outline.web = min(self.prone, 1), min(self.web, 1)
        outline.gap = None if self.gap is None else 0
        outline.kit = Kit(tuple(Weapon(name=name, place="hand") for name in self.kit.weapons))
        return outline


def break_hold(one: Character, other: Character) -> None:
    one.holds, other.holds = without(one.holds, other.id), without(other.holds, one.id)


def drop_out(who: Character) -> None:
    """End whatever they were keeping up, on falling or on leaving a fight."""
    for id in who.holds:
        break_hold(who, who.world.character(id))
    for other in who.about():
        if other.foe == who.id and not other.hidden:
            other.foe, other.behind = None, False
    if who.ward or who.post or who.passed_by:
        who.ward, who.post, who.passed_by = None, "", ()
    if who.foe or who.behind:
        who.foe, who.behind = None, False
    if who.gap is not None or who.task or who.free_move or who.holding_breath:
        who.gap, who.task, who.free_move, who.holding_breath = None, "", False, False
    if who.is_down and (who.carrying or who.flying != "no"):
        who.carrying, who.flying = None, "no"
    if who.is_down and who.swarm:
        who.dead = True


World = engine.World[Character, Book]
Play = engine.Play[World]
