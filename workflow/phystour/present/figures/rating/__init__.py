"""The rating of indexes, with its figures."""
