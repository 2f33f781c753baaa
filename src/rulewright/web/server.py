"""Listening: on loopback, and on the machine's networks once asked to."""

import asyncio
import gc
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn

from rulewright.errors import RulewrightError
from rulewright.table.refusals import Refusal
from rulewright.web.app import create_app
from rulewright.web.site import Site

USUAL_PORT = 8642
PORTS_TO_TRY = 20


def _bound(address: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name != "nt":  # On Windows it would let two servers share a port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((address, port))
        listener.listen(512)
    except OSError:
        listener.close()
        raise
    return listener


def listen(port: int | None, *, lan: bool) -> socket.socket:
    """With no port, the usual one or the next that is free. Port 0 is any."""
    for attempt in range(USUAL_PORT, USUAL_PORT + PORTS_TO_TRY) if port is None else [port]:
        try:
            return _bound("0.0.0.0" if lan else "127.0.0.1", attempt)
        except OSError as error:
            reason = error.strerror
    raise RulewrightError(f"Port {port or USUAL_PORT} cannot be used ({reason}). Choose another with --port.")


class _Annex(uvicorn.Server):
    """Serves more sockets, and leaves signals to the main server."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


class Server:
    def __init__(self, site: Site, listener: socket.socket) -> None:
        self.site = site
        self._listener = listener
        # No access log: a link's token would end up in it.
        self._config = uvicorn.Config(
            create_app(site),
            log_level="warning",
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            ws_max_size=64 * 1024,
            timeout_graceful_shutdown=1,
        )
        self._main = uvicorn.Server(self._config)
        self._annexes: list[tuple[_Annex, asyncio.Task[None]]] = []
        site.listen_on_lan = self._listen_on_lan

    async def _listen_on_lan(self) -> None:
        listeners = []
        for address in self.site.addresses():
            try:
                listeners.append(_bound(address, self.site.port))
            except OSError:
                continue  # Already ours, or an address that has just gone.
        if listeners:
            annex = _Annex(self._config)
            self._annexes.append((annex, asyncio.create_task(annex.serve(listeners))))
        elif not self.site.lan:
            raise Refusal("This computer does not seem to be on a network. Connect it to one, and try again.")
        self.site.lan = True

    def stop(self) -> None:
        self._main.should_exit = True

    def run(self, ready: Callable[[], None] = lambda: None) -> None:
        """Serve until stopped. The socket already queues connections when `ready` is called."""

        async def serve() -> None:
            self.site.workers.odds.warm()
            # Looking for garbage among all that is loaded would stall every table for tenths of a second.
            gc.freeze()
            gc.set_threshold(20_000, 20, 100)
            ready()
            try:
                await self._main.serve([self._listener])
            finally:
                for annex, _ in self._annexes:
                    annex.should_exit = True
                await asyncio.gather(*(task for _, task in self._annexes))

        try:
            asyncio.run(serve())
        finally:
            self.site.workers.close()
            self.site.folder.close()
