"""Each stage's results as plain sentences."""
