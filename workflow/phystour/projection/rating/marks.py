"""Where good ends and poor begins. Laa and Cook judge by eye; these limits are conventions."""

import math
from typing import NamedTuple

from phystour.projection.rating.results import Score

NOISE_DEVIATIONS = 5
"""A view is seen when its value lies this many standard deviations from the mean of noise."""


class Limits(NamedTuple):
    good: float
    fair: float

    def score(self, value: float, unit: float = 1.0) -> Score:
        if math.isnan(value):
            return Score(value, None)
        better = math.copysign(1, self.good - self.fair)
        if better * (value / unit - self.good) >= 0:
            return Score(value, "good")
        return Score(value, "fair" if better * (value / unit - self.fair) >= 0 else "poor")


ROUGHNESS = Limits(0.003, 0.03)
SQUINT_ANGLE = Limits(30, 15)
SHARE_SEEN = Limits(0.8, 0.4)
ROTATION_CHANGE = Limits(0.05, 0.5)
MILLISECONDS_PER_THOUSAND_ROWS = Limits(1, 10)
