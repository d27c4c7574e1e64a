"""Who constrains which direction, as stored. Every share is of a sum of squared shifts."""

from dataclasses import dataclass, field

from phystour.core.arrays import Floats


@dataclass(frozen=True)
class Direction:
    name: str
    columns: tuple[str, ...]
    """The two ends of an eigenvector, or a column by itself."""
    is_linear: bool = True
    """False if the two ends move the residuals more alike than oppositely."""


@dataclass(frozen=True)
class Point:
    row: int
    """The row's number in the input, from 1."""
    name: str
    share: float


@dataclass(frozen=True)
class Experiment:
    name: str
    points: int
    shares: Floats
    """Along each direction."""
    combinations: Floats
    """Up to two rows of length 1: the combinations of directions in which its share is largest."""
    combination_shares: Floats
    dominated: int
    """In how many independent combinations it outweighs all the rest, and not by its size alone."""


@dataclass(frozen=True)
class Ranking:
    label: str
    """The column that says which experiment, or kind of experiment, a point belongs to."""
    experiments: list[Experiment]
    """By their mean share, the largest first."""
    leading: list[str | None]
    """For each direction, the first experiment, unless its size and chance explain its share."""

    def along(self, direction: int) -> list[Experiment]:
        return sorted(self.experiments, key=lambda one: -one.shares[direction])


@dataclass(frozen=True)
class Residuals:
    notes: list[str]
    directions: list[Direction] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    """The dataset's groups, then a finer label."""
    points: list[list[Point]] = field(default_factory=list)
    """For each direction, those with the largest shares."""
