"""First guesses at the course of a curve."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.shapes.cloud import Cloud, unit
from phystour.projection.shapes.faint import are_ridges
from phystour.projection.shapes.gaussians import Gaussians, nearest, spread_centres

_TREE_NODES, _COARSE_SEGMENTS = 160, 4
_MIN_WIDTH_OF_A_BACKGROUND = 0.6
_HALF_LENGTH_IN_SIGMAS = 1.2


@dataclass(frozen=True)
class Guess:
    path: Floats
    closed: bool
    knots: int
    """The most that it may get. With more, it would wind to and fro within a thick band."""
    background: Gaussians
    width: float | None = None


def guesses(cloud: Cloud, mixture: Gaussians) -> Iterator[Guess]:
    if len(mixture) < 2:
        return
    few_strays = Gaussians.broad(0.02, 1.5)
    dense = mixture[mixture.peaks > 0.002 * mixture.peaks.max()]
    yield Guess(*_through_segments(dense), few_strays)
    yield Guess(*_through_tree(cloud), 5 * len(dense), few_strays)
    if len(dense) >= _COARSE_SEGMENTS:
        # Where a curve is thick, several components lie side by side.
        coarse = Guess(*_through_segments(dense.reduced(_COARSE_SEGMENTS)), few_strays)
        yield replace(coarse, knots=2 * _COARSE_SEGMENTS + 1)
    yield from guesses_on_a_background(cloud, mixture)


def guesses_on_a_background(cloud: Cloud, mixture: Gaussians) -> Iterator[Guess]:
    """The thin ridges are the curve, and the other components lie behind it."""
    is_ridge = are_ridges(cloud, mixture)
    ridges, rest = mixture[is_ridge], mixture[~is_ridge]
    if (
        len(ridges)
        and rest.shares.sum() > 0.05
        and rest.pooled().axes[0][0] > _MIN_WIDTH_OF_A_BACKGROUND
    ):
        width = float(np.median(ridges.axes[0]))
        yield Guess(*_through_segments(ridges), rest.as_background(), width)


def circle(cloud: Cloud) -> Guess:
    radius = np.median(np.hypot(*cloud.points.T))
    return Guess(radius * unit(np.linspace(0, 2 * np.pi, 40)[1:]), True, 0, Gaussians.broad(0.05))


def _through_segments(mixture: Gaussians) -> tuple[Floats, bool, int]:
    """Links the components' long axes, cheapest link first, where turning costs as distance does
    (Verbeek, Vlassis and Kröse, 2002). So it goes straight on at a crossing."""
    _, lengths, directions = mixture.axes
    outward = np.stack([directions, -directions], axis=1).reshape(-1, 2)
    reaches = _HALF_LENGTH_IN_SIGMAS * np.repeat(lengths, 2)[:, None]
    centres = np.repeat(mixture.means, 2, axis=0)
    ends, inner = centres + reaches * outward, centres + 0.5 * reaches * outward
    links = inner - inner[:, None]
    links /= np.linalg.norm(links, axis=2, keepdims=True) + 1e-12
    turns = np.arccos(np.einsum("ik,ijk->ij", outward, links).clip(-1, 1))
    costs = np.linalg.norm(ends - ends[:, None], axis=2) + np.median(lengths) * (turns + turns.T)
    chains, partners = np.arange(len(ends)) // 2, np.full(len(ends), -1)
    for first, second in zip(*np.unravel_index(np.argsort(costs, None), costs.shape), strict=True):
        if partners[first] < 0 and partners[second] < 0 and chains[first] != chains[second]:
            partners[[first, second]] = second, first
            chains[chains == chains[first]] = chains[second]
    order = [int(np.argmin(partners))]
    while partners[order[-1] ^ 1] >= 0:
        order.append(partners[order[-1] ^ 1])
    visited = np.column_stack([order, np.bitwise_xor(order, 1)]).ravel()
    path = np.vstack([ends[visited[0]], inner[visited], ends[visited[-1]]])
    closed = _nearly_closes(path)
    return path[1:-1] if closed else path, closed, 3 + 4 * len(mixture)


def _through_tree(cloud: Cloud) -> tuple[Floats, bool]:
    """The longest path of a minimum spanning tree (Prim, 1957), which follows a tight spiral."""
    count = int(np.clip(len(cloud.points) / 4, 2, _TREE_NODES))
    cells = nearest(cloud.points, spread_centres(cloud, count, np.random.default_rng(count)))
    totals = np.bincount(cells, cloud.weights)
    sums = np.column_stack([np.bincount(cells, cloud.weights * one) for one in cloud.points.T])
    nodes = sums[totals > 0] / totals[totals > 0, None]
    distances = np.linalg.norm(nodes - nodes[:, None], axis=2)
    start = 0
    for _ in range(2):
        parents, depths = _tree(distances, start)
        start = int(depths.argmax())
    order = [start]
    while depths[order[-1]] > 0:
        order.append(parents[order[-1]])
    return nodes[order], _nearly_closes(nodes[order])


def _tree(distances: Floats, root: int) -> tuple[np.ndarray, Floats]:
    """Each node's parent, and how many links lie between it and the root."""
    parents, depths = np.full(len(distances), root), np.zeros(len(distances))
    gaps, is_free = distances[root].copy(), np.arange(len(distances)) != root
    gaps[root] = np.inf
    for _ in range(len(distances) - 1):
        node = gaps.argmin()
        depths[node], is_free[node], gaps[node] = depths[parents[node]] + 1, False, np.inf
        is_nearer = is_free & (distances[node] < gaps)
        parents[is_nearer], gaps[is_nearer] = node, distances[node, is_nearer]
    return parents, depths


def _nearly_closes(path: Floats) -> bool:
    return bool(np.hypot(*(path[0] - path[-1])) < 0.08 * np.hypot(*np.diff(path, axis=0).T).sum())
