"""The stages' order, the Analysis that computes them when asked, and their results on disk."""
