"""Standard checks, pools, opposed checks and rerolls. Numbered examples and odds are the guide's."""

import json
from fractions import Fraction
from itertools import product

import pytest

from rulewright.engine import SUCCESS, chances
from rulewright.engine.drivers.forecast import forecast
from rulewright.engine.rules.actions import invalid
from rulewright.games.malleus import GAME
from rulewright.games.malleus.actions.abilities import Cast
from rulewright.games.malleus.actions.calls import CallCheck, Encumbrance
from rulewright.games.malleus.actions.checks import Check, Contest, PoolCheck
from rulewright.games.malleus.actions.compels import CompelSelf
from rulewright.games.malleus.actions.conditions import Afflict, SetScene
from rulewright.games.malleus.actions.gear import GivePool
from rulewright.games.malleus.actions.invoking import Invoke
from rulewright.games.malleus.actions.morale import CallMorale
from rulewright.games.malleus.actions.rests import LongRest
from rulewright.games.malleus.rules.rolls import Pair, edge_of
from tests.malleus.cast import calm, do, fight, npc, pc, stock

LUCK = ("ability", "Reroll", "A")


@pytest.mark.rule("malleus.check.standard", "malleus.check.doubles", "malleus.check.critical")
@pytest.mark.rule("malleus.char.primary")
@pytest.mark.parametrize(
    ("rank", "dc", "dice", "rolled", "words"),
    [
        (2, 14, (5, 5), 12, ": failure, with a bane."),
        (2, 12, (4, 5), 11, ": failure."),
        (3, 12, (4, 5), 12, ": success."),
        (0, 14, (4, 4), 8, ": failure, with a boon."),
        (0, 14, (7, 7), 14, ": success, with a bane."),
        (20, 6, (1, 1), 22, ": critical failure, with a major bane."),
        (0, 40, (12, 12), 24, ": critical success, with a major boon."),
    ],
)
def test_a_standard_check(rank, dc, dice, rolled, words):
    done = do(calm(pc("A", can={"Strength": rank})), Check("A", "Strength", dc), *dice)
    assert (done.rolls, done.text.endswith(words)) == ([(rolled, dc)], True)


@pytest.mark.rule("malleus.check.advantage")
def test_only_the_kept_pair_counts():
    world = calm(pc("A"))
    assert do(world, Check("A", "", 15, "advantage"), 3, 3, 12).text.endswith(": success.")
    assert do(world, Check("A", "", 15, "disadvantage"), 3, 12, 3).text.endswith("failure, with a bane.")
    assert (edge_of("advantage", "advantage"), edge_of("advantage", "advantage", "disadvantage")) == (1, 0)


ODDS = {
    2: "143/144 1727/1728 847/864",
    6: "67/72 1705/1728 1435/1728",
    9: "29/36 811/864 517/864",
    12: "89/144 719/864 613/1728",
    13: "13/24 449/576 163/576",
    15: "55/144 1115/1728 145/864",
    18: "7/36 347/864 53/864",
    21: "5/72 293/1728 23/1728",
    25: "1/144 17/864 1/1728",
}


def reported(run, line):
    status, out, _ = run(f"malleus {line} --json")
    assert status == 0
    return next(iter(json.loads(out).values()))


@pytest.mark.parametrize("dc", ODDS)
def test_the_odds_of_a_standard_check(run, dc):
    found = [
        reported(run, f"check --dc {dc} --odds {flag}") for flag in ("", "--advantage", "--disadvantage")
    ]
    assert " ".join(each["success"] for each in found) == ODDS[dc]
    assert [(each["boon"], each["bane"]) for each in found] == [
        ("1/24", "1/24"),
        ("19/288", "1/18"),
        ("1/18", "19/288"),
    ]


@pytest.mark.parametrize(
    ("count", "morale", "success", "overcharge", "exhausted"),
    [
        (0, "0", "0", "0", "0"),
        (1, "1/3", "1/2", "0", "1/3"),
        (2, "5/6", "11/12", "1/6", "2/3"),
        (3, "53/54", "215/216", "5/8", "1"),
        (4, "1295/1296", "1", "65/72", "4/3"),
    ],
)
def test_the_odds_of_a_pool(run, count, morale, success, overcharge, exhausted):
    assert reported(run, f"pool --dc 5 --count {count} --odds")["success"] == morale
    found = reported(run, f"pool --dc 4 --overcharge 10 --count {count} --odds")
    assert found == {"success": success, "overcharge": overcharge, "mean_exhausted": exhausted}


def test_quick_checks_with_given_dice(run):
    assert reported(run, "check --bonus 2 --dc 14 --dice 5,5") == json.loads(
        '{"success": false, "total": 12, "target": 14, "kept": [5, 5], "boon": false, "bane": true,'
        '"critical": false}'
    )
    found = reported(run, "check --bonus -3 --modifier 2 --dc 14 --advantage --dice 12,3,3")
    assert (found["kept"], found["total"], found["target"], found["success"]) == ([3, 12], 12, 12, True)
    found = reported(run, "pool --dc 4 --overcharge 10 --modifier 2 --dice 1,4,5")
    assert [found[key] for key in ("success", "overcharge", "total", "target", "exhausted")] == [
        True,
        True,
        10,
        2,
        1,
    ]
    assert reported(run, "pool --dc 4 --exhaust 4 --dice 1,4,5")["exhausted"] == 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("check --dc 9 --dice 1,2,3", "Too many dice"),
        ("check --dc 9 --advantage --dice 1,2", "Too few dice"),
        ("check --dc 9 --dice 1,13", "cannot show 13"),
        ("check --dc 9 --advantage --disadvantage", "cancel"),
        ("pool --dc 4 --dice 7", "cannot show 7"),
        ("pool --dc 4 --odds", "--count"),
        ("pool --dc 4 --count -1 --odds", "from 0 to 50"),
    ],
)
def test_a_bad_quick_check_says_why(run, line, words):
    status, _, error = run(f"malleus {line}")
    assert (status, words in error) == (2, True)


def test_the_books_figures_hold():
    claims = list(GAME.claims(calm()))
    assert [claim.holds for claim in claims] == [True] * 3


@pytest.mark.rule("malleus.check.dc", "malleus.group.everyone", "malleus.check.ability")
def test_the_gm_picks_the_ability_and_dc_and_each_bears_their_own_result():
    world = calm(pc("A", can={"Swim": 2}), pc("B", tags=["Tired"]))
    done = do(world, CallCheck(("A", "B"), "Swim", 15), 6, 7, 8, 9)
    assert done.rolls == [(15, 15), (17, 18)]
    assert [verdict.name for _, verdict in done.result] == ["success", "failure"]
    assert do(world, CallCheck(("A",), "", 9), 4, 5).rolls == [(9, 9)]
    assert "without a roll" in do(world, CallCheck(("A",), how="unrolled")).text


@pytest.mark.rule("malleus.group.delegate")
def test_a_delegate_rolls_for_all():
    done = do(calm(pc("A"), pc("B", can={"Perception": 2})), CallCheck(("A", "B"), how="delegate"), 2, 4, 6)
    assert (done.verdict, done.rolls) == ("success", [(12, 12)])


@pytest.mark.rule("malleus.check.convert")
def test_the_gm_may_roll_instead():
    world = calm(pc("A", can={"Perception": 2}), npc("B", can={"Negotiate": 3}))
    done = do(world, CallCheck(("A",), dc=16, how="gm"), 5, 7)
    assert (done.rolls, done.verdict) == ([(15, 15)], "failure")
    assert do(world, Contest("A", "B", how="dc"), 7, 9).rolls == [(16, 16)]


@pytest.mark.rule("malleus.check.untrained", "malleus.ability.untrained")
def test_untrained_ranks():
    world = calm(stock("Peasant", "A"), pc("B"))
    world.character("A").abilities = ()
    ranks = [do(world, Check("A", name), 4, 6).rolls[0][0] for name in ("Strength", "Disguise", "Climb")]
    assert ranks == [7, 7, 10]
    assert "must be one of" in invalid(Check("A", "Inochian"), world)
    assert do(world, CallCheck(("B",), "Inochian")).verdict == "failure"


@pytest.mark.rule("malleus.check.inaccurate")
def test_an_inaccurate_ability_adds_no_rank():
    assert do(calm(pc("A", can={"Shoot": 3})), Check("A", "Shoot"), 4, 6).rolls == [(10, 12)]


@pytest.mark.rule("malleus.check.passive")
def test_a_passive_check_leaves_no_trace():
    world = calm(hero := pc("A", can={"Perception": 2}, rerolls="always", full={"luck": 2}))
    for dice in (5, 6), (1, 2):
        done = do(world, CallCheck(("A",)), *dice, secret=True)
        assert ([line.to for line in done.lines], done.asked, hero.successes) == ([()], [], ())


@pytest.mark.rule("malleus.check.opposed")
@pytest.mark.parametrize(
    ("rival", "dice", "award", "verdict", "words"),
    [
        (pc, (6, 7, 4, 8), 0, "success", "A wins the tie, with a bane"),
        (npc, (6, 7, 4, 8), 0, "failure", "B wins"),
        (npc, (6, 7, 4, 8), 1, "success", "A wins."),
        (npc, (1, 1, 1, 2), 20, "failure", "B wins"),
        (npc, (12, 12, 12, 11), -20, "success", "A wins."),
        (npc, (12, 12, 12, 12), 0, "failure", "B wins"),
    ],
)
def test_an_opposed_check(rival, dice, award, verdict, words):
    world = calm(pc("A", can={"Negotiate": 1}), rival("B", can={"Negotiate": 2}))
    done = do(world, Contest("A", "B", award=award), *dice)
    assert (done.verdict, words in done.text) == (verdict, True)


def test_equal_opposed_rolls_tie_as_the_guide_says():
    def wins(rival):
        found = forecast(calm(pc("A"), rival("B")), Contest("A", "B"))
        assert found.exact
        return found.verdicts[0].chance

    assert wins(pc) - wins(npc) == Fraction(289, 5184)


@pytest.mark.rule("malleus.check.hidden_opposed")
def test_a_hidden_opposed_check_shows_only_the_players_roll():
    world = calm(pc("A"), npc("B"))
    contest = Contest("A", "B", "Deceive", how="hidden")
    assert [line.to for line in do(world, contest, 6, 7, 2, 3).lines] == [None, (), ()]
    assert [line.to for line in do(world, contest, 12, 12, 2, 3).lines] == [None, (), None]


@pytest.mark.rule("malleus.pool.check", "malleus.pool.exhaust", "malleus.pool.overcharge")
@pytest.mark.parametrize(
    ("dice", "verdict", "left"),
    [
        ((2, 2), "success", 2),
        ((3,), "failure", 4),
        ((1, 2), "failure", 2),
        ((3, 6), "success", 4),
        ((5, 5), "overcharge", 4),
    ],
)
def test_a_pool_check(dice, verdict, left):
    done = do(calm(hero := pc("A")), PoolCheck("A", dc=4, overcharge=10), *dice, dice=len(dice))
    assert (done.verdict, hero.mettle, done.asked) == (verdict, left, [("A", "dice")])


@pytest.mark.rule("malleus.pool.modifier")
def test_modifiers_move_the_dc_and_not_the_overcharge():
    world = calm(pc("A", tags=["Drunk"], full={"luck": 9}), pc("B", tags=["Dazed"]))
    assert do(world, PoolCheck("A", "luck", 7, 10), 4, dice=1).verdict == "success"
    assert do(world, PoolCheck("A", "luck", 7, 10), 4, 5, dice=2).verdict == "success"
    assert do(world, PoolCheck("B", "mettle", 9, 10), 4, 5, dice=2).verdict == "failure"
    assert do(world, PoolCheck("B", "mettle", 9, 10), 4, 6, dice=2).verdict == "overcharge"


@pytest.mark.rule("malleus.pool.empty")
def test_an_empty_pool_fails_unrolled():
    assert do(calm(pc("A")), PoolCheck("A", "luck", 0)).verdict == "failure"


@pytest.mark.rule("malleus.pool.shared", "malleus.pool.owners")
def test_each_die_of_a_shared_pool_exhausts_from_its_own():
    world = calm(hero := pc("A"), friend := pc("B"))
    do(world, GivePool(("A",), "Amulet", 3, 0))
    do(world, GivePool(("A",), "Idol", 3, 1))
    shared = PoolCheck("A", dc=12, also=("Amulet", "Idol"), helpers=("B",))
    done = do(world, shared, 1, 1, 1, 1, 2, 6, dice=[1, 3, 1, 1])
    assert (done.verdict, done.asked[2]) == ("success", ("B", "dice"))
    assert (hero.mettle, friend.mettle, [each.dice for each in hero.stores]) == (4, 3, [2, 0])
    do(world, LongRest(("A",), unused=False))
    assert [each.dice for each in hero.stores] == [2, 2]


def test_each_number_of_dice_shows_its_odds():
    world = calm(pc("A", can={"Ignis": 1}, full={"magic": 4}), npc("B"))
    question = do(world, Cast("A", "Ignis", "B"), 1, dice=1).questions[0]
    for count in 1, 2, 3:
        found = forecast(world, question.outlook(count))
        totals = [sum(faces) for faces in product(range(1, 7), repeat=count)]
        shares = {"success": sum(2 <= n < 10 for n in totals), "overcharge": sum(n >= 10 for n in totals)}
        assert {each.verdict.name: each.chance for each in found.verdicts if each.verdict.tone != "bad"} == {
            name: Fraction(ways, 6**count) for name, ways in shares.items() if ways
        }
        assert [(each.gauge, each.mean) for each in found.shifts] == [("Magic", Fraction(-count, 3))]


@pytest.mark.rule("malleus.reroll.pool")
def test_only_the_reroll_exhausts_dice():
    world = calm(hero := pc("A", tags=["Free Reroll"]))
    done = do(world, PoolCheck("A"), 1, 2, 2, 6, dice=2, second_chance=("free", "Free Reroll", "A"))
    assert (done.verdict, hero.mettle, hero.all_tags) == ("success", 3, ())


@pytest.mark.rule("malleus.reroll.once")
def test_luck_buys_one_reroll_whose_result_stands():
    world = calm(hero := pc("A", can={"Reroll": 1}, full={"luck": 4}))
    done = do(world, Check("A", "", 12), 7, 7, 4, 5, 1, 2, second_chance=LUCK, dice=2)
    assert (done.verdict, hero.luck) == ("failure", 3)
    assert done.asked == [("A", "second chance"), ("A", "dice")]
    assert do(world, Check("A", "", 12), 1, 2, 3, second_chance=LUCK, dice=1).rolls == [(3, 12), (3, 4)]


def lucky(name="A", **fields):
    """Reroll is untrained at rank 0: Luck against 4."""
    return pc(name, full={"luck": 4}, **fields)


def test_anyone_with_luck_can_reroll_once_a_round_unless_they_would_rather_not_be_asked():
    world = fight(lucky(), lucky("C", rerolls="never"), npc("B"))
    assert do(world, Check("A"), 1, 2, 5, 6, 7, second_chance=LUCK, dice=1).verdict == "success"
    assert do(world, Check("A"), 1, 2).asked == do(world, Check("C"), 1, 2).asked == []


def test_in_a_fight_an_aspect_alone_is_offered_only_on_request():
    def asked(staged, **habit):
        world = staged(pc("A", aspects=[{"name": "Proud"}], **habit), npc("B"))
        return len(do(world, Check("A"), 1, 2).asked)

    assert (asked(calm), asked(fight), asked(fight, rerolls="always")) == (1, 0, 1)


def test_one_of_a_group_rerolls_alone():
    world = calm(lucky(), lucky("C"))
    done = do(world, CallCheck(("A", "C")), 1, 2, 1, 2, 5, 6, 7, second_chance=LUCK, dice=1)
    assert [verdict.name for _, verdict in done.result] == ["success", "failure"]


def test_each_side_of_an_opposed_check_has_its_one_reroll():
    world, both = calm(lucky(), lucky("C")), [LUCK, ("ability", "Reroll", "C")]
    done = do(world, Contest("A", "C"), 1, 2, 3, 4, 5, 5, 6, 5, 7, 8, second_chance=both, dice=[1, 1])
    assert (done.verdict, "C wins." in done.text, len(done.asked)) == ("failure", True, 4)


def test_a_hidden_opposed_check_offers_its_reroll_alike_win_or_lose():
    def contest(*dice, **answers):
        return do(calm(lucky(), npc("B")), Contest("A", "B", how="hidden"), *dice, **answers)

    (winning,), (losing,) = contest(6, 7, 1, 2).questions, contest(6, 7, 10, 11).questions
    assert (winning.text(), winning.options()) == (losing.text(), losing.options())
    assert contest(1, 2, 3, 4, 5, 5, 6, second_chance=LUCK, dice=1).verdict == "success"


def test_sure_feet_can_be_rerolled():
    world = fight(hero := lucky(), npc("B"))
    do(world, Afflict(("A",), "Prone"), 1, 2, 5, 5, 7, second_chance=LUCK, dice=1)
    assert (hero.has("Prone"), hero.reacted, hero.hurried) == (False, True, True)


def test_someone_who_wants_to_be_bound_can_reroll_a_success():
    world = calm(lucky(aspects=[{"name": "Proud", "difficulty": 12}]))
    done = do(world, CompelSelf("A", "Proud"), 7, 8, 5, 1, 2, second_chance=LUCK, dice=1)
    assert done.verdict == "compelled"


@pytest.mark.parametrize("action", [Contest("A", "B", how="hidden"), CallCheck(("A",), how="gm")])
def test_an_invoked_tag_is_spent_whoever_rolls(action):
    world = calm(hero := pc("A", tags=["dwarf"]), npc("B"))
    do(world, Invoke("A", "dwarf"))
    assert len(hero.favours) == 1
    do(world, action, *(3, 4) * (1 + isinstance(action, Contest)))
    assert hero.favours == ()


@pytest.mark.rule("malleus.ability.type")
def test_an_opposed_check_in_a_fight_takes_its_abilitys_action():
    world = fight(hero := pc("A"), npc("B"))
    assert Contest("A", "B", "Negotiate").barred(world) == "That cannot be done in a fight."
    do(world, Contest("A", "B", "Intimidate"), 3, 4, 3, 4)
    assert hero.hurried


def test_a_variant_can_replace_the_dice():
    def throw_pair(play, trial):
        return Pair(play.roll(trial.who, 1, 24, why=trial.why), 0)

    world = calm(pc("A"), game=GAME.variant("flat", "Flat", throw_pair))
    assert chances(world, Check("A", dc=13).rule)[SUCCESS] == Fraction(1, 2)


def test_an_ability_may_forbid_rerolls():
    game = GAME.with_packs(['{"abilities": {"Climb": {"rerollable": false}}}'])
    world = calm(pc("A", can={"Reroll": 1}, full={"luck": 4}), game=game)
    assert (do(world, Check("A", "Climb"), 1, 2).asked, len(do(world, Check("A", "Swim"), 1, 2).asked)) == (
        [],
        1,
    )


def test_leadership_rerolls_a_friends_morale_once_a_fight():
    world = fight(hero := pc("A"), pc("C", can={"Leadership": 1}), pc("D", tags=["Fearless"]), npc("B"))
    lead = ("ability", "Leadership", "C")
    done = do(world, CallMorale(("A",)), 1, 2, 5, 6, 3, 3, second_chance=lead)
    assert (done.verdict, hero.mettle, hero.all_tags) == ("success", 4, ())
    assert ("A", "second chance") not in do(world, CallMorale(("A",)), 1, 3, 6, 6).asked


def test_lucky_restores_luck_on_a_critical_success():
    world = calm(hero := pc("A", can={"Lucky": 2}, full={"luck": 6}, luck=1))
    do(world, Check("A"), 10, 10)
    assert "Lucky restores some of A’s Luck." in do(world, Check("A"), 12, 12).text
    assert hero.luck == 4


@pytest.mark.rule("malleus.tag.invoke")
def test_an_invoked_tag_helps_one_check():
    world = calm(pc("A"))
    do(world, SetScene(tags=("dark", "dank")))
    assert do(world, Invoke("A", "dark", "Sneak"), bonus=2).asked == [(None, "bonus")]
    assert [do(world, Check("A", name), 3, 4).target for name in ("Climb", "Sneak", "Sneak")] == [12, 10, 12]
    assert invalid(Invoke("A", "sunny"), world)


@pytest.mark.rule("malleus.gear.encumbrance")
def test_encumbrance_is_a_dc():
    gear = {"armour": "Plate", "shield": "Large shield", "silver": 2999, "bulk": 1, "items": ["Rope"]}
    world = calm(hero := pc("A", "Long sword", **gear))
    assert do(world, Encumbrance(("A",)), 7, 9).rolls == [(16, 4 + 4 + 2 + 1 + 4 + 1)]
    assert hero.all_tags == ()
    do(world, Encumbrance(("A",), "Agility", "drops gear"), 7, 8)
    do(world, Encumbrance(("A",)), 7, 8)
    assert (hero.items, hero.all_tags) == ((), ("Exhausted",))


def test_everyones_odds_are_exact():
    world = calm(pc("A"), pc("B"), pc("C"))
    found = chances(world, CallCheck(("A", "B", "C"), dc=13).rule)
    assert (
        sum(p for result, p in found.items() if all(v.tone == "good" for _, v in result))
        == Fraction(13, 24) ** 3
    )
