"""Exact odds of a tree, in Python's own integers."""
