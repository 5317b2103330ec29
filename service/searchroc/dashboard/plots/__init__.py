"""Plots as SVG and PNG. Only `canvas` imports matplotlib, and only once a plot is asked for."""
