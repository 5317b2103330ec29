"""The HTTP API. Each endpoint parses, calls one use case, and answers."""

from searchroc.api import analyses, catalogue, collections, files, operations, reports, standalone

# Routes are tried in order, and single reports are by far the most frequent request.
ROUTERS = [each.router for each in (reports, collections, catalogue, files, analyses, standalone, operations)]
