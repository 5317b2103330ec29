"""Pages and plots, rendered on the server from the same use cases as the API."""

from searchroc.dashboard import assets, demo_search, sign_in
from searchroc.dashboard.pages import routes as page_routes
from searchroc.dashboard.plots import routes as plot_routes

ROUTERS = [page_routes.router, plot_routes.router, demo_search.router, sign_in.router, assets.router]
