"""Analyses of a collection: each selects reports from its snapshot, calls `stats`, and says what to beware of."""
