"""Figures and animations, drawn from stored results."""
