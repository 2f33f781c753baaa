"""What effects do as turns, rounds, fights and rests go by, and when they end.

`InTurns` calls these by itself. Another kind of fight calls them from its own steps. Where fighters have
no turns of their own, a round counts as everyone's turn.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from rulewright.engine.rpg.consequences import apply_consequences, trigger
from rulewright.engine.rpg.effects import end_effects, keep_effects, span_of
from rulewright.engine.rpg.mechanics import mechanics_of
from rulewright.engine.rules.modifiers import effects_on
from rulewright.engine.rules.play import Play
from rulewright.engine.state.effects import ActiveEffect, Span
from rulewright.engine.state.world import Character, Surroundings


def _counting_on(who: Character) -> Iterator[tuple[Character, Callable[[ActiveEffect], bool]]]:
    """Each bearer of effects that count this character's turns, with a test for those."""
    fight = who.world.fight
    for bearer in who.world.named(fight.fighters) if fight else [who]:
        for active in bearer.active_effects:
            if active.rounds and _counts(bearer, who, active):
                yield bearer, partial(_counts, bearer, who)
                break


def _counts(bearer: Character, who: Character, active: ActiveEffect) -> bool:
    return active.rounds > 0 and (active.turns_of or bearer.id) == who.id


def _count_down(play: Play, bearer: Character | Surroundings, is_due: Callable[[ActiveEffect], bool]) -> None:
    left = [
        replace(active, rounds=active.rounds - 1) if is_due(active) else active
        for active in bearer.active_effects
        if not (is_due(active) and active.rounds == 1)
    ]
    if tuple(left) != bearer.active_effects:
        keep_effects(play, bearer, tuple(left))


def _begin(bearer: Character | Surroundings, counts: Callable[[ActiveEffect], bool]) -> None:
    if any(counts(active) and not active.begun for active in bearer.active_effects):
        bearer.active_effects = tuple(
            replace(active, begun=True) if counts(active) else active for active in bearer.active_effects
        )


def turn_starts(play: Play, who: Character) -> None:
    """Effects that end at the start of this turn count down, and then theirs do what they do each round."""
    for bearer, counts in _counting_on(who):
        _count_down(play, bearer, lambda active: counts(active) and active.ends_at == "start")  # noqa: B023
        _begin(bearer, counts)
    if who.effects_in_force or play.world.surroundings:
        for effect, rank, level in effects_on(who):
            for _ in range(level if effect.each_round else 0):
                if not who.is_down:
                    apply_consequences(play, None, who, effect.each_round, effect.name, rank)


def turn_ends(play: Play, who: Character) -> None:
    """They save against what they can, and effects that this turn was begun under count down."""
    if who.active_effects:
        if not who.is_down:
            mechanics_of(play.world).saves(play, who)
        end_effects(play, who, lambda active: span_of(active, play.world) == "turn")
    for bearer, counts in _counting_on(who):
        _count_down(play, bearer, lambda active: counts(active) and active.begun and active.ends_at == "end")  # noqa: B023


def round_starts(play: Play, fighters: Sequence[Character], *, is_a_turn: bool = False) -> None:
    """With `is_a_turn`, everyone's turn starts too."""
    if surroundings := play.world.surroundings:
        _begin(surroundings, lambda active: active.rounds > 0)
    elif not any(who.effects_in_force or who.active_effects for who in fighters):
        return
    for who in fighters:
        if not who.is_down:
            trigger(play, "a round's start", who)
        if is_a_turn:
            turn_starts(play, who)


def round_ends(play: Play, fighters: Sequence[Character], *, is_a_turn: bool = False) -> None:
    """With `is_a_turn`, everyone's turn ends too."""
    if is_a_turn and any(who.active_effects for who in fighters):
        for who in fighters:
            turn_ends(play, who)
    if surroundings := play.world.surroundings:
        _count_down(play, surroundings, lambda active: active.rounds > 0 and active.begun)


def _outlast(play: Play, bearer: Character | Surroundings | None, *spans: Span) -> None:
    """A rest also outlasts any number of rounds."""

    def is_over(active: ActiveEffect) -> bool:
        return span_of(active, play.world) in spans or (active.rounds > 0 and "rest" in spans)

    if bearer and bearer.active_effects:
        end_effects(play, bearer, is_over)


def leave_fight(play: Play, who: Character) -> None:
    """It ends what lasts for the fight, and what others counted on their turns."""
    _outlast(play, who, "turn", "fight")
    for bearer, counts in _counting_on(who):
        if bearer is not who:
            end_effects(play, bearer, counts)
    if who.used_abilities:
        who.used_abilities = ()


def fight_ends(play: Play) -> None:
    _outlast(play, play.world.surroundings, "turn", "fight")


def rest(play: Play, resting: Iterable[Character]) -> None:
    """Call it from a game's rests. It ends what lasts no longer, and whatever an ability put on the scene."""
    for who in resting:
        _outlast(play, who, "turn", "fight", "rest")
        who.used_abilities = ()
    _outlast(play, play.world.surroundings, "turn", "fight", "rest")
    if surroundings := play.world.surroundings:
        end_effects(play, surroundings, lambda active: active.source and not active.seconds)


def pass_time(play: Play, seconds: int) -> None:
    """Call it whenever game time goes by outside a fight's rounds."""
    world = play.world
    if not world.fight:
        world.game.timekeeping.note(world, seconds)
    for bearer in [*world.cast, *filter(None, [world.surroundings])]:
        if any(active.seconds for active in bearer.active_effects):
            left = (
                replace(active, seconds=active.seconds - seconds) if active.seconds else active
                for active in bearer.active_effects
                if not 0 < active.seconds <= seconds
            )
            keep_effects(play, bearer, tuple(left))
