"""Whole checks, standard and pool: the dice, any second chance, and what they leave behind."""

from collections.abc import Sequence

from msgspec.structs import replace

from rulewright.engine import FAILURE, SUCCESS, Play, Verdict, step
from rulewright.games.malleus.charts import POOLS
from rulewright.games.malleus.creature import Creature
from rulewright.games.malleus.modifiers import spend_favours
from rulewright.games.malleus.pools import (
    Share,
    Wager,
    choose_dice,
    exhaust,
    pool_kinds,
    pool_modifiers,
    roll_pool,
)
from rulewright.games.malleus.rerolls import (
    FAILS,
    HAS_A_BANE,
    HAS_MADE,
    STAND,
    Way,
    ask_second_chance,
    take_second_chance,
)
from rulewright.games.malleus.rolls import Roll, Trial, conclude, mark_success, roll_standard, trial_of

MORALE = "Morale"


def _first_roll(play: Play, trial: Trial) -> tuple[Roll, Way]:
    """And what the roller means to do about it. Nothing is changed."""
    roll, who = roll_standard(play, trial), trial.who
    if not who or (roll.success and not roll.bane and not trial.is_two_edged):
        return roll, STAND
    outcome = HAS_MADE if trial.is_two_edged else HAS_A_BANE if roll.success else FAILS
    may_add = bool(trial.kinds) and not roll.critical
    return roll, ask_second_chance(play, who, trial.matter, trial.ability, outcome, aspects=may_add)


def _see_through(play: Play, trial: Trial, roll: Roll, way: Way) -> Roll:
    if way != STAND and (who := trial.who):
        chance = take_second_chance(play, who, trial.matter, way)
        if chance.reroll:
            roll = roll_standard(play, trial, repeat=1)
        elif chance.bonus:
            raised = roll.total + chance.bonus
            roll = roll._replace(success=raised >= trial.target, total=raised)
            play.say(who, "With {:+}, that is a {}.", chance.bonus, roll.verdict.name)
    return conclude(play, trial, roll)


def full_check(play: Play, trial: Trial) -> Roll:
    """With its total."""
    return _see_through(play, trial, *_first_roll(play, trial))


@step
def check(play: Play, trial: Trial) -> Roll:
    return full_check(play, trial).bare


def check_all(play: Play, trials: Sequence[Trial]) -> list[Roll]:
    """Everyone rolls at once, and each bears their own result."""

    def first(trial: Trial) -> tuple[Roll, Way]:
        roll, way = _first_roll(play, trial)
        return roll.bare if way == STAND else roll, way

    begun = zip(trials, play.each(trials, first), strict=True)
    return [_see_through(play, trial, roll, way).bare for trial, (roll, way) in begun]


@step
def pool_check(play: Play, who: Creature, wager: Wager, pools: Sequence[Share], purpose: str = "") -> Verdict:
    """Only the roll that stands exhausts dice."""
    shares = choose_dice(play, who, wager, pools)
    cast = roll_pool(play, who, wager, shares)
    if (verdict := cast.verdict) is not SUCCESS and any(each.dice for each in shares):
        outcome, morale = FAILS if verdict is FAILURE else HAS_A_BANE, purpose == MORALE
        way = ask_second_chance(play, who, wager.why, wager.ability, outcome, morale=morale, aspects=True)
        chance = take_second_chance(play, who, wager.why, way)
        if chance.reroll:
            cast = roll_pool(play, who, wager, shares, repeat=1)
            verdict = cast.verdict
        elif chance.bonus:
            verdict = replace(wager, dc=wager.dc - chance.bonus).verdict(cast.total)
            play.say(who, "With {:+}, that is a {}.", chance.bonus, verdict.name)
    exhaust(play, shares, cast)
    spend_favours(who, pool_kinds(who, pools[0].pool, wager.ability) | {purpose})
    if verdict is not FAILURE:
        mark_success(play, who, wager.ability)
    return verdict


def own(who: Creature, pool: str) -> Share:
    return Share(who.id, pool, who.constants.exhaust)


def saves(play: Play, who: Creature, ability: str, dc: int, why: str) -> bool:
    """A check of an ability, or of the pool so named."""
    if (pool := ability.lower()) in POOLS:
        wager = Wager(why, dc, pool_modifiers(play, who, pool))
        return pool_check(play, who, wager, [own(who, pool)]) is not FAILURE
    return check(play, trial_of(play, who, ability, dc, why=why)).success
