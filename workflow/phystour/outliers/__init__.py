"""Rows that stand out in many dimensions."""
