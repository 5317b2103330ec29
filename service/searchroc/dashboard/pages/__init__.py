"""The pages. Importing a module adds its routes."""

from searchroc.dashboard.pages import (
    demo_search,
    home,
    judging,
    keys,
    listings,
    measures,
    overview,
    query_set,
    reports,
    runs,
    searches,
    set_forms,
    uploads,
    widget,
)

__all__ = [
    "demo_search",
    "home",
    "judging",
    "keys",
    "listings",
    "measures",
    "overview",
    "query_set",
    "reports",
    "runs",
    "searches",
    "set_forms",
    "uploads",
    "widget",
]
