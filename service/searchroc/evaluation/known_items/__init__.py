"""Queries made from the catalogue, whose right answers are known without a judge."""
