"""Puts the application together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial

from anyio import to_thread
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Route

from searchroc import __version__, api, dashboard
from searchroc.api.openapi import describe
from searchroc.catalogue.reanalysis import reanalyze_after_upgrade
from searchroc.errors import SearchrocError
from searchroc.reports.erasure import apply_all_retention
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.web.access import Gate
from searchroc.web.context import Runtime
from searchroc.web.metrics import Metrics
from searchroc.web.observer import Observer
from searchroc.web.problems import problem
from searchroc.web.workload import Bodies, Workload

logger = logging.getLogger(__name__)

_RETENTION_SECONDS = 600


def create_app(settings: Settings) -> FastAPI:
    """Opens and migrates the database. The application closes it when it shuts down."""
    service = Service(settings)
    reanalyze_after_upgrade(service.database)
    gate, workload = Gate(service.keys, settings), Workload(settings.max_heavy_requests)
    runtime = Runtime(service, gate, workload, Bodies(settings), Metrics(service))
    app = FastAPIOffline(
        title="searchroc",
        version=__version__,
        redoc_url=None,
        lifespan=_lifespan,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # a trace would hold what readers typed
        exception_handlers={HTTPException: _framework_problem},
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True, "defaultModelsExpandDepth": 0},
    )
    app.state.runtime = runtime
    app.router.routes[:0] = [route for router in (*api.ROUTERS, *dashboard.ROUTERS) for route in router.routes]
    vars(app)["openapi"] = cache(partial(describe, app))
    app.add_middleware(Observer, runtime.metrics)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
            allow_headers=["Authorization", "Content-Type"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    return app


async def _framework_problem(request: Request, error: HTTPException) -> Response:
    """What Starlette itself refuses: an unknown route or method, or a broken form."""
    if error.status_code == 404:
        return problem(request.scope, 404, "not_found", "there is no such route; /docs lists them all")
    if error.status_code != 405:
        return problem(request.scope, error.status_code, "malformed_body", f"the body cannot be read: {error.detail}")
    routes = [
        each for each in request.app.routes if isinstance(each, Route) and each.matches(request.scope)[0] != Match.NONE
    ]
    allowed = ", ".join(sorted({method for route in routes for method in route.methods or ()})) or "GET"
    return problem(request.scope, 405, "method_not_allowed", f"this route takes {allowed}", headers={"Allow": allowed})


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service = app.state.runtime.service
    sweeper = asyncio.create_task(_sweep_expired_reports(service))
    yield
    sweeper.cancel()
    await to_thread.run_sync(service.close)


async def _sweep_expired_reports(service: Service) -> None:
    while True:
        try:
            await to_thread.run_sync(apply_all_retention, service)
        except SearchrocError as error:
            logger.warning("retention will be tried again: %s", error.code)
        except Exception:
            logger.exception("retention failed, and will be tried again")
        await asyncio.sleep(_RETENTION_SECONDS)
