"""A view's points → the name of their shape.

Each name stands for a family of densities. Of those whose claim the rows bear out, the one with
the shortest description wins, provided that it explains most of what a free mixture of Gaussians
finds in the view. Otherwise the view has no name.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import kish_size
from phystour.core.subsample import subsample
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import Cloud, quantiles
from phystour.projection.shapes.clump import clump
from phystour.projection.shapes.clusters import clusters
from phystour.projection.shapes.curve import curves, streams
from phystour.projection.shapes.edge import edge
from phystour.projection.shapes.faint import with_faint_features
from phystour.projection.shapes.funnel import funnel
from phystour.projection.shapes.gaussians import Gaussians, shortest_mixture
from phystour.projection.shapes.rays import rays
from phystour.projection.shapes.stripes import stripes

Family = Callable[[Cloud, Gaussians], Iterator[Candidate]]

_FAMILIES: tuple[Family, ...] = (stripes, clump, clusters, rays, curves, funnel, edge)
_FAINT_FAMILIES: tuple[Family, ...] = (clump, streams)
_ROWS, ROWS_FOR_FAINT_FEATURES = 2_000, 20_000
_MIN_ROWS = 50
_PARAMETERS_OF_AN_ELLIPTICAL_CLOUD = 6
_MIN_EXPLAINED = 0.8
_SAYS_MORE = {
    ("ring", "curve"): 0.97,
    ("curve", "curve"): 0.95,
    ("curve", "edge"): 0.9,
    **dict.fromkeys(product(("rays", "stripes"), ("clusters", "curve")), 0.9),
}
"""Separate stripes are clusters too, and a ring is a closed curve. The first of such a pair says
more with less, and is taken if it explains this share of what the second does."""
_FAR_IN_MEDIAN_RADII, _REACH = 12, 50


@dataclass(frozen=True)
class Shape:
    """The winning description, for points in the coordinates that were given."""

    found: Candidate
    centre: Floats
    whitening: Floats

    @property
    def lines(self) -> list[Floats]:
        return [line @ np.linalg.inv(self.whitening) + self.centre for line in self.found.lines]

    @property
    def forms(self) -> Floats:
        slopes = self.found.forms[:, :2] @ self.whitening.T
        return np.column_stack([slopes, self.found.forms[:, 2] - slopes @ self.centre])

    def part_of(self, points: Floats) -> Ints:
        white = (points - self.centre) @ self.whitening
        chunks = np.array_split(white, len(white) // ROWS_FOR_FAINT_FEATURES + 1)
        return np.concatenate([self.found.part_of(chunk) for chunk in chunks])


def name_shape(
    points: Floats, weights: Floats, rng: np.random.Generator, effective_rows: float = np.inf
) -> Shape | None:
    """None if no description fits. `effective_rows` allows for rows that depend on each other."""
    points, weights = points[weights > 0], weights[weights > 0]
    size = min(effective_rows, kish_size(weights))
    if size < _MIN_ROWS or (frame := _standard_frame(points, weights)) is None:
        return None
    white = (points - frame[0]) @ frame[1]
    is_near = np.hypot(*white.T) < _REACH
    white, weights = white[is_near], weights[is_near]

    def cloud_of(rows: int) -> Cloud:
        part = subsample(white, weights, rows, rng)
        worth = min(size, kish_size(part.weights))
        return Cloud(white[part.rows], part.weights * (worth / part.weights.sum()))

    cloud = cloud_of(_ROWS if len(points) > 1.5 * _ROWS else len(points))
    smooth = shortest_mixture(cloud, rng)
    mixture = with_faint_features(cloud, smooth)
    best = _best(cloud, mixture, _FAMILIES)
    is_settled = best and best.name != "edge" and (best.share > 0.25 or best.name == "rays")
    if not is_settled and size > 1.5 * cloud.size:
        cloud = cloud_of(ROWS_FOR_FAINT_FEATURES)
        mixture = with_faint_features(cloud, mixture.refined(cloud, 2))
        best = _best(cloud, mixture, _FAINT_FAMILIES) or best
    elif best and best.name == "stripes" and size > cloud.size + 1:
        # The outermost stripes may hold very few rows.
        best = next(stripes(cloud_of(ROWS_FOR_FAINT_FEATURES), mixture), best)
    return Shape(best, *frame) if best else None


def _best(cloud: Cloud, mixture: Gaussians, families: Iterable[Family]) -> Candidate | None:
    plain = _elliptical(cloud)
    unexplained = cloud.log_likelihood(plain) - _PARAMETERS_OF_AN_ELLIPTICAL_CLOUD

    def gain(density: Floats, parameters: float) -> float:
        """Over an elliptical cloud, as expected on new rows (Akaike, 1974)."""
        return cloud.log_likelihood(density) - parameters - unexplained

    def length(one: Candidate) -> float:
        return cloud.description_length(one.density, one.parameters)

    needed = _MIN_EXPLAINED * gain(mixture.density(cloud.points), mixture.parameters)
    offered = [one for family in families for one in family(cloud, mixture)]
    fitting = [one for one in offered if gain(one.density, one.parameters) >= needed]
    longest = cloud.description_length(plain, _PARAMETERS_OF_AN_ELLIPTICAL_CLOUD)
    fitting = [one for one in fitting if length(one) < longest]
    if any(one.name in ("clump", "ring", "curve") and one.share < 0.5 for one in fitting):
        # What stands out within a cloud says more than where the cloud ends.
        fitting = [one for one in fitting if one.name != "edge"]
    if (best := min(fitting, key=length, default=None)) is None:
        return None
    gained = gain(best.density, best.parameters)
    special = (
        one
        for one in fitting
        if gain(one.density, one.parameters)
        > _SAYS_MORE.get((one.name, best.name), np.inf) * gained
    )
    return min(special, key=lambda one: (one.name == best.name, one.parameters), default=best)


def _elliptical(cloud: Cloud) -> Floats:
    """The density of the best Student's t (Lange, Little and Taylor, 1989). Heavy tails are no
    shape, so no description gets credit for them."""
    densities, fit = [], Gaussians.broad()
    for freedom in (100, 8, 4, 2):
        for _ in range(4):
            trust = (freedom + 2) / (freedom + fit.radii(0, cloud.points) ** 2)
            fit = Gaussians.of_members(cloud, trust[None])
        falling = (1 + fit.radii(0, cloud.points) ** 2 / freedom) ** (-freedom / 2 - 1)
        densities.append(falling * fit.peaks / fit.shares)
    return max(densities, key=cloud.log_likelihood)


def _standard_frame(points: Floats, weights: Floats) -> tuple[Floats, Floats] | None:
    """The centre and whitening, without far rows. None if the points lie on one line."""
    kept = weights
    for _ in range(3):
        centre, whitening = moments.mean(points, kept), moments.whitening(points, kept)
        if whitening.shape[1] < 2:
            return None
        radii = np.hypot(*((points - centre) @ whitening).T)
        near = radii <= max(_FAR_IN_MEDIAN_RADII * quantiles(radii, weights, [0.5])[0], 6)
        if np.array_equal(near, kept > 0):
            break
        kept = weights * near
    return centre, whitening
