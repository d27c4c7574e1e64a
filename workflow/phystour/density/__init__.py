"""One-column densities and mixtures."""
