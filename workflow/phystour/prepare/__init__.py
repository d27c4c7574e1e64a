"""From a Dataset to a scaled or PCA-reduced table."""
