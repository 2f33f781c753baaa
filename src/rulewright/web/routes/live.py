"""A live page: the browser sends its state up a WebSocket, and changed regions come down as HTML."""

import asyncio
import logging
from typing import Any

from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect
from litestar.params import FromPath
from msgspec import DecodeError, json

from rulewright.table.records import Seat, fingerprint
from rulewright.table.refusals import NotYours, Refusal, TooFast
from rulewright.table.storage.store import text
from rulewright.table.table import Table
from rulewright.table.views.maps import shade
from rulewright.table.views.viewer import Viewer
from rulewright.web.access import seated, seats_held, site_of, tokens
from rulewright.web.jobs.pools import Pool
from rulewright.web.presenters.board import Parts, board, news_of
from rulewright.web.presenters.page_state import PageState
from rulewright.web.presenters.rendering import Rendered, render
from rulewright.web.presenters.screen import Screen
from rulewright.web.site import Site

logger = logging.getLogger(__name__)

NO_SEAT, RESTORED, TOO_FAST, FAULT = 4401, 4409, 4429, 4500
SILENCE = 90
"""Seconds without a heartbeat after which a link counts as dead."""
MOST_LINKS = 30


Missing = dict[Pool[Any, Any], list[Any]]
"""What a page asked each pool for, and had to be drawn without."""


def screen_for(site: Site, table: Table, seat: Seat, state: PageState) -> tuple[Screen, Missing]:
    if (state.page == "invite" and not seat.host) or (
        state.page in ("maps", "prepare", "lab", "make") and not table.may_rule(seat)
    ):
        raise NotYours("That page is not for your seat.")
    missing: Missing = {pool: [] for pool in site.workers.pools}
    odds, charts, fight_forecast, trials, hints = (pool.look_up(keys) for pool, keys in missing.items())
    return Screen(table, Viewer(table, seat, odds), state, charts, fight_forecast, trials, hints), missing


def render_screen(
    screen: Screen, site: Site | None, *, live: bool = False, before: Rendered | None = None
) -> Rendered:
    """Only the invite and lab pages need the site."""
    return render(screen.state.page, live=live, before=before, s=screen, v=screen.v, site=site, shade=shade)


class Link:
    """One browser tab."""

    def __init__(self, socket: WebSocket[Any, Any, Any], table: Table, seat: Seat) -> None:
        self._socket, self._table, self._seat, self._site = socket, table, seat, site_of(socket)
        self.keys = {*map(fingerprint, tokens(socket, table))} & {device.key for device in seat.devices}
        self._state: PageState | None = None
        self._sent = Rendered("", {}, {})
        self._parts: Parts = {}
        self._received = self._answered = 0
        """How many states. The browser holds back regions that were drawn before its latest one."""
        self._stale = asyncio.Event()
        self._has_changed = True
        """Whether the table or the page's state has, and not only what the workers know."""
        self._is_due = self._was_my_move = False
        """It is due if it has been sent nothing, not even the log, since that change."""
        self._turn: asyncio.Future[None] | None = None
        self._fetching: dict[Pool[Any, Any], tuple[list[Any], asyncio.Task[None]]] = {}

    def hear(self, told: set[str]) -> None:
        if self._seat.id in told or self._seat.id not in self._table.records:
            self._note_a_change()

    def _note_a_change(self) -> None:
        if self._turn and not (self._turn.done() or self._is_due):
            self._site.drawing.call(self._turn, self._table.id, self._site.drawing.ticket(), can_wait=False)
        self._has_changed = self._is_due = True
        self._stale.set()

    async def receive(self) -> int:
        while True:
            message = await asyncio.wait_for(self._socket.receive_text(), SILENCE)
            try:
                self._site.seat_pace.spend((self._table.id, self._seat.id))
            except TooFast as refusal:
                await self._socket.send_json({"detail": str(refusal)})
                return TOO_FAST
            if message == "ping":
                await self._socket.send_text("{}")
                continue
            self._received += 1
            try:
                kept = (self._state or PageState()).default_target
                self._state = json.decode(message, type=PageState)
                self._state.default_target = kept
            except (DecodeError, RecursionError) as error:
                await self._socket.send_json({"detail": f"The page sent something odd: {error}"})
            self._note_a_change()

    async def send(self) -> int:
        """While other tables wait, an onlooker gets the log at once, and the rest of the page after them."""
        drawing, table, ticket = self._site.drawing, self._table.id, None
        while True:
            await self._stale.wait()
            ticket = drawing.ticket() if ticket is None else ticket
            self._turn = asyncio.get_running_loop().create_future()
            drawing.call(self._turn, table, ticket, can_wait=not (self._is_due or self._was_my_move))
            await self._turn
            is_due, self._is_due = self._is_due, False
            self._stale.clear()
            if self._table.closed:
                return RESTORED
            if self._seat not in seats_held(self._socket, self._table):
                return NO_SEAT
            if self._state is None:
                continue
            screen, missing = screen_for(self._site, self._table, self._seat, self._state)
            if is_due and drawing.is_wanted_by_others(table) and self._is_an_onlooker(screen):
                news = self._the_log(screen)
                self._stale.set()
            else:
                news, self._was_my_move, ticket = self._news(screen), screen.is_my_move, None
                for pool, keys in missing.items():
                    self._want(pool, keys)
            if any(news.values()) or self._answered != self._received:
                self._answered = self._received
                await self._socket.send_text(text(news | {"states": self._answered}))

    def _is_an_onlooker(self, screen: Screen) -> bool:
        is_untouched = screen.state.page == "play" and self._answered == self._received
        return is_untouched and not (self._was_my_move or screen.is_my_move)

    def _the_log(self, screen: Screen) -> dict[str, Any]:
        log = render("play", live=True, blocks=("ticker", "log"), s=screen)
        whole = Rendered("", self._sent.regions | log.regions, self._sent.pieces | log.pieces)
        return self._differences(whole, self._parts)

    def _news(self, screen: Screen) -> dict[str, Any]:
        before = None if self._has_changed else self._sent
        rendered = render_screen(screen, self._site, live=True, before=before)
        self._has_changed = False
        return self._differences(rendered._replace(html=""), self._parts if before else board(screen))

    def _differences(self, rendered: Rendered, parts: Parts) -> dict[str, Any]:
        """From what was last sent. A page keeps the pieces that its regions now use, and no others."""
        sent = self._sent
        news = {
            "regions": {id: html for id, html in rendered.regions.items() if sent.regions.get(id) != html},
            "pieces": {key: rendered.pieces.get(key) for key in rendered.pieces.keys() ^ sent.pieces.keys()},
            "parts": news_of(parts, self._parts),
        }
        self._sent, self._parts = rendered, parts
        return news

    def _want(self, pool: Pool[Any, Any], keys: list[Any]) -> None:
        """These, and no longer any others."""
        before, fetching = self._fetching.get(pool, ([], None))
        if keys == before:
            return
        self._fetching[pool] = keys, asyncio.create_task(self._fetch(pool, keys))
        if fetching:
            fetching.cancel()

    async def _fetch(self, pool: Pool[Any, Any], keys: list[Any]) -> None:
        await pool.fetch(self._table.id, keys)
        del self._fetching[pool]
        if keys:
            self._stale.set()

    def want_nothing(self) -> None:
        for _, fetching in self._fetching.values():
            fetching.cancel()


def _count_in(site: Site, table: Table, seat: Seat, link: Link, by: int) -> None:
    site.online[table.id, seat.id] += by
    for key in link.keys:
        site.connected[table.id, key] += by
    if by > 0:
        table.listeners.append(link.hear)
    else:
        table.listeners.remove(link.hear)
    table.tell({table.host.id})


@websocket("/t/{table_id:str}/{seat_id:str}/live")
async def live(socket: WebSocket[Any, Any, Any], table_id: FromPath[str], seat_id: FromPath[str]) -> None:
    site = site_of(socket)
    await socket.accept()
    try:
        table, seat = seated(socket, table_id, seat_id)
    except Refusal as refusal:
        await socket.close(TOO_FAST if isinstance(refusal, TooFast) else NO_SEAT)
        return
    if site.online[table.id, seat.id] >= MOST_LINKS:
        await socket.send_json({"detail": f"This seat already has {MOST_LINKS} pages open. Close some."})
        await socket.close(TOO_FAST)
        return
    link = Link(socket, table, seat)
    _count_in(site, table, seat, link, +1)
    site.experts.wake(table)
    tasks = [asyncio.create_task(link.receive()), asyncio.create_task(link.send())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        await socket.close(done.pop().result())
    except NotYours:
        await socket.close(NO_SEAT)
    except (WebSocketDisconnect, TimeoutError, OSError):
        pass
    except Exception:
        logger.exception("A live page failed")
        await socket.close(FAULT)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        link.want_nothing()
        _count_in(site, table, seat, link, -1)
