"""Which files belong to a dataset, and their tables as one."""
