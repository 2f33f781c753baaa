"""What a fighter may declare in a round, and the rating that it has."""

from collections.abc import Iterator

from rulewright.engine import Modifiers, Value, total
from rulewright.engine.grid import distance
from rulewright.games.saga.bouts import in_reach, melee_in
from rulewright.games.saga.content import SPEAR, Technique
from rulewright.games.saga.hands import Change, Grip, grip, victims
from rulewright.games.saga.person import Person, person

STAND_UP, BREAK_HOLD, BREAK_TACKLE = "Stand Up", "Break Hold", "Break Tackle"
KILL, PASS, FLEE, SURRENDER = "Kill", "Pass", "Flee", "Surrender"
BREAKS = {BREAK_HOLD: "Hold", BREAK_TACKLE: "Tackle"}


class Move(Value, omit_defaults=True):
    action: str
    target: str | None = None
    change: Change = ""


def grip_for(who: Person, move: Move) -> Grip:
    technique = who.book.actions.get(move.action)
    return grip(who, move.change, grabbing=bool(technique and technique.grapples))


def bare_rating(who: Person, technique: Technique, hands: Grip) -> Modifiers:
    """Whatever the distance."""
    weapon = ((hands.weapon.name, hands.weapon.attack),) if technique.attack else ()
    return (
        *who.rating(who.base(technique.uses)),
        (technique.name, technique.modifier),
        *weapon,
        *hands.penalty,
    )


def action_rating(who: Person, technique: Technique, victim: Person, hands: Grip) -> Modifiers:
    matches = distance(who, victim) == (technique.distance or hands.weapon.distance)
    return *bare_rating(who, technique, hands), ("Distance", 0 if matches else who.constants.mismatch)


def can_use(who: Person, technique: Technique, victim: Person, hands: Grip, change: Change = "") -> bool:
    if not who.can_move and distance(who, victim) > (technique.distance or hands.weapon.distance):
        return False
    if technique.grapples:
        already = victim.held_by if technique.strong.condition == "held" else victim.tackled_by
        return hands.free >= 0 and (who.id not in already or change == "let go")
    return not (technique.strong.pushes and who.is_floored)


def techniques(who: Person, change: Change = "") -> Iterator[tuple[Move, int]]:
    """Each Attack and Set-up Action that is open to them, with its rating."""
    grips = {grabbing: grip(who, change, grabbing=grabbing) for grabbing in (False, True)}
    for victim in in_reach(who):
        for name, technique in who.book.actions.items():
            if can_use(who, technique, victim, hands := grips[technique.grapples], change):
                yield Move(name, victim.id, change), total(action_rating(who, technique, victim, hands))


def escapes(who: Person) -> Iterator[Move]:
    yield from (Move(BREAK_TACKLE, id) for id in who.tackled_by)
    yield from (Move(BREAK_HOLD, id) for id in who.held_by)
    if who.prone and not who.is_lame:
        yield Move(STAND_UP)


def _kills(who: Person) -> Iterator[Move]:
    reach = SPEAR if who.can_move else grip(who).weapon.distance
    for id in melee_in(who.world).fighters:
        each = person(who.world, id)
        if each.side != who.side and each.is_helpless and not each.dead and distance(who, each) <= reach:
            yield Move(KILL, id)


def legal_moves(who: Person) -> list[Move]:
    """Dropping something comes with passing, or with any action that it would help."""
    as_they_are = {(move.action, move.target): rating for move, rating in techniques(who)}
    moves = [*escapes(who), *(Move(*each) for each in as_they_are), *_kills(who), Move(PASS)]
    moves += [Move(FLEE)] if who.can_move and not in_reach(who) else []
    moves.append(Move(SURRENDER))
    hands = grip(who)
    held: dict[Change, object] = {
        "let go": victims(who),
        "shield": hands.shield,
        "weapon": hands.weapon is who.weapon,
    }
    for change in filter(held.get, held):
        changed = techniques(who, change)
        moves += [
            move for move, rating in changed if rating > as_they_are.get((move.action, move.target), -999)
        ]
        moves.append(Move(PASS, None, change))
    return moves
