"""The Dataset, and what every stage shares."""
