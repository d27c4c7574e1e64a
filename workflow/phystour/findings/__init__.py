"""Significance, relations, outliers and clusters."""
