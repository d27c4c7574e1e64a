"""Scaling laws of a catalogue, with errors on every axis."""
