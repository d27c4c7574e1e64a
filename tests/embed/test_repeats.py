"""Copies and weights in the embeddings."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from phystour.embed.embed import embed
from phystour.settings.embed import EmbedSettings
from staged import run_stage

QUICK = EmbedSettings(tsne={"iterations": 250}, umap={"epochs": 100})


def longest_link(picture):
    """The longest edge of the spanning tree, as a share of the picture's extent."""
    return linkage(picture, "single")[-1, 2] / np.ptp(picture, axis=0).max()


@pytest.mark.parametrize("file", ["exact_repeats.csv", "near_repeats.csv"])
def test_a_repeated_row_is_one_point_of_one_cloud(case_files, file):
    results = run_stage("embed", QUICK, case_files / file)
    stored = results.table("embed", "embeddings")
    pictures = {name: stored.filter(like=name).to_numpy() for name in ("pca", "tsne", "umap")}
    assert [len(np.unique(picture, axis=0)) for picture in pictures.values()] == [300] * 3
    assert max(longest_link(pictures[name]) for name in ("tsne", "umap")) < 0.2
    scores = results.preparation.scores(results.dataset.values.to_numpy(), 2)
    distances, true = pdist(pictures["pca"]), pdist(scores)
    assert distances / distances.max() == pytest.approx(true / true.max(), abs=1e-6)


@pytest.mark.parametrize(("shift", "is_island"), [(0, False), (12, True)])
def test_near_copies_make_no_island_but_a_clump_does(shift, is_island):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(300, 5))
    table[:60] = table[:60] + shift if shift else table[0] + 1e-11 * table[:60]
    pictures = embed(table, np.ones(300), QUICK, 0)[0]
    assert [longest_link(pictures[name]) > 0.2 for name in ("tsne", "umap")] == [is_island] * 2


def test_every_weighted_row_has_its_own_position():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(300, 4))
    weights = np.exp(-2 * np.square(table[:, :2]).sum(axis=1))
    pictures = embed(table, weights, QUICK, 0)[0]
    assert all(len(np.unique(picture, axis=0)) == 300 for picture in pictures.values())
    axes = np.linalg.eigh(np.cov(table.T, aweights=weights))[1][:, -2:]
    ratios = pdist(pictures["pca"]) / pdist(table @ axes)
    assert ratios == pytest.approx(ratios[0])
