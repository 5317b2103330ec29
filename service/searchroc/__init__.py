"""Tells a library how well its search works, from readers' relevance reports."""

__version__ = "0.1.0"
