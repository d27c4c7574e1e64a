"""Is a view real? Rows that the search never saw are compared with null tables."""
