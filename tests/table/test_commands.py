import sqlite3

import pytest

from rulewright.games.bind.actions import melee
from rulewright.table.refusals import Busy, Malformed, NotYours, Refusal, Unsaved
from rulewright.table.snapshots import Snapshot
from rulewright.testing.random_play import reopened
from tests.table.conftest import Demo


def test_a_repeated_command_changes_nothing_and_gets_the_same_answer(at, tmp_path):
    first = at.send(at.asha, type="say", text="Once", id="x")
    at.send(at.gm, type="say", text="Meanwhile")
    again = Demo(reopened(at.table))
    assert again.send(again.asha, type="say", text="Once", id="x") == first
    assert again.told(again.gm).count("Once") == 1
    with pytest.raises(Refusal, match="already used"):
        again.send(again.asha, type="say", text="Other", id="x")


def test_an_offer_is_refused_once_play_has_moved_on(at):
    stale = next(each for each in at.view(at.gm).offers if each.actor == "goblin-1").command
    at.send(at.gm, type="say", text="Chat makes nothing stale")
    at.send(at.gm, **stale)
    at.supply((3, 3), "Neither")
    with pytest.raises(Refusal, match="moved on"):
        at.send(at.gm, **stale)


@pytest.mark.parametrize(
    "command",
    [
        {"type": "act", "action": {"type": "speak", "actor": "asha"}},
        {"type": "act", "action": {"type": "end-fight"}},
        {"type": "act", "action": {"type": "speak", "actor": "borin"}, "allow": True},
        {"type": "act", "action": {"type": "check", "actor": "borin"}, "secret": True},
        {
            "type": "act",
            "action": {"type": "check", "actor": "borin"},
            "extras": [{"who": "asha", "value": 1}],
        },
        {"type": "act", "action": {"type": "new-round"}},
        {"type": "set", "character": "borin", "values": {"hp": 9}},
        {"type": "add", "troop": {"stock": "Ogre"}},
        {"type": "assign", "character": "asha", "seat": None},
        {"type": "delegate", "characters": ["ghoul"], "tactic": "cunning"},
        {"type": "configure", "conceal": False},
        {"type": "open-seat", "name": "Bot"},
        {"type": "issue-token", "seat": "host"},
        {"type": "revoke", "seat": "host"},
        {"type": "note", "about": "gm", "text": "Hello"},
        {"type": "note", "about": "asha", "text": "Hello"},
        {"type": "map", "width": 9, "height": 9},
        {"type": "auto", "anyone": True},
        {"type": "amend"},
    ],
)
def test_a_player_cannot_do_what_is_not_theirs(at, command):
    with pytest.raises(NotYours):
        at.send(at.borin, **command)


def test_a_shared_screen_only_watches(at):
    screen = at.table.seat(at.send(at.gm, type="open-seat", name="TV", role="screen")["seat"])
    assert "Round 1" in at.told(screen)
    assert at.view(screen).offers == []
    with pytest.raises(NotYours):
        at.send(screen, type="say", text="Hello")


def test_auto_makes_only_this_seats_decision(at):
    with pytest.raises(Refusal, match="nothing for this seat"):
        at.send(at.borin, type="auto")
    at.send(at.asha, type="auto")
    assert at.view(at.asha).questions[0].text == "Asha: roll 2d6 for attack against Goblin 1."


def test_an_open_action_shows_its_changes_as_provisional_and_survives_a_restart(at, tmp_path):
    at.attack((3, 3))
    at = Demo(reopened(at.table))
    view = at.view(at.borin)
    assert (view.waiting_for, view.questions) == (["Asha’s player"], [])
    assert "a tie" in view.provisional[0].text
    assert (view.characters[0].gauges[2].value, at["asha"].ap) == (1, 3)
    at.supply("Neither")
    assert at["asha"].ap == 1


def test_a_questions_options_have_odds(at):
    at.attack((3, 3))
    neither, both = at.view(at.asha, odds=True).questions[0].options
    assert neither.odds is None
    # 1D6+3 against 5 HP, and the goblin's 1D6 against DR 3.
    assert [(each.who, each.chance) for each in both.odds.falls] == [("Goblin 1", "5/6")]
    assert ("Asha", "FP", "-1") in [(each.who, each.gauge, each.mean) for each in both.odds.changes]


def test_an_offer_has_its_odds_and_names_the_defence_assumed(at):
    odds = at.view(at.asha, odds=True).offers[0].odds
    assert [each.chance for each in odds.verdicts] == ["7/12", "5/36", "5/18"]
    assert odds.assumes == ["Goblin 1: Javelin"]


def test_others_carry_on_while_an_action_is_open(at):
    at.attack()
    at.send(at.borin, type="say", text="/r 1d4")
    at.act(at.gm, type="award-xp", who=["borin"])
    with pytest.raises(Busy):
        at.act(at.borin, type="attack", actor="borin", target="ghoul")
    assert len(at.table.open_actions) == 2


def test_when_the_gm_changes_a_figure_the_question_is_asked_again_and_the_dice_stand(at):
    at.attack((1, 2), (6,))
    stale = at.view(at.asha).questions[0].options[0].command
    at.send(at.gm, type="set", character="asha", values={"fp": 1})
    with pytest.raises(Refusal, match="has changed"):
        at.send(at.asha, **stale)
    at.supply("Spend Fate")
    assert (at["asha"].fp, at["asha"].hp) == (0, 5)


@pytest.mark.parametrize(
    ("given", "message"),
    [({"faces": [7, 1]}, "cannot show 7"), ({"faces": [1]}, "Give 2 faces"), ({"total": 13}, "2 to 12")],
)
def test_impossible_dice_are_refused(at, given, message):
    at.attack()
    with pytest.raises(Malformed, match=message):
        at.send(at.asha, type="dice", need=at.table.waits(at.gm)[0].id, **given)


def test_a_total_will_do_unless_the_rule_reads_each_die(at):
    at.attack()
    at.send(at.gm, type="dice", need=at.table.waits(at.gm)[0].id, total=6)
    at.supply("Neither")
    [dice] = next(each for each in at.log(at.borin) if each.kind == "attack").dice
    assert (dice.total, dice.faces, dice.typed) == (6, (), True)
    at.act(at.borin, type="disarm", actor="borin", target="goblin-1")
    with pytest.raises(Malformed, match="each die"):
        at.send(at.borin, type="dice", need=at.table.waits(at.gm)[0].id, total=6)


def test_a_free_roll_uses_the_seats_dice_setting(at):
    at.send(at.asha, type="say", text="/r 2d6!+1dF+1")
    at.supply((6, 2), (3,), (1,))
    assert at.log(at.gm)[-1].text.endswith("= 11")
    at.send(at.asha, type="prefer", own_dice=False)
    at.send(at.asha, type="say", text="/roll 3d1")
    assert at.log(at.gm)[-1].text.endswith("= 3")


@pytest.mark.parametrize(
    ("text", "message"), [("/r 2d6+", "\\^"), ("/r 5000d6", "too many"), ("/r", "empty")]
)
def test_a_bad_roll_is_refused_with_its_cause(at, text, message):
    with pytest.raises(Refusal, match=message):
        at.send(at.asha, type="say", text=text)


def test_a_standing_answer_is_used_until_it_is_forgotten(at):
    at.attack((3, 3))
    at.send(at.asha, **at.view(at.asha).questions[0].options[0].command, always=True)
    at.act(at.gm, type="attack", actor="goblin-2", target="asha", weapon="Javelin")
    at.supply((3, 3))
    assert not at.table.open_actions
    at.send(at.asha, type="prefer", forget="tie")
    assert at.asha.standing == ()


def test_routine_questions_are_asked_only_of_seats_that_want_them(at):
    at.send(at.gm, type="prefer", asks_routine=True, asks_creatures=True)
    at.attack()
    assert [each.label for each in at.view(at.gm).questions[0].options] == ["Javelin", "Brawl", "Running"]


def test_the_gm_can_answer_for_anyone_and_it_is_logged(at):
    at.attack((3, 3))
    wait = at.table.waits(at.gm)[0]
    with pytest.raises(NotYours):
        at.send(at.borin, type="answer", need=wait.id, option=0)
    at.send(at.gm, type="answer", need=wait.id, option=0)
    assert "GM answers for Asha’s player" in at.told(at.borin)


def test_the_gm_can_allow_a_barred_action_and_it_is_logged(at):
    with pytest.raises(Refusal, match="not quick enough"):
        at.act(at.gm, type="speak", actor="ghoul")
    at.act(at.gm, type="speak", actor="ghoul", options={"allow": True})
    assert "GM allows" in at.told(at.asha)


def test_a_creature_handed_to_a_tactic_takes_its_own_turns(at):
    at.send(at.gm, type="delegate", characters=["goblin-1"], tactic="cunning")
    at.act(at.asha, type="pass", actor="asha")
    at.act(at.borin, type="pass", actor="borin")
    assert at.view(at.asha).questions[0].text == "Asha: roll 2d6 for attack against Goblin 1."


def test_same_again_carries_over_to_the_next_like_creature(at):
    at.act(at.asha, type="pass", actor="asha")
    at.act(at.borin, type="pass", actor="borin")
    at.act(at.gm, type="attack", actor="goblin-1", target="borin", weapon="Brawl")
    at.supply((3, 3), "Neither")
    viewer = at.viewer(at.gm)
    assert viewer.again(viewer.world.character("goblin-2")) == melee.Attack("goblin-2", "borin", "Brawl")
    assert viewer.again(viewer.world.character("ghoul")) is None


def test_a_rule_that_raises_is_rolled_back_and_the_table_lives(at, monkeypatch):
    def broken(self, play, who):
        who.hp = 0
        raise ZeroDivisionError

    monkeypatch.setattr(melee.Speak, "perform", broken)
    before = Snapshot.of(at.table.world)
    with pytest.raises(Refusal, match="fault in the rules"):
        at.act(at.asha, type="speak", actor="asha")
    assert Snapshot.of(at.table.world) == before
    at.act(at.asha, type="pass", actor="asha")


def test_a_command_that_cannot_be_saved_changes_nothing(at):
    at.table.store.database.execute("PRAGMA busy_timeout = 0")
    before = at.view(at.asha)
    rival = sqlite3.connect(at.table.store.path, isolation_level=None)
    rival.execute("BEGIN IMMEDIATE")
    with pytest.raises(Unsaved):
        at.act(at.asha, type="pass", actor="asha")
    assert at.view(at.asha) == before
    rival.close()
    at.act(at.asha, type="pass", actor="asha")


def test_what_only_an_open_action_makes_possible_waits_for_it(at):
    """A rest begins a new Interval, in which another player may tell a Story."""

    def is_offered():
        return any(each.command["action"]["type"] == "tell-story" for each in at.view(at.borin).offers)

    story = {"type": "tell-story", "story": "Random Fact"}
    at.act(at.gm, type="end-fight")
    at.send(at.gm, type="set", character="asha", values={"fp": 0})
    at.act(at.asha, actor="asha", **story)
    at.send(at.gm, type="auto", anyone=True)
    at.act(at.gm, type="rest", resting=["asha"], where="outdoors")
    assert at.table.open_actions
    assert not is_offered()
    with pytest.raises(Busy):
        at.act(at.borin, actor="borin", **story)
    while at.table.open_actions:
        at.send(at.gm, type="auto", anyone=True)
    assert is_offered()
