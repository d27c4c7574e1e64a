"""Kernel density estimates and histograms."""
