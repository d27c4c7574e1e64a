"""Rates any index on the five criteria of Laa and Cook (2020, arXiv:1902.00181)."""
