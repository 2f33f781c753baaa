from fractions import Fraction

import pytest

from rulewright.engine import SUCCESS
from rulewright.engine.forecast import forecast
from rulewright.engine.live import Live, Waiting
from rulewright.testing import scripted
from tests.engine.duel import Round, duel


class Nobody:
    """Hands that supply nothing, so that everything is waited for."""

    def dice(self, need):
        return None

    def answer(self, need, question):
        return None


def waits(world, tape):
    play = Live(world, Nobody(), tuple(tape))
    with pytest.raises(Waiting) as waiting:
        Round().rule(play)
    world.rollback()
    return waiting.value.needs, [line.text for line in play.lines]


def at_the_secret_choice(world):
    [footwork], _ = waits(world, [])
    tape = [footwork.thrown([1, 3, 5, 6], typed=True)]
    [move], _ = waits(world, tape)
    return [*tape, move.answered(0, by_hand=True)]


def test_the_first_round_of_the_guides_duel():
    world = duel()
    picks = [1, "bash", "quick", "parry", "dodge", 1, "body"]
    with scripted(world, 1, 3, 5, 6, 2, 7, 4, 8, 1, 1, pick=picks) as play:
        Round().rule(play)
    ella, morten = world.character("ella"), world.character("morten")
    assert (ella.at, morten.at) == ((2, 0), (4, 0))
    assert ella.minors == ("body",)
    assert morten.penalties == (("control", -3), ("strength", -3), ("open", -2))


def test_both_are_asked_at_once_and_nothing_is_told_until_both_have_chosen():
    world = duel()
    tape = at_the_secret_choice(world)
    (hers, his), _ = waits(world, tape)
    assert (hers.key.who, his.key.who, hers.sealed) == ("ella", "morten", True)
    assert waits(world, [*tape, his.answered(1, by_hand=True)]) == ((hers,), [])
    _, told = waits(world, [*tape, his.answered(1, by_hand=True), hers.answered(0, by_hand=True)])
    assert told == ["Ella chose bash, Morten quick."]


def test_an_options_odds_know_the_past_but_not_the_sealed_choice():
    world = duel()
    tape = at_the_secret_choice(world)
    (hers, _), _ = waits(world, tape)
    (_, his), _ = waits(world, [*tape])
    [his_later], _ = waits(world, [*tape, hers.answered(1, by_hand=True)])
    assert his_later.past == his.past
    bash = forecast(world, Round(), given=(*hers.past, hers.answered(0, by_hand=True)))
    # At Sword distance her Bash is 6 against his Parry of 2: six dice, and any 7 or 8 wins.
    [strong] = [each.chance for each in bash.verdicts if (each.who, each.verdict) == ("ella", SUCCESS)]
    assert strong == 1 - Fraction(6, 8) ** 6
