"""Pages and plots, rendered on the server from the same use cases as the API."""

from searchroc.dashboard import pages, routing, static_files
from searchroc.dashboard.plotting import route

ROUTERS = [routing.router, route.router, pages.searches.router, static_files.router]
