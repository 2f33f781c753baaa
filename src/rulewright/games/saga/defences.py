"""The four defences, and the choice among them."""

from collections.abc import Sequence

from rulewright.engine import Modifiers, total
from rulewright.engine.grid import distance
from rulewright.games.saga.content import HANDS, Technique
from rulewright.games.saga.hands import Grip, victims
from rulewright.games.saga.person import Person
from rulewright.games.saga.stepping import away

DODGE, PARRY, SHIELD, NONE = "dodge", "parry", "shield", "none"
NAMES = {
    DODGE: "Dodge",
    PARRY: "Parry",
    SHIELD: "Parry with the shield",
    "strength": "Strength",
    "fighting_mind": "Fighting Mind",
    NONE: "No defence",
}


def unaimed_rating(who: Person, defence: str, hands: Grip) -> Modifiers:
    """Before distance and armour, which depend on what it is against."""
    constants = who.constants
    if defence in (PARRY, SHIELD):
        tool = ("Shield", constants.shield) if defence == SHIELD else (hands.weapon.name, hands.weapon.parry)
        parts = (*who.rating(who.base("parry")), ("Parry", constants.parry), tool)
    else:
        parts = (
            ((NAMES[NONE], 0),) if defence == NONE else who.rating("speed" if defence == DODGE else defence)
        )
    return *parts, ("Weakening", who.weakening * constants.weakening), *who.penalties_on(None), *hands.penalty


def defence_rating(
    who: Person, defence: str, hands: Grip, technique: Technique, attacker: Person
) -> Modifiers:
    parts = unaimed_rating(who, defence, hands)
    if defence == PARRY and distance(who, attacker) != hands.weapon.distance:
        parts += (("Distance", who.constants.mismatch),)
    if technique.attack and who.armour:
        parts += ((who.armour.name, who.armour.defence),)
    return parts


def legal_defences(
    who: Person,
    hands: Grip,
    technique: Technique,
    attacker: Person,
    their_hands: Grip,
    earlier: Sequence[tuple[Person, str]] = (),
) -> list[str]:
    """`earlier` are this round's other attackers, each with the defence chosen against them."""
    legal: list[str] = []
    for listed in technique.defences:
        if listed == DODGE:
            dodged = [each for each, defence in earlier if defence == DODGE]
            legal += [DODGE] if who.can_move and away(who, [*dodged, attacker]) else []
        elif listed != PARRY:
            legal.append(listed)
        elif sum([defence in (PARRY, SHIELD) for _, defence in earlier]) < who.constants.parries:
            has_an_arm = not (who.wounds.left_arm.major and who.wounds.right_arm.major)
            unarmed = (
                hands.weapon.parries == "the unarmed" and their_hands.weapon.name == HANDS and has_an_arm
            )
            legal += [SHIELD] * hands.shield + [PARRY] * (hands.weapon.parries == "anything" or unarmed)
    return legal or [NONE]


def best_defence(who: Person, hands: Grip, technique: Technique, attacker: Person, legal: list[str]) -> str:
    """On a tie, one that does not give ground. A grappler does not Dodge out of their own grapple."""
    if DODGE in legal and victims(who):
        legal = [each for each in legal if each != DODGE] or legal
    return max(
        legal, key=lambda each: (total(defence_rating(who, each, hands, technique, attacker)), each != DODGE)
    )
