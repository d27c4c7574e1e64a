"""The layouts of samplers' files."""
