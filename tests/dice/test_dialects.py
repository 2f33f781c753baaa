"""Where the tools disagree."""

import pytest

from rulewright import DiceError, odds, roll


@pytest.mark.parametrize(
    ("text", "default", "dialect", "other"),
    [
        ("3d6>4", ([4, 5, 6], 2), "roll20", ([4, 5, 6], 3)),
        ("1d6ro<2", ([2], 2), "roll20", ([2, 5], 5)),
        ("1d6r1", ([1, 1, 4], 4), "foundry", ([1, 1], 1)),
        ("3d6r2<4", ([1, 2, 1, 6], 2), "foundry", ([1, 2, 3, 1, 6], 10)),
        ("4d6k3", ([3, 3, 6, 1], 12), "avrae", ([3, 3, 6, 1], 6)),
        ("5d6kh3kl1", ([1, 2, 3, 4, 5], 3), "avrae", ([1, 2, 3, 4, 5], 13)),
        ("4d6kh3!", ([6, 2, 3, 4, 5], 18), "roll20", ([6, 2, 3, 4, 5], 15)),
        ("1d6!r1", ([1, 6], 6), "roll20", ([1, 6, 1, 6, 2], 14)),
        ("4d6>=5", ([5, 6, 1, 1], 2), "avrae", ([5, 6, 1, 1], 1)),
        ("{2d6+1d8}kh1", ([1, 2, 3], 3), "foundry", ([1, 2, 3], 6)),
        ("d%", ([100], 100), "avrae", ([0], 0)),
        ("-7/2", ([], -4), "avrae", ([], -3)),
    ],
)
def test_each_reading(text, default, dialect, other):
    assert roll(text, dice=default[0]).total == default[1]
    assert roll(text, dialect, dice=other[0]).total == other[1]


@pytest.mark.parametrize(
    ("text", "dialect", "dice", "total"),
    [
        ("3d6cs", "foundry", [6, 6, 1], 2),
        ("3d6cf", "foundry", [6, 6, 1], 1),
        ("3d6cs>=4", "foundry", [4, 5, 1], 2),
        ("3d6cs4cs5", "foundry", [4, 5, 6], 2),
        ("3d6cs>=4df<=2", "foundry", [4, 2, 1], -1),
        ("3d6cs>19cf1", "roll20", [6, 6, 1], 13),
        ("3d6>=10", "roll20", [6, 6, 6], 0),
        ("3d6>=10", "avrae", [6, 6, 6], 1),
        ("d6!>6", "roll20", [6, 1], 7),
        ("3d6x10", "foundry", [6, 6, 6], 18),
        ("5+1d20>=15", "roll20", [14], 5),
        ("5+1d20>=15", "avrae", [14], 1),
        ("1d6 > 3", "roll20", [3], 0),
        ("round(-2.5)", "Foundry", [], -2),
    ],
)
def test_a_dialect_settles_what_the_default_refuses(text, dialect, dice, total):
    assert roll(text, dialect, dice=dice).total == total


@pytest.mark.parametrize("dialect", ["roll20", "foundry", "avrae"])
@pytest.mark.parametrize("sign", "!xe")
def test_spellings_that_never_clash_work_everywhere(dialect, sign):
    assert roll(f"2d6{sign}d1", dialect, dice=[6, 1, 3]).total == 9


def test_roll20_marks_criticals():
    assert (
        roll("3d20cs>19cf", "roll20", dice=[19, 1, 5]).text == "3d20cs>19cf (19 critical, 1 fumble, 5) = 25"
    )


def test_avrae_s_percentile_die_shows_tens():
    assert list(odds("d%", "avrae").outcomes) == [0, 10, 20, 30, 40, 50, 60, 70, 80, 90]


@pytest.mark.parametrize(
    ("text", "tools"),
    [
        ("3d6>4", ["Roll20"]),
        ("3d6ro<3", ["Roll20"]),
        ("4d6r1k3+1d6r1", ["Foundry", "Avrae"]),
        ("4d6rr1kh3>=4", []),
        ("3d6 > 4", []),
    ],
)
def test_other_readings_are_noted_only_without_a_dialect(text, tools):
    for result in (roll(text), odds(text)):
        assert len(result.notes) == len(tools)
        assert all(tool in note for tool, note in zip(tools, result.notes, strict=True))
    assert roll(text, "roll20").notes == ()


def test_an_unknown_dialect_is_refused_with_the_choices():
    with pytest.raises(DiceError, match="roll20, foundry, avrae"):
        roll("1d6", "fantasy")


def test_an_explosion_is_endless_if_rerolls_leave_only_its_trigger():
    assert roll("1d2rr1!", dice=[2, 1]).total == 3
    with pytest.raises(DiceError, match="forever"):
        roll("1d2rr1!", "roll20")
