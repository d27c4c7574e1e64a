"""Which experiments and data points constrain which direction of a fit."""
