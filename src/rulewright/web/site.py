"""What one running server knows: its folder, its addresses, its workers and who is connected."""

import secrets
import socket
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from rulewright.errors import RulewrightError
from rulewright.table.folder.folder import Folder
from rulewright.table.refusals import TooFast
from rulewright.web.drawing import Drawing
from rulewright.web.jobs.experts import Experts
from rulewright.web.jobs.lab_jobs import LabJobs
from rulewright.web.jobs.pictures import PictureWorker
from rulewright.web.jobs.workers import Workers
from rulewright.web.network import own_addresses

LOOPBACK = "localhost", "127.0.0.1", "::1"


def public_origin(url: str) -> str:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        parts, port = urlsplit(""), None
    if (
        parts.scheme not in ("http", "https")
        or not parts.hostname
        or parts.path.strip("/")
        or parts.query
        or parts.username
    ):
        raise RulewrightError(
            f"--public-url takes a scheme and host alone, like https://play.example.org, not {url!r}."
        )
    usual_port = port == {"http": 80, "https": 443}[parts.scheme]
    return f"{parts.scheme}://{parts.netloc.rsplit(':', 1)[0] if usual_port else parts.netloc}".lower()


class Pace:
    """A bucket of requests for each key, refilled at a steady rate."""

    def __init__(self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._burst, self._per_second, self._clock = burst, per_second, clock
        self._buckets: dict[object, tuple[float, float]] = {}

    def spend(self, key: object) -> None:
        now = self._clock()
        left, then = self._buckets.get(key, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._buckets[key] = left - (left >= 1), now
        if left < 1:
            raise TooFast(
                f"That is too many requests. The limit is {self._burst:,} at once, "
                f"and then {self._per_second * 60:,.0f} a minute. Wait a moment, and try again."
            )


class Site:
    def __init__(
        self, folder: Folder, port: int, *, lan: bool = False, public_url: str | None = None
    ) -> None:
        self.folder = folder
        self.port = port
        self.lan = lan
        self.public_url = public_origin(public_url) if public_url else None
        self.renew_owner_link()
        self.addresses: Callable[[], list[str]] = own_addresses
        self.is_stopping = False
        self.listen_on_lan: Callable[[], Awaitable[None]] | None = None
        self.workers, self.drawing = Workers(), Drawing()
        self.pictures, self.faces = PictureWorker(), PictureWorker()
        self.lab_jobs, self.experts = LabJobs(), Experts(self.workers.hints)
        self.online: Counter[tuple[str, str]] = Counter()
        """Open pages, by table and seat."""
        self.connected: Counter[tuple[str, str]] = Counter()
        """The same, by table and device."""
        self.seat_pace = Pace(burst=2000, per_second=200)
        self.join_pace = Pace(burst=30, per_second=0.2)

    def renew_owner_link(self) -> None:
        """It makes its bearer the owner, and lasts at most as long as this server runs."""
        self.owner_link = secrets.token_urlsafe(24)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def invitations(self) -> list[str]:
        """Each origin at which someone else could reach this server."""
        on_the_lan = [f"http://{address}:{self.port}" for address in self.addresses()] if self.lan else []
        return [*filter(None, [self.public_url]), *on_the_lan]

    def answers_to(self, hostname: str) -> bool:
        if hostname in LOOPBACK or (self.public_url and hostname == urlsplit(self.public_url).hostname):
            return True
        name = socket.gethostname().lower()
        return self.lan and hostname in (name, f"{name}.local", *self.addresses())
