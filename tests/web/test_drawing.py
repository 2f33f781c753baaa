"""Which page is drawn first when many tables want theirs, and what an onlooker gets meanwhile."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
from websockets.sync.client import connect

from rulewright.engine import load_game
from rulewright.table.demo import set_scene
from rulewright.table.folder.folder import Folder
from rulewright.web.drawing import Drawing
from rulewright.web.server import Server, listen
from rulewright.web.site import Site


def test_the_pressing_go_first_and_then_the_longest_waiting():
    async def order():
        drawing, drawn = Drawing(), []
        turns = {name: asyncio.get_running_loop().create_future() for name in "abcd"}
        for name, turn in turns.items():
            turn.add_done_callback(lambda _, name=name: drawn.append(name))
        for name, ticket, can_wait in (
            ("a", 2, True),
            ("b", 1, True),
            ("c", 3, False),
            ("d", 4, True),
            ("d", 5, False),
        ):
            drawing.call(turns[name], name, ticket, can_wait=can_wait)
        assert not drawing.is_wanted_by_others("a")
        for _ in range(6):
            drawing.call(asyncio.get_running_loop().create_future(), "e", 9, can_wait=True)
        assert (drawing.is_wanted_by_others("a"), drawing.is_wanted_by_others("e")) == (True, False)
        await asyncio.gather(*turns.values())
        return drawn

    with ThreadPoolExecutor() as thread:  # A browser's loop may be running in this one.
        drawn = thread.submit(asyncio.run, order()).result()
    assert drawn == ["c", "d", "b", "a"]


def test_on_a_busy_server_an_onlooker_gets_the_log_first_and_then_the_same_page(tmp_path):
    game, listener = load_game("bind"), listen(0, lan=False)
    site = Site(Folder(tmp_path), listener.getsockname()[1])
    table = site.folder.create(game, "Busy")
    tokens, id = set_scene(table, game.scenes[4]), table.id
    acting, watching = (table.runner(who).id for who in ("asha", "borin"))
    site.folder.close()
    site.folder, site.drawing.is_wanted_by_others = Folder(tmp_path), lambda _: True
    (thread := threading.Thread(target=(server := Server(site, listener)).run)).start()

    def regions(link):
        return json.loads(link.recv(30))["regions"]

    def until(link, name):
        news = [regions(link)]
        while name not in news[-1]:
            news.append(regions(link))
        return news

    with ExitStack() as stack:
        stack.callback(thread.join)
        stack.callback(server.stop)

        def page(seat):
            address = f"ws://127.0.0.1:{site.port}/t/{id}/{seat}/live"
            headers = {"Authorization": f"Bearer {tokens[seat]}"}
            link = stack.enter_context(connect(address, additional_headers=headers, proxy=None))
            link.send('{"page": "play"}')
            return link, regions(link)

        (player, _), (onlooker, before) = page(acting), page(watching)
        wound = {"type": "set", "character": "borin", "values": {"hp": 2}}
        as_gm = {"Authorization": f"Bearer {tokens['host']}"}
        httpx.post(f"{site.url}/api/tables/{id}/commands", json=wound, headers=as_gm, trust_env=False)
        assert "cast" in until(player, "log")[-1]
        first, rest = until(onlooker, "log")[-1], until(onlooker, "cast")[-1]
        assert first.keys() == {"log", "ticker"}
        afresh = page(watching)[1]
    assert (first["log"], rest["cast"]) == (afresh["log"], afresh["cast"]) != (before["log"], before["cast"])
