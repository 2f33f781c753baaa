"""Hints, and creatures that are handed to the expert, on a running server."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from rulewright.engine import EndTurn
from rulewright.engine.registry import game_ids, load_game
from rulewright.games import bind, malleus
from rulewright.games.malleus.rules.morale import Cascade
from rulewright.table.open_actions import start
from rulewright.table.records import Run
from rulewright.table.storage.store import text
from rulewright.table.views.hints import Counsel, Decision, think
from rulewright.testing.random_play import scene_table
from rulewright.web.jobs.experts import Experts
from rulewright.web.presenters.page_state import PageState
from rulewright.web.presenters.screen import Screen
from rulewright.web.routes.live import render_screen
from tests.lab import tiny
from tests.serving import GOBLINS_AND_A_GHOUL, Served
from tests.table.sitting import Sitting


def test_a_hint_is_a_command_with_its_reason_and_none_is_given_against_concealed_foes(tmp_path):
    with Served(tmp_path, "demo", "bind", "--scene", "2") as served:
        player = served.client(1)
        hints = player.request("GET", "/hint").json()["hints"]
        assert all(hint["fights"] >= 2 and 0 <= hint["win_rate"] <= 1 for hint in hints)
        version = player.view()["version"]
        player.send(**hints[0]["command"])
        assert player.view()["version"] > version
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        served.client(0).send(type="configure", conceal=True)
        assert "concealed" in served.client(1).request("GET", "/hint").json()["detail"]


@pytest.mark.parametrize("game", ["bind", "saga"])
def test_the_expert_plays_those_who_are_handed_to_it(game, tmp_path):
    with Served(tmp_path, "demo", game, "--scene", "2") as served:
        host = served.client(0)
        host.send(
            type="delegate", characters=[who["id"] for who in host.view()["characters"]], tactic="expert"
        )
        after, deadline = host.log()[-1]["number"], time.monotonic() + 120
        while not any(line["dice"] for line in host.log(after=after)):
            assert time.monotonic() < deadline
            time.sleep(0.2)


def test_at_the_table_a_sealed_choice_is_drawn_from_the_mix(tmp_path, monkeypatch):
    monkeypatch.setattr("rulewright.table.views.hints.EFFORT", 200)
    game = tiny.game(Signs=0)
    monkeypatch.setattr("rulewright.table.snapshots.load_game", lambda *_: game)
    with closing(scene_table(game, tmp_path, game.scenes[0])) as table:
        at = Sitting(table)
        at.send(at.gm, type="delegate", characters=[who.id for who in table.world.cast], tactic="expert")
        at.act(at.gm, **at.view(at.gm).offers[0].command["action"])
        asked = Decision.due(table, at.viewer(at.gm))[0]
        thoughts = [asked.hints(think(asked.dilemma)) for _ in range(25)]
    assert {hint.label: hint.share for hint in thoughts[0]} == pytest.approx(dict.fromkeys(tiny.BEATS, 1 / 3))
    assert len({hints[0].label for hints in thoughts}) > 1


def test_it_is_not_your_turn_while_the_expert_decides(tmp_path):
    with closing(scene_table(bind.GAME, tmp_path, bind.GAME.scenes[1])) as table:
        at = Sitting(table)
        acting = at.viewer(at.gm).acting
        seat = table.runner(acting[0].id)

        def page():
            return render_screen(Screen(table, at.viewer(seat), PageState("play")), None).html

        assert "Your turn" in page()
        at.send(at.gm, type="delegate", characters=[who.id for who in acting], tactic="expert")
        assert "Your turn" not in page()
        assert f"The expert decides for {acting[0].name}" in page()


def until_the_expert_rests(table, choose):
    """Lets it play with `choose` in place of its search, and gives the dilemmas that it faced."""
    faced = []

    class Thinking:
        async def fetch(self, _table, dilemmas):
            faced.extend(dilemmas)
            assert len(faced) < 50, "It goes round for ever."

        def look_up(self, _missing):
            return choose

    with ThreadPoolExecutor(1) as elsewhere:  # A browser's driver may have a loop running in this thread.
        elsewhere.submit(asyncio.run, Experts(Thinking()).play(table)).result()
    return faced


def test_the_expert_waits_while_a_consequence_of_its_blow_needs_a_players_dice(tmp_path):
    with closing(scene_table(malleus.GAME, tmp_path, malleus.GAME.scenes[0])) as table:
        at = Sitting(table)
        while table.waits(at.gm) or table.world.fight.acting()[0].pc:
            at.send(at.gm, type="auto", anyone=True)
        [foe], hero = table.world.fight.acting(), next(who for who in table.world.cast if who.pc)
        at.send(table.runner(hero.id), type="prefer", own_dice=True)
        at.send(at.gm, type="delegate", characters=[foe.id], tactic="expert")
        with table.transaction(at.gm) as tx:
            start(tx, Run(text(Cascade(hero.id))))
        assert [wait.need.key.who for wait in table.waits(at.gm)] == [hero.id]
        ending = [Counsel(text(EndTurn(foe.id)), 0, 1)]
        assert until_the_expert_rests(table, lambda _: ending) == []


@pytest.mark.parametrize("choice", ["barred", "idle"])
def test_the_expert_hands_back_someone_for_whom_it_finds_no_way_on(choice, tmp_path, monkeypatch):
    with closing(scene_table(bind.GAME, tmp_path, bind.GAME.scenes[1])) as table:
        at = Sitting(table)
        who = at.viewer(at.gm).acting[0]
        at.send(at.gm, type="delegate", characters=[who.id], tactic="expert")
        usual = text(bind.GAME.tactic().act(who))
        if choice == "barred":
            at.send(at.gm, type="effect", characters=[who.id], effect={"name": "Held", "bars": ["actions"]})
        if choice == "idle":
            monkeypatch.setattr("rulewright.web.jobs.experts.decide_for", lambda *_: None)
        until_the_expert_rests(table, lambda _: [Counsel(usual, 0, 1)])
        assert table.character_record(who.id).tactic == ""
        assert f"finds no way on for {who.name}" in at.told(at.gm)


def test_against_concealed_foes_a_hero_who_is_handed_to_the_expert_still_acts(tmp_path):
    with closing(scene_table(bind.GAME, tmp_path, bind.GAME.scenes[4])) as table:
        at = Sitting(table)
        at.send(at.gm, type="configure", conceal=True)
        at.send(table.runner("asha"), type="delegate", characters=["asha"], tactic="expert")
        assert until_the_expert_rests(table, None) == []
        assert "Asha (Longsword) against Goblin 1" in at.told(at.gm)
        assert table.character_record("asha").tactic == "expert"


@pytest.mark.long
@pytest.mark.parametrize("game", game_ids())
def test_the_expert_fights_players_who_have_real_dice_to_the_end(game, tmp_path, monkeypatch):
    monkeypatch.setattr("rulewright.table.views.hints.EFFORT", 1)
    monkeypatch.setattr("rulewright.engine.rpg.search.MOST_ROUNDS", 1)
    monkeypatch.setattr("rulewright.engine.rpg.search.LAST_LOOK", 2)
    game = load_game(game)
    with closing(scene_table(game, tmp_path, game.scenes[0], with_map=bool(game.scenes[0].rows))) as table:
        at, cast = Sitting(table), table.world.fight.cast
        for seat in table.seats:
            at.send(seat, type="prefer", own_dice=True)
        foes = [who.id for who in cast if who.side != cast[0].side]
        at.send(at.gm, type="delegate", characters=foes, tactic="expert")
        thoughts = 0
        for _ in range(1000):
            thoughts += len(until_the_expert_rests(table, think))
            if not table.world.fight:
                break
            at.send(at.gm, type="auto", anyone=True)
        assert thoughts
        assert not table.world.fight
        assert "finds no way on" not in at.told(at.gm)
