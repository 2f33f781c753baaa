"""The expert, plain orders, and what the lab says of how sure it is."""

import json
from contextlib import closing
from random import Random

import pytest

from rulewright import lab
from rulewright.engine import StartFight, load_game, ready_to_fight
from rulewright.engine.drivers.sampling import SameLuck, Sample
from rulewright.engine.registry import game_ids
from rulewright.engine.rpg.expert import Expert, actions_to_weigh, weigh_actions
from rulewright.engine.rpg.offers import decision
from rulewright.engine.rpg.sampled_fights import SampledFight
from rulewright.engine.rpg.tactics import tactic_named
from rulewright.errors import RulewrightError
from rulewright.lab.findings import findings
from rulewright.lab.tallying import play_batch
from rulewright.testing.random_play import scene_table
from rulewright.web.jobs.lab_questions import Form, matchup_of
from tests.lab import tiny

AIMED = {"target": "foe", "range": 60}
ABILITIES = {
    "Smite": AIMED | {"effects": [{"damage": "60", "direct": True}]},
    "Fizzle": AIMED | {"once_a_fight": True, "effects": [{"damage": "60", "on": "user"}, {"damage": "0d1"}]},
}
SMITE = json.dumps(
    {"abilities": ABILITIES, "stock": {"Adept": {"like": "Goblin", "known_abilities": ["Fizzle", "Smite"]}}}
)


def on_the_turn_of(name, fight):
    play = SampledFight(world := fight.world.copy(), Random(1))
    play.run(StartFight(ready_to_fight(world)))
    while not (
        acting := [who for who in world.fight.acting() if who.name == name and not world.fight.upkeep()]
    ):
        play.run(world.fight.upkeep() or world.fight.idle(world.fight.acting()[0]))
    return acting[0]


def test_it_finds_a_planted_winning_move_that_the_default_tactic_passes_over():
    who = on_the_turn_of("Adept", lab.matchup(load_game("bind").with_packs([SMITE]), ["adept", "ogre"]))
    assert decision(who.world.game.tactic(), who).ability == "Fizzle"
    assert Expert(300).act(who).ability == "Smite"


def test_a_hidden_foe_makes_no_difference_to_it():
    def weighed(lurker):
        who = on_the_turn_of("Soldier", lab.matchup("bind", ["soldier", f"Foes: goblin, {lurker}"]))
        who.world.character("002").hidden = True
        options = actions_to_weigh(who, decision(who.world.game.tactic(), who))
        return [(option.option, option.worths) for option in weigh_actions(who, options, Random(0), 200)]

    assert weighed("ogre") == weighed("wolf")


@pytest.mark.parametrize("id", game_ids())
def test_it_plays_any_game_alike_each_time(id):
    fight = lab.matchup(id, scene=2, tactics={1: Expert(20)}, rounds=4)
    assert play_batch([fight], 1, range(1)) == play_batch([fight], 1, range(1))


def test_orders_choose_the_target_and_compose():
    who = on_the_turn_of("Soldier", lab.matchup("bind", ["Us: soldier, asha", "Them: 3 ghoul"]))
    world, (_, _, weak) = who.world, who.foes()
    weak.hp = 1

    def ordered(words):
        return decision(tactic_named(world.game, words), who)

    assert ordered("straightforward").target != weak.id
    assert ordered("weakest").target == ordered("weakest, flee").target == weak.id
    who.hp = 1
    assert ordered("weakest, flee").usage() == "Retreat"
    who.hp, who.friends()[0].line, who.foes()[1].line = 6, 9, 9
    assert ordered("guard Asha").target == who.foes()[1].id


def test_being_listed_first_does_not_matter():
    result = lab.simulate(
        lab.matchup("malleus", ["A: town guard", "B: town guard"]), fights=200, seed=1, workers=1
    )
    assert abs(result.sides[0].wins - result.sides[1].wins) < 2 * 200**0.5
    assert result.by_seating[0] > 0.5 > result.by_seating[1]
    assert "Half of the fights were played each way" in " ".join(findings(result).notes)


def test_the_range_covers_every_tactic_tried_and_only_the_fallen_die():
    result = lab.simulate(lab.matchup("bind", ["soldier", "2 goblin"]), fights=60, seed=1, workers=1)
    ours = result.sides[0]
    rates = [ours.win_rate, *(tried.win_rates[ours.name] for tried in result.variations)]
    assert {tried.tactic for tried in result.variations} == {"careless", "straightforward", "cunning"}
    assert ours.range == (min(rates), max(rates))
    assert 0 < result.characters[0].dies.mean <= result.characters[0].falls.mean


def test_wounds_carry_over_to_the_next_fight_and_a_rest_helps():
    def chances(*then):
        fight = lab.matchup("malleus", ["dourli", "thug"], then=then)
        tally = play_batch([fight], 1, range(60))[0]
        return tally["wins", fight.sides[0]] / 60, tally["won in a row", 0]

    (one, lost), (three, also_lost) = chances(), chances("thug", "2 thug")
    assert lost == also_lost
    assert three < one
    assert chances("rest", "thug", "rest", "2 thug")[0] > three


def test_damage_dealt_counts_every_fight_in_a_row():
    """One blow of one Heart fells each foe, and the hero never misses."""
    fight = lab.matchup(tiny.game(Sure=6), ["Fencer", "Them: Fencer"], then=["Fencer", "Fencer"])
    result = lab.simulate(fight, fights=40, seed=1, workers=1)
    assert result.stages[1].won > 0
    assert result.characters[0].dealt.mean == pytest.approx(sum(stage.won for stage in result.stages))


def test_the_stages_say_where_the_party_breaks():
    result = lab.simulate(
        lab.matchup("bind", ["asha, borin", "goblin runt"], then=["9 ogre"]), fights=20, seed=1, workers=1
    )
    assert [(stage.name, stage.reached, stage.won) for stage in result.stages] == [
        ("goblin runt", 1, 1),
        ("9 ogre", 1, 0),
    ]
    found = findings(result)
    assert found.headline.startswith("0.0% of tries take asha, borin through all 2 fights.")
    assert "likeliest to break at 9 ogre" in found.headline
    assert [row[0] for row in found.tables[0].rows] == ["asha, borin", "Their foes", "Draw"]


@pytest.mark.parametrize(
    ("game", "words", "refusal"),
    [
        ("bind", "tie=nonsense", "Choose from: (both, neither|neither, both)"),
        ("saga", "action=Tickle", "Quick Attack"),
    ],
)
def test_a_standing_answer_that_matches_nothing_is_refused(game, words, refusal):
    with pytest.raises(RulewrightError, match=refusal):
        lab.simulate(lab.matchup(game, scene=2, tactics={1: words}), fights=1)


def test_a_standing_answer_may_name_a_kind_of_action():
    result = lab.simulate(
        lab.matchup("saga", scene=2, tactics={1: "action=Quick Attack"}), fights=5, seed=1, workers=1
    )
    assert next(iter(result.sides[0].used)) == "Quick Attack"


def test_a_fair_number_keeps_the_other_foes_and_says_when_none_will_do():
    fight = lab.matchup("bind", ["soldier", "basilisk, goblin"])
    result = lab.balance(fight, 0.9, kind="goblin", fights=30, seed=1, workers=1)
    assert (result.nearest.values, result.nearest.fights) == (["0"], 60)
    assert findings(result).headline.startswith("No number of Goblin gives 90%")


def test_the_kind_to_vary_may_be_a_plural_and_is_otherwise_the_most_numerous():
    fight = lab.matchup("bind", ["asha, borin", "soldier, 2 goblins"])
    one, plural, unnamed = (
        lab.balance(fight, 0.7, kind=kind, fights=10, seed=1, workers=1) for kind in ("Goblin", "goblins", "")
    )
    assert one == plural == unnamed


def test_with_the_same_luck_one_characters_rolls_do_not_shift_anothers():
    world = lab.matchup("bind", ["soldier", "goblin"]).world
    soldier, goblin = world.cast

    def goblins_rolls(between):
        play, rolls = Sample(world, SameLuck(7)), []
        for _ in range(600):
            for _ in range(between):
                play.roll(soldier, 2, 6, why="attack")
                play.roll(goblin, 1, 6, why="damage")
            rolls.append(play.roll(goblin, 2, 6, why="attack"))
        return rolls

    rolls = goblins_rolls(0)
    assert rolls == goblins_rolls(2)
    assert set(rolls) == set(range(2, 13))
    assert rolls.count(7) == pytest.approx(100, abs=3 * (600 * 5 / 36) ** 0.5)


def test_it_keeps_to_the_default_where_nothing_is_better():
    fight = lab.matchup(tiny.game(Cut=3, Chop=3, Slap=2, Tap=1), tactics={1: Expert(300)})
    [tally] = play_batch([fight], 1, range(40))
    assert tally["used", "Us", "Chop"] == tally["used", "Us", "Tap"] == 0
    assert tally["used", "Us", "Slap"] < tally["used", "Us", "Cut"] / 10


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "sides", "plainer"),
    [
        ("bind", ["4 goblin, ogre", "asha, borin"], "straightforward"),
        ("malleus", ["A: roslyn", "B: roslyn"], "straightforward"),
        ("saga", ["A: guard", "B: guard"], "bold"),
        ("sirpas", ["A: guard", "B: guard"], "steady"),
    ],
)
def test_the_default_tactic_beats_the_plainer_one(game, sides, plainer):
    fight = lab.matchup(game, sides, tactics={1: plainer, 2: plainer})
    result = lab.compare(
        fight, fight.with_tactics({fight.sides[0]: load_game(game).tactic()}), fights=80, seed=1
    )
    assert result.sides[0].interval[0] > 0


def test_varying_a_fight_under_way_keeps_everyone_in_their_places(tmp_path):
    game = load_game("bind")
    with closing(scene_table(game, tmp_path, game.scenes[0], with_map=True)) as table:
        varied = matchup_of(table, Form(fight="now", question="balance"))
        assert {who.name: who.at for who in varied.fighters} == {who.name: who.at for who in table.world.cast}


def test_the_experts_end_of_the_range_has_no_noise_where_it_plays_as_the_tactic_does():
    result = lab.simulate(tiny.game(Jab=3), fights=100, expert=3, seed=1, workers=1)
    assert result.variations[-1].tactic == "expert"
    assert result.variations[-1].win_rates["Us"] == result.sides[0].win_rate
