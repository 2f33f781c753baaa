"""The kit holds secrecy as a property. These say what each side does see."""

import pytest

from rulewright.table.refusals import Refusal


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
