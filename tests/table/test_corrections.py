import pytest

from rulewright.table.refusals import Malformed, NotYours, Refusal
from rulewright.table.snapshots import Snapshot


def test_undo_and_redo_whole_actions_any_number_back_and_skip_chat(at):
    states = [Snapshot.of(at.table.world)]
    at.attack((6, 6), (6,))
    states.append(Snapshot.of(at.table.world))
    at.send(at.borin, type="say", text="Well struck")
    at.send(at.gm, type="set", character="ghoul", values={"hp": 1, "traits.speed": 2})
    states.append(Snapshot.of(at.table.world))

    for state in states[1], states[0]:
        at.send(at.gm, type="undo")
        assert Snapshot.of(at.table.world) == state
    with pytest.raises(Refusal, match="nothing to undo"):
        at.send(at.gm, type="undo")
    log = at.log(at.borin)
    assert [each.undone for each in log if each.kind in ("attack", "chat")] == [True, False]
    assert "GM undoes: Asha: Attack Goblin 1" in log[-1].text

    for state in states[1:]:
        at.send(at.gm, type="redo")
        assert Snapshot.of(at.table.world) == state
    assert not any(each.undone for each in at.log(at.borin))


def test_a_new_action_ends_redo(at):
    at.act(at.asha, type="pass", actor="asha")
    at.send(at.gm, type="undo")
    at.act(at.asha, type="speak", actor="asha")
    with pytest.raises(Refusal, match="nothing to redo"):
        at.send(at.gm, type="redo")


def test_a_player_undoes_only_their_own_last_action_and_only_if_it_rolled_nothing(at):
    at.act(at.asha, type="speak", actor="asha")
    with pytest.raises(NotYours):
        at.send(at.borin, type="undo")
    at.send(at.gm, type="add", troop={"stock": "Ogre"}, hidden=True)
    at.send(at.asha, type="undo")
    assert (at["asha"].ap, at.table.world.fight.turn, at.named("Ogre").hidden) == (3, "asha", True)
    at.attack((6, 6), (1,))
    with pytest.raises(NotYours):
        at.send(at.asha, type="undo")


def test_undo_cancels_an_open_action_and_what_it_rolled_stays_in_the_log(at):
    at.attack()
    at.send(at.asha, type="undo")
    at.attack((3, 3))
    with pytest.raises(NotYours):
        at.send(at.asha, type="undo")
    at.send(at.gm, type="undo")
    rolled = next(each for each in at.log(at.borin) if each.kind == "attack")
    assert (rolled.undone, rolled.dice[0].faces, at.table.open_actions) == (True, (3, 3), [])


def test_amending_with_a_forgotten_modifier_keeps_the_dice(at):
    at.attack((4, 4), (1,))
    at.send(at.gm, type="amend", extras=[{"who": "asha", "value": -3, "name": "Mud"}])
    at.supply((3,))
    clashes = [each for each in at.log(at.asha) if each.kind == "attack"]
    assert [(each.undone, each.dice[0].faces, each.tallies[0].total) for each in clashes] == [
        (True, (4, 4), 13),
        (False, (4, 4), 10),
    ]
    assert (at["goblin-1"].hp, at["asha"].ap) == (5, 1)


def test_amending_the_target_keeps_both_rolls(at):
    at.attack((4, 4), (1,))
    at.send(at.gm, type="amend", target="goblin-2")
    assert (at["goblin-1"].hp, at["goblin-1"].ap, at["goblin-2"].hp, at.table.open_actions) == (5, 4, 1, [])


def test_amending_a_mistyped_face_also_while_the_action_is_open(at):
    at.attack((1, 1))
    with pytest.raises(Malformed, match="cannot show 9"):
        at.send(at.gm, type="amend", faces={"0": [9, 1]})
    at.send(at.gm, type="amend", faces={"0": [6, 1]})
    at.supply((1,))
    at.send(at.gm, type="amend", faces={"1": [2]})
    assert at["goblin-1"].hp == 0
    at.send(at.gm, type="undo")
    assert (at["goblin-1"].hp, at["asha"].ap) == (5, 3)


@pytest.mark.parametrize(
    ("values", "message"),
    [({"hp": "many"}, "hp"), ({"id": "x"}, "no value called"), ({"ward": "x"}, "no value called")],
)
def test_a_value_that_does_not_fit_is_refused(at, values, message):
    with pytest.raises(Malformed, match=message):
        at.send(at.gm, type="set", character="asha", values=values)


def test_felling_someone_by_hand_ends_their_grapple(at):
    at.act(at.asha, type="grab", actor="asha", target="ghoul")
    at.supply((6, 6))
    assert at["asha"].holds == ("ghoul",)
    at.send(at.gm, type="set", character="ghoul", values={"hp": 0})
    assert at["asha"].holds == ()
