"""An Analysis as sentences, figures, animations and the report."""
