"""Mixtures of normals and log-normals."""
