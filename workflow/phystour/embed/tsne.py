"""Barnes–Hut t-SNE (van der Maaten and Hinton, 2008; van der Maaten, 2014)."""

import math

import scranpy

from phystour.core.arrays import Floats
from phystour.embed.neighbours import Neighbours, nearest

_EXAGGERATION = 12
_SHARE_EXAGGERATED = 0.3
_MIN_DEPTH = 7


def neighbours_needed(perplexity: float) -> int:
    return math.ceil(3 * perplexity)


def learning_rate(rows: int) -> float:
    """It must grow with the rows, or large tables stop half way (Belkina et al., 2019)."""
    return max(50.0, rows / _EXAGGERATION)


def tsne(
    neighbours: Neighbours, perplexity: float, iterations: int, seed: int, threads: int
) -> Floats:
    rows = len(neighbours.index)
    # The tree has a few leaves per row, so each leaf's rows can share one repulsion.
    depth = max(math.ceil(math.log(rows, 4)) + 1, _MIN_DEPTH)
    early = round(_SHARE_EXAGGERATED * iterations)
    return scranpy.run_tsne(
        nearest(neighbours, neighbours_needed(perplexity)),
        perplexity=perplexity,
        eta=learning_rate(rows),
        exaggeration_factor=_EXAGGERATION,
        early_exaggeration_iterations=early,
        momentum_switch_iterations=early,
        max_iterations=iterations,
        max_depth=depth,
        leaf_approximation=True,
        seed=seed,
        num_threads=threads,
    )
