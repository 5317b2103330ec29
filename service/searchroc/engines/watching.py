"""An engine file with a `[watch]` table, what a watch found, and when and in what words people are told of it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlencode

from apprise import Apprise, NotifyFormat, NotifyType
from cronsim import CronSim, CronSimError
from dateutil import tz
from pydantic import BaseModel

from searchroc.engines.engine import Engine, engine_of, naming_the_file, read_engine_file
from searchroc.engines.engine_file import WatchTable
from searchroc.errors import InvalidInput
from searchroc.schemas.run_figures import QueryOutcome
from searchroc.schemas.run_verdicts import CheckStatus, RunCheck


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


Status = CheckStatus | Literal["unknown"]
"""`unknown` is a failure of the watch itself."""

_HEADLINES: dict[Status, str] = {
    "degraded": "Search has got worse",
    "unknown": "Search could not be checked",
    "insufficient_data": "Search needs a look",
    "silent": "Search has no recent run",
    "ok": "Search is well again",
    "retired": "The engine is retired, and its alarms have ended",
}
"""Worst first."""
_REMINDER = timedelta(days=7, hours=-1)  # a little short, or a nightly round that ends early would wait a day more
_NAMED_QUERIES, _QUERY_CHARACTERS = 5, 100
# Readers write the queries, and chat services would obey <!channel> or @everyone in one.
_INERT = str.maketrans("<>@", "‹›＠")


class Finding(BaseModel):
    subject: str
    """A query set, or whatever else failed."""
    status: Status
    reasons: list[str]
    queries: list[str] = []
    link: str | None = None

    @classmethod
    def of(cls, check: RunCheck, dashboard: str) -> Self:
        page = {"query_set": check.query_set, "run": check.latest.reference if check.latest else check.engine}
        ending = "&show=lost#queries" if check.lost else ""
        queries = [f"{_quoted(each.query)}: {_fate(each, check.k)}" for each in check.lost]
        queries += [f"{_quoted(each.query)}: its results changed" for each in check.to_judge if not check.lost]
        return cls(
            subject=f"{check.collection}/{check.query_set}",
            status=check.status,
            reasons=check.reasons,
            queries=queries[:_NAMED_QUERIES] if check.status != "ok" else [],
            link=f"{dashboard}/collections/{check.collection}/engine?{urlencode(page)}{ending}",
        )

    @property
    def line(self) -> str:
        return f"{self.status.upper()} {self.subject}: {' '.join(self.reasons)}"

    @property
    def text(self) -> str:
        lines = [self.line, *(f"- {each}" for each in self.queries)]
        return "\n".join([each.translate(_INERT) for each in lines] + ([self.link] if self.link else []))


def _quoted(query: str) -> str:
    return repr(query if len(query) <= _QUERY_CHARACTERS else query[:_QUERY_CHARACTERS] + "…")


def _fate(outcome: QueryOutcome, k: int) -> str:
    return {"failed": "failed", "empty": "found nothing"}.get(outcome.outcome, f"its record left the top {k}")


class Told(BaseModel):
    faults: dict[str, Status]
    at: datetime


class WatchState(BaseModel):
    """What must outlast a restart. It is kept beside the watch, since the service may be what is down."""

    round_at: datetime | None = None
    """When the last round that reached the service began."""
    findings: list[Finding] = []
    told: dict[str, Told] = {}
    """The last message that each address took, by the address's digest."""

    @property
    def faults(self) -> dict[str, Status]:
        return {each.subject: each.status for each in self.findings if each.status not in ("ok", "retired")}

    def tell(self, file: WatchFile, now: datetime) -> dict[Address, bool]:
        """Sends what is due. Says of each address that was tried whether it took the message."""
        taken = {}
        for address in file.addresses:
            last = self.told.get(address.digest, Told(faults={}, at=now))
            is_reminder = last.faults == self.faults
            if is_reminder and not (self.faults and now - last.at >= _REMINDER):
                continue
            taken[address] = address.send(*self._message(file, is_reminder))
            if taken[address]:
                self.told[address.digest] = Told(faults=self.faults, at=now)
        return taken

    def _message(self, file: WatchFile, is_reminder: bool) -> tuple[str, str, NotifyType]:
        findings = sorted(self.findings, key=lambda each: list(_HEADLINES).index(each.status))
        title = f"{_HEADLINES[findings[0].status]}: {file.engine.name} in {file.table.collection}"
        kind = NotifyType.FAILURE if self.faults else NotifyType.SUCCESS
        return f"{'Reminder. ' * is_reminder}{title}", "\n\n".join(each.text for each in findings), kind
