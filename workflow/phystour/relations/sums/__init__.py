"""Formulas beyond one line or one power law: sums of products, and sums of angles."""
