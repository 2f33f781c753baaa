"""Project Shimmer's symbols and damage types. The figures are the book's, or worked by hand."""

from fractions import Fraction
from itertools import permutations

import pytest

from rulewright import DiceError, odds, roll


@pytest.mark.rule("shimmer.dice.sum", "shimmer.round_down")
def test_dice_are_summed_and_division_rounds_down():
    assert roll("3d6+7", dice=[2, 4, 5]).total == 18
    assert roll("1d10/4", dice=[10]).total == 2


@pytest.mark.rule("shimmer.dice.percent")
@pytest.mark.parametrize("text", ["d100", "d%"])
def test_a_percentile_roll_is_1_to_100(text):
    assert odds(text).outcomes == dict.fromkeys(range(1, 101), Fraction(1, 100))


@pytest.mark.rule("shimmer.dice.high")
def test_each_upward_arrow_keeps_the_next_highest_die():
    assert roll("2d20🔺", dice=[6, 17]).total == 17
    assert roll("4d6 🔺 🔺", dice=[5, 2, 6, 3]).total == 11
    assert odds("2d20🔺").mean == Fraction(553, 40)
    assert odds("2d4🔺-1d4").mean == Fraction(5, 8)


@pytest.mark.rule("shimmer.dice.low")
def test_each_downward_arrow_keeps_the_next_lowest_die():
    assert roll("4d6🔻🔻", dice=[5, 2, 6, 3]).total == 5
    assert odds("2d20🔻").mean == Fraction(287, 40)


@pytest.mark.rule("shimmer.dice.explode")
def test_the_top_face_is_rolled_again_and_added():
    assert roll("2d6❗", dice=[6, 3, 6, 2]).total == 17
    assert roll("2d6❗\ufe0f🔺", dice=[6, 3, 6, 2]).total == 14


@pytest.mark.rule("shimmer.dice.reroll")
def test_a_low_face_is_rerolled_once_and_the_new_one_stands():
    assert roll("1d20🔄🔄🔄", dice=[3, 1]).total == 1
    assert roll("1d20🔄🔄🔄", dice=[4]).total == 4
    assert odds("1d20🔄🔄🔄").mean == Fraction(471, 40)


@pytest.mark.parametrize("order", sorted({"".join(each) for each in permutations("🔺🔺❗🔄")}), ids=ascii)
def test_symbols_mean_reroll_then_compound_then_keep_in_any_order(order):
    # The replacement explodes, and the 1 that it adds is not rerolled.
    assert roll(f"4d6{order}", dice=[1, 5, 2, 3, 6, 1]).total == 12
    assert odds(f"4d6{order}") == odds("4d6ro<=1!!kh2")


@pytest.mark.parametrize("text", ["2d20🔺🔻", "2d6❗❗", "2d6❗🔺❗", "1d1❗", "5🔺"], ids=ascii)
def test_senseless_symbols_are_refused(text):
    with pytest.raises(DiceError):
        roll(text)


@pytest.mark.rule("shimmer.dice.type")
@pytest.mark.parametrize(
    ("code", "name"),
    {
        0x1F9EA: "acid",
        0x2744: "cold",
        0x1F4A2: "battering",
        0x26A1: "electric",
        0x1F525: "fire",
        0x1F9E0: "psychic",
        0x1F31F: "radiant",
        0x2623: "toxic",
        0x2620: "withering",
        0x1FA78: "wounding",
    }.items(),
)
def test_each_damage_type_has_a_symbol_and_a_label(code, name):
    for label in (chr(code), f" {chr(code)}\ufe0f", f"{chr(code)}\ufe0e", f" [{name.title()}]"):
        assert roll(f"2d6{label}", dice=[3, 4]).damage == {name: 7}


@pytest.mark.rule("shimmer.dice.type")
@pytest.mark.parametrize(
    ("text", "dice", "total", "damage"),
    [
        ("1d8+2🩸+1d4☠", [5, 3], 10, {"wounding": 7, "withering": 3}),
        ("1d6🔥+1d6❄+1🔥+2", [5, 3], 11, {"fire": 6, "cold": 3}),
        ("1d4-5🔥", [1], -4, {"fire": -4}),
        ("1d6[sneak]+2🔥", [5], 7, {"fire": 2}),
        ("1d6[sword][fire]", [5], 5, {"fire": 5}),
        ("1d20[bless]", [5], 5, {}),
        ("2d6🔥🔺", [5, 3], 5, {"fire": 5}),
        ("1d6*2🔥", [5], 10, {"fire": 10}),
        ("2*(1d8+2🩸+1d4☠)", [5, 3], 20, {"wounding": 14, "withering": 6}),
        ("(1d8🩸+1d4☠)/2", [5, 3], 4, {"wounding": 2, "withering": 1}),
        ("floor(1d8🩸/2)", [5], 2, {"wounding": 2}),
        ("(1d6🔥+2)❄", [5], 7, {"fire": 5, "cold": 2}),
        ("max(1d6🔥,1d6❄)", [2, 3], 3, {"cold": 3}),
        ("{1d6🔥,1d6❄}kh1", [2, 3], 3, {"cold": 3}),
        ("{2d6🔥+1d8❄}kh2", [2, 3, 8], 11, {"fire": 3, "cold": 8}),
    ],
    ids=ascii,
)
def test_a_label_covers_the_unlabelled_terms_to_its_left(text, dice, total, damage):
    result = roll(text, dice=dice)
    assert (result.total, result.damage) == (total, damage)
