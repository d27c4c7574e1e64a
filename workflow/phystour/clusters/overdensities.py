"""A table's compact overdensities on a broad field."""

import numpy as np

from phystour.clusters.clump import Clump, fit_clump
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset
from phystour.core.ties import MIN_LEVELS, spread_ties
from phystour.prepare.preparation import Transforms

_MIN_ROWS, _MAX_ROWS, _MAX_CELLS, _MAX_COLUMNS = 200, 50_000, 5_000_000, 40
_MAX_OVERDENSITIES, _MAX_MEMBERS_OVER_CORE = 8, 4
_MAX_SHARE_OF_HOST, _MAX_TIED_SHARE, _MAX_SHARED = 0.5, 0.5, 0.25


def find_overdensities(
    dataset: Dataset, transforms: Transforms, hosts: Ints, rng: np.random.Generator
) -> list[tuple[Clump, float]]:
    """Each with its significance. `hosts` are the rows' ordinary clusters."""
    is_population = dataset.kind in ("catalogue", "table") and dataset.sampling.chains is None
    if not is_population or transforms.unit_rows is not None:
        return []
    # SciPy takes a while to import, and a posterior has no use for it here.
    from phystour.clusters.peaks import MIN_MEMBERS, candidates_in, normal_scores, peak_at

    rows = _independent_rows(dataset, rng)
    values, hosts = transforms.apply(dataset.values.to_numpy()[rows]), hosts[rows]
    if len(rows) < _MIN_ROWS or len(searched := _columns_to_search(values)) < 2:
        return []
    scores, present = normal_scores(values[:, searched], rng), np.ones(len(rows), bool)
    tested = ((one, peak_at(one, scores, present)) for one in candidates_in(scores))
    ranked = sorted(((peak.significance, one) for one, peak in tested if peak), key=lambda x: -x[0])
    if not ranked:
        return []
    spread = spread_ties(values, dataset.rounded(dataset.columns), rng)
    found: list[tuple[Clump, float]] = []
    for _, candidate in ranked:
        # One overdensity shows in many sets of columns, so each is tested without the earlier ones.
        peak = peak_at(candidate, scores, present)
        columns = searched[list(candidate.columns)].tolist()
        if peak is None or _is_a_pile_up(values[np.ix_(peak.core, columns)]):
            continue
        if not (clump := fit_clump(spread, columns, peak.core)):
            continue
        members = clump.probabilities(values) > 0.5
        # A fit that has spread over the field no longer describes what was tested.
        if not MIN_MEMBERS <= members.sum() <= _MAX_MEMBERS_OVER_CORE * len(peak.core):
            continue
        if np.mean(~present[members]) > _MAX_SHARED:
            continue
        host = hosts == np.bincount(hosts[members]).argmax()
        if np.mean(members[host]) < _MAX_SHARE_OF_HOST:
            found.append((clump, peak.significance))
        present &= ~members
    return found[:_MAX_OVERDENSITIES]


def _independent_rows(dataset: Dataset, rng: np.random.Generator) -> Ints:
    """Draws of equal weight, by rejection. Copies of a row count once."""
    sampling = dataset.sampling
    chances = sampling.weights > 0 if sampling.kind == "counts" else sampling.weights
    rows = np.flatnonzero(rng.random(len(chances)) * chances.max() < chances)
    if sampling.copies is not None:
        rows = rows[np.unique(sampling.copies[rows], return_index=True)[1]]
    return rng.permutation(rows)[: min(_MAX_ROWS, _MAX_CELLS // len(dataset.columns))]


def _columns_to_search(values: Floats) -> Ints:
    """No flags or small counts. Of too many, those whose histograms have the sharpest spikes."""
    ordered = np.sort(values, axis=0)
    columns = np.flatnonzero((ordered[1:] > ordered[:-1]).sum(axis=0) >= MIN_LEVELS)
    if len(columns) <= _MAX_COLUMNS:
        return columns

    def spike(column: Floats) -> float:
        bulk = column[len(column) // 100], column[-len(column) // 100]
        heights = np.sqrt(np.histogram(column, 30, bulk)[0])
        return float((heights[2:-2] - np.maximum(heights[:-4], heights[4:])).max())

    return np.sort(sorted(columns, key=lambda at: -spike(ordered[:, at]))[:_MAX_COLUMNS])


def _is_a_pile_up(core: Floats) -> bool:
    """Rows that share a value, such as a default or a limit, are no population."""
    most = max(np.unique(column, return_counts=True)[1].max() for column in core.T)
    return bool(most > _MAX_TIED_SHARE * len(core))
