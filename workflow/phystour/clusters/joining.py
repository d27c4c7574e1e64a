"""A mixture tiles any cloud that is not Gaussian, so its components are joined into clusters
wherever no dip in density parts them."""

from itertools import combinations

import numpy as np

from phystour.clusters.curves import BACKGROUND, are_one_curve, is_bridged_valley
from phystour.clusters.dips import MIN_CLUSTER_ROWS, Dip, Rows, dip_between
from phystour.clusters.mixture import Mixture
from phystour.clusters.space import Space
from phystour.clusters.splitting import side_of_valley
from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints

# In standard deviations. The two halves of a uniform segment are √12 apart.
_MAX_NEIGHBOUR_GAP = 10


def join(space: Space, mixture: Mixture, codes: Ints) -> tuple[Ints, float | None]:
    """A cluster number per component, and the depth of the shallowest dip between clusters.

    `codes` are the rows' components, of which each holds some.
    """
    clusters = _Clusters(space, mixture, codes)
    clusters.join_neighbours(np.zeros(space.white.shape[1]))
    for cluster in np.unique(clusters.owners):
        clusters.part_at_valleys(cluster)
    # A band that winds around a periodic column was cut into pieces with it.
    for turn in space.periods @ space.whitening:
        clusters.join_neighbours(turn)
    shallowest = clusters.join_without_dips()
    return np.unique(clusters.owners, return_inverse=True)[1], shallowest


class _Clusters:
    def __init__(self, space: Space, mixture: Mixture, codes: Ints) -> None:
        self.space, self.mixture, self.codes = space, mixture, codes
        self.owners = np.arange(len(mixture.masses))

    def rows(self, components: Bools) -> Rows:
        return self.space.points.take(components[self.codes])

    def join_neighbours(self, shift: Floats) -> None:
        """From the densest components down, so that a background joins one cluster and links none
        (Chazal, Guibas, Oudot and Skraba, 2013). The second of each pair is shifted."""
        owners, peaks, gaps = self.owners, self.mixture.log_peaks, self.mixture.gaps(shift)
        parts = list(map(self.rows, np.eye(len(peaks), dtype=bool)))
        # A component that is too light to show a dip would link everything.
        ample = np.array([part.worth.sum() >= 2 * MIN_CLUSTER_ROWS for part in parts])
        near = (gaps < _MAX_NEIGHBOUR_GAP) & ample & ample[:, None]
        first, second = np.nonzero(near if shift.any() else np.triu(near))
        heights = np.minimum(peaks[first], peaks[second])
        for pair in np.lexsort([gaps[first, second], -heights]):
            one, other = first[pair], second[pair]
            sides = owners == owners[one], owners == owners[other]
            lower_peak = min(peaks[side].max() for side in sides)
            if owners[one] == owners[other] or heights[pair] < lower_peak + np.log(BACKGROUND):
                continue
            tested = [(parts[one], parts[other])]
            if shift.any():
                # These joins come after the parting at valleys, which they must not undo.
                tested.append((self.rows(sides[0]), self.rows(sides[1])))
            if not any(dip_between(here, there.shifted(shift)).separates for here, there in tested):
                owners[sides[1]] = owners[one]

    def part_at_valleys(self, cluster: int) -> None:
        """A component that lies in a valley has no dip on either side, and so bridges it."""
        members = self.owners == cluster
        inside = members[self.codes]
        worth = self.space.points.worth[inside]
        side = side_of_valley(self.space.coordinates[inside], worth) if members.sum() > 1 else None
        if side is None:
            return
        votes = moments.totals(self.codes[inside], np.where(side, worth, -worth))
        moved = np.isin(np.arange(len(members)), np.flatnonzero(votes > 0))
        if not 0 < moved.sum() < members.sum():
            return
        here, there = self.rows(members & ~moved), self.rows(moved)
        both = self.mixture.take(members)
        is_bridged = is_bridged_valley(dip_between(here, there), both)
        if is_bridged and not are_one_curve(here, there, both):
            self.owners[moved] = other = self.owners.max() + 1
            self.part_at_valleys(cluster)
            self.part_at_valleys(other)

    def join_without_dips(self) -> float | None:
        """Until each pair of clusters, as wholes, has a dip. Returns the shallowest."""
        owners = self.owners
        dips: dict[tuple[int, int], Dip] = {}
        apart: set[tuple[int, int]] = set()
        while True:
            parts = {one: self.rows(owners == one) for one in np.unique(owners).tolist()}
            dips = {
                (one, other): dips.get((one, other)) or dip_between(parts[one], parts[other])
                for one, other in combinations(parts, 2)
            }
            untested = (
                (dip.separates, dip.gap, pair) for pair, dip in dips.items() if pair not in apart
            )
            for separates, _, (one, other) in sorted(untested):
                both = self.mixture.take((owners == one) | (owners == other))
                if not separates or are_one_curve(parts[one], parts[other], both):
                    break
                apart.add((one, other))
            else:
                return max((dip.depth for dip in dips.values()), default=None)
            owners[owners == other] = one
            dips = {pair: dip for pair, dip in dips.items() if not {one, other} & set(pair)}
            apart &= dips.keys()
