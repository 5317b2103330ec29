"""The pages. Importing a module adds its routes."""

from searchroc.dashboard.pages import (  # noqa: F401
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
