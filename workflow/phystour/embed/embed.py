"""Runs the chosen embeddings on one neighbour graph, and scores each beside PCA."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.embed import mds, tsne, umap
from phystour.embed.neighbours import Neighbours, find_neighbours, place_beside, preservation
from phystour.embed.results import Embedding, Embeddings
from phystour.prepare.pca import principal_axes
from phystour.sampling import identical_rows, kish_size
from phystour.settings.embed import EmbedSettings
from phystour.subsample import subsample

_FEWEST_ROWS = 10
_SCORED_NEIGHBOURS = 10
# Below this ratio of effective to actual rows, ignoring the weights would distort the picture.
_NEARLY_EQUAL_WEIGHTS = 0.8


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
    """Name → a position for every row, and the account. Identical rows are embedded once."""
    rng = np.random.default_rng(seed)
    codes = identical_rows(table)
    distinct = table[np.unique(codes, return_index=True)[1]]
    if table.shape[1] < 3 or len(distinct) < _FEWEST_ROWS:
        why = f"they need at least 3 columns and {_FEWEST_ROWS} distinct rows"
        return {}, Embeddings([], 0, [f"Embeddings were skipped: {why}."])
    # The libraries hold some distances in single precision.
    distinct = (distinct - distinct.mean(axis=0)) / np.ptp(distinct, axis=0).max()
    chosen, notes = _rows_to_fit(distinct, codes, weights, rng)
    fitted, rest = distinct[chosen], np.setdiff1d(np.arange(len(distinct)), chosen)

    perplexities = _perplexities(settings, len(fitted), notes)
    scored = min(_SCORED_NEIGHBOURS, len(fitted) // 4)
    needed = [scored, *map(tsne.neighbours_needed, perplexities)]
    needed += [settings.umap.neighbours] if settings.umap else []
    neighbours = find_neighbours(fitted, min(max(needed), len(fitted) - 1), threads)
    methods = list(_methods(fitted, neighbours, perplexities, settings, rng, threads, notes))
    with ThreadPoolExecutor(threads) as pool:
        layouts = list(pool.map(lambda method: method.run(), methods))

    pictures, embeddings = {}, []
    for method, layout in zip(methods, layouts, strict=True):
        picture = np.empty((len(distinct), 2))
        picture[chosen] = layout
        if len(rest):
            picture[rest] = place_beside(fitted, layout, distinct[rest])
        pictures[method.name] = picture[codes]
        score = preservation(neighbours, layout, scored)
        embeddings.append(
            Embedding(method.name, method.method, method.title, method.settings, score)
        )
    return pictures, Embeddings(embeddings, scored, notes)


def _rows_to_fit(
    distinct: Floats, codes: Ints, weights: Floats, rng: np.random.Generator
) -> tuple[Ints, list[str]]:
    merged = moments.totals(codes, weights)
    size = max(round(kish_size(merged)), len(distinct) // 4, 10 * _FEWEST_ROWS)
    if size >= _NEARLY_EQUAL_WEIGHTS * len(distinct):
        return np.arange(len(distinct)), []
    rows = subsample(distinct, merged, size, rng).rows
    return rows, [
        f"Embeddings take no weights, so they were fitted to {len(rows):,} rows drawn by weight; "
        "the other rows are placed among their nearest fitted rows."
    ]


def _perplexities(settings: EmbedSettings, rows: int, notes: list[str]) -> list[float]:
    asked = np.atleast_1d(settings.tsne.perplexity if settings.tsne else []).tolist()
    highest = (rows - 1) // 3
    if any(perplexity > highest for perplexity in asked):
        notes.append(f"t-SNE's perplexity was lowered to {highest}, the most for {rows} rows.")
    return sorted({min(perplexity, highest) for perplexity in asked})


def _methods(
    table: Floats,
    neighbours: Neighbours,
    perplexities: list[float],
    settings: EmbedSettings,
    rng: np.random.Generator,
    threads: int,
    notes: list[str],
) -> Iterator[_Method]:
    directions = principal_axes(moments.covariance(table, np.ones(len(table))))[1][:, :2]
    flat = np.zeros((len(table), 2))
    flat[:, : directions.shape[1]] = (table - table.mean(axis=0)) @ directions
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
        iterations = settings.mds.iterations
        used = {"landmarks": min(mds.MOST_LANDMARKS, len(table)), "iterations": iterations}
        yield _Method("mds", "mds", "MDS", used, partial(mds.mds, table, flat, iterations, rng))
