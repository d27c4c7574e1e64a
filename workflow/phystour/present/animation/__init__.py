"""Tours as films."""
