"""Storing, reading, exporting and erasing reports."""
