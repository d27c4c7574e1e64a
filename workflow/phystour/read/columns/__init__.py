"""What each column is: its role, metadata, formulas and missing values."""
