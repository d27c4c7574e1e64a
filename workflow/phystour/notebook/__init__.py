"""An Analysis as Python users hold it: results that plot, transform and show themselves."""
