"""A parameter scan: its best point, allowed region and sensitivities."""
