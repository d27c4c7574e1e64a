"""Barnes–Hut t-SNE (van der Maaten and Hinton, 2008; van der Maaten, 2014)."""

import math

import scranpy

from phystour.core.arrays import Floats
from phystour.embed.neighbours import Neighbours, nearest

_EXAGGERATION = 12
_SHARE_EXAGGERATED = 0.3
_MAX_ROWS_APART, _DEPTH = 20_000, 10


def neighbours_needed(perplexity: float) -> int:
    return math.ceil(3 * perplexity)


def learning_rate(rows: int) -> float:
    """It must grow with the rows, or large tables stop half way (Belkina et al., 2019)."""
    return max(50.0, rows / _EXAGGERATION)


def tsne(
    neighbours: Neighbours, perplexity: float, iterations: int, seed: int, threads: int
) -> Floats:
    rows = len(neighbours.index)
    # Once the tree has a few leaves per row, each leaf's rows can share one repulsion.
    is_large = rows > _MAX_ROWS_APART
    early = round(_SHARE_EXAGGERATED * iterations)
    return scranpy.run_tsne(
        nearest(neighbours, neighbours_needed(perplexity)),
        perplexity=perplexity,
        eta=learning_rate(rows),
        exaggeration_factor=_EXAGGERATION,
        early_exaggeration_iterations=early,
        momentum_switch_iterations=early,
        max_iterations=iterations,
        max_depth=math.ceil(math.log(rows, 4)) + 1 if is_large else _DEPTH,
        leaf_approximation=is_large,
        seed=seed,
        num_threads=threads,
    )
