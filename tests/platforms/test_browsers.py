"""Firefox and WebKit: join, move on the map, attack, and reconnect."""

import os
import subprocess
from glob import glob

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.serving import GOBLINS_AND_A_GHOUL, Served


@pytest.fixture
def firefox(program):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@pytest.fixture
def webkit(program):
    """It has no headless mode, so it gets a screen of its own."""
    options = webdriver.WebKitGTKOptions()
    [options.binary_location] = glob("/usr/lib/*/webkit2gtk-4.1/MiniBrowser")  # noqa: PTH207
    options.add_argument("--automation")
    line = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=os.environ | display)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


IS_AT_REST = """
const [answer] = arguments, where = () => document.getElementById("world").getAttribute("transform");
const before = where(), nextFrame = () => new Promise((go) => requestAnimationFrame(go));
nextFrame().then(nextFrame).then(nextFrame).then(() => answer(where() === before));
"""


class Player:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        """A page that is being replaced cannot be asked anything."""
        return WebDriverWait(self.driver, 30, 0.1, [WebDriverException]).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def sees(self, words, where):
        text = "return document.querySelector(arguments[0])?.textContent ?? ''"
        self.until(lambda: words in self.driver.execute_script(text, where))

    def tap(self, words):
        """Once it takes taps: a button that has just appeared ignores them."""
        path = f"//button[starts-with(normalize-space(.), '{words}')][not(contains(@style, 'pointer'))]"
        self.until(lambda: self.driver.find_element(By.XPATH, path)).click()

    def drag_to_the_left(self, id):
        """By one square, once the map has come to rest. Her foe is on the square to her right."""
        self.until(lambda: self.driver.execute_async_script(IS_AT_REST))
        token, foe = (self.find(f"#token-{each} .disc") for each in (id, "goblin-1"))
        middle = "const box = arguments[0].getBoundingClientRect(); return box.x + box.width / 2"
        step = round(self.driver.execute_script(middle, token) - self.driver.execute_script(middle, foe))
        actions = webdriver.ActionChains(self.driver).click_and_hold(token)
        actions.move_by_offset(step // 2, 0).move_by_offset(step - step // 2, 0).release().perform()


@pytest.mark.parametrize("browser", ["firefox", "webkit"])
def test_a_player_joins_moves_attacks_and_reconnects(browser, request, tmp_path):
    player = Player(driver := request.getfixturevalue(browser))
    driver.set_window_size(500, 950)
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        gm = served.client(0)
        gm.send(type="map", width=10, height=10)
        gm.send(type="map", width=20, height=20)
        hobbled = {"name": "Snow-blind", "modifiers": [{"checks": "All", "by": -20}]}
        gm.send(type="effect", characters=["goblin-1"], effect=hobbled)  # So that Asha stays on her feet.
        for who, at in ("asha", (14, 14)), ("goblin-1", (15, 14)):
            gm.send(type="place", character=who, at=at)

        driver.get(f"{served.url}/t/{served.table}")
        player.find("[name=name]").send_keys("Newcomer")
        player.tap("Ask for a seat")
        player.sees("Waiting for the host", "main")
        [knock] = gm.request("GET", "/settings").json()["knocks"]
        gm.send(type="admit", knock=knock["id"])
        seat = player.find("body[data-live][data-drawn]").get_attribute("data-seat")
        gm.send(type="assign", character="asha", seat=seat)
        player.sees("Your turn: Asha", "#banner")

        player.sees("%", ".dock .offer")
        player.until(lambda: player.find("img.portrait").get_property("naturalWidth"))
        if folder := os.environ.get("SCREENSHOTS"):
            driver.save_screenshot(f"{folder}/{browser}.png")
        player.tap("Attack Goblin 1")
        player.sees("Asha rolls", "#log")

        gm.send(type="act", action={"type": "end-fight"})
        player.until(lambda: "Round" not in player.find("#banner").text)
        player.drag_to_the_left("asha")
        player.sees("Asha moves 1 step", "#log")

        served.restart()
        gm.send(type="say", text="Back again")
        player.sees("Back again", "#log")
