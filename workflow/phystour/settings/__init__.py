"""Every setting, its default and its validation."""
