"""Hints, and creatures that are handed to the expert, on a running server."""

import time
from contextlib import closing

import pytest

from rulewright.games import bind
from rulewright.table.views.hints import Decision, think
from rulewright.testing.random_play import scene_table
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
