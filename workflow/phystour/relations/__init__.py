"""Short formulas that tie columns together."""
