"""Turns text and vectors into sets of descriptors."""
