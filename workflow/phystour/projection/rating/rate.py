"""Follows each index from noise to known shapes, and measures what a search would meet."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.indexes.index import Index
from phystour.projection.rating import marks, problems
from phystour.projection.rating.results import Family, IndexRating, Picture, Rating, Speeds, Trial

TILTS = np.linspace(0, 90, 181)
TURNS = np.linspace(0, 360, 48, endpoint=False)
_NOISE_VIEWS = 200
_PICTURED_ROWS = 400
# Differences of this order leave the jitter and next to nothing of a smooth peak.
_ORDER = 4
# An index that is the same everywhere must not see a shape in its rounding errors.
_ROUNDING = 1e-9


def rate(
    indexes: Sequence[Index], rows: int, seed: int, progress: Callable[[str], None] = lambda _: None
) -> tuple[Rating, Speeds]:
    """All indexes of a family meet the same tables, whichever others are rated."""
    ratings, milliseconds = [], {}
    for index in indexes:
        progress(f"Rating {index.name}.")
        probe = _Probe(index, problems.family_of(index), rows)
        ratings.append(_rate_one(probe, seed))
        milliseconds[index.name] = marks.MILLISECONDS_PER_THOUSAND_ROWS.score(
            1e3 * float(np.median(probe.seconds)), unit=rows / 1000
        )
    families = dict.fromkeys(rating.family for rating in ratings)
    pictures = [picture for family in families for picture in _pictures(family, rows, seed)]
    notes = [f"The shapes are simulated, with {rows:,} rows each, and whitened."]
    notes += [
        f"'{rating.index}' tells none of the shapes from noise, so its smoothness, squint angle "
        "and rotation invariance are not rated."
        for rating in ratings
        if rating.share_seen.value == 0
    ]
    on_speed = "Speed is the median CPU time of one evaluation. It differs from run to run."
    return Rating(rows, TILTS, TURNS, ratings, pictures, notes), Speeds(milliseconds, [on_speed])


@dataclass(frozen=True)
class _Probe:
    """Evaluates an index, and times it."""

    index: Index
    family: Family
    rows: int
    seconds: list[float] = field(default_factory=list)

    def __call__(self, table: Floats, tilt: float = 0.0, turn: float = 0.0) -> float:
        plane, weights = problems.plane_at(tilt, turn), np.ones(self.rows)
        groups = problems.groups_of(self.family, self.rows)
        start = time.process_time()
        value = self.index.at(table, plane, weights, groups)
        self.seconds.append(time.process_time() - start)
        return value


def _rate_one(probe: _Probe, seed: int) -> IndexRating:
    rng = np.random.default_rng(seed)
    noise = np.array([probe(problems.noise_table(probe.rows, rng)) for _ in range(_NOISE_VIEWS)])
    mean = float(noise.mean())
    margin = float(max(marks.NOISE_DEVIATIONS * noise.std(ddof=1), _ROUNDING * abs(mean)))
    shapes = problems.shapes_of(probe.family)
    trials = [_try_shape(probe, shape, mean, margin, rng) for shape in shapes]
    seen = [trial for trial in trials if trial.seen]

    def median(measure: str) -> float:
        return float(np.median([getattr(trial, measure) for trial in seen])) if seen else math.nan

    return IndexRating(
        probe.index.name,
        probe.family,
        mean,
        mean + probe.index.sign * margin,
        marks.ROUGHNESS.score(median("roughness")),
        marks.SQUINT_ANGLE.score(median("squint_angle")),
        marks.SHARE_SEEN.score(len(seen) / len(trials)),
        marks.ROTATION_CHANGE.score(median("rotation_change")),
        trials,
    )


def _try_shape(
    probe: _Probe, shape: str, noise_mean: float, margin: float, rng: np.random.Generator
) -> Trial:
    # The best turn is chosen on one sample and judged on another, so that luck is not rewarded.
    first, second = (problems.shape_table(probe.family, shape, probe.rows, rng) for _ in range(2))
    turned = np.array([probe(first, turn=turn) for turn in TURNS])
    turn = TURNS[np.argmax(probe.index.sign * turned)]
    trace = np.array([probe(second, tilt, turn) for tilt in TILTS])
    contrasts = probe.index.sign * (trace - noise_mean)
    if contrasts[0] <= margin:
        return Trial(shape, trace, turned, False, math.nan, math.nan, math.nan)
    in_sight = np.logical_and.accumulate(contrasts > margin)
    jitter = np.sqrt(np.mean(np.diff(trace, _ORDER) ** 2) / math.comb(2 * _ORDER, _ORDER))
    return Trial(
        shape,
        trace,
        turned,
        seen=True,
        squint_angle=float(TILTS[in_sight][-1]),
        roughness=float(jitter / contrasts[0]),
        rotation_change=float(np.ptp(turned) / contrasts[0]),
    )


def _pictures(family: Family, rows: int, seed: int) -> list[Picture]:
    rng, pictures = np.random.default_rng(seed), []
    for shape in problems.shapes_of(family):
        table = problems.shape_table(family, shape, rows, rng)
        shown = problems.shaped_rows(family, table)[:_PICTURED_ROWS]
        groups = problems.groups_of(family, len(shown))
        pictures.append(Picture(family, shape, table[shown, :2].round(3), groups))
    return pictures
