"""The HTTP API. Each endpoint parses, calls one use case, and answers."""

from searchroc.api import (
    analyses,
    catalogue,
    collections,
    files,
    operations,
    query_sets,
    reports,
    runs,
    scores,
    searches,
    standalone,
)

# The API explorer shows the subjects in this order.
ROUTERS = [
    reports.router,
    collections.router,
    catalogue.router,
    files.router,
    analyses.router,
    operations.router,
    query_sets.router,
    runs.router,
    scores.router,
    searches.router,
    standalone.router,
]
