"""Rows that depend on their neighbours. Everything here takes arrays."""
