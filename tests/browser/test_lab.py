import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import go, live, look, press, shows, tap
from tests.serving import GOBLINS_AND_A_GHOUL, Served

pytestmark = pytest.mark.long


def ask(page, question, answer, name):
    page.get_by_label("Question").select_option(question)
    tap(page, "Find out")
    shows(page, answer, "#findings")
    look(page, f"lab-{name}")


@pytest.mark.parametrize("phone", [False, True])
def test_a_gm_asks_the_lab_while_play_goes_on(device, tmp_path, phone):
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        gm, api = live(device(served.owner, phone=phone)), served.client(0)
        tap(gm, "Forecast this fight")
        shows(gm, re.compile(r"9\d% Heroes|100% Heroes"), "#forecast")
        for hero in "asha", "borin":
            api.send(type="set", character=hero, values={"hp": 1, "fp": 0})
        shows(gm, re.compile(r"\b[1-8]?\d% Heroes"), "#forecast")
        look(gm, "forecast")

        api.send(type="prepare", name="Ogres", troops=[{"stock": "Ogre", "count": 2}])
        press(go(gm, "Prepare").get_by_role("link", name="Try it in the lab"))
        press(live(gm).get_by_text("Tactics and more"))
        gm.get_by_label("Fights for each case").fill("30")
        ask(gm, "simulate", "of fights go to Foes", "encounter")
        shows(gm, "Ogre 2", "#findings")

        gm.locator("[name=fight]").select_option("sides")
        gm.locator("[name=second]").fill("gobblin")
        ask_for = gm.get_by_label("Question")
        tap(gm, "Find out")
        shows(gm, "Did you mean 'Goblin'?", "#toast")
        gm.locator("[name=second]").fill("goblin")
        ask(gm, "sweep", "The win rate of Borin, by side 2’s count", "sweep")
        if not phone:
            ask(gm, "rank", "Quarterstaff", "rank")
            ask(gm, "balance", "Nearest:", "balance")
            ask_for.select_option("compare")
            gm.get_by_label("Changes to try").fill("Goblin.strength = 5\n2.count = 3")
            ask(gm, "compare", "The difference is real", "compare")
            ask(gm, "solve", "with no sampling", "solve")

        ask_for.select_option("simulate")
        gm.get_by_label("Fights for each case").fill("1000000")
        tap(gm, "Find out")
        shows(gm, "of 1,000,000", "#findings")
        api.send(type="auto", anyone=True)
        tap(gm, "Stop")
        shows(gm, "It was stopped early", "#findings")

        player = live(device(served.seats[1]["link"]))
        expect(player.get_by_role("link", name="Lab")).to_have_count(0)
        assert player.request.post(player.url.replace("/play", "/job/ask"), data="{}").status == 403


def test_a_designer_rechecks_an_edit_and_takes_the_page_away(device, tmp_path):
    with Served(tmp_path, "demo", "saga") as served:
        gm = live(go(live(device(served.owner, phone=True)), "Lab"))
        press(gm.get_by_text("Tactics and more"))
        gm.get_by_label("Fights for each case").fill("5")
        gm.get_by_label("Question").select_option("recheck")
        expect(gm.locator("[name=fight]")).to_be_hidden()
        gm.get_by_label("Changes to try").fill("Sword.attack = 1")
        ask(gm, "recheck", "3 match-ups", "recheck")
        link = gm.get_by_role("link", name="HTML").evaluate("(link) => link.href")
        assert "After: Sword.attack = 1." in gm.request.get(link).text()
