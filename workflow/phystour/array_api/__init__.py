"""Single stages of the analysis, on bare arrays."""
