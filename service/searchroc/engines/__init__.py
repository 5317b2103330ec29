"""Asks, explains, tunes and watches a search engine. Only the command line does so: the service calls no engine."""
