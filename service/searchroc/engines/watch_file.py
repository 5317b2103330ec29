"""An engine file with a `[watch]` table: its engine, its schedule, and the addresses to tell."""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from apprise import Apprise, NotifyFormat, NotifyType
from cronsim import CronSim, CronSimError
from dateutil import tz

from searchroc.engines.engine import Engine, engine_of, naming_the_file, read_engine_file
from searchroc.engines.engine_file import WatchTable
from searchroc.errors import InvalidInput


@dataclass(frozen=True)
class Address:
    """It holds a password or a token, so people know it by its position, and the saved state by its digest."""

    position: int
    digest: str
    services: Apprise = field(repr=False)

    def __str__(self) -> str:
        return f"entry {self.position} of `notify` ({self.services[0].service_name})"

    def send(self, title: str, body: str, kind: NotifyType = NotifyType.INFO) -> bool:
        """Whether it was taken. Declared as text, so that a service which shows HTML gets it escaped."""
        return bool(self.services.notify(body, title, kind, body_format=NotifyFormat.TEXT))


@dataclass(frozen=True)
class WatchFile:
    path: Path
    engine: Engine
    table: WatchTable = field(repr=False)
    addresses: list[Address]

    def next_round(self, after: datetime) -> datetime:
        return _next_time(self.table.schedule, after)


def load_watch_file(path: Path) -> WatchFile | None:
    """None for an engine file that has no `[watch]`."""
    written = read_engine_file(path)
    if written.watch is None:
        return None
    engine = engine_of(written, path)
    with naming_the_file(path, engine.secrets):
        _next_time(written.watch.schedule, datetime.now(tz.UTC))
        addresses = [_address(at, engine.secrets.expand(url)) for at, url in enumerate(written.watch.notify, 1)]
    return WatchFile(path, engine, written.watch, addresses)


def _next_time(schedule: str, after: datetime) -> datetime:
    """By this machine's clock, as cron's."""
    try:
        return next(CronSim(schedule, after.astimezone(tz.gettz()))).astimezone(tz.UTC)
    except (CronSimError, StopIteration) as error:
        cause = str(error).lower() or "that time never comes"
        raise InvalidInput(f'`watch.schedule`: {cause}; write it as for cron, such as "0 3 * * *" for 3 am') from None


def _address(position: int, url: str) -> Address:
    services = Apprise()
    if not services.add(url) or not len(services):
        raise InvalidInput(
            f"entry {position} of `watch.notify` is no address that Apprise knows; they look like "
            "mailtos://user:password@example.org, ntfys://host/topic or, for a webhook, jsons://host/path"
        )
    return Address(position, sha256(url.encode()).hexdigest(), services)
