"""Faults on a real server. KILLS=200 runs the long version of the first."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import pytest

from rulewright.engine import load_game
from rulewright.table.folder.folder import Folder
from tests.serving import GOBLINS_AND_A_GHOUL, RULEWRIGHT, Served
from tests.table.keeping import said
from tests.table.maps import two_rooms
from tests.table.sitting import Sitting
from tests.table.test_adventures import zipped

KILLS = int(os.environ.get("KILLS", "4"))


def whole_log(client):
    entries = []
    while page := client.log(after=len(entries), limit=1000):
        entries += page
    return entries


class Chatter(threading.Thread):
    """Plays a seat without pause, sending each command until it is answered, as a page does."""

    def __init__(self, client, name, rules):
        super().__init__(name=name, daemon=True)
        self.client, self.rules, self.stop = client, rules, False
        self.said, self.added, self.acted, self.statuses = [], 0, 0, set()
        self.prepared = []

    def insist(self, **command):
        id = uuid.uuid4().hex
        while True:
            try:
                self.statuses.add(status := self.client.post(**command, id=id).status_code)
                return status == 200
            except httpx.TransportError:
                time.sleep(0.05)

    def upload(self, name, data):
        query = {"name": name, "id": uuid.uuid4().hex}
        while True:
            try:
                self.statuses.add(
                    self.client.request("POST", "/files", params=query, content=data).status_code
                )
                return
            except httpx.TransportError:
                time.sleep(0.05)

    def prepare(self, name):
        """A map with its picture, a creature in the pack, a page, and an adventure of two pages."""
        self.insist(type="make", chart="stock", entry={"name": name})
        self.insist(type="page", title=name, text=name)
        self.upload(f"{name}.zip", zipped({f"pages/{name} {side}.md": side for side in ("east", "west")}))
        self.upload(f"{name}.dd2vtt", two_rooms(side=5 + len(self.prepared) % 20))
        self.prepared.append(name)

    def run(self):
        while not self.stop:
            if self.insist(type="say", text=(text := f"{self.name} {len(self.said)}")):
                self.said.append(text)
            self.acted += self.insist(type="auto", anyone=self.rules)
            if self.rules and len(self.said) % 10 == 1:
                self.added += self.insist(type="add", troop={"stock": "Rats"}, hidden=True)
                self.prepare(f"Room {len(self.said)}")
            for who in ("ghoul", "asha") if self.rules else ():  # So that the fight goes on.
                self.insist(type="set", character=who, values={"hp": 99})
            if self.rules:  # It may have ended all the same, while this seat waited on an upload.
                self.insist(type="act", action={"type": "start-fight", "fighters": ["asha", "ghoul"]})


def test_kill_9_at_random_moments_loses_no_acknowledged_command_and_repeats_none(tmp_path):
    rng = random.Random(1)
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        served.client(0).send(type="house-rule", rule="constants.hp=99")
        for who in "ghoul", "asha":
            served.client(0).send(type="set", character=who, values={"hp": 99})
        served.client(1).send(type="prefer", own_dice=True)
        seats = [Chatter(served.client(n), f"seat{n}", rules=n == 0) for n in range(3)]
        for each in seats:
            each.start()
        for _ in range(KILLS):
            said = len(seats[0].said)
            while len(seats[0].said) == said:
                time.sleep(0.01)
            time.sleep(rng.uniform(0, 0.3))
            served.restart()
        for each in seats:
            each.stop = True
            each.join()

        log = whole_log(served.client(0))
        for each in seats:
            assert [line["text"] for line in log if line["text"].startswith(each.name)] == each.said
            assert each.statuses <= {200, 409}
        assert sum(line["text"] == "GM adds Rats." for line in log) == seats[0].added
        assert (
            sum(each["name"].startswith("Rats") for each in served.client(0).view()["characters"])
            == seats[0].added
        )
        assert sum(each.acted for each in seats) > KILLS
        print(f"{KILLS} kills, {sum(len(each.said) + each.acted + each.added for each in seats)} commands")
    with closing(sqlite3.connect(tmp_path / f"{served.table}.rulewright")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with closing(Folder(tmp_path)) as folder:
        table, names = folder.table(served.table), seats[0].prepared
        maps = list(table.world.maps.values())
        assert sorted(ground.name for ground in maps) == sorted(names)
        assert {ground.picture for ground in maps} <= table.store.pictures.ids()
        assert set(names) <= set(table.game.stock)
        titles = [page.title for page in Sitting(table).viewer(table.host).journal.contents.by_id.values()]
        assert sorted(titles) == sorted(name + side for name in names for side in ("", " east", " west"))


@pytest.mark.skipif(
    not hasattr(psutil, "RLIMIT_FSIZE"), reason="It needs a limit on another process's files."
)
def test_a_disk_that_takes_no_more_gives_a_clear_refusal_and_play_goes_on_once_it_is_mended(tmp_path):
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        asha, server = served.client(1), psutil.Process(served.process.pid)
        asha.send(type="say", text="Before")
        before, room = asha.view(), server.rlimit(psutil.RLIMIT_FSIZE)
        server.rlimit(psutil.RLIMIT_FSIZE, (1, room[1]))
        refused = asha.post(type="auto", id="once")
        assert (refused.status_code, "nothing was done. Check the disk" in refused.json()["detail"]) == (
            503,
            True,
        )
        assert asha.view() == before
        with httpx.Client(follow_redirects=True, trust_env=False) as browser:
            assert "Check the disk" in browser.get(served.owner).text

        server.rlimit(psutil.RLIMIT_FSIZE, room)
        asha.send(type="auto", id="once")
        after = asha.view()
        served.restart()
        assert asha.view() == after != before


def test_a_folder_that_cannot_be_used_or_is_taken_is_named(tmp_path):
    def refusal(folder):
        done = subprocess.run(
            [*RULEWRIGHT, "serve", "--port", "0", "--data", folder], capture_output=True, text=True
        )
        assert (done.returncode, "Traceback" in done.stderr) == (2, False)
        return done.stderr

    (tmp_path / "file").touch()
    assert "choose another with --data" in refusal(tmp_path / "file/data")
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        assert "Another Rulewright is serving" in refusal(tmp_path)
        served.client(0).send(type="say", text="Still here")


def test_a_rule_that_raises_is_rolled_back_and_reported_and_the_table_lives(tmp_path):
    (info := tmp_path / "faulty-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[rulewright.games]\nfaulty = faulty:GAME\n")
    (tmp_path / "faulty.py").write_text(
        "from rulewright.engine import load_game\n"
        "def roll_damage(play, who, value, against=None, why=''):\n"
        "    return value // 0\n"
        "GAME = load_game('bind').variant('faulty', 'Faulty', roll_damage)\n"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with (
        (tmp_path / "console").open("w") as console,
        Served(tmp_path / "data", "demo", "faulty", env=environment, stderr=console) as served,
    ):
        gm = served.client(0)
        before = gm.view()
        attack = {"type": "attack", "actor": "asha", "target": "ghoul", "weapon": "Longsword"}
        refused = gm.post(type="act", action=attack, extras=[{"who": "asha", "value": 50}])
        assert (refused.status_code, "A fault in the rules of Faulty" in refused.json()["detail"]) == (
            409,
            True,
        )
        assert gm.view() == before
        assert served.client(1).view(odds="true")["offers"][0]["odds"] is None
        gm.send(type="act", action={"type": "pass", "actor": "asha"})
    assert "ZeroDivisionError" in Path(console.name).read_text("utf-8")


def test_twenty_seats_act_at_once(tmp_path):
    with Served(tmp_path, *GOBLINS_AND_A_GHOUL) as served:
        gm = served.client(0)
        seats = [served.client(gm.send(type="open-seat", name=f"Seat {n}")["token"]) for n in range(20)]
        together = threading.Barrier(20)

        def play(number):
            together.wait()
            seats[number].send(type="create", name=f"Hero {number}", random=True)
            for line in range(5):
                seats[number].send(type="say", text=f"/r 1d6+{100 * number + line}")
            return gm.post(**attack).status_code

        attack = served.client(1).view()["offers"][0]["command"]
        with ThreadPoolExecutor(20) as pool:
            assert sorted(pool.map(play, range(20))) == [200] + [409] * 19
        logs = [[each["text"] for each in whole_log(seat) if each["kind"] == "roll"] for seat in (gm, *seats)]
        assert len(set(logs[0])) == 100
        assert logs == [logs[0]] * 21
        assert [[each["name"] for each in seat.view()["characters"] if each["yours"]] for seat in seats] == [
            [f"Hero {n}"] for n in range(20)
        ]


@pytest.mark.skipif(not hasattr(os, "seteuid"), reason="It needs POSIX permissions.")
def test_what_is_read_only_is_refused_clearly_and_works_once_it_is_mended():
    with TemporaryDirectory() as name:
        with closing(Folder(data := Path(name))) as folder:
            file = folder.create(load_game("bind"), "Fens").store.path
        for each in data, *data.iterdir():
            each.chmod(0o555)
        script = (
            "import os, sys, pathlib\n"
            "from rulewright.engine import load_game; from rulewright.errors import RulewrightError\n"
            "from rulewright.table.folder.folder import Folder\n"
            "load_game('bind'); data, file = map(pathlib.Path, sys.argv[1:])\n"
            "if os.getuid() == 0:  # Root may write anywhere.\n"
            "    [os.chown(each, 65534, 65534) for each in (data, *data.iterdir())]; os.setuid(65534)\n"
            "def attempt(work):\n"
            "    try: return work()\n"
            "    except RulewrightError as error: print(error)\n"
            "attempt(lambda: Folder(data)); data.chmod(0o755); (data / 'server.sqlite').chmod(0o644)\n"
            "folder = Folder(data); attempt(lambda: folder.table(file.stem)); file.chmod(0o644)\n"
            "print(folder.table(file.stem).settings.name)\n"
        )
        told = subprocess.check_output([sys.executable, "-c", script, data, file], text=True).splitlines()
    assert "readonly database). Mend it" in told[0]
    assert told[1:] == [f"{file.name} is read-only. Make it writable, and try again.", "Fens"]


@pytest.mark.parametrize(
    "ending", [each for each in ("SIGHUP", "SIGKILL", "SIGTERM") if hasattr(signal, each)]
)
def test_the_one_file_is_the_whole_campaign_however_the_server_ended(tmp_path, ending):
    def as_in_a_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may be running under nohup.

    hangs_up = as_in_a_terminal if ending == "SIGHUP" else None
    served = Served(tmp_path / "data", *GOBLINS_AND_A_GHOUL, preexec_fn=hangs_up)
    for number in range(60):
        served.client(0).send(type="say", text=f"Line {number}")
    served.process.send_signal(getattr(signal, ending))
    served.process.communicate(timeout=20)
    file = served.data / f"{served.table}.rulewright"
    assert list(served.data.glob(f"{file.name}*")) == [file]

    (tmp_path / "elsewhere").mkdir()
    shutil.copy(file, tmp_path / "elsewhere")
    with closing(Folder(tmp_path / "elsewhere")) as folder:
        assert said(folder.table(served.table)) == [f"Line {number}" for number in range(60)]
