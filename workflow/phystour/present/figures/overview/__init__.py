"""Figures of the table itself."""
