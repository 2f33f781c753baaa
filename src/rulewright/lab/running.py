"""Spreading fights over processes or a Dask cluster. The result does not depend on how."""

import logging
import pickle
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import Any, NamedTuple, Self

from rulewright.errors import RulewrightError
from rulewright.lab.matchups import Matchup
from rulewright.lab.tallying import Tally, play_batch

Progress = Callable[[int, int], None]
"""Is given the fights done, and those planned so far."""

Player = Callable[[Sequence[Matchup], int, range], list[Tally]]
"""Plays the fights of those numbers with a seed, and gives a tally for each matchup."""

MOST_FIGHTS = 10**9
BATCH_SECONDS = 0.25
WORTH_SPREADING = 1.5
"""Seconds of work. Less is done sooner than workers can start."""
MOST_FAILURES = 5

logger = logging.getLogger(__name__)


class Job:
    """One matchup, or several that are played with the same dice, and what has been counted of them."""

    def __init__(self, *fights: Matchup, begun: int = 0, player: Player = play_batch) -> None:
        """It leaves out the fights before number `begun`, and so their dice."""
        self.fights, self.player = fights, player
        self.tallies = [Tally() for _ in fights]
        self.begun = begun

    @property
    def done(self) -> int:
        return self.tallies[0]["fights",]


class _Batch(NamedTuple):
    job: Job
    numbers: range


@lru_cache(maxsize=8)
def _unpickled(fights: bytes) -> tuple[Player, Sequence[Matchup]]:
    return pickle.loads(fights)  # type: ignore[no-any-return]


def _timed_batch(
    player: Player, fights: Sequence[Matchup], seed: int, numbers: range
) -> tuple[list[Tally], float]:
    began = time.perf_counter()
    return player(fights, seed, numbers), time.perf_counter() - began


def _play_elsewhere(fights: bytes, seed: int, numbers: range) -> tuple[list[Tally], float]:
    return _timed_batch(*_unpickled(fights), seed, numbers)


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _close(client: Any) -> None:
    with suppress(OSError):  # Its scheduler may be gone.
        client.close(timeout=5)


class Runner:
    """A context manager. `workers` is by default every core, once there is work enough for them."""

    def __init__(
        self,
        seed: int,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        if workers is not None and not 1 <= workers <= 1024:
            raise RulewrightError(f"The number of workers is from 1 to 1,024, not {workers}.")
        self.seed = seed
        self.interrupted = False
        self._workers, self._scheduler, self._progress = workers, scheduler, progress
        self._done = self._planned = self._failures = 0
        self._timed = 0, 0.0
        self._stack = ExitStack()
        self._executor: Any = None
        self._width = 1
        self._is_cut_off: Callable[[], bool] = bool

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, jobs: Sequence[Job], fights: int) -> None:
        """Bring each job up to so many fights. Ctrl-C stops it early, and keeps what has been counted."""
        if not 1 <= fights <= MOST_FIGHTS:
            raise RulewrightError(f"The number of fights is from 1 to {MOST_FIGHTS:,}, not {fights}.")
        self._planned += sum(fights - each.begun for each in jobs)
        self._timed = 0, 0.0  # These may be far slower than the last.
        batches = self._batches(jobs, fights)
        if self._progress and self._done:
            self._progress(self._done, self._planned)
        try:
            while not (self.interrupted or self._is_worth_spreading()):
                if not (batch := next(batches, None)):
                    return
                self._count(
                    batch, *_timed_batch(batch.job.player, batch.job.fights, self.seed, batch.numbers)
                )
            if not self.interrupted:
                self._spread(batches)
        except KeyboardInterrupt:
            self.interrupted = True
            if not self._done:
                raise

    def _batches(self, jobs: Sequence[Job], fights: int) -> Iterator[_Batch]:
        for job in jobs:
            while job.begun < fights:
                played, seconds = self._timed
                size = max(1, min(int(BATCH_SECONDS * played / seconds), 4 * played)) if seconds else 1
                numbers = range(job.begun, min(fights, job.begun + size))
                job.begun = numbers.stop
                yield _Batch(job, numbers)

    def _count(self, batch: _Batch, tallies: list[Tally], seconds: float) -> None:
        # One assignment, so that Ctrl-C never leaves a batch half counted.
        batch.job.tallies = [old + new for old, new in zip(batch.job.tallies, tallies, strict=True)]
        self._done += len(batch.numbers)
        self._timed = self._timed[0] + len(batch.numbers), self._timed[1] + seconds
        if self._progress:
            self._progress(self._done, self._planned)

    def _is_worth_spreading(self) -> bool:
        if self._scheduler or self._executor or self._workers:
            return bool(self._scheduler) or self._workers != 1
        from loky import cpu_count

        played, seconds = self._timed
        return (
            seconds > 0.05
            and (self._planned - self._done) * seconds / played > WORTH_SPREADING
            and cpu_count() > 1
        )

    def _start(self) -> None:
        if self._scheduler:
            self._join(self._scheduler)
            return
        from loky import ProcessPoolExecutor, cpu_count

        self._width = self._workers or cpu_count()
        self._executor = ProcessPoolExecutor(
            self._width, initializer=_leave_interrupts_to_the_parent, timeout=60
        )
        self._stack.callback(self._executor.shutdown, kill_workers=True)

    def _join(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise RulewrightError('A cluster needs the extra: install Rulewright as ".[dask]".') from None
        connect: Any = Client
        logging.getLogger("distributed").setLevel(logging.ERROR)
        try:
            client = connect(address, timeout=10, set_as_default=False)
            self._stack.callback(_close, client)
            client.wait_for_workers(1, timeout=30)
        except (OSError, ValueError) as error:
            raise RulewrightError(f"No Dask cluster with a worker answers at {address} ({error}).") from None
        self._is_cut_off = lambda: bool(self._scheduler) and client.status != "running"
        self._width, self._executor = sum(client.nthreads().values()), client.get_executor(pure=False)

    def _spread(self, batches: Iterator[_Batch]) -> None:
        """Only a few batches are out at once, so memory does not grow with the number of fights."""
        out: dict[Future[tuple[list[Tally], float]], _Batch] = {}
        again: list[_Batch] = []
        while True:
            try:
                if self._executor is None:
                    self._start()
                while len(out) < 2 * self._width and (
                    again or (again := list(filter(None, [next(batches, None)])))
                ):
                    sent = self._executor.submit(
                        _play_elsewhere, _pickled(again[-1].job), self.seed, again[-1].numbers
                    )
                    out[sent] = again.pop()
                if not out:
                    return
                if self._is_cut_off():
                    raise OSError("its scheduler does not answer")
                for future in wait(out, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    self._count(out[future], *future.result())
                    del out[future]
            except (CancelledError, OSError, RuntimeError) as error:
                if not (self._scheduler or isinstance(error, BrokenExecutor)):
                    raise
                if self._scheduler:
                    logger.warning(
                        "The cluster was lost (%s). Going on here, with all that was counted.", error
                    )
                    self._scheduler = None
                self._failures += 1
                if self._failures > MOST_FAILURES:
                    raise RulewrightError(f"The workers keep dying. Try --workers 1. {error}") from error
                again += out.values()
                out, self._executor = {}, None


@lru_cache(maxsize=4)
def _pickled(job: Job) -> bytes:
    from cloudpickle import dumps

    try:
        return bytes(dumps((job.player, job.fights)))
    except (TypeError, pickle.PicklingError) as error:
        raise RulewrightError(
            f"That game or tactic cannot be sent to workers ({error}). Use workers=1."
        ) from None
