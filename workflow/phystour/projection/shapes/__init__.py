"""What a view shows: competing descriptions of its points, of which the shortest names it."""
