"""The report's player as a notebook widget."""
