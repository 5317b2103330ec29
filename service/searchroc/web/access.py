"""Who may reach a route, where a request comes from, and the guard against forms on other sites."""

import math
import re
import time
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network
from typing import Literal
from urllib.parse import urlsplit

from anyio import CapacityLimiter, to_thread
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.requests import Request

from searchroc.access.keys import LOCAL_OPERATOR, Caller, KeyRing, KnownKeys, is_loopback, parse_address, session_caller
from searchroc.errors import DatabaseUnavailable, Forbidden, RateLimited, Unauthenticated
from searchroc.settings import Settings


def refuse_other_sites(request: Request) -> None:
    """Browsers say where a request comes from, and no page can forge that. Other programs have no cookie to abuse."""
    if request.method not in ("GET", "HEAD") and _is_from_another_site(request):
        raise Forbidden("this form was sent from another site; use the dashboard's own")


def _is_from_another_site(request: Request) -> bool:
    headers = request.headers
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    # Over plain HTTP, browsers send only Origin. A proxy may have moved the host's name to X-Forwarded-Host.
    hosts = filter(None, (headers.get("host"), headers.get("x-forwarded-host")))
    own = {f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")}
    return "origin" in headers and headers["origin"] not in own


Networks = Sequence[IPv4Network | IPv6Network]

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


def _forwarded_address(hop: str) -> IPv4Address | IPv6Address | None:
    """Some gateways add the port, as in 203.0.113.5:4711 or [2001:db8::1]:4711."""
    return parse_address(hop) or parse_address(re.sub(r":\d+$", "", hop.strip()).strip("[]"))


def _is_loopback_url(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname)
    except ValueError:
        return False


def why_not_local(request: Request, allowed_origins: Sequence[str]) -> str | None:
    """A page on another site, or a proxy on this machine, also connects from loopback."""
    headers = request.headers
    host, origin = headers.get("host", ""), headers.get("origin")
    if not (request.client and is_loopback(request.client.host)):
        return "it comes from another machine"
    if any(name in headers for name in _PROXY_HEADERS):
        return "it came through a proxy"
    if not _is_loopback_url(f"//{host}"):
        return "its Host header names another machine"
    if origin not in (None, f"http://{host}") and not (origin in allowed_origins and _is_loopback_url(origin)):
        return "its Origin header names another site"
    return None


def _is_trusted(address: IPv4Address | IPv6Address | None, proxies: Networks) -> bool:
    return address is not None and any(address in network for network in proxies)


def client_network(request: Request, proxies: Networks) -> str:
    """The nearest address that is not a trusted proxy. An IPv6 client can pick any address in its /64."""
    address = parse_address(request.client.host if request.client else "")
    hops = ",".join(request.headers.getlist("x-forwarded-for")).split(",") if proxies else []
    while hops and _is_trusted(address, proxies) and (earlier := _forwarded_address(hops.pop())):
        address = earlier
    return str(ip_network((int(address), 64), strict=False) if address and int(address) >> 32 else address)


def is_https(request: Request, proxies: Networks) -> bool:
    through_proxy = _is_trusted(parse_address(request.client.host if request.client else ""), proxies)
    return request.url.scheme == "https" or (through_proxy and request.headers.get("x-forwarded-proto") == "https")


# The first three are for the dashboard: only there does its cookie count.
Need = Literal["view", "judge", "manage", "public", "read", "submit", "staff", "admin"]
DASHBOARD_ROLES = {"view": "read", "judge": "staff", "manage": "admin"}

JUDGE_COOKIE = "searchroc_judge"
SESSION_COOKIE = "searchroc_session"
NOBODY = Caller("submit", collection="")
_WRONG_KEYS = RateLimitItemPerMinute(30)


class Gate:
    def __init__(self, keys: KeyRing, settings: Settings) -> None:
        self._keys, self._settings = keys, settings
        self._loading = CapacityLimiter(1)  # its own, so that writes waiting on a lock cannot starve it
        self._sessions = CapacityLimiter(2)
        self._rate = RateLimitItemPerMinute(settings.submit_rate_limit)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    async def known_keys(self) -> KnownKeys:
        return self._keys.fresh() or await to_thread.run_sync(self._keys.load, limiter=self._loading)

    async def admit(self, request: Request, need: Need) -> Caller:
        if need == "public" or need in DASHBOARD_ROLES:
            refuse_other_sites(request)
        if need == "public":
            await self._admit_anyone(request)
            return NOBODY
        known = await self.known_keys()
        if not known.required:
            self._refuse_strangers(request)
            return LOCAL_OPERATOR
        caller = await self._identify(request, known, need)
        wanted = DASHBOARD_ROLES.get(need, need)
        if not caller.has_role(wanted):
            raise Forbidden(f"this needs a key with the role {wanted}; yours has the role {caller.role}")
        if (name := request.path_params.get("name")) is not None and not caller.may_touch(name):
            raise Forbidden("this key is limited to another collection")
        if caller.role == "submit" and self._settings.submit_rate_limit:
            self._count(request, self._rate, "requests", caller.key_id or "")
        return caller

    async def _admit_anyone(self, request: Request) -> None:
        """A health check must not depend on the database, so this asks it only before refusing."""
        if self._keys.seen_required or not why_not_local(request, self._settings.cors_origins):
            return
        try:
            known = await self.known_keys()
        except DatabaseUnavailable:
            return
        if not known.required:
            self._refuse_strangers(request)

    def _refuse_strangers(self, request: Request) -> None:
        if reason := why_not_local(request, self._settings.cors_origins):
            raise Forbidden(
                f"with no API key configured only local requests are answered, and this is not one: {reason}. "
                "Make a key with `searchroc keys create`"
            )

    def count_wrong_key(self, request: Request) -> None:
        """Only a wrong key is ever refused for this, so nobody can shut out a colleague who shares their address."""
        self._count(request, _WRONG_KEYS, "unknown or revoked keys", "wrong")

    def _count(self, request: Request, rate: RateLimitItem, what: str, key_id: str) -> None:
        who = (key_id, str(hash(client_network(request, self._settings.trusted_proxies))))
        if not self._limiter.hit(rate, *who):
            wait = max(1, math.ceil(self._limiter.get_window_stats(rate, *who).reset_time - time.time()))
            raise RateLimited(
                f"over the limit of {rate.amount:,} {what} a minute from one address; wait {wait} s", retry_after=wait
            )

    async def _identify(self, request: Request, known: KnownKeys, need: Need) -> Caller:
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            if caller := known.caller_for(key.strip()):
                return caller
            self.count_wrong_key(request)
            raise Unauthenticated("this key is unknown or revoked")
        if need in DASHBOARD_ROLES and (token := request.cookies.get(SESSION_COOKIE)):
            caller = await to_thread.run_sync(session_caller, self._keys.database, known, token, limiter=self._sessions)
            if caller:
                return caller
        raise Unauthenticated("this needs a key, sent as the header `Authorization: Bearer KEY`")
