"""A GM prepares a map in private, and a player explores it on a phone."""

from playwright.sync_api import expect

from tests.browser.pages import drag, go, live, look, press, shows, square, tab, tap, touch
from tests.serving import GOBLINS_AND_A_GHOUL, Served
from tests.table.maps import two_rooms


def until(page, condition):
    page.wait_for_function(f"() => {condition}")


def test_a_map_is_brought_in_drawn_on_and_explored(tmp_path, device):
    with Served(tmp_path / "data", *GOBLINS_AND_A_GHOUL) as served:
        api = served.client(0)
        api.send(type="act", action={"type": "end-fight"})
        api.send(type="retire", characters=["goblin-1", "goblin-2", "ghoul"])
        gm, asha = go(live(device(served.owner)), "Maps"), live(device(served.seats[1]["link"], phone=True))
        (file := tmp_path / "crypt.dd2vtt").write_bytes(two_rooms())
        gm.get_by_label("Bring in a map").set_input_files(file)
        shows(gm, "Brought in a map of 12 by 6 squares", "output")
        expect(gm.locator("#tiles image")).to_have_count(2)

        # A cell in the corner of the hall, with a secret door; a wall that is rubbed out again; an ogre.
        tap(gm, "Rectangle")
        drag(gm, (-0.4, 3.6), (1.5, 5.4))
        tap(gm, "Secret door")
        gm.mouse.click(*square(gm, 1.5, 5))
        until(gm, "parts.doors.length === 2")
        tap(gm, "Wall")
        drag(gm, (2.5, -0.4), (2.5, 0.5))
        until(gm, "walls.has('3,0,3,1')")
        tap(gm, "Eraser")
        gm.mouse.click(*square(gm, 2.5, 0))
        until(gm, "!walls.has('3,0,3,1')")
        tap(gm, "Undo")
        until(gm, "walls.has('3,0,3,1')")
        tap(gm, "Creature")
        gm.locator("[name=stock]").select_option("Ogre")
        gm.mouse.click(*square(gm, 9, 2))
        expect(gm.get_by_label("Ogre, column 10, row 3")).to_be_visible()
        look(gm, "map-editor")
        tap(gm, "See it as the players do")
        expect(gm.locator("#token-asha")).to_be_visible()
        expect(gm.get_by_label("Ogre, column")).to_have_count(0)
        tap(gm, "See it as the players do")
        expect(asha.locator("#viewport")).to_be_hidden()

        press(tab(gm, "maps").get_by_role("link", name="Take the party to crypt"))
        gm.mouse.click(*square(gm, 3, 2))
        expect(asha.get_by_label("Asha, column 4, row 3")).to_be_visible()
        assert asha.locator("#token-asha .disc").bounding_box()["width"] > 30
        assert asha.evaluate("parts.doors.length") == 1

        # She walks to the door and opens it. The ogre comes into view, and her zoom stays as she set it.
        x, y = square(asha, 3, 3)
        touch(asha, [(x - 40, y), (x + 40, y)], [(x - 45, y), (x + 45, y)], [(x - 50, y), (x + 50, y)])
        scale = asha.evaluate("viewport.scale")
        assert round(scale) == 55
        drag(asha, (3, 2), (5, 2))
        expect(asha.get_by_label("Asha, column 6, row 3")).to_be_visible()
        asha.touchscreen.tap(*square(asha, 5.5, 2))
        shows(asha, "Ogre", "#cast")
        assert live(asha.reload() and asha).evaluate("viewport.scale") == scale
        look(asha, "exploring")

        # By keyboard, the GM measures and points.
        gm.wait_for_url("**/play")
        live(gm).locator("#viewport").focus()
        for key in "r", "ArrowUp", "Enter", "ArrowRight", "ArrowRight":
            gm.keyboard.press(key)
        shows(gm, "2 steps", "#sketch")
        for key in "Enter", "p", "Enter":
            gm.keyboard.press(key)
        shows(asha, "GM", "#pings")


def test_the_map_is_drawn_though_its_script_comes_late(tmp_path, device):
    with Served(tmp_path, "demo", "bind", "--scene", "3") as served:
        page, held = live(device(served.seats[1]["link"], phone=True)), []
        page.route("**/static/board.js*", lambda route: held.append(route))
        page.reload(wait_until="commit")
        until(page, "typeof setState === 'function'")
        page.evaluate("dispatchEvent(new Event('online'))")
        assert page.evaluate("socket === undefined")
        held[0].continue_()
        expect(live(page).locator("#board .token").first).to_be_attached()


def test_a_marker_leads_to_a_foe_who_is_off_the_screen(tmp_path, device):
    with Served(tmp_path, "demo", "bind", "--scene", "3") as served:
        served.client(0).send(type="configure-map", fog="off")
        phone = live(device(served.seats[1]["link"], phone=True))
        phone.evaluate("viewport.set({x: 1, y: 4, scale: 70})")
        archer, marker = phone.locator("#token-archer .disc"), phone.locator("#pointers button")
        expect(archer).not_to_be_in_viewport()
        assert sum(map(int, marker.all_inner_texts())) == 3
        look(phone, "pointers")
        phone.get_by_role("button", name="Show Soldier").tap()
        expect(phone.locator("#token-soldier .disc")).to_be_in_viewport()


def test_two_who_stand_in_one_square_can_each_be_seen_and_tapped(tmp_path, device):
    with Served(tmp_path, "demo", "bind", "--scene", "3") as served:
        gm = served.client(0)
        gm.send(type="set", character="borin", values={"hp": 0})
        gm.send(type="place", character="wolf", at=[1, 5])
        gm.send(type="set", character="borin", values={"hp": 5})
        page = live(device(served.owner))
        square(page, 1, 5)
        look(page, "sharing")
        for id in "wolf", "borin":
            box = page.locator(f"#token-{id} .disc").bounding_box()
            middle = {"clientX": box["x"] + box["width"] / 2, "clientY": box["y"] + box["height"] / 2}
            assert page.evaluate("(middle) => tokenAt(viewport.point(middle)).id", middle) == id
