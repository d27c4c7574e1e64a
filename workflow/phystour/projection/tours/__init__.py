"""Planes, geodesics, tour paths and slices."""
