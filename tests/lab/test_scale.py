import gc
import json
import os
import signal
import subprocess
import tracemalloc

import psutil
import pytest
from distributed import LocalCluster

from rulewright import lab
from rulewright.engine.registry import load_game
from tests.lab import tiny
from tests.serving import RULEWRIGHT


@pytest.fixture(scope="module")
def fight():
    class Homemade(type(load_game("bind").tactic())):
        name = "homemade"

    return lab.matchup(
        "bind", ["soldier", "2 goblin"], rules=["Longsword.damage=3"], tactics={1: Homemade(), 2: "random"}
    )


@pytest.fixture(scope="module")
def alone(fight):
    return lab.simulate(fight, fights=200, seed=5, workers=1)


def killing(victims):
    """Kills one worker, early in the run."""

    def progress(done, planned):
        if not progress.killed:
            progress.killed = done < planned
            psutil.Process(victims()[0]).kill()

    progress.killed = False
    return progress


def test_many_processes_give_what_one_does_even_if_one_is_killed(fight, alone):
    before = psutil.Process().children()

    def workers():
        return [
            each.pid
            for each in psutil.Process().children()
            if each not in before and "LokyProcess" in " ".join(each.cmdline())
        ]

    assert (
        lab.simulate(fight, fights=200, seed=5, workers=2, progress=(progress := killing(workers))) == alone
    )
    assert progress.killed
    assert lab.simulate(fight, fights=200, seed=6, workers=1).characters != alone.characters


@pytest.mark.long
def test_a_cluster_gives_the_same_even_if_a_worker_is_killed(fight, alone):
    quiet = {"dashboard_address": None, "host": "127.0.0.1", "silence_logs": 50}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **quiet
    ) as cluster:
        progress = killing(lambda: [each.pid for each in cluster.workers.values()])
        assert (
            lab.simulate(fight, fights=200, seed=5, scheduler=cluster.scheduler_address, progress=progress)
            == alone
        )
        assert progress.killed
        line = [
            *RULEWRIGHT,
            "simulate",
            "bind",
            "--scene",
            "2",
            "--precision",
            "0.05",
            "--seed",
            "1",
            "--json",
        ]
        here, there = (
            subprocess.check_output([*line, *more])
            for more in ([], ["--scheduler", cluster.scheduler_address])
        )
        assert here == there


@pytest.mark.long
def test_losing_the_scheduler_loses_nothing_that_was_counted(fight, alone, caplog):
    quiet = {"dashboard_address": None, "host": "127.0.0.1", "silence_logs": 50}
    counted = []
    with LocalCluster(
        n_workers=1, threads_per_worker=1, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **quiet
    ) as cluster:
        build = lab.builds(tiny.game(Jab=1), "fencer", generations=1, fights=10, seed=1, workers=1)
        far = {"seed": 1, "scheduler": cluster.scheduler_address}
        assert lab.builds(tiny.game(Jab=1), "fencer", generations=1, fights=10, **far) == build
        worths = lab.options("bind", fights=2, effort=1, seed=1, workers=1)
        assert lab.options("bind", fights=2, effort=1, **far) == worths

        def progress(done, _):
            counted.append(done)
            if len(counted) == 3:
                cluster.close()

        assert lab.simulate(fight, fights=200, **far | {"seed": 5}, progress=progress) == alone
    assert counted == sorted(counted)
    assert "The cluster was lost" in caplog.text


def test_memory_does_not_grow_with_the_number_of_fights():
    def kept(fights):
        tracemalloc.start()
        lab.simulate(duel, fights=fights, seed=1, workers=1)
        gc.collect()
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size

    duel = lab.matchup("bind", scene=2)
    kept(10)
    assert kept(600) < kept(100) + 50_000


@pytest.mark.skipif(os.name == "nt", reason="It needs a pseudo-terminal.")
def test_ctrl_c_in_a_terminal_prints_what_there_is():
    ours, theirs = os.openpty()
    line = [*RULEWRIGHT, "simulate", "bind", "--fights", "100000000", "--workers", "2", "--json"]
    process = subprocess.Popen(
        line,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    shown = b""
    while b"/100000000" not in shown:
        shown += os.read(ours, 4096)
    process.send_signal(signal.SIGINT)
    report = json.loads(process.communicate(timeout=60)[0])
    os.close(ours)
    assert (process.returncode, report["interrupted"]) == (0, True)
    assert 0 < report["fights"] == sum(each["wins"] for each in report["sides"]) + report["draws"]
