"""The plots. Importing a module adds its plots."""

from searchroc.dashboard.plots import listings, measures, runs, thresholds, trend  # noqa: F401
