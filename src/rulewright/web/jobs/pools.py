"""Worker processes that the tables take turns at, with a cache in front."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Generic, TypeVar

from rulewright.engine.rules.patience import within

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

SECONDS_A_TURN = 0.05
"""Then a worker finishes the job that it is on, and goes to the next table."""
MOST_IN_A_TURN = 40
LONGEST_JOB = 20
MOST_TRIES = 3
"""Of a job whose worker dies."""

logger = logging.getLogger(__name__)


def yield_to_play() -> None:
    """Lower this process's priority."""
    import psutil

    with suppress(psutil.AccessDenied):  # It is already lower.
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def serve_the_parent() -> None:
    """Leave Ctrl-C to the server, and do not outlive it even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _serve_in_the_background() -> None:
    yield_to_play()
    serve_the_parent()


def _take_a_turn(work: Callable[[K], V | None], keys: Sequence[K]) -> list[V | None]:
    """As many as there is time for. A rule that raises or loops costs one answer, and no more."""
    found: list[V | None] = []
    end = monotonic() + SECONDS_A_TURN
    for key in keys:
        try:
            found.append(within(LONGEST_JOB, partial(work, key)))
        except Exception:
            logger.exception("A worker could not answer")
            found.append(None)
        if monotonic() > end:
            break
    return found


@dataclass(eq=False)
class _Job(Generic[K]):
    key: K
    done: asyncio.Event = field(default_factory=asyncio.Event)
    wanted_by: int = 0
    tries: int = 0


class Pool(Generic[K, V]):
    """Its processes start when first needed. One table never has them all, unless there is only one.

    An answer is remembered under `in_brief` of its key.
    """

    def __init__(
        self,
        work: Callable[[K], V | None],
        processes: int,
        remember: int,
        in_brief: Callable[[K], Hashable] = lambda key: key,
    ) -> None:
        self._work, self._processes, self._remember, self._in_brief = work, processes, remember, in_brief
        self._executor: ProcessPoolExecutor | None = None
        self._known: OrderedDict[Hashable, V | None] = OrderedDict()
        self._jobs: dict[K, _Job[K]] = {}
        self._queues: dict[str, list[_Job[K]]] = {}
        """By table, in the order of their turns."""
        self._turns: dict[asyncio.Task[None], str] = {}

    def look_up(self, missing: list[K]) -> Callable[[K], V | None]:
        """A source that answers from the cache, and notes in `missing` what it could not."""

        def source(key: K) -> V | None:
            if (brief := self._in_brief(key)) not in self._known:
                missing.append(key)
                return None
            self._known.move_to_end(brief)
            return self._known[brief]

        return source

    async def fetch(self, table: str, keys: Sequence[K]) -> None:
        """Cancel it, and whatever nobody else wants is not begun."""
        jobs = []
        for key in dict.fromkeys(keys):
            if self._in_brief(key) not in self._known:
                if key not in self._jobs:
                    self._jobs[key] = _Job(key)
                    self._queues.setdefault(table, []).append(self._jobs[key])
                jobs.append(self._jobs[key])
                jobs[-1].wanted_by += 1
        try:
            self._hand_out()
            for job in jobs:
                await job.done.wait()
        finally:
            for job in jobs:
                job.wanted_by -= 1

    def _hand_out(self) -> None:
        working = Counter(self._turns.values())
        for table in list(self._queues):
            if len(self._turns) >= self._processes:
                return
            if working[table] < max(1, self._processes - 1) and (jobs := self._next_jobs(table)):
                self._turns[asyncio.create_task(self._turn(table, jobs))] = table

    def _next_jobs(self, table: str) -> list[_Job[K]]:
        queue = []
        for job in self._queues.pop(table):
            if job.wanted_by:
                queue.append(job)
            else:
                del self._jobs[job.key]
        count = 1 if queue and queue[0].tries else MOST_IN_A_TURN
        if queue[count:]:
            self._queues[table] = queue[count:]
        return queue[:count]

    async def _turn(self, table: str, jobs: list[_Job[K]]) -> None:
        executor, keys = self._started(), [job.key for job in jobs]
        found: list[V | None]
        try:
            found = await asyncio.wrap_future(executor.submit(_take_a_turn, self._work, keys))
        except Exception as error:
            if isinstance(error, BrokenExecutor) and executor is self._executor:
                self.close()
            jobs[0].tries += 1
            found = [None] * (jobs[0].tries >= MOST_TRIES)
        for job, value in zip(jobs, found, strict=False):
            self._known[self._in_brief(job.key)] = value
            self._jobs.pop(job.key).done.set()
        while len(self._known) > self._remember:
            self._known.popitem(last=False)
        if left := [*jobs[len(found) :], *self._queues.pop(table, ())]:
            self._queues[table] = left
        self._turns = {
            task: whose for task, whose in self._turns.items() if task is not asyncio.current_task()
        }
        self._hand_out()

    def _started(self) -> ProcessPoolExecutor:
        if self._executor is None:
            spawn = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self._processes, spawn, _serve_in_the_background)
        return self._executor

    def warm(self) -> None:
        self._started().submit(partial(_take_a_turn, self._work, list[K]()))

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
        self._executor = None
