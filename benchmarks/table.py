"""The server under a convention's load, and a campaign ten times the usual size."""

import asyncio
import json
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack, closing, contextmanager
from functools import partial
from io import BytesIO
from itertools import product
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx
import psutil
from PIL import Image
from websockets.asyncio.client import connect

from rulewright.engine import Scene, load_game
from rulewright.table import commands
from rulewright.table.demo import set_scene
from rulewright.table.folder.folder import Folder
from rulewright.table.log import Entry
from rulewright.table.records import Troop
from rulewright.table.storage.pictures import cleaned
from rulewright.table.table import Table

TABLES, SECONDS = 100, 30
SIZES, COPIES = [(5000, 50), (50_000, 500)], 10
GAME = load_game("bind")
# Nobody falls, so that every table stays in its fight.
HEROES = [
    (name, {"name": f"{name} {n}", "hp": 99}) for n, name in enumerate(["Asha", "Borin"] * 2 + ["Asha"])
]
SCENE = Scene(
    "Five against five", [*HEROES, *(("Goblin", {"name": f"Goblin {n}", "hp": 99}) for n in range(5))]
)
IN_A_DUNGEON = Scene(
    SCENE.name,
    [(stock, fields | {"at": (14 + n // 5, 12 + n % 5)}) for n, (stock, fields) in enumerate(SCENE.cast)],
    tuple(
        "".join(".#"[(x % 10 == 9) != (y % 10 == 9) and 4 not in (x % 10, y % 10)] for x in range(30))
        for y in range(30)
    ),
)
"""In the middle one of nine rooms."""


class Seat:
    """A page, as far as the server can tell."""

    def __init__(self, socket):
        self.socket, self.logged, self.last_news = socket, asyncio.Event(), 0.0
        self.received, self.last_page = 0, 0.0

    async def listen(self):
        await self.socket.send(json.dumps({"page": "play"}))
        async for message in self.socket:
            self.received += len(message.encode())
            if regions := json.loads(message).get("regions"):
                self.last_news = perf_counter()
                if regions.keys() - {"log", "ticker"} and not self.last_page:
                    self.last_page = self.last_news
                if "log" in regions:
                    self.logged.set()

    async def beat(self):
        while True:
            await asyncio.sleep(4)
            await self.socket.send("ping")


async def tap(http, id, tokens, seats):
    """When it began, and the seconds until every seat had the new log."""
    for seat in seats:
        seat.logged.clear()
        seat.last_page = 0.0
    began = perf_counter()
    command = {"type": "auto", "anyone": True, "id": str(began)}
    headers = {"Authorization": f"Bearer {tokens['host']}"}
    (await http.post(f"/api/tables/{id}/commands", json=command, headers=headers)).raise_for_status()
    for seat in seats:
        await seat.logged.wait()
    return began, perf_counter() - began


async def play(url, tables, per_second, seconds):
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(httpx.AsyncClient(base_url=url, timeout=120, trust_env=False))
        seated, tasks = {id: [] for id in tables}, []
        for id, tokens in tables.items():
            for seat_id, token in tokens.items():
                address = f"ws{url[4:]}/t/{id}/{seat_id}/live"
                headers = {"Authorization": f"Bearer {token}"}
                link = connect(
                    address, additional_headers=headers, proxy=None, ping_interval=None, compression=None
                )
                seated[id].append(seat := Seat(await stack.enter_async_context(link)))
                tasks += map(asyncio.create_task, (seat.listen(), seat.beat()))
                await seat.logged.wait()
        for id, tokens in tables.items():  # The evening's first command makes a backup.
            await tap(http, id, tokens, seated[id])
        while perf_counter() - max(seat.last_news for seats in seated.values() for seat in seats) < 2:
            await asyncio.sleep(0.5)

        updates, pages, odds, rng = [], [], [], Random(1)

        async def one_table(id):
            """Taps come at random, but never before the table has seen its last."""
            mean_gap, end = len(tables) / per_second, perf_counter() + seconds
            due = perf_counter() + rng.uniform(0, mean_gap)
            while due < end:
                await asyncio.sleep(due - perf_counter())
                began, took = await tap(http, id, tables[id], seated[id])
                updates.append(took)
                due += rng.uniform(0.5, 1.5) * mean_gap
                await asyncio.sleep(min(due, end + mean_gap / 2) - perf_counter())
                pages.append(max(seat.last_page or perf_counter() for seat in seated[id]) - began)
                odds.append(max(seat.last_news for seat in seated[id]) - began)

        await asyncio.gather(*map(one_table, tables))
        for task in tasks:
            task.cancel()
    return updates, pages, odds


@contextmanager
def serving(data):
    line = [
        sys.executable,
        "-m",
        "rulewright",
        "serve",
        "--data",
        data,
        "--port",
        "0",
        "--no-browser",
        "--json",
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"], server.pid
        finally:
            server.terminate()


def percentile(seconds):
    return quantiles(seconds, n=100, method="inclusive")[-1]


def load(tables, per_second, seconds):
    with TemporaryDirectory() as data:
        with closing(Folder(Path(data))) as folder:
            made = [folder.create(GAME, f"Table {n}") for n in range(tables)]
            tokens = {each.id: set_scene(each, IN_A_DUNGEON, with_map=True) for each in made}
            for table in made:
                table.execute(table.host, commands.ConfigureMap(fog="sight"))
        with serving(data) as (url, pid):
            updates, pages, odds = asyncio.run(play(url, tokens, per_second, seconds))
            megabytes = psutil.Process(pid).memory_info().rss / 2**20
    middle, worst = median(updates), percentile(updates)
    print(
        f"  {tables:>3} × 6 seats, {len(updates)} taps in {seconds} s: median {middle * 1000:.0f} ms, "
        f"99th percentile {worst * 1000:.0f} ms; "
        f"whole pages {median(pages) * 1000:.0f} and {percentile(pages) * 1000:.0f} ms; "
        f"odds by {median(odds) * 1000:.0f} ms at the median; server {megabytes:.0f} MB"
    )
    return middle, worst


def send(table, **command):
    return table.execute(table.host, commands.read_command(json.dumps(command).encode()))


def campaign(path, lines, characters):
    """Mid-fight. Ten fight, and the rest of the cast look on. The rest grows with the cast."""
    with closing(Table.create(path, GAME, "Long")) as table:
        tokens = set_scene(table, SCENE)
        for _ in range((characters - len(SCENE.cast)) // 10):
            table.execute(table.host, commands.Add(troop=Troop("Soldier", 10), hidden=True))
        beasts = {f"Beast {n}": {"like": "Wolf"} for n in range(characters // 2)}
        send(table, type="import", document={"pack": {"name": "Beasts", "stock": beasts}})
        for number in range(4 * characters):
            send(
                table,
                type="page",
                title=f"Room {number}",
                text=f"A [[creature: Wolf]] and 2d6 sp. {'Words. ' * 200}",
            )
        for number in range(characters // 10):
            noise = Image.effect_noise((600, 600), 20 + number)
            noise.save(saved := BytesIO(), "JPEG")
            with table.store.transaction():
                table.store.pictures.add(picture := cleaned(saved.getvalue()))
            ground = send(
                table, type="new-map", name=f"Level {number}", width=30, height=30, picture=picture.id
            )
            send(
                table,
                type="walls",
                map=ground["map"],
                walls=[[x, y, x + 1, y] for x in range(25) for y in range(1, 9)],
            )
        with table.transaction(table.host) as tx:
            for each in table.world.cast:
                each.hidden = False
            for number in range(lines):
                tx.log(Entry("rule", f"Line {number}: somebody attacks somebody else, and wounds them."))
    return {"Authorization": f"Bearer {tokens['host']}"}


def sizes():
    """Over HTTP, taking turns: the GM's page of a campaign not yet open; a command; and the page after it."""
    with TemporaryDirectory() as data:
        keys, times = {}, {size: ([], [], []) for size in SIZES}
        for size in SIZES:
            keys[size] = campaign(first := Path(data) / f"{size[1]}-0.rulewright", *size)
            for copy in range(1, COPIES):
                shutil.copyfile(first, first.with_stem(f"{size[1]}-{copy}"))
        with serving(data) as (url, _), httpx.Client(base_url=url, trust_env=False) as http:
            for copy, size in product(range(COPIES), SIZES):
                id, (opening, commanding, showing) = f"{size[1]}-{copy}", times[size]
                page = partial(http.get, f"/t/{id}/host/play", headers=keys[size])
                opening.append(timed(page))
                for number in range(5):
                    auto = {"type": "auto", "anyone": True, "id": number}
                    commanding.append(
                        timed(partial(http.post, f"/api/tables/{id}/commands", json=auto, headers=keys[size]))
                    )
                    showing.append(timed(page))
    usual, large = ([median(each) for each in times[size]] for size in SIZES)
    for what, before, after in zip(("To open", "A command", "The page after it"), usual, large, strict=True):
        print(f"  {what}: {before * 1000:.1f} ms, and {after * 1000:.1f} ms: {after / before:.2f} times")


def timed(request):
    began = perf_counter()
    request().raise_for_status()
    return perf_counter() - began


if __name__ == "__main__":
    print(
        "Campaigns of " + ", and of ".join(f"{lines:,} lines and {cast} characters" for lines, cast in SIZES)
    )
    sizes()
    print("From a tap to the update of every seat at its table:")
    alone = load(1, 3, SECONDS)
    for per_second in 10, 20:
        crowd = load(TABLES, per_second, SECONDS)
        print(f"      Ratios: median {crowd[0] / alone[0]:.1f}, 99th percentile {crowd[1] / alone[1]:.1f}")
