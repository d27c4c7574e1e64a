"""The search for revealing views, and the rating of indexes."""
