"""Odds as a Python value, and as a chart."""

import pickle
from fractions import Fraction
from math import comb
from xml.etree import ElementTree

import pytest

from rulewright import DiceError, odds
from rulewright.dice.chart import svg


def test_two_dice():
    found = odds("2d6")
    assert list(found.outcomes.items()) == [
        (total, Fraction(6 - abs(total - 7), 36)) for total in range(2, 13)
    ]
    assert (found.mean, found.cut_off) == (7, 0)
    assert found.spread == pytest.approx((35 / 6) ** 0.5)
    assert [found.at_least(total) for total in (-5, 10, 13)] == [1, Fraction(1, 6), 0]
    assert [found.at_most(total) for total in (1, 3, 12)] == [0, Fraction(1, 12), 1]


def test_the_mean_heeds_keeping():
    assert odds("2d20kh1").mean == Fraction(553, 40)


def test_rerolls_and_capped_explosions_are_exact():
    assert odds("1d6r<3").outcomes == dict.fromkeys(range(3, 7), Fraction(1, 4))
    assert odds("1d2x2=2").outcomes == {
        1: Fraction(1, 2),
        3: Fraction(1, 4),
        5: Fraction(1, 8),
        6: Fraction(1, 8),
    }


def test_a_repeating_reroll_stays_exact_where_the_order_of_dice_matters():
    found = odds("2d3rr1kh1r1=2", "foundry")
    # The higher of two dice showing 2 or 3 is 2 one time in four, and is then thrown again.
    assert found.outcomes == {1: Fraction(1, 12), 2: Fraction(1, 12), 3: Fraction(5, 6)}


def test_what_an_explosion_leaves_out_is_moved_onto_no_outcome():
    found = odds("1d6!")
    assert all(
        total % 6 and chance == Fraction(1, 6 ** (total // 6 + 1)) for total, chance in found.outcomes.items()
    )
    assert 0 < found.cut_off == 1 - sum(found.outcomes.values()) <= Fraction(1, 10**9)
    assert found.mean == sum(total * chance for total, chance in found.outcomes.items())


@pytest.mark.parametrize("text", ["+".join(["1d4!"] * 12), "(1d4!)d4!", "2d4!1!!2!3", "{2d6!+1d8!}kh2"])
def test_many_explosions_share_one_cut_off(text):
    assert 0 < odds(text).cut_off <= Fraction(1, 10**9)


def test_large_pools_are_answered():
    assert odds("100d20").mean == 1050
    at_least_ten_twenties = sum(comb(20, n) * 19 ** (20 - n) for n in range(10, 21))
    assert odds("20d20kh10").outcomes[200] == Fraction(at_least_ten_twenties, 20**20)
    assert odds("20d10!10>=8").outcomes[0] == Fraction(7, 10) ** 20


d6, d8 = odds("1d6"), odds("1d8")


@pytest.mark.parametrize(
    ("made", "text"),
    [
        (d6 + d6, "2d6"),
        (sum([d6, d6, d8]), "2d6+1d8"),
        (10 - d6, "10-1d6"),
        (2 * d6, "1d6*2"),
        (d8 / d6, "1d8/1d6"),
        (12 // d6, "12//1d6"),
        (d8 % 3, "1d8%3"),
        (d6**2, "1d6^2"),
        (2 ** (d6 - 3), "2^(1d6-3)"),
        (-d6, "-1d6"),
        (abs(d6 - d8), "abs(1d6-1d8)"),
        (d6 > d8, "1d6 > 1d8"),
        (d6 >= 3, "1d6 >= 3"),
        (d6 < 3, "1d6 < 3"),
        (d6 <= d8, "1d6 <= 1d8"),
        (d6.equals(d8), "1d6 == 1d8"),
    ],
)
def test_operators_mean_what_they_do_in_an_expression(made, text):
    assert made == odds(text)


def test_a_comparison_has_a_chance_but_no_truth():
    assert (d6 > d6).mean == Fraction(15, 36)
    assert d6 != d8
    with pytest.raises(TypeError, match="mean"):
        bool(d6 > 3)


def test_bad_operands_are_refused():
    with pytest.raises(DiceError, match="Division by zero"):
        d6 / (d6 - 1)
    with pytest.raises(TypeError):
        d6 + "1"


def test_a_distribution_can_cross_between_processes():
    found = odds("2d6!>5")
    copy = pickle.loads(pickle.dumps(found))
    assert (copy.outcomes, copy.cut_off, copy.notes) == (found.outcomes, found.cut_off, found.notes)


def drawn(named, at_least=False):
    return ElementTree.fromstring(svg(named, at_least))


def bar_heights(chart):
    bars = next(path for path in chart.iterfind("{*}path") if path.get("fill"))
    return [float(bar.split("v-")[1].split("h")[0]) for bar in bars.get("d").split("M")[1:]]


@pytest.mark.parametrize(("at_least", "ways"), [(False, [1, 2, 3, 2, 1]), (True, [9, 8, 6, 3, 1])])
def test_bars_are_as_tall_as_their_chances(at_least, ways):
    heights = bar_heights(drawn({"2d3": odds("2d3")}, at_least))
    assert [height / heights[-1] for height in heights] == pytest.approx(ways, rel=0.01)


def test_a_chart_keeps_its_user_s_text_as_text():
    name = '<script>"&\x00'
    chart = drawn({name: d6})
    assert '<script>"& ' in [text.text for text in chart.iterfind("{*}text")]
    assert chart.get("role") == "img"
    assert "mean 3.5" in chart.get("aria-label")
    assert {element.tag.split("}")[1] for element in chart.iter()} == {"svg", "text", "path"}
    assert not any("style" in element.attrib for element in chart.iter())


@pytest.mark.parametrize("text", ["5", "1d20000", "300d6", "1d100*1d100", "1d2*10^99", "10^99+1d6", "-1d6!"])
def test_a_chart_s_size_is_bounded(text):
    assert len(svg({text: odds(text), "1d6": d6})) < 8000
    assert 0 < len(bar_heights(drawn({text: odds(text)}))) <= 105


def test_a_distribution_draws_itself_in_a_notebook():
    assert d6._repr_svg_() == d6._repr_html_() == svg({"1d6": d6})
