"""Runs the chosen embeddings on one neighbour graph, and scores each beside PCA.

t-SNE and UMAP are scranpy's, which compiles nothing and gives one result on any number of threads.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import identical_rows
from phystour.embed import tsne, umap
from phystour.embed.neighbours import Neighbours, find_neighbours, preservation
from phystour.embed.results import Embedding, Embeddings
from phystour.prepare.pca import principal_axes
from phystour.settings.embed import EmbedSettings

_MIN_ROWS = 10
_SCORED_NEIGHBOURS = 10
# As a share of a column's spread.
_RESOLUTION = 1e-6


@dataclass(frozen=True)
class _Method:
    name: str
    method: str
    title: str
    settings: dict[str, float]
    run: Callable[[], Floats]


def embed(
    table: Floats, weights: Floats, settings: EmbedSettings, seed: int, threads: int = 1
) -> tuple[dict[str, Floats], Embeddings]:
    """Name → a position for every row, and the account. Only PCA takes the weights."""
    rng, notes = np.random.default_rng(seed), list[str]()
    _, firsts, codes = np.unique(_places(table), return_index=True, return_inverse=True)
    if table.shape[1] < 3 or len(firsts) < _MIN_ROWS:
        why = f"they need at least 3 columns and {_MIN_ROWS} distinct rows"
        return {}, Embeddings([], 0, [f"Embeddings were skipped: {why}."])
    # The libraries hold some distances in single precision.
    table = (table - moments.mean(table, weights)) / np.ptp(table, axis=0).max()
    fitted, flat = table[firsts], _leading_components(table, weights)[firsts]

    perplexities = _perplexities(settings, len(fitted), notes)
    scored = min(_SCORED_NEIGHBOURS, len(fitted) // 4)
    needed = [scored, *map(tsne.neighbours_needed, perplexities)]
    needed += [settings.umap.neighbours] if settings.umap else []
    neighbours = find_neighbours(fitted, min(max(needed), len(fitted) - 1), threads)
    methods = list(_methods(fitted, flat, neighbours, perplexities, settings, rng, threads, notes))
    with ThreadPoolExecutor(threads) as pool:
        layouts = list(pool.map(lambda method: method.run(), methods))

    pictures, embeddings = {}, []
    for method, layout in zip(methods, layouts, strict=True):
        pictures[method.name] = layout[codes]
        score = preservation(neighbours, layout, scored)
        embeddings.append(
            Embedding(method.name, method.method, method.title, method.settings, score)
        )
    return pictures, Embeddings(embeddings, scored, notes)


def _places(table: Floats) -> Ints:
    """A number per point in space. Rows at one point, copies or not, would form an island."""
    offsets = table - np.median(table, axis=0)
    spread = np.median(np.abs(offsets), axis=0)
    spread = np.where(spread > _RESOLUTION * table.std(axis=0), spread, table.std(axis=0))
    return identical_rows(np.rint(offsets / np.where(spread > 0, _RESOLUTION * spread, 1)))


def _leading_components(table: Floats, weights: Floats) -> Floats:
    directions = principal_axes(moments.covariance(table, weights))[1][:, :2]
    return np.pad(table @ directions, ((0, 0), (0, 2 - directions.shape[1])))


def _perplexities(settings: EmbedSettings, rows: int, notes: list[str]) -> list[float]:
    asked = np.atleast_1d(settings.tsne.perplexity if settings.tsne else []).tolist()
    highest = (rows - 1) // 3
    if any(perplexity > highest for perplexity in asked):
        notes.append(f"t-SNE's perplexity was lowered to {highest}, the most for {rows} rows.")
    return sorted({min(perplexity, highest) for perplexity in asked})


def _methods(
    table: Floats,
    flat: Floats,
    neighbours: Neighbours,
    perplexities: list[float],
    settings: EmbedSettings,
    rng: np.random.Generator,
    threads: int,
    notes: list[str],
) -> Iterator[_Method]:
    seed = int(rng.integers(2**31))
    yield _Method("pca", "pca", "PCA", {}, lambda: flat)
    for perplexity in perplexities:
        assert settings.tsne is not None
        iterations = settings.tsne.iterations
        name = "tsne" if len(perplexities) == 1 else f"tsne_{perplexity:g}"
        rate = round(tsne.learning_rate(len(table)))
        used = {"perplexity": perplexity, "iterations": iterations, "learning rate": rate}
        run = partial(tsne.tsne, neighbours, perplexity, iterations, seed, threads)
        yield _Method(name, "tsne", f"t-SNE, perplexity {perplexity:g}", used, run)
    if asked := settings.umap:
        count = min(asked.neighbours, len(table) - 1)
        if count < asked.neighbours:
            notes.append(f"UMAP's neighbours were lowered to {count}, all the other rows.")
        used = {"neighbours": count, "min_dist": asked.min_dist, "epochs": asked.epochs}
        run = partial(umap.umap, neighbours, flat, count, asked.min_dist, asked.epochs, seed)
        yield _Method("umap", "umap", "UMAP", used, run)
    if settings.mds:
        from phystour.embed import mds

        iterations = settings.mds.iterations
        used = {"landmarks": min(mds.MAX_LANDMARKS, len(table)), "iterations": iterations}
        yield _Method("mds", "mds", "MDS", used, partial(mds.mds, table, flat, iterations, rng))
