"""The columns that matter to a view: those without which something is lost."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints, rows_by_code
from phystour.projection.indexes.index import Index
from phystour.projection.search.sample import Sample

_NEGLIGIBLE_LOSS, _INVISIBLE_LOSS = 0.1, 0.01
_MAX_CANDIDATES, _MAX_DRIVERS, _MIN_SHARE = 40, 6, 0.01
_RIDGE = 1e-6
_MIN_SHARE_OF_INDEX = 0.5


def negligible_change(index: Index, merit: float) -> float:
    """A view whose index changes by no more than this still shows the same."""
    return max(_NEGLIGIBLE_LOSS * index.yardstick(merit), _INVISIBLE_LOSS * abs(merit))


def named(names: list[str], importance: Floats) -> dict[str, float]:
    """The leading columns' shares. They sum to less than 1 if there are more that matter."""
    shares = importance / importance.sum()
    order = np.argsort(-shares, kind="stable")[:_MAX_DRIVERS]
    return {
        names[at]: float(shares[at]) for at in order if shares[at] >= min(_MIN_SHARE, max(shares))
    }


def _squared_loadings(columns: Sample, basis: Floats) -> Floats:
    return np.square(basis).sum(axis=1) * np.diag(columns.covariance)


def index_losses(index: Index, columns: Sample, basis: Floats) -> Floats:
    """Per column, the index that is lost without it; 0 for those that the view can spare.

    When a column is left out, the others make up for it as well as they can.
    """
    loadings = _squared_loadings(columns, basis)
    kept = np.flatnonzero(loadings)
    if index.function is None or not 2 < len(kept) <= _MAX_CANDIDATES:
        return loadings

    whole = _merit_within(index, columns, basis, kept)

    def loss_without(column: int) -> float:
        # A gain counts too: what is left of the view then shows something else.
        return abs(whole - _merit_within(index, columns, basis, kept[kept != column]))

    white = basis @ np.linalg.pinv(_root(basis.T @ columns.covariance @ basis))
    is_faint = _squared_loadings(columns, white) < _MIN_SHARE
    for column in kept[np.argsort(loadings[kept], kind="stable")].tolist():
        if len(kept) > 2 and (
            is_faint[column] or loss_without(column) <= negligible_change(index, whole)
        ):
            kept = kept[kept != column]
    losses = np.zeros(len(basis))
    losses[kept] = [loss_without(at) + 1e-12 for at in kept.tolist()] if len(kept) > 2 else 1.0
    return losses


def group_losses(index: Index, columns: Sample, basis: Floats, effective_rows: float) -> Floats:
    """Per column, the information on the groups that is lost without it.

    This is backward selection for a quadratic discriminant (Jiang and Liu, 2014), on normal scores
    and by BIC. The index cannot do it: the spare axis of a view of two groups raises it by chance.
    """
    loadings = _squared_loadings(columns, basis)
    kept = np.argsort(-loadings, kind="stable")[: min(np.count_nonzero(loadings), _MAX_CANDIDATES)]
    shares, covariances = _group_covariances(columns, kept)
    spared = 0.0
    while True:
        # Half the log of a column's variance about its regression on the others: the whole
        # table's, less the groups' own.
        precisions = np.linalg.inv(covariances + _RIDGE * np.eye(len(kept)))
        losses = -shares @ np.log(np.diagonal(precisions, axis1=1, axis2=2)) / 2
        by_chance = (len(shares) - 2) * (len(kept) + 1) / (2 * effective_rows)
        least = int(np.argmin(losses))
        is_real = losses[least] > by_chance * np.log(effective_rows)
        spared += is_real * losses[least]
        information = shares @ np.linalg.slogdet(np.linalg.inv(precisions))[1] / 2
        if len(kept) == 1 or (is_real and spared > _NEGLIGIBLE_LOSS * information):
            break
        others = np.arange(len(kept)) != least
        kept, covariances = kept[others], covariances[:, others][:, :, others]
    # Groups may differ in finer ways than by their means and covariances.
    whole = _merit_within(index, columns, basis, np.flatnonzero(loadings))
    if not is_real or _merit_within(index, columns, basis, kept) < _MIN_SHARE_OF_INDEX * whole:
        return index_losses(index, columns, basis)
    return moments.totals(np.append(kept, len(basis) - 1), np.append(losses, 0))


def _group_covariances(columns: Sample, kept: Ints) -> tuple[Floats, Floats]:
    """Of the normal scores: the whole table's with a share of 1, then each group's with minus its
    share, so that a weighted sum is a difference between them."""
    from scipy.special import ndtri

    assert columns.groups is not None
    weights, members = moments.normalised_weights(columns.weights), rows_by_code(columns.groups)
    ranks = np.column_stack([moments.mid_ranks(columns.table[:, at], weights) for at in kept])
    scores = ndtri(ranks.clip(1e-9, 1 - 1e-9))
    whole = moments.covariance(scores, columns.weights)
    own = np.array([moments.covariance(scores[rows], weights[rows]) for rows in members])
    # One row's worth of the whole keeps a group with fewer rows than columns invertible.
    own += (whole - own) / np.array([len(rows) for rows in members])[:, None, None]
    return np.array([1, *(-weights[rows].sum() for rows in members)]), np.array([whole, *own])


def _merit_within(index: Index, columns: Sample, basis: Floats, kept: Ints) -> float:
    """The merit of the nearest view that uses only these columns, with the same covariance."""
    covariance = columns.covariance
    spread = np.sqrt(np.diag(covariance))[kept, None]
    within = covariance[np.ix_(kept, kept)] / (spread * spread.T)
    nearest = np.linalg.lstsq(within, covariance[kept] @ basis / spread)[0]
    # Otherwise a view that has collapsed to a line would pass for a tight curve.
    whitening = np.linalg.pinv(_root(nearest.T @ within @ nearest), 1e-6)
    restoring = whitening @ _root(basis.T @ covariance @ basis)
    xy = columns.table[:, kept] @ (nearest / spread @ restoring)
    return columns.merit_of_view(index, xy)


def _root(covariance: Floats) -> Floats:
    variances, directions = np.linalg.eigh(covariance)
    return directions * np.sqrt(variances.clip(min=0)) @ directions.T
