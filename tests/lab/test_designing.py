"""A designer's questions: on tiny games whose answers are known, and on real ones with planted flaws."""

import json
import tomllib
from collections import Counter

import pytest

from rulewright import lab
from rulewright.engine import load_game
from rulewright.engine.rpg.equilibrium import best_mix
from rulewright.engine.rpg.expert import Expert
from rulewright.errors import RulewrightError
from rulewright.lab.decisions import Moment
from rulewright.lab.findings import findings
from rulewright.lab.policies import Case, rules_of_thumb
from rulewright.lab.tallying import play_batch
from tests.lab.tiny import game, win_rate

HERE = {"seed": 1, "workers": 1}


def by_name(rows):
    return {row.name: row for row in rows}


def test_an_option_is_worth_what_it_gains_over_the_next_best():
    result = lab.options(game(Jab=2, Thrust=5, Slap=0), fights=100, effort=40, **HERE)
    found = by_name(result.options)
    low, high = found["Thrust"].interval
    assert 0 < low < win_rate(5 / 6, 1 / 3) - win_rate(1 / 3, 1 / 3) < high
    assert (found["Thrust"].verdict, found["Slap"].verdict) == ("always right", "never worth taking")
    assert "Always right: Thrust." in findings(result).headline


def test_nothing_is_found_between_two_identical_options():
    found = by_name(lab.options(game(Cut=3, Slap=1, Chop=3), fights=100, effort=60, **HERE).options)
    assert (found["Cut"].verdict, found["Chop"].verdict) == ("", "")


def with_a_smite():
    smite = {"target": "foe", "range": 60, "effects": [{"damage": "3d6+5", "direct": True}]}
    pack = {
        "abilities": {"Smite": smite},
        "stock": {"Adept": {"like": "Goblin", "known_abilities": ["Smite"]}},
    }
    return load_game("bind").with_packs([json.dumps(pack)])


class Plain(type(load_game("bind").tactic())):
    """Never thinks of its abilities."""

    weighs_abilities = True


def test_a_free_blow_at_plus_five_is_found_in_a_real_game():
    fight = lab.matchup(with_a_smite(), ["adept", "soldier"])
    best, *_ = lab.options(fight, fights=16, effort=1, **HERE).options
    assert (best.name, best.verdict) == ("Smite", "always right")


def test_best_play_takes_the_better_blow():
    result = lab.solve(game(Jab=1, Thrust=3), best="Us", expert=4, **HERE)
    assert result.sides[0].win_rate == pytest.approx(win_rate(1 / 2, 1 / 6))
    assert (result.sides[1].win_rate, result.best.usual) == pytest.approx((1 - win_rate(1 / 2, 1 / 6), 0.5))
    assert [(advice.choose, advice.instead_of) for advice in result.best.policy] == [("Thrust", "Jab")]
    assert "falls short" in findings(result).notes[-1]


def test_best_play_answers_by_the_dice_that_it_has_seen_and_no_others():
    assert lab.solve(game(Gamble=2), best=1).best.win_rate == pytest.approx(win_rate(1 / 3 + 2 / 9, 1 / 3))


def test_best_play_is_proven_only_once_every_choice_is_tried():
    hasty, whole = (lab.solve(game(Jab=1, Thrust=3), best=1, effort=effort) for effort in (1, 10_000))
    assert (hasty.best.proven, hasty.best.tried, hasty.best.win_rate) == (False, 0, pytest.approx(0.5))
    assert "wins at least" in findings(hasty).headline
    assert (whole.best.proven, whole.best.tried) == (True, 1)
    assert "no play does better" in " ".join(findings(whole).notes)


def test_best_play_finds_what_pays_only_in_two_steps():
    # Aiming costs the turn and adds 1 to skill, of which Jab needs 2 before it can hit at all.
    best = lab.solve(game(Jab=-1, Aim=0), best=1).best
    assert (best.usual, best.win_rate) == pytest.approx((0, 1))
    assert [(rule.choose, rule.instead_of) for rule in best.rules] == [("Aim", "Jab")]


@pytest.mark.parametrize(("kind", "rounds"), [("Even", range(2, 101, 2)), ("Late", range(5, 101))])
def test_best_play_knows_which_round_it_is(kind, rounds):
    # Each hits for sure, but only in those rounds. The foe's Jab hits one time in six, as ours does.
    def wins(foe_first):
        alive, won = 1.0, 0.0
        for round in range(1, 101):
            alive *= 5 / 6 if foe_first else 1
            chance = 1 if round in rounds else 1 / 6
            won, alive = won + alive * chance, alive * (1 - chance) * (1 if foe_first else 5 / 6)
        return won

    best = lab.solve(game(Jab=1, **{kind: 6}), best=1).best
    assert best.win_rate == pytest.approx((wins(True) + wins(False)) / 2)


@pytest.mark.long
def test_best_play_in_a_real_duel_is_no_worse_than_the_books_better_answer_to_a_tie():
    result = lab.solve("bind", best=1, effort=30_000)
    assert result.best.usual == pytest.approx(0.528415, abs=1e-6)
    assert result.best.win_rate >= 0.590033
    assert result.unresolved < 1e-8
    assert (result.best.rules[0].choose, result.best.rules[0].instead_of) == ("Both", "Neither")


def test_a_rule_of_thumb_names_the_figure_that_decides():
    def case(ours, theirs):
        gain = 0.2 if theirs <= 3 else -0.1
        moment = Moment("Ann", {("Ann", "HP"): ours, ("Bob", "HP"): theirs}, ())
        return Case(moment, 0.1, {"Wait": 0, "Lunge": gain}, "Lunge" if gain > 0 else "Wait")

    [rule] = rules_of_thumb([case(ours, theirs) for ours in (1, 2) for theirs in range(1, 7)])
    assert (rule.when, rule.choose, rule.instead_of) == ("Bob has HP 3 or less", "Lunge", "Wait")
    assert (rule.gain, rule.times) == pytest.approx((0.2, 0.6))


def test_best_play_finds_a_planted_blow_in_a_real_game():
    best = lab.solve(
        lab.matchup(with_a_smite(), ["adept", "goblin"], tactics={1: Plain()}), best=1, effort=8000
    )
    assert "Smite" in best.best.rules[0].choose


def test_best_play_keeps_to_the_round_limit():
    result = lab.solve(lab.matchup(game(Jab=1, Thrust=3), rounds=1), best=2)
    assert (result.sides[1].win_rate, result.unfinished) == pytest.approx(((1 / 2 + 5 / 12) / 2, 5 / 12))


def test_a_duel_that_nobody_can_win_is_a_draw_at_best():
    result = lab.solve(game(Slap=0, Tap=0), best=1)
    assert (result.draw_rate, result.unfinished, result.unresolved, result.best.policy) == (1, 1, 0, [])


def test_best_play_has_no_advice_between_identical_options():
    best = lab.solve(game(Cut=3, Chop=3), best=1).best
    assert (best.win_rate, best.policy) == (pytest.approx(0.5), [])


def test_the_mix_of_a_two_by_two_game_is_the_textbook_one():
    shares, value = best_mix([[3, -1], [-2, 1], [-3, -2]])
    assert (shares, value) == (pytest.approx([3 / 7, 4 / 7, 0]), pytest.approx(1 / 7))


def test_rock_paper_scissors_is_a_real_choice_in_thirds():
    result = lab.sealed(game(Signs=0), fights=16, **HERE)
    assert result.payoffs == [[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]]
    assert [list(mix.shares.values()) for mix in result.sides] == [pytest.approx([1 / 3] * 3)] * 2
    assert findings(result).headline.startswith("It is a real choice")


def test_the_expert_plays_the_mix():
    fight = lab.matchup(game(Signs=0), tactics={1: Expert(30)})
    [tally] = play_batch([fight], 1, range(60))
    signs = Counter({sign: tally["used", "Us", sign] for sign in ("Rock", "Paper", "Scissors")})
    assert signs.total() == 60
    assert min(signs.values()) >= 10


def test_a_planted_manoeuvre_makes_a_sealed_choice_no_choice():
    fight = lab.matchup("saga", scene=2, rules=["Controlled Attack.modifier=5"], rounds=1)
    result = lab.sealed(fight, fights=4, **HERE)
    assert [mix.safest for mix in result.sides] == ["Controlled Attack"] * 2
    assert not result.real


def test_a_game_with_no_sealed_choice_says_so():
    with pytest.raises(RulewrightError, match="never choose in secret"):
        lab.sealed(game(Jab=3))


def test_the_best_build_spends_every_point_on_what_helps():
    result = lab.builds(game(Jab=1), "fencer", generations=3, fights=200, **HERE)
    assert (result.picks["skill"], result.budgets, result.no_effect) == (3, ["3 of 3 points"], ["charm"])
    assert result.interval[0] < win_rate(4 / 6, 1 / 6) < result.interval[1]
    [step] = result.steps
    assert step.cost == "+1 points"
    assert step.interval[0] < win_rate(5 / 6, 1 / 6) - win_rate(4 / 6, 1 / 6) < step.interval[1]


def test_a_strictly_worse_weapon_is_found_in_a_real_game():
    fight = lab.matchup("saga", ["duellist", "peasant"], rules=["Dagger.attack=-12"], rounds=3)
    result = lab.builds(fight, picks={"armour": "", "shield": False}, generations=1, fights=40, **HERE)
    worst = result.steps[-1]
    assert (worst.change.endswith("→ Dagger"), worst.real, worst.gain < 0) == (True, True, True)


def test_a_build_is_written_to_a_sound_file(run, tmp_path):
    out = tmp_path / "best.toml"
    line = "builds bind --against goblin --pick race=Dwarf --generations 1 --fights 1 --seed 1 --out"
    assert run(line, out)[0] == run("validate", out)[0] == 0
    assert tomllib.loads(out.read_text("utf-8"))["character"]["race"] == "Dwarf"
    assert "already there" in run(line, out)[2]


def test_options_prints_the_fields_that_programs_read(run):
    status, printed, _ = run("options bind --fights 1 --rounds 1 --seed 1 --json")
    assert status == 0
    assert json.loads(printed)["options"][0].keys() >= {"name", "worth", "interval"}


def test_a_recheck_measures_an_edit():
    [shift, _] = lab.recheck([game(Jab=1)], after=["Us.skill=2"], fights=1000, **HERE).matchups
    assert shift.real
    assert shift.interval[0] < win_rate(1 / 2, 1 / 6) - 0.5 < shift.interval[1]


def test_a_recheck_writes_a_page_that_names_only_what_the_pack_broke(run, tmp_path):
    fights, pack, page = (tmp_path / name for name in ("fights.toml", "pack.toml", "changes.html"))
    head = 'format = 1\ngame = "bind"\n'
    fights.write_text(
        head
        + "".join(
            f'[[encounter]]\nname = "<b>{foe}"\n'
            f'cast = [{{like = "Soldier", side = "Us"}}, {{like = "{foe}", side = "Them"}}]\n'
            for foe in ("Wolf", "Goblin")
        )
    )
    pack.write_text(head + '[pack]\nname = "Edit"\nstock.Goblin.traits = {strength = 6, dexterity = 6}\n')
    status, _, error = run("recheck --fights 30 --seed 1", fights, "--after", pack, "--out", page)
    assert (status, error) == (0, "")
    text = page.read_text("utf-8")
    assert "1 of 2 match-ups changed: &lt;b&gt;Goblin." in text
    assert "<b>" not in text
