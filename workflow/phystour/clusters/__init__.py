"""Clusters of the principal components, or the finding that there are none."""
