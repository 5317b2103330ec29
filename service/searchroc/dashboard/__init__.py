"""Pages and plots, rendered on the server from the same use cases as the API."""

from searchroc.dashboard import pages, plots, routing, static_files
from searchroc.dashboard.plotting.route import plot_router

__all__ = ["ROUTERS", "pages", "plots"]

ROUTERS = [routing.router, plot_router(), pages.searches.router, static_files.router]
