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
from rulewright.games.malleus.rerolls import is_hopeful, second_chance
from rulewright.games.malleus.rolls import Roll, Trial, conclude, mark_success, roll_standard, trial_of

MORALE = "Morale"


def full_check(play: Play, trial: Trial, roll: Roll | None = None) -> Roll:
    """With its total. `roll` is the first roll, if that has been made."""
    roll, who = roll or roll_standard(play, trial), trial.who
    if (roll.bane or not roll.success) and who and is_hopeful(play, who):
        matter = f"{trial.why} against {trial.against.name}" if trial.against else trial.why
        may_add = bool(trial.kinds) and not roll.critical
        chance = second_chance(play, who, matter, trial.ability, failed=not roll.success, aspects=may_add)
        if chance.reroll:
            roll = roll_standard(play, trial, repeat=1)
        elif chance.bonus:
            raised = roll.total + chance.bonus
            roll = roll._replace(success=raised >= trial.target, total=raised)
            play.say(who, "With {:+}, that is a {}.", chance.bonus, roll.verdict.name)
    return conclude(play, trial, roll)


@step
def check(play: Play, trial: Trial, roll: Roll | None = None) -> Roll:
    return full_check(play, trial, roll).bare


def check_all(play: Play, trials: Sequence[Trial]) -> list[Roll]:
    """Everyone rolls at once, and each bears their own result."""

    def first(trial: Trial) -> Roll:
        roll = roll_standard(play, trial)
        return roll if not roll.success and is_hopeful(play, trial.who) else roll.bare

    return [check(play, trial, roll) for trial, roll in zip(trials, play.each(trials, first), strict=True)]


@step
def pool_check(play: Play, who: Creature, wager: Wager, pools: Sequence[Share], purpose: str = "") -> Verdict:
    """Only the roll that stands exhausts dice."""
    shares = choose_dice(play, who, wager, pools)
    cast = roll_pool(play, who, wager, shares)
    verdict, morale = cast.verdict, purpose == MORALE
    if verdict is not SUCCESS and any(each.dice for each in shares) and is_hopeful(play, who, morale=morale):
        chance = second_chance(
            play, who, wager.why, wager.ability, failed=verdict is FAILURE, morale=morale, aspects=True
        )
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
