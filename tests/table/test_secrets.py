"""The kit holds secrecy as a property. These say what each side does see."""

import pytest

from rulewright.engine import Scene, load_game
from rulewright.table.open_actions import tactics_choice
from rulewright.table.refusals import Malformed, NotYours, Refusal
from rulewright.table.views.exports import export
from rulewright.testing.random_play import scene_table
from tests.table.sitting import Sitting


def test_concealed_creatures_show_only_hurt_or_down_and_no_odds(at):
    at.send(at.gm, type="configure", conceal=True)
    assert at.view(at.asha, odds=True).offers[0].odds is None
    at.attack((4, 4), (1,))
    goblin = at.view(at.asha).characters[2]
    assert (goblin.gauges, goblin.conditions) == ((), ("hurt",))
    assert [each.label for line in at.log(at.asha) for each in line.tallies if each.chief] == [
        "Asha rolls",
        "Damage",
    ]
    assert at.view(at.gm).characters[2].gauges[0].value == 1


def test_a_secret_check_leaves_no_trace_for_players_and_the_gm_rolls_it(at):
    before = at.view(at.asha), at.log(at.asha)
    at.act(at.gm, type="call-check", who=["asha", "borin"], task="The trap", options={"secret": True})
    assert (at.view(at.asha), at.log(at.asha)) == before
    assert at.view(at.gm).questions[0].dice.count == 2
    at.supply((3, 4))
    at.send(at.gm, type="undo")
    assert (at.view(at.asha), at.log(at.asha)) == before
    assert "Borin rolls for Wits + Vigilance: success" in at.told(at.gm)


def test_a_whisper_reaches_one_seat_and_leaves_no_gap_in_anothers_numbers(at):
    version = at.gm.version
    at.send(at.asha, type="say", text="Psst", to=at.borin.id)
    assert at.gm.version == version
    at.send(at.asha, type="say", text="Aloud")
    assert ("Psst" in at.told(at.borin), "Psst" in at.told(at.gm)) == (True, False)
    assert [each.number for each in at.log(at.gm)] == [1, 2, 3]
    newcomer = at.table.seat(at.send(at.gm, type="open-seat", name="Late")["seat"])
    assert ("Aloud" in at.told(newcomer), "Psst" in at.told(newcomer)) == (True, False)


def test_hidden_creatures_take_no_numbers_and_are_revealed_by_joining(at):
    at.send(at.gm, type="add", troop={"stock": "Goblin"}, hidden=True)
    lurker = at.named("Goblin 3").id
    with pytest.raises(Refusal, match="no character"):
        at.act(at.asha, type="attack", actor="asha", target=lurker)
    at.send(at.gm, type="add", troop={"stock": "Goblin"})
    assert [each.name for each in at.view(at.asha).characters][-1] == "Goblin 3"
    at.act(at.gm, type="join-fight", who=lurker)
    assert [each.name for each in at.view(at.asha).characters][-2:] == ["Goblin 3", "Goblin 4"]


def test_striking_from_hiding_reveals(at):
    at.send(at.gm, type="add", troop={"stock": "Wolf"}, hidden=True)
    at.act(at.gm, type="sneak", actor=at.named("Wolf").id, target="asha", options={"allow": True})
    at.supply((6, 6))
    assert "Wolf is noticed" in at.told(at.asha)
    assert not at.named("Wolf").hidden


def test_no_file_holds_a_token(at):
    token = at.send(at.gm, type="open-seat", name="Bot")["token"]
    assert at.table.seat_with(token).name == "Bot"
    assert all(token.encode() not in file.read_bytes() for file in at.table.store.path.parent.iterdir())


@pytest.mark.parametrize("real_dice", [False, True])
def test_a_whispered_roll_reaches_one_seat_and_not_even_the_gm(at, real_dice):
    at.send(at.asha, type="prefer", own_dice=real_dice)
    before = at.view(at.gm), at.log(at.gm)
    at.send(at.asha, type="say", text="/r 1d20", to=at.borin.id)
    assert (at.view(at.gm), at.log(at.gm)) == before
    if real_dice:
        at.send(at.asha, **at.view(at.asha).questions[0].options[0].command, faces=[17])
    assert (at.view(at.gm), at.log(at.gm)) == before
    line = at.log(at.borin)[-1]
    assert (line.kind, line.private, line.dice) == ("roll", True, at.log(at.asha)[-1].dice)


@pytest.mark.parametrize(("text", "to"), [("/w Borin run", None), ("/gmr 1d20", None), ("/gr 1d20", "borin")])
def test_what_was_meant_to_be_private_is_refused_rather_than_shown(at, text, to):
    with pytest.raises(Malformed, match="/gr"):
        at.send(at.asha, type="say", text=text, to=to and at.table.runner(to).id)


@pytest.mark.parametrize("how", ["assign", "assign and undo", "remove the seat"])
def test_a_creature_that_was_lent_is_concealed_again_and_its_notes_never_were_shown(at, how):
    at.send(at.gm, type="configure", conceal=True)
    at.send(at.gm, type="note", about="ghoul", text="It was the miller")
    at.send(at.gm, type="assign", character="ghoul", seat=at.borin.id)
    assert (at.viewer(at.borin).world.character("ghoul").concealed, at.viewer(at.borin).notes("ghoul")) == (
        False,
        [],
    )
    if how == "remove the seat":
        at.send(at.gm, type="revoke", seat=at.borin.id, remove=True)
    else:
        at.send(at.gm, type="assign", character="ghoul", seat="host")
        assert not at["ghoul"].pc
    if how == "assign and undo":
        at.send(at.gm, type="undo")
    assert at.viewer(at.asha).world.character("ghoul").concealed


def test_a_players_notes_stay_theirs_when_the_gm_passes_the_character_on(at):
    asha = at.asha
    at.send(at.gm, type="note", about="asha", text="Owes the miller")
    at.send(asha, type="note", about="asha", text="Borin must not know")
    at.send(at.gm, type="assign", character="asha", seat=at.borin.id)
    read = [{note.text for note in at.viewer(seat).notes("asha")} for seat in (asha, at.borin, at.gm)]
    assert read == [{"Borin must not know"}, {"Owes the miller"}, {"Owes the miller", "Borin must not know"}]


def test_with_no_gm_taking_a_character_does_not_bring_its_notes(tmp_path):
    game = load_game("saga")
    at = Sitting(scene_table(game, tmp_path, game.scenes[0]))
    snoop = at.table.seat(at.send(at.gm, type="open-seat", name="Snoop")["seat"])
    who = next(each.id for each in at.table.world.cast if each.pc)
    at.send(owner := at.table.runner(who), type="note", about=who, text="I mean to betray them")
    [note] = at.viewer(owner).notes(who)
    at.send(snoop, type="assign", character=who, seat=snoop.id)
    assert (at.viewer(snoop).notes(who), at.viewer(owner).notes(who)) == ([], [note])
    assert b"betray" not in export(at.table, snoop, "characters", who, "json").data
    with pytest.raises(NotYours):
        at.send(snoop, type="note", about=who, note=note.id, was=note.text, text="")


@pytest.mark.parametrize(("conceal", "target"), [(False, 2), (True, 1)])
def test_a_heros_auto_presses_a_foe_in_debt_only_if_their_points_are_shown(tmp_path, conceal, target):
    cast = [("Asha", {}), ("Ghoul", {"name": "Ghoul 1"}), ("Ghoul", {"name": "Ghoul 2"})]
    at = Sitting(scene_table(load_game("bind"), tmp_path, Scene("Two ghouls", cast)))
    asha, *_ = cast = at.table.world.cast
    at.send(at.gm, type="configure", conceal=conceal)
    at.send(at.gm, type="set", character=cast[2].id, values={"ap": -2})
    assert tactics_choice(at.table, at.table.game.tactic(), asha).target == cast[target].id
    at.table.close()
