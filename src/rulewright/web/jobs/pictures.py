"""Decoding and cutting pictures, in a process of its own, so that no command waits for it.

A page is not whole without its pictures, so unlike the odds and the lab, this keeps the server's priority.
"""

import asyncio
import multiprocessing
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from rulewright.engine.content.problems import Problems
from rulewright.errors import RulewrightError
from rulewright.table.refusals import Malformed, NotFound
from rulewright.table.storage.pictures import Picture, Pictures
from rulewright.table.views.tiles import Atlas, Cutting, cut
from rulewright.web.jobs.pools import serve_the_parent

T = TypeVar("T")
MOST_BYTES_KEPT = 256 * 1024 * 1024


def _plainly(work: Callable[..., T], *arguments: Any) -> T:
    """A refusal comes back as its words."""
    try:
        return work(*arguments)
    except Problems as problems:
        raise RulewrightError(str(problems)) from None


def from_file(clean: Callable[[bytes], Picture], path: Path) -> Picture:
    return clean(path.read_bytes())


class PictureWorker:
    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._atlases: OrderedDict[Cutting, asyncio.Task[Atlas]] = OrderedDict()

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        if self._executor is None:
            self._executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), serve_the_parent)
        try:
            return await asyncio.wrap_future(self._executor.submit(_plainly, work, *arguments))
        except (BrokenExecutor, MemoryError):
            self.close()
            raise Malformed("There was not enough memory for that picture. Scale it down.") from None

    async def atlas(self, pictures: Pictures, cutting: Cutting) -> Atlas:
        if cutting not in self._atlases:
            if not (picture := pictures.find(cutting.picture)):
                raise NotFound("The map has no picture.")
            self._make_room()
            self._atlases[cutting] = asyncio.create_task(self.run(cut, picture, cutting))
        self._atlases.move_to_end(cutting)
        try:
            return await asyncio.shield(self._atlases[cutting])
        except Exception:
            self._atlases.pop(cutting, None)
            raise

    def _make_room(self) -> None:
        kept = 0
        for cutting, task in reversed(list(self._atlases.items())):
            if task.done() and not task.cancelled() and not task.exception():
                kept += sum(map(len, task.result().tiles.values()))
                if kept > MOST_BYTES_KEPT:
                    del self._atlases[cutting]

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
        self._executor = None
