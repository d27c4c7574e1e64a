"""Distance correlation (Székely, Rizzo and Bakirov, 2007): 0 only for independent columns.

It takes O(n log n) by summing over sorted rows (Huo and Székely, 2016). The squared distance
covariance is homogeneous of degree one in each column, so by Euler's theorem it equals
Σ x ∂/∂x: the gradient is computed first, and gives the value.
"""

import numpy as np
from numba import njit

from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.distinct import distinct
from phystour.projection.indexes.ranked import sorted_rows

# Below this the squared correlation is rounding noise, and its root has no gradient.
_ROUNDING = 1e-14


def dcor(xy: Floats, weights: Floats) -> float:
    view = distinct(xy, weights)
    return _correlation(view.standard, view.weights, sorted_rows(view.values))[0]


def dcor_gradient(xy: Floats, weights: Floats) -> tuple[float, Floats]:
    view = distinct(xy, weights)
    value, gradient = _correlation(view.standard, view.weights, sorted_rows(view.values))
    return value, view.per_row(gradient, weights)


@njit(cache=True, nogil=True, error_model="numpy")
def _correlation(values: Floats, weights: Floats, orders: Ints) -> tuple[float, Floats]:
    rows = len(weights)
    # Per column: each row's mean distance to the others, doubly centred as far as one row can be.
    distances, balances = np.empty((2, rows)), np.empty((2, rows))
    ones = np.ones(rows)
    for axis in range(2):
        balance = _signed_sums(ones, weights, orders[axis])
        moment = _signed_sums(values[axis], weights, orders[axis])
        mean = 0.0
        for row in range(rows):
            balances[axis, row] = balance[row]
            distances[axis, row] = values[axis, row] * balance[row] - moment[row]
            mean += weights[row] * distances[axis, row]
        for row in range(rows):
            distances[axis, row] -= mean / 2

    concordance = _concordant_sums(values, weights, orders)
    of_covariance, of_variance = np.empty((2, rows)), np.empty((2, rows))
    covariance, variances = 0.0, np.zeros(2)
    for axis in range(2):
        other = 1 - axis
        own_sums = _signed_sums(distances[axis], weights, orders[axis])
        other_sums = _signed_sums(distances[other], weights, orders[axis])
        for row in range(rows):
            value, balance = values[axis, row], balances[axis, row]
            pairs = values[other, row] * concordance[row, 2] - concordance[row, other]
            cross = pairs - distances[other, row] * balance - other_sums[row]
            own = value - distances[axis, row] * balance - own_sums[row]
            of_covariance[axis, row] = 2 * weights[row] * cross
            of_variance[axis, row] = 4 * weights[row] * own
            covariance += value * of_covariance[axis, row] / 2
            variances[axis] += value * of_variance[axis, row] / 2

    gradient = np.zeros((2, rows))
    if min(variances[0], variances[1]) <= 0:
        return 0.0, gradient
    squared = covariance / np.sqrt(variances[0] * variances[1])
    if squared < _ROUNDING:
        return 0.0, gradient
    correlation = np.sqrt(min(squared, 1.0))
    for axis in range(2):
        for row in range(rows):
            gradient[axis, row] = correlation * (
                of_covariance[axis, row] / (2 * covariance)
                - of_variance[axis, row] / (4 * variances[axis])
            )
    return correlation, gradient


@njit(cache=True, nogil=True)
def _signed_sums(terms: Floats, weights: Floats, order: Ints) -> Floats:
    """For each row, the weighted terms of the rows before it minus those after it."""
    sums, before = np.empty(len(order)), 0.0
    for row in order:
        term = weights[row] * terms[row]
        sums[row] = 2 * before + term
        before += term
    for row in range(len(order)):
        sums[row] -= before
    return sums


@njit(cache=True, nogil=True)
def _concordant_sums(values: Floats, weights: Floats, orders: Ints) -> Floats:
    """Rows × 3: Σⱼ sign(xᵢ − xⱼ) sign(yᵢ − yⱼ) wⱼ times xⱼ, yⱼ and 1, for centred columns.

    A Fenwick (1994) tree over the order in x holds the rows that are lower in y.
    """
    rows = len(weights)
    sums, tree = np.empty((rows, 3)), np.zeros((rows + 1, 3))
    left_x = left_y = left = 0.0
    places = np.empty(rows, np.int64)
    for place, row in enumerate(orders[0]):
        places[row] = place
        sums[row, 0], sums[row, 1], sums[row, 2] = -2 * left_x, -2 * left_y, 1 - 2 * left
        left_x += weights[row] * values[0, row]
        left_y += weights[row] * values[1, row]
        left += weights[row]
    below_x = below_y = below = 0.0
    for row in orders[1]:
        weight = weights[row]
        x, y = weight * values[0, row], weight * values[1, row]
        both_x = both_y = both = 0.0
        node = places[row]
        while node > 0:
            both_x += tree[node, 0]
            both_y += tree[node, 1]
            both += tree[node, 2]
            node &= node - 1
        sums[row, 0] += 4 * both_x - 2 * below_x - x
        sums[row, 1] += 4 * both_y - 2 * below_y - y
        sums[row, 2] += 4 * both - 2 * below - weight
        below_x, below_y, below = below_x + x, below_y + y, below + weight
        node = places[row] + 1
        while node <= rows:
            tree[node, 0] += x
            tree[node, 1] += y
            tree[node, 2] += weight
            node += node & -node
    return sums
