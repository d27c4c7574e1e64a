"""Barnes–Hut t-SNE (van der Maaten and Hinton, 2008; van der Maaten, 2014)."""

import math

import scranpy

from phystour.arrays import Floats
from phystour.embed.neighbours import Neighbours, nearest

_EXAGGERATION = 12
_SHARE_EXAGGERATED = 0.3


def neighbours_needed(perplexity: float) -> int:
    return math.ceil(3 * perplexity)


def learning_rate(rows: int) -> float:
    """It must grow with the rows, or large tables stop half way (Belkina et al., 2019)."""
    return max(50.0, rows / _EXAGGERATION)


def tsne(
    neighbours: Neighbours, perplexity: float, iterations: int, seed: int, threads: int
) -> Floats:
    early = round(_SHARE_EXAGGERATED * iterations)
    return scranpy.run_tsne(
        nearest(neighbours, neighbours_needed(perplexity)),
        perplexity=perplexity,
        eta=learning_rate(len(neighbours.index)),
        exaggeration_factor=_EXAGGERATION,
        early_exaggeration_iterations=early,
        momentum_switch_iterations=early,
        max_iterations=iterations,
        max_depth=10,
        seed=seed,
        num_threads=threads,
    )
