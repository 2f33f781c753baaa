"""A Storyteller on a laptop and a player on a touch phone, from the home page to a rest after a fight."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import button, confirm, go, live, look, prefer_real_dice, press, shows, tap, throw
from tests.serving import Served

pytestmark = pytest.mark.long


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.select_option(label=option)


def sit_down(served, device):
    gm, make_it = device(served.owner), "Make a Project Shimmer campaign"
    gm.locator("details", has_text=make_it).first.evaluate("each => each.open = true")
    gm.locator("form", has_text=make_it).get_by_label("Campaign name").fill("The fens")
    tap(gm, make_it)
    phone = device(live(gm).locator("a.url").text_content(), phone=True)
    phone.get_by_label("Your name").fill("Player 1")
    tap(phone, "Ask for a seat")
    tap(gm, "Let in")
    return gm, live(phone)


def make(page, name, scores, aptitudes, figures):
    go(page, "Cast").get_by_role("link", name="Make a character").first.click()
    live(page).get_by_label("Name", exact=True).fill(name)
    for title, menus, rungs in ("Scores", scores, []), ("Aptitudes", {}, aptitudes), ("Figures", figures, []):
        shows(page, title, "#builder section[id^=stage] h2")
        for label, option in menus.items():
            choose(page, label, option)
        for skill, mark in rungs:
            press(page.get_by_label(f"Raise {skill}"))
            shows(page, mark, f"output[aria-label={skill}]")
        look(page, f"shimmer-{title.lower()}")
        tap(page, "Next")
    tap(page, "Join the cast")
    shows(page, name, "#sheet")
    return live(page)


def afflict(gm, status):
    tap(gm, "Give a status")
    for name, ticked in ("Wren", True), ("Moss", False):
        gm.locator(".drawer").get_by_role("checkbox", name=name).set_checked(ticked)
    choose(gm.locator(".drawer"), "Status", status)
    look(gm, "shimmer-status")
    confirm(gm)


def test_two_characters_are_made_and_play_a_contest_and_a_fight_with_stacking_statuses(tmp_path, device):
    with Served(tmp_path, "serve") as served:
        gm, phone = sit_down(served, device)
        swap, mastery = {"Agility": "-1", "Presence": "+2"}, [("Persuade", "⚫"), ("Persuade", "⭐")]
        make(phone, "Wren", swap, mastery, {"Weapon": "None yet"})
        make(gm, "Moss", {}, [("Evade", "⚫"), ("Judge", "⚫")], {"Hit points": "12"})
        gm.get_by_text("Set any value").click()
        gm.get_by_label("Side", exact=True).fill("Rivals")
        tap(gm, "Save the changes")
        shows(gm, "Rivals", "#sheet-head")

        # Wren types in a weapon, with the buttons for the symbols.
        tap(phone, "Add a weapon or spell")
        drawer = phone.locator(".drawer")
        name, damage = (drawer.get_by_label(each, exact=True) for each in ("Name", "Damage"))
        for box, text in (name, ""), (damage, "1d"), (name, "Bran"):
            box.fill(text)
        shows(phone, "cannot be read", "#draft-problem")
        damage.fill("1d8")
        for meaning in "Reroll", "Fire damage":
            press(drawer.get_by_label(meaning))
        expect(damage).to_have_value("1d8🔄🔥")
        look(phone, "shimmer-weapon")
        confirm(phone)
        shows(phone, "1d8🔄🔥", "#sheet")
        tap(phone, "Change Bran")
        name.fill("Brand")
        look(phone, "shimmer-rename")
        confirm(phone)
        expect(button(phone, "Discard Brand")).to_be_visible()
        expect(phone.get_by_role("button", name="Discard")).to_have_count(1)
        for page in gm, phone:
            look(page, "shimmer-sheet")
            prefer_real_dice(page)

        # A contest: mastery and Presence +2, against aptitude and Intuition +0.
        look(phone, "shimmer-table")
        tap(phone, "Contest")
        choose(phone, "Skill", "Persuade ⭐")
        choose(phone, "Reacts with", "Judge ⚫\ufe0f")
        shows(phone, "73% success", "#draft-odds")
        look(phone, "shimmer-contest")
        confirm(phone)
        throw(phone, "2d20 for Persuade", 4, 10)
        throw(gm, "1d20 for Judge", 12)
        shows(gm, "Wren’s Persuade against Moss’s Judge: failure.")

        # A fight. Two levels of exhaustion and being prone are three threats; being prone twice is not four.
        tap(gm, "Start a fight")
        confirm(gm)
        throw(phone, "initiative", 18)
        throw(gm, "initiative", 3)
        for status in "Exhausted", "Exhausted", "Prone", "Prone":
            afflict(gm, status)
        shows(phone, "exhausted ×2", "#cast")
        expect(button(phone, "Attack Moss")).to_contain_text("hit")
        look(phone, "shimmer-fight")
        tap(phone, "Attack Moss")
        throw(phone, "1d20 for Brand", 19)
        throw(phone, "3d6 for threat", 1, 2, 3)
        throw(gm, "Evade", 8)
        throw(phone, "1d8 for damage", 1)
        look(phone, "shimmer-reroll")
        tap(phone, "Reroll it")
        throw(phone, "1d8 again for damage", 5)
        shows(gm, "Moss takes 7 fire damage.")

        tap(phone, "Stand up")
        shows(gm, "Wren is no longer prone.")
        tap(phone, "Attack Moss")
        throw(phone, "1d20 for Brand", 20)
        throw(phone, "2d6 for threat", 6, 6)
        throw(gm, "Evade", 19)
        throw(phone, "1d8 for damage", 3)
        shows(gm, "a critical hit")
        shows(gm, "Victory: Heroes")

        look(gm, "shimmer-after")
        tap(gm, "Restore hit points")
        look(gm, "shimmer-rest")
        confirm(gm)
        shows(phone, "Moss recovers fully.")
        go(phone, "Cast").get_by_role("link", name="Wren").first.click()
        shows(live(phone), "threat on all", "#sheet")
        look(phone, "shimmer-statuses")
        go(phone, "Table")

        # The same buttons serve in chat, once it is a roll, and on the odds page.
        expect(gm.locator("#chat .symbols")).to_be_hidden()
        gm.locator("#chat-text").fill("/r 2d6")
        gm.get_by_label("Cold damage").click()
        look(gm, "shimmer-chat")
        tap(gm, "Send")
        throw(gm, "2d6", 3, 4)
        shows(phone, "= 7 (7 cold)")
        go(phone, "Odds").get_by_label("Dice, one roll").fill("2d20")
        press(phone.get_by_text("Dice symbols"))
        press(phone.get_by_label("Keep the highest"))
        shows(phone, "13.82", "#chart")
        look(phone, "shimmer-odds")
