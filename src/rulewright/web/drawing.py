"""Pages are drawn one at a time, the most pressing first, and commands get in between."""

import asyncio
from heapq import heappop, heappush
from itertools import count, islice

A_TABLEFUL = 5
BREATHS = 8
"""Passes of the event loop between two pages: enough for a command to be read, run and answered."""


class Drawing:
    def __init__(self) -> None:
        self._waiting: list[tuple[bool, int, int, str, asyncio.Future[None]]] = []
        self._order = count()
        self._calling: asyncio.Task[None] | None = None

    def ticket(self) -> int:
        """Among equals, the earliest goes first."""
        return next(self._order)

    def call(self, turn: asyncio.Future[None], table: str, ticket: int, *, can_wait: bool) -> None:
        """Give `turn` its result when the page may be drawn. Ask again to hurry one that was waiting."""
        heappush(self._waiting, (can_wait, ticket, self.ticket(), table, turn))
        if not self._calling or self._calling.done():
            self._calling = asyncio.create_task(self._call_each())

    def is_wanted_by_others(self, table: str) -> bool:
        """Whether more pages wait at other tables than one tap makes."""
        others = (turn for *_, waiting, turn in self._waiting if waiting != table and not turn.done())
        return next(islice(others, A_TABLEFUL, None), None) is not None

    async def _call_each(self) -> None:
        while self._waiting:
            if not (turn := heappop(self._waiting)[-1]).done():
                turn.set_result(None)
                for _ in range(BREATHS):
                    await asyncio.sleep(0)
