"""A posterior's density as a Gaussian mixture, and the density of the difference of two."""

from dataclasses import dataclass, replace

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats

_MAX_COMPONENTS = 16
_MAX_STEPS, _MIN_GAIN_PER_STEP = 40, 3e-4
_MIN_HELD_OUT_GAIN = 0.003
_MIN_VARIANCE = 1e-6
_MAX_COLUMNS_UNSCREENED, _MIN_AGREEMENT_OF_MOMENTS = 6, 3.5
_SUBSPACES = (1, 2, 3, 4, 6, 8, 12)


@dataclass(frozen=True)
class Mixture:
    shares: Floats
    means: Floats
    covariances: Floats

    def log_density(self, points: Floats) -> Floats:
        coefficients = self.coefficients()
        step = 100_000 // sum(coefficients.shape)
        parts = (points[start : start + step] for start in range(0, len(points), step))
        return np.concatenate([_softmax(coefficients @ _products(part))[1] for part in parts])

    def coefficients(self) -> Floats:
        """Times `_products`, they give the logarithm of each component's part of the density."""
        count, size = self.means.shape
        precisions = np.linalg.inv(self.covariances)
        pulls = np.einsum("kij,kj->ki", precisions, self.means)
        volumes = np.linalg.slogdet(2 * np.pi * self.covariances)[1]
        form = np.zeros((count, size + 1, size + 1))
        form[:, 0, 0] = np.log(self.shares) - (volumes + (pulls * self.means).sum(axis=1)) / 2
        form[:, 0, 1:] = pulls
        form[:, 1:, 1:] = -precisions * (1 - np.eye(size) / 2)
        return form[:, *np.triu_indices(size + 1)]

    def mapped(self, matrix: Floats, offset: Floats | float = 0.0) -> "Mixture":
        """Of points @ matrix + offset."""
        covariances = matrix.T @ self.covariances @ matrix
        return Mixture(self.shares, self.means @ matrix + offset, covariances)

    def minus(self, other: "Mixture") -> "Mixture":
        """Of the difference of independent draws, which uses every pair of samples at once."""
        size = self.means.shape[1]
        return Mixture(
            np.outer(self.shares, other.shares).ravel(),
            (self.means[:, None] - other.means).reshape(-1, size),
            (self.covariances[:, None] + other.covariances).reshape(-1, size, size),
        )


def fit_density(
    values: Floats, weights: Floats, held_out: Floats, held_out_weights: Floats
) -> Mixture:
    """Components are split for as long as that describes the held-out rows better."""
    centre, size = moments.mean(values, weights), values.shape[1]
    variances, axes = np.linalg.eigh(moments.covariance(values, weights))
    spreads = np.sqrt(variances.clip(min=moments.NULL_VARIANCE))
    points, others = ((rows - centre) @ axes / spreads for rows in (values, held_out))
    shares, other_shares = map(moments.normalised_weights, (weights, held_out_weights))
    basis = np.eye(size)
    if size > _MAX_COLUMNS_UNSCREENED:
        basis = _screen(points, shares, others, other_shares)
    inner = _grow(points @ basis, shares, others @ basis, other_shares)
    return _gaussian_elsewhere(inner, basis).mapped((axes * spreads).T, centre)


def least_gaussian_plane(model: Mixture) -> Floats:
    """Up to two directions as columns, along which the model has unit covariance."""
    centre = model.shares @ model.means
    between = moments.covariance(model.means, model.shares)
    root = np.linalg.cholesky(np.tensordot(model.shares, model.covariances, 1) + between)
    whitening = np.linalg.inv(root).T
    directions = _non_gaussian_directions(model.mapped(whitening, -centre @ whitening))
    return whitening @ directions[:, :2]


def _screen(points: Floats, shares: Floats, others: Floats, other_shares: Floats) -> Floats:
    """The directions whose third and fourth moments the held-out rows show again."""
    own, held = _higher_moments(points, shares), _higher_moments(others, other_shares)
    directions = np.linalg.eigh(own @ own.T)[1][:, ::-1]
    own, held = directions.T @ own, directions.T @ held
    cosines = (own * held).sum(axis=1) / np.sqrt((own**2).sum(axis=1) * (held**2).sum(axis=1))
    is_real = cosines * np.sqrt(own.shape[1]) > _MIN_AGREEMENT_OF_MOMENTS
    is_real[0] = True
    return directions[:, is_real]


def _higher_moments(points: Floats, shares: Floats) -> Floats:
    """A row for each column. Of a unit Gaussian they are zero, with about equal noise."""
    size = points.shape[1]
    points = points - shares @ points
    across, down = np.triu_indices(size)
    squares = (points[:, across] * points[:, down] - (across == down)) / np.sqrt(
        1 + (across == down)
    )
    radial = ((points**2).sum(axis=1) - size - 2) / np.sqrt(2 * size)
    weighted = points.T * shares
    return np.hstack([weighted @ squares, (weighted * radial) @ points])


def _gaussian_elsewhere(inner: Mixture, basis: Floats) -> Mixture:
    model = inner.mapped(basis.T)
    return replace(model, covariances=model.covariances + np.eye(len(basis)) - basis @ basis.T)


def _grow(points: Floats, shares: Floats, others: Floats, other_shares: Floats) -> Mixture:
    """Of whitened rows."""
    size = points.shape[1]

    def gain(model: Mixture, basis: Floats) -> float:
        """Over the Gaussian, of a mixture within the basis."""
        inside = others @ basis
        gaussian = -(inside**2 + np.log(2 * np.pi)).sum(axis=1) / 2
        return float(other_shares @ (model.log_density(inside) - gaussian))

    best = model = Mixture(np.ones(1), np.zeros((1, size)), np.eye(size)[None])
    best_gain = 0.0
    while len(model.shares) < _MAX_COMPONENTS:
        model = _maximise(_split(model, points, shares), points, shares)
        directions = _non_gaussian_directions(model)
        bases = [directions[:, :count] for count in _SUBSPACES if count < size] + [directions]
        basis = max(bases, key=lambda basis: gain(model.mapped(basis), basis))
        inner = model.mapped(basis)
        if basis is not directions:
            inner = _maximise(inner, points @ basis, shares)
        model = _gaussian_elsewhere(inner, basis)
        if (gained := gain(inner, basis)) > best_gain + _MIN_HELD_OUT_GAIN:
            best, best_gain = model, gained
        else:
            break
    return best


def _non_gaussian_directions(model: Mixture) -> Floats:
    """Those in which the components differ most come first (Cook and Weisberg, 1991).

    Leaving the others Gaussian saves the parameters that make a mixture noisy in many dimensions.
    """
    excess = model.covariances - np.eye(model.means.shape[1])
    kernel = np.tensordot(model.shares, excess @ excess, 1)
    kernel += (model.means.T * model.shares) @ model.means
    return np.linalg.eigh(kernel)[1][:, ::-1]


def _split(model: Mixture, points: Floats, shares: Floats) -> Mixture:
    """Each component becomes two, along the direction in which its rows are least Gaussian."""
    memberships = _softmax(model.coefficients() @ _products(points))[0] * shares
    steps = []
    for mean, covariance, own in zip(model.means, model.covariances, memberships, strict=True):
        root = np.linalg.cholesky(covariance)
        white = (points - mean) @ np.linalg.inv(root).T
        own = own / max(own.sum(), 1e-300)
        # The skewness of Móri, Rohatgi and Székely (1994), and Cardoso's (1989) kurtosis.
        weighted = white.T * (own * ((white**2).sum(axis=1) - len(mean) - 2))
        skewness, kurtosis = weighted.sum(axis=1), weighted @ white
        direction = np.linalg.eigh(kurtosis @ kurtosis + np.outer(skewness, skewness))[1][:, -1]
        steps.append(0.8 * root @ direction)
    step = np.array(steps)
    narrower = model.covariances - step[:, :, None] * step[:, None]
    return Mixture(
        np.tile(model.shares / 2, 2),
        np.concatenate([model.means - step, model.means + step]),
        np.concatenate([narrower, narrower]),
    )


def _maximise(model: Mixture, points: Floats, shares: Floats) -> Mixture:
    """Expectation–maximisation. A few rows' worth of the mean covariance keeps each one regular."""
    products, size = _products(points), points.shape[1]
    across, down = np.triu_indices(size + 1)
    prior, last = (size + 1) * (shares @ shares), -np.inf
    for step in range(_MAX_STEPS):
        memberships, log_density = _softmax(model.coefficients() @ products)
        if step > _MAX_STEPS // 4 and shares @ log_density - last < _MIN_GAIN_PER_STEP:
            break
        last = float(shares @ log_density)
        sums = np.empty((len(memberships), size + 1, size + 1))
        sums[:, across, down] = sums[:, down, across] = (memberships * shares) @ products.T
        totals = sums[:, :1, :1] + 1e-12
        firsts = sums[:, 1:, :1]
        scatter = sums[:, 1:, 1:] - firsts * firsts.transpose(0, 2, 1) / totals
        covariances = (scatter + prior * scatter.sum(axis=0)) / (totals + prior)
        means = (firsts / totals)[:, :, 0]
        model = Mixture(totals.ravel(), means, covariances + _MIN_VARIANCE * np.eye(size))
    return model


def _products(points: Floats) -> Floats:
    """1, each column, and each product of two, as rows. A step is then two matrix products."""
    padded = np.vstack([np.ones(len(points)), points.T])
    return np.vstack([row * padded[number:] for number, row in enumerate(padded)])


def _softmax(logarithms: Floats) -> tuple[Floats, Floats]:
    """Each row's share of its column, and the logarithm of the column's sum."""
    top = logarithms.max(axis=0)
    parts = np.exp(np.maximum(logarithms - top, -60), dtype=np.float32)
    total = parts.sum(axis=0)
    return parts / total, top + np.log(total)
