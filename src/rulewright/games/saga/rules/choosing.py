"""The secret choice of an action, and how it is usually made."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from rulewright.engine import Question, Result, is_apt, total
from rulewright.engine.grid import spot
from rulewright.games.saga.character import Character, Play
from rulewright.games.saga.content import Technique
from rulewright.games.saga.rules.blows import FREE, STRONG, STUCK, WEAK, Blow, breaks_free, strike
from rulewright.games.saga.rules.bouts import foes, in_reach
from rulewright.games.saga.rules.defences import best_defence, legal_defences
from rulewright.games.saga.rules.hands import grip
from rulewright.games.saga.rules.moves import (
    BREAKS,
    KILL,
    PASS,
    SURRENDER,
    USE,
    Move,
    action_rating,
    can_use,
    escapes,
    legal_moves,
    use_of,
    uses,
)
from rulewright.games.saga.rules.stepping import distances

CHANGES = {"let go": "Letting go", "shield": "Dropping the shield", "weapon": "Dropping the weapon"}

LEAST_EDGES = {"a Major where you choose": -1, "a random wound": 1}
"""For each deciding wound, the edge at which it is usually worth trying."""


def worded(who: Character, move: Move) -> str:
    if move.action == USE:
        return use_of(who, move).label(who.world)
    target = who.world.character(move.target).name if move.target else ""
    words = f"{move.action} {target}" if move.action == KILL else move.action
    words += f" against {target}" if target and move.action != KILL else ""
    return f"{words}, {CHANGES[move.change].lower()}" if move.change else words


class WhatToDo(Question[Move]):
    why = "action"

    who: Character

    def text(self) -> str:
        where = distances(self.who, spot(self.who))
        return f"What does {self.who.name} do?" + (f" {where}." if where else "")

    def options(self) -> list[Move]:
        return legal_moves(self.who)

    def label(self, option: Move) -> str:
        if option.action == USE:
            summary = use_of(self.who, option).data(self.who).summary
            return f"{worded(self.who, option)}\n{summary}".strip()
        if not (technique := self.who.book.actions.get(option.action)):
            return worded(self.who, option)
        victim = self.who.world.character(option.target or "")
        rating = total(Blow(self.who, option, victim).rating())
        against = f" against {victim.name}" if len(foes(self.who)) > 1 else ""
        change = f", {CHANGES[option.change].lower()}" if option.change else ""
        effects = f"Strong: {technique.strong.summary}. Weak: {technique.weak.summary}."
        return f"{option.action} {rating}{against}{change}\n{effects}"

    def group(self, option: Move) -> str:
        enemies = in_reach(self.who)
        if option.change:
            return CHANGES[option.change]
        if option.action == USE:
            return "Abilities and items"
        if not (technique := self.who.book.actions.get(option.action)):
            return "Other" if enemies and option.action in (PASS, SURRENDER, KILL) else ""
        if len(enemies) > 1:
            return f"Against {self.who.world.character(option.target or '').name}"
        return "" if technique.attack else "Set-up Actions"

    def outlook(self, option: Move) -> Callable[[Play], Result] | None:
        who = self.who
        if option.action == USE:
            return use_of(who, option)
        if option.action in BREAKS:
            return lambda play: FREE if breaks_free(play, who, option, Move(PASS)) else STUCK
        if option.action in who.book.actions:
            blow = Blow(who, option, who.world.character(option.target or ""))
            return lambda play: STRONG if strike(play, blow) else WEAK
        return None

    def usage(self, option: Move) -> str:
        return option.ability or option.action

    def usual(self) -> Move:
        return usual_move(self.who)


def edges(
    who: Character, techniques: Iterable[Technique], victim: Character
) -> Iterator[tuple[Technique, int]]:
    """Each action that can be taken, and by how much it outrates the defence that it will meet."""
    theirs = grip(victim)
    to_beat: dict[object, int] = {}
    for technique in techniques:
        hands = grip(who, grabbing=technique.grapples)
        if can_use(who, technique, victim, hands):
            if (kind := (technique.attack, technique.defences)) not in to_beat:
                legal = legal_defences(victim, theirs, technique, who, hands)
                _, to_beat[kind] = best_defence(victim, theirs, technique, who, legal)
            yield technique, total(action_rating(who, technique, victim, hands)) - to_beat[kind]


def plain_attack(who: Character, victim: Character) -> Move | None:
    """One that wounds even when it is weak."""
    for technique in who.book.actions.values():
        if technique.weak.wound and can_use(who, technique, victim, grip(who, grabbing=technique.grapples)):
            return Move(technique.name, victim.id)
    return None


def best_set_up(who: Character, victim: Character) -> Move | None:
    """The one most likely to be strong, of those that lower the skill behind the victim's defence."""
    attack = next((action for action in who.book.actions.values() if action.attack), None)
    if attack is None or who.weakening >= 3:
        return plain_attack(who, victim)
    blow = Blow(who, Move(attack.name, victim.id), victim)
    skill = "speed" if blow.best_of(blow.defences()) == "dodge" else victim.base("parry")
    lowering = [
        action
        for action in who.book.actions.values()
        if skill in action.strong.skills or (action.grapples and skill == "speed")
    ]
    found = {action.name: edge for action, edge in edges(who, lowering, victim)}
    return Move(max(found, key=found.__getitem__), victim.id) if found else plain_attack(who, victim)


def apt_ability(who: Character) -> Move | None:
    """One that they know or that an item gives, by the engine's rule of thumb."""
    return next(
        (move for move in uses(who) if is_apt(use_of(who, move), who, could_attack=bool(in_reach(who)))), None
    )


def usual_move(
    who: Character,
    least_edges: Mapping[str, int] = LEAST_EDGES,
    otherwise: Callable[[Character, Character], Move | None] = best_set_up,
) -> Move:
    """A deciding wound if there is the edge for it; then getting free; then whatever else can be done."""
    if who.is_barred("actions"):
        return Move(PASS)
    if who.has_uses and (apt := apt_ability(who)):
        return apt
    victim = None
    if enemies := in_reach(who):
        victim = max(enemies, key=lambda enemy: len(enemy.wounds.hurt)) if len(enemies) > 1 else enemies[0]
        actions = who.book.actions.values()
        deciding = [each for wound in least_edges for each in actions if each.strong.wound == wound]
        for technique, edge in edges(who, deciding, victim):
            if edge >= least_edges[technique.strong.wound]:
                return Move(technique.name, victim.id)
    if move := next(escapes(who), None) or (victim and otherwise(who, victim)):
        return move
    # Two who can neither move nor reach each other would wait for ever.
    hopeless = who.is_lame and foes(who) and all(foe.is_lame for foe in foes(who))
    return Move(SURRENDER if hopeless else PASS)
