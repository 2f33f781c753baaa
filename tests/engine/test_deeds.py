"""Targets, legal actions, movement, abilities and inventory, on the tiny game."""

from fractions import Fraction

import pytest

from rulewright import engine as rw
from rulewright.engine.rpg.fights import JoinFight
from rulewright.engine.rpg.gifts import Pay
from rulewright.engine.rpg.offers import offers_of
from rulewright.engine.rules.actions import invalid
from rulewright.engine.state.kept import nothing_kept, stale_figures
from rulewright.table.commands.sheets import settable
from rulewright.table.refusals import Malformed
from rulewright.testing import check_game
from rulewright.testing.random_play import scene_table
from tests.engine.tiny import GAME, Character, Strike, do, fight
from tests.table.sitting import Sitting

PURSE = GAME.inventory


@pytest.fixture
def at(tmp_path):
    sitting = Sitting(scene_table(GAME, tmp_path, GAME.scenes[0], with_map=True))
    yield sitting
    sitting.table.close()


def use(who, ability, target=None):
    return rw.UseAbility(who.id, ability, (target or who).id)


def test_the_tiny_game_passes_the_kit(tmp_path):
    check_game(GAME, tmp_path, steps=40)


def test_harm_goes_by_default_to_the_nearest_foe_and_help_to_oneself():
    world, ann, near, far = fight()
    for focus, foe in (None, near), (ann, near), (far, far):
        aims = {
            offer.ability: offer.target for offer in offers_of(ann, focus) if isinstance(offer, rw.UseAbility)
        }
        assert (aims["Bolt"], aims["Mend"]) == (foe.id, ann.id)
    near.life = far.life = 0
    assert rw.aimed(use(ann, "Bolt"), world) == []


def test_the_legal_actions_follow_from_cost_target_and_range():
    world, ann, *_ = fight()
    ann.known_abilities, ann.belongings = ("Bolt",), ()
    labels = {action.label(world) for action in rw.legal_actions(ann)}
    assert labels == {
        "Strike Rat 1",
        "Use Bolt on Rat 1",
        "Use Bolt on Rat 2",
        "Close on Rat 2",
        "End the turn",
    }
    ann.mana = 0
    assert use(ann, "Bolt", world.cast[1]).barred(world) == "It takes 1 Mana, and Ann has 0."
    assert Strike(ann.id, "rat-2").barred(world) == "Rat 2 is 2 squares away, and the range is 1 square."
    assert rw.legal_actions(world.cast[1]) == []


@pytest.mark.parametrize(("effects", "squares"), [((), 3), (("Hasty",), 5)])
def test_a_move_goes_as_far_as_speed_and_effects_allow(effects, squares):
    world, ann, rat, _ = fight(with_map=False)
    ann.active_effects, rat.line = tuple(rw.ActiveEffect(name=name) for name in effects), 9
    do(world, rw.Approach(ann.id, rat.id))
    assert (ann.line, world.fight.turn) == (squares, rat.id)


def test_the_squares_in_reach_go_round_foes_and_walls():
    world, ann, *_ = fight()
    reach = GAME.reach(ann)
    assert ({(2, 1), (3, 1), (4, 1), (5, 0)} & {*reach}, reach[4, 0].cost) == (set(), 3)
    assert len(reach) == 5 * 4 - 4  # Five columns, less herself, two rats and the wall.
    do(world, reach[4, 0].action)
    assert (ann.at, ann.facing) == ((4, 0), (1, 0))


def test_an_ability_is_paid_for_rolled_and_has_exact_odds():
    world, ann, rat, _ = fight()
    bolt = use(ann, "Bolt", rat)
    lives = rw.chances(world, lambda play: bolt(play) and rat.life)
    assert lives == {5: Fraction(1, 2), 4: Fraction(1, 4), 3: Fraction(1, 4)}
    assert (do(world, bolt, 3), ann.mana, rat.life) == (rw.FAILURE, 1, 5)


def test_an_area_catches_friend_and_foe_and_only_foes_resist():
    world, ann, near, far = fight()
    do(world, use(ann, "Burst", near), 4, 3)
    assert (ann.life, near.life, far.life) == (3, 5, 3)


def test_a_push_stops_at_whatever_is_in_the_way():
    world, ann, near, far = fight()
    far.at = 0, 3
    do(world, use(ann, "Shove", near))
    assert near.at == (3, 1)


def test_a_summoned_creature_joins_the_users_side_under_a_name_and_on_a_square_of_its_own():
    world, ann, *_ = fight()
    do(world, use(ann, "Call"))
    assert [(who.name, who.side) for who in world.fight.cast][3:] == [("Rat 3", "Heroes")]
    assert len({who.at for who in world.cast}) == 4


def test_a_hook_does_what_data_cannot_and_once_a_fight_is_once():
    world, ann, rat, _ = fight()
    ann.life = 1
    do(world, use(ann, "Mend"))
    world.fight.turn = ann.id
    assert use(ann, "Mend").barred(world) == "Mend works once a fight."
    do(world, use(ann, "Swap", rat))
    assert (ann.life, rat.life) == (5, 4)


def test_a_potion_heals_and_is_gone_and_a_charm_works_for_whoever_has_it():
    world, ann, rat, _ = fight()
    ann.life = 1
    do(world, rw.UseAbility(ann.id, "Mend", ann.id, "Potion"))
    assert (ann.life, ann.belongings) == (4, ())
    do(world, rw.GiveItem(rat.id, "Charm"))
    assert rw.Play(world).extra(rat, "attack") == (("Blessed", 1),)
    do(world, rw.HandOver(rat.id, "Charm", ann.id))
    assert [rw.Play(world).extra(who, "attack") for who in (ann, rat)] == [(("Blessed", 1),), ()]


@pytest.mark.parametrize(
    ("text", "pence"),
    [
        ("2 cr 5d", 29),
        ("1.5 crowns", 18),
        ("1,200 d", 1200),
        ("7", None),
        ("2 gp", None),
        ("0.1 cr", None),
        ("", None),
    ],
)
def test_a_sum_is_read_in_the_games_coins(text, pence):
    assert PURSE.read_money(text) == pence


def test_paying_takes_change_and_nobody_pays_what_they_lack():
    world, ann, rat, _ = fight()
    ann.crowns, ann.pence = 2, 3
    do(world, Pay(ann.id, "5 d", rat.id))
    assert (ann.crowns, ann.pence, rat.pence) == (1, 10, 5)
    assert invalid(Pay(ann.id, "2 cr"), world) == "Ann has only 1 cr 10 d."


def test_a_form_names_a_part_of_a_list_by_id(at):
    at.act(at.gm, type="give-item", to="ann", item="Charm")
    [path] = [field.path for field in settable(at["ann"]) if field.path.endswith("Charm.count")]
    at.act(at.gm, type="hand-over", actor="ann", item="Potion", to=None)
    at.send(at.gm, type="set", character="ann", values={path: 7})
    assert [(item.name, item.count) for item in at["ann"].belongings] == [("Charm", 7)]
    with pytest.raises(Malformed, match="no value called"):
        at.send(at.gm, type="set", character="ann", values={"belongings.Potion.count": 2})


def test_newcomers_get_a_square_and_a_name_of_their_own(at):
    at.send(at.gm, type="retire", characters=["rat-1"])
    at.send(at.gm, type="add", troop={"stock": "Rat", "count": 3}, hidden=True)
    at.send(at.gm, type="add", troop={"stock": "Rat", "count": 4})
    at.send(at.gm, type="place", character=at.named("Rat 3").id, at=[2, 3])
    for who in [at["rat-1"], *(who for who in at.table.world.cast if who.hidden)]:
        at.send(at.gm, type="set", character=who.id, values={"retired": False, "hidden": False})
    cast = at.table.world.cast
    assert len({who.at for who in cast}) == len({who.name for who in cast}) == 10


def test_one_can_join_a_fight_on_ones_own_side(at):
    at.act(at.gm, type="leave-fight", who="rat-1")
    assert invalid(JoinFight("rat-1", "Foes"), at.table.world) is None


class Keeper(Character, tag="keeper", kw_only=True):
    @rw.kept("life")
    def doubled(self):
        WORKED_OUT.append(self.life)
        return 2 * self.life

    @rw.kept("doubled")
    def careless(self):
        return self.doubled + self.mana


WORKED_OUT = []


def test_a_kept_figure_is_worked_out_once_until_what_it_reads_changes_or_rolls_back():
    world = rw.World(GAME)
    who = world.add(Keeper(id="k"))
    mark, seen = world.mark(), [who.doubled, who.doubled]
    who.mana = 0
    seen.append(who.doubled)
    who.life = 3
    seen += who.doubled, who.careless
    world.rollback(mark)
    assert ([*seen, who.careless], WORKED_OUT) == ([10, 10, 10, 6, 6, 12], [5, 3, 5])
    who.mana = 1
    assert stale_figures(who) == ["careless"]
    with nothing_kept():
        who.life = 4
        assert (who.careless, "careless" in vars(who)) == (9, False)
