"""The API as a bot uses it: through the typed client, and the example that is built on it."""

import re
import runpy
import subprocess
import sys
import threading
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit

import httpx
import pytest

from rulewright.client import Client, Entry, Refused, Unreachable, campaigns
from rulewright.table.commands import AnyCommand
from rulewright.web.routes.openapi import API_ROUTES
from tests.serving import GOBLINS_AND_A_GHOUL, Served

ROOT = Path(__file__).parents[2]
Bot = runpy.run_path(ROOT / "examples" / "bot.py")["Bot"]


def seats_of(served):
    return [Client(served.url, served.table, seat["token"]) for seat in served.seats]


def status_of(call, *arguments, **named):
    with pytest.raises(Refused) as refusal:
        call(*arguments, **named)
    return refusal.value.status


def attack(target="goblin-1", **more):
    action = {"type": "attack", "actor": "asha", "target": target, "weapon": "Longsword"}
    return {"type": "act", "action": action, **more}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """For tests that leave the fight as it is."""
    with Served(tmp_path_factory.mktemp("data"), *GOBLINS_AND_A_GHOUL) as server:
        yield server


def test_offers_are_aimed_at_the_target_that_is_named(served):
    _, asha, borin = seats_of(served)
    for target in "goblin-1", "goblin-2":
        offers = asha.view(character="asha", target=target, barred=True).offers
        assert next(each for each in offers if each.group == "Attacks").command["action"]["target"] == target
        assert all(each.help for each in offers)
    assert borin.view(character="asha").offers == []
    assert status_of(asha.view, character="asha", target="nobody") == 404


def test_a_preview_has_the_odds_with_modifiers_and_the_forms_options(served):
    _, asha, borin = seats_of(served)
    version, plain = asha.view().version, asha.preview(attack())
    helped = asha.preview(attack(extras=[{"who": "asha", "value": 1}]))
    # 2d6 makes 7 in 21 ways, and 6 in 26.
    assert (plain.odds.good, helped.odds.good) == (Fraction(21, 36), Fraction(26, 36))
    assert "goblin-2" in [
        each.value for field in plain.fields if field.path == "target" for each in field.options
    ]
    assert (plain.fitted, plain.problem, asha.view().version) == (False, None, version)
    assert status_of(borin.preview, attack()) == 403
    assert status_of(asha.preview, attack(extras=[{"who": "goblin-1", "value": -9}])) == 403
    assert status_of(asha.preview, attack("nobody")) == 404
    assert status_of(asha.preview, {"type": "act", "action": {"type": "dance"}}) == 400


def test_a_reply_has_the_lines_that_its_seat_may_read_and_has_them_again(served):
    gm, asha, _ = seats_of(served)
    first = asha.send(type="say", text="Once", id="once")
    assert gm.send(type="roll", expression="2d6", secret=True).entries[0].private
    assert [entry.text for entry in first.entries] == ["Once"]
    assert asha.send(type="say", text="Once", id="once") == first
    assert asha.log()[-1:] == first.entries


def test_the_rest_of_the_table_can_be_read(served):
    gm, asha, _ = seats_of(served)
    gm.send(type="prepare", name="Ambush", troops=[{"stock": "Wolf"}])
    gm.send(type="note", about="gm", text="Mine")
    gm.send(type="note", about="shared", text="Ours")
    gm.send(type="treasure", items=[{"name": "Odd key"}])
    gm.send(type="open-shop", name="Stall")
    page = gm.send(type="page", title="Letter", text="Meet [[encounter: Ambush]].").page
    assert status_of(asha.get, f"/pages/{page}") == 404
    gm.send(type="show-page", page=page)

    [prepared] = gm.get("/encounters")["encounters"]
    assert gm.send(prepared["command"], name="Trap").encounter == prepared["id"]
    gm.send(prepared["command"])
    assert gm.get(f"/pages/{page}")["links"][0]["command"] == {"type": "spring", "encounter": prepared["id"]}
    assert (asha.get("/encounters")["encounters"], asha.get(f"/pages/{page}")["links"]) == ([], [])
    assert [[note["text"] for note in seat.get("/notes")["notes"]] for seat in (gm, asha)] == [
        ["Ours", "Mine"],
        ["Ours"],
    ]
    view, treasure = asha.view(), asha.get("/treasure")
    assert (view.handout, bool(view.clock)) == (page, True)
    assert (treasure["character"], treasure["stash"][0]["name"], treasure["shop"]["name"]) == (
        "asha",
        "Odd key",
        "Stall",
    )
    assert gm.get("/library/entry", name="wolf")["panels"]
    assert status_of(asha.get, "/library/entry", name="Wolf") == 404
    assert "Longsword" in [each["name"] for each in asha.get("/library", words="longsw")["entries"]]
    assert asha.get("/dice", expression="2d6")["chances"]["7"] == pytest.approx(1 / 6)
    assert status_of(asha.get, "/dice", expression="2d") == 400
    assert "shop" in gm.get("/corrections")["undo"]["label"]


def test_the_lab_the_forecast_and_the_editor_are_the_gms(served):
    gm, asha, _ = seats_of(served)
    assert gm.post("/lab", {"fight": "now", "fights": 5})["running"]
    assert gm.get("/lab", wait=60)["result"]["fights"] == 5
    assert len(gm.get("/forecast")["result"]["sides"]) == 2
    made = gm.post("/editor", {"chart": "stock", "was": "Wolf"})
    assert (made["entry"]["name"], made["problems"], list(made["fights"])) == ("Wolf", [], ["1", "2", "4"])
    refusals = [status_of(asha.post, path, {}) for path in ("/lab", "/lab/stop", "/editor")]
    assert [*refusals, status_of(asha.get, "/lab"), status_of(asha.get, "/forecast")] == [403] * 5


def test_the_owners_key_lists_the_campaigns_and_is_the_host_at_each(served):
    key = urlsplit(served.owner).path.rpartition("/")[2]
    [listed] = campaigns(served.url, key)
    assert (listed.game, Client(served.url, listed.id, key).view().seat.host) == ("bind", True)
    for token in "", served.seats[0]["token"]:
        assert status_of(campaigns, served.url, token) == 401


def test_news_resumes_across_a_kill_and_ends_with_the_seat(tmp_path):
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        gm, asha, _ = seats_of(served)
        stream = asha.news()
        assert next(stream) == asha.view().version
        said = (each.text for each in stream if isinstance(each, Entry))
        number = gm.send(type="say", text="One").entries[0].number
        assert next(said) == "One"
        served.restart()
        gm.send(type="roll", expression="d6", secret=True)
        gm.send(type="say", text="Two")
        gm.send(type="say", text="Three")
        assert list(islice(said, 2)) == ["Two", "Three"]
        assert served.client(0).request("GET", "/news", headers={"Last-Event-ID": "x"}).status_code == 400
        assert next(gm.news(after=number - 1)).text == "One"
        gm.send(type="revoke", seat=asha.view().seat.id)
        assert status_of(next, said) == 401


def test_a_command_whose_reply_is_lost_runs_once(served):
    statuses = []

    class Lossy(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            reply = served.client(1).request("POST", "/commands", content=body)
            statuses.append(reply.status_code)
            if len(statuses) == 3:
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + reply.content)

    with HTTPServer(("127.0.0.1", 0), Lossy) as link:
        threading.Thread(target=link.serve_forever).start()
        try:
            url = f"http://127.0.0.1:{link.server_port}"
            reply = Client(url, served.table, "").send(type="say", text="Only once")
            with pytest.raises(Unreachable) as lost:
                Client(url, served.table, "", patience=0).send(type="say", text="Unheard")
        finally:
            link.shutdown()
    asha = seats_of(served)[1]
    asha.send(type="say", text="Unheard", id=lost.value.id)
    assert (statuses, reply.entries[0].text) == ([200] * 4, "Only once")
    assert [entry.text for entry in asha.log(reply.entries[0].number - 1)] == ["Only once", "Unheard"]


def test_an_action_that_plays_out_later_has_the_odds_of_its_round(tmp_path):
    with Served(tmp_path, "demo", "saga", "--scene", "2") as served:
        host = seats_of(served)[0]
        host.send(type="act", action={"type": "end-fight"})
        start = next(each for each in host.view().offers if each.command["action"]["type"] == "confront")
        foreseen = host.preview(start.command)
    assert foreseen.onward
    assert {change.gauge for change in foreseen.odds.changes} == {"Wounds"}


def test_the_text_client_joins_builds_moves_attacks_and_rolls_real_dice(tmp_path):
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        gm, asha, _ = seats_of(served)
        bot = Bot(asha)
        gm.send(type="map", width=10, height=10)
        gm.send(type="map", width=30, height=30)
        for who, at in ("asha", [24, 24]), ("goblin-2", [26, 24]):
            gm.send(type="place", character=who, at=at)
        assert "Longsword" in bot.hear("sheet")
        assert "out of reach" in bot.hear("move 99 99")
        assert "25 24 (costs" in bot.hear("move")
        bot.hear("move 25 24")
        assert asha.sheet("asha").at == (25, 24)
        gm.send(type="undo")
        gm.send(type="place", character="asha", at=[25, 24])
        bot.hear("dice on")
        assert "Name one of" in bot.hear("attack goblin")
        assert re.search("roll 2d6.*Goblin 2", bot.hear("attack goblin 2"))
        assert "cannot show 7" in bot.hear("dice 7 1")
        bot.hear("dice 6 6")
        assert "Goblin 2" in bot.hear("answer roll for me")
        assert [6, 6] in [dice.faces for entry in asha.log() + asha.view().provisional for dice in entry.dice]

        newcomer = Bot(Client.join(served.url, served.table, "Wren"))
        assert "token" in newcomer.hear("look")
        gm.send(type="admit", knock=gm.get("/settings")["knocks"][0]["id"])
        assert "no character" in newcomer.hear("sheet")
        choice = newcomer.client.plan().stages[0].choices[0]
        option = next(each for each in choice.options if not each.barred)
        assert f"{choice.label}: " in newcomer.hear("build")
        assert option.label in newcomer.hear(f"pick {choice.label} = {option.label}")
        assert "Wren" in newcomer.hear("create Wren")
        program = [
            sys.executable,
            ROOT / "examples" / "bot.py",
            served.url,
            served.table,
            newcomer.client.token,
        ]
        done = subprocess.run(program, input="sheet\n", capture_output=True, encoding="utf-8", timeout=60)
        assert (done.returncode, "\nWren\nHP" in done.stdout) == (0, True)


def test_the_manual_has_every_route_and_every_field_of_every_command():
    manual = (ROOT / "docs" / "api.md").read_text("utf-8")
    for route in API_ROUTES:
        path = re.sub("{.*?}", "", min(route.paths).removeprefix("/api/tables/{table_id:str}"))
        assert f"{min(route.http_methods)} {path}".strip() in manual
    for kind in get_args(AnyCommand):
        row = re.search(
            rf"^\| `{kind.__struct_config__.tag}` \|.*", manual.partition("\n## Commands")[2], re.MULTILINE
        )
        assert row, kind
        assert set(kind.__struct_fields__) - set(re.findall(r"\w+", row[0])) <= {"id"}, kind


def test_the_server_stops_quietly_with_a_stream_of_news_open(tmp_path):
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL, stderr=subprocess.PIPE) as served:
        gm = served.client(0)
        with httpx.stream("GET", f"{gm.base}/news", headers=gm.headers, trust_env=False) as news:
            next(lines := news.iter_lines())
            served.process.terminate()
            list(lines)
        assert served.process.communicate(timeout=20)[1] == b""
