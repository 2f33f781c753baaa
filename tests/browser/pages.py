"""What a person does on a page."""

import os
import re
from contextlib import suppress
from pathlib import Path

from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import TimeoutError, expect

HOST = "table.test"


def live(page):
    page.wait_for_selector("body[data-live]")
    return page


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    page.wait_for_selector(f"nav [aria-current]:text-is('{name}')")
    return live(page)


def press(locator):
    (locator.tap if locator.page.viewport_size["width"] < 500 else locator.click)()


def button(page, label):
    return page.locator("button:not(.more)").filter(has_text=re.compile(rf"^\s*{re.escape(label)}"))


def tap(page, label, group=None):
    """Press the button whose label starts so, opening its group if it is in one."""
    wanted = button(page, label).locator("visible=true").first
    for _ in range(5 if group else 0):  # News from the table may move a heading from under the finger.
        summary = page.locator(".groups summary", has_text=group).first
        if summary.locator("..").get_attribute("open") is None:
            press(summary)
        with suppress(TimeoutError):
            wanted.wait_for(timeout=3000)
            break
    press(wanted)


def confirm(page):
    press(page.locator("#draft-go"))
    expect(page.locator(".drawer")).to_have_count(0)


def throw(page, why, *faces):
    question = (
        page.locator(".question", has=page.locator(f"h2:has-text('{why}')")).locator("visible=true").first
    )
    pad = page.locator(f"#{question.get_attribute('id')}")
    for face in faces:
        press(pad.locator(f"[data-face='{face}']"))
    expect(pad).to_have_count(0)


def prefer_real_dice(page):
    with go(page, "Settings").expect_response("**/commands"):
        page.get_by_label("I roll real dice").check()
    go(page, "Table")


def shows(page, text, where="#log"):
    expect(page.locator(where)).to_contain_text(text)


def look(page, name):
    """Hold a screen to axe and to the width of its device. Set SCREENSHOTS to a folder to keep a picture."""
    width = page.viewport_size["width"]
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(500)
        page.screenshot(
            path=Path(folder) / f"{name}-{width}.png", full_page=not page.locator(".drawer").count()
        )
    assert page.evaluate("document.documentElement.scrollWidth") <= width, f"{name} is wider than the screen"
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    only_violations = "axe.run({resultTypes: ['violations']}).then(({violations}) => ({violations}))"
    results = AxeResults(page.evaluate(only_violations))
    assert results.violations_count == 0, f"{name}: {results.generate_report()}"
