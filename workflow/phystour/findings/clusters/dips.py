"""Components become clusters only where the density dips between them.

BIC alone tiles any non-Gaussian cloud with components. Both tests here can only merge.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.findings.clusters.mixture import Mixture

DEEP_DIP = 0.5
"""The density between two clusters must fall below this share of the lower peak."""
# In standard deviations of the counts.
_SIGNIFICANCE, _HINT = 4.0, 2.5
_AMPLE_ROWS = 60
_RIDGE_POINTS = 41
_PROFILE_POINTS = 200
# Half-widths of the counting window, in standard deviations within the clusters.
_WINDOWS = (0.25, 0.5, 1.0, 2.0)


def join_along_ridges(
    mixture: Mixture,
    white: Floats,
    shares: Floats,
    size: float,
    components: Ints,
    across_seams: Iterable[tuple[int, int, Floats]],
) -> Ints:
    """A cluster number per component. From the highest pass down, two peaks are joined unless
    the pass lies well below the lower one (Chazal, Guibas, Oudot and Skraba, 2013)."""
    owners = np.arange(len(mixture.masses))
    peaks = mixture.memberships(mixture.means)[1]
    ample = size * np.bincount(components, shares, len(owners)) >= _AMPLE_ROWS

    def height_of_pass(first: int, second: int) -> float:
        # Gaussians laid end to end along a thin curve dip at their joints; its rows do not.
        if ample[first] and ample[second]:
            depth = dip(white, shares, size, components, first, second, _HINT)[0]
            if depth > DEEP_DIP:
                return min(peaks[first], peaks[second])
        return mixture.memberships(_ridge(mixture, first, second))[1].min()

    passes = [(height_of_pass(*pair), *pair) for pair in combinations(range(len(owners)), 2)]
    for first, second, turn in across_seams:
        turned = white + np.outer(components == second, turn)
        if dip(turned, shares, size, components, first, second, _HINT)[0] > DEEP_DIP:
            passes.append((min(peaks[first], peaks[second]), first, second))
    for height, first, second in sorted(passes, reverse=True):
        sides = owners == owners[first], owners == owners[second]
        if height >= min(peaks[side].max() for side in sides) + np.log(DEEP_DIP):
            owners[sides[1]] = owners[first]
    return owners


def join_without_dips(
    white: Floats, shares: Floats, size: float, components: Ints, owners: Ints
) -> tuple[Ints, float | None]:
    """Join clusters until the rows themselves show a dip between each pair. Also returns the
    shallowest dip that is left."""
    owners = owners.copy()
    while True:
        clusters = owners[components]
        pairs = combinations(np.unique(clusters).tolist(), 2)
        dips = {pair: dip(white, shares, size, clusters, *pair) for pair in pairs}
        gaps = {pair: gap for pair, (depth, gap) in dips.items() if depth > DEEP_DIP}
        if not gaps:
            return owners, max((depth for depth, _ in dips.values()), default=None)
        first, second = min(gaps, key=gaps.__getitem__)
        owners[owners == second] = first


def dip(
    white: Floats,
    shares: Floats,
    size: float,
    clusters: Ints,
    first: int,
    second: int,
    significance: float = _SIGNIFICANCE,
) -> tuple[float, float]:
    """Along the pair's discriminant (Fisher, 1936): the lowest density between the two over that
    at the lower peak, or 1 if chance could explain it; and their gap in standard deviations."""
    sides = [(white[clusters == one], shares[clusters == one]) for one in (first, second)]
    masses = [weights.sum() for _, weights in sides]
    within = sum(mass * moments.covariance(*side) for mass, side in zip(masses, sides, strict=True))
    within = within / sum(masses) + 1e-9 * np.eye(white.shape[1])
    difference = moments.mean(*sides[1]) - moments.mean(*sides[0])
    direction = np.linalg.solve(within, difference)
    gap = float(np.sqrt(direction @ difference))
    if gap == 0:
        return 1.0, gap
    along = [rows @ direction / gap for rows, _ in sides]
    medians = [moments.quantiles(t, side[1], 0.5) for t, side in zip(along, sides, strict=True)]
    positions = np.concatenate(along)
    order = np.argsort(positions)
    counted = size * np.cumsum(np.append(0, np.concatenate([side[1] for side in sides])[order]))
    grid, depth = np.linspace(medians[0], medians[1], _PROFILE_POINTS), 1.0
    for half_width in _WINDOWS:
        edges = np.searchsorted(positions[order], [grid - half_width, grid + half_width])
        counts = counted[edges[1]] - counted[edges[0]]
        peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        # The square root of a Poisson count has a standard deviation of one half.
        evidence = np.sqrt(2) * (np.sqrt(peaks) - np.sqrt(counts))
        if evidence[valley := np.argmax(evidence)] >= significance:
            # The lowest and highest of many counts are both off by about that much.
            roots = np.sqrt(counts[valley]) + 0.5, np.sqrt(peaks[valley]) - 0.5
            depth = min(depth, float(roots[0] / roots[1]) ** 2)
    return depth, gap


def _ridge(mixture: Mixture, first: int, second: int) -> Floats:
    """The curve on which every peak and pass of two Gaussians lies (Ray and Lindsay, 2005)."""
    pair = [first, second]
    precisions = np.linalg.inv(mixture.covariances[pair])
    # Even steps in log-odds resolve both ends when one component is much the narrower.
    odds = np.exp(np.linspace(-8, 8, _RIDGE_POINTS))
    blends = np.column_stack([np.ones(_RIDGE_POINTS), odds])
    pulls = blends @ np.einsum("kij,kj->ki", precisions, mixture.means[pair])
    return np.linalg.solve(np.tensordot(blends, precisions, axes=1), pulls[..., None])[..., 0]
