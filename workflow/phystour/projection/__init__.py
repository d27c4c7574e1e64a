"""Indexes, the search for views, their tests, and tours."""
