"""Settings of a posterior's constraints and of its contour figure."""

from phystour.settings.base import Settings


class ConstraintsSettings(Settings):
    pass


class ContourSettings(Settings):
    pass
