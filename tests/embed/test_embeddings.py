import numpy as np
import pytest
from scipy.spatial.distance import pdist

from phystour.embed import embed as embedding
from phystour.settings.embed import EmbedSettings

QUICK = EmbedSettings(tsne={"iterations": 250}, umap={"epochs": 60}, mds={})


def embed(table, settings, seed, threads=1):
    return embedding.embed(table, np.ones(len(table)), settings, seed, threads)


def blobs(rows=480):
    """Twelve blobs, each on its own axis, so that no flat picture keeps them apart."""
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % 12
    return 9 * np.eye(12)[labels] + rng.normal(size=(rows, 12)), labels


def purity(picture, labels):
    distances = np.linalg.norm(picture[:, None] - picture, axis=2) + np.diag([np.inf] * len(labels))
    return (labels[distances.argmin(axis=1)] == labels).mean()


def test_tsne_and_umap_separate_blobs_that_pca_cannot():
    table, labels = blobs()
    pictures, account = embed(table, QUICK, seed=0)
    assert min(purity(pictures[name], labels) for name in ("tsne", "umap")) > 0.98
    assert purity(pictures["pca"], labels) < 0.8
    kept = {one.name: one.preservation for one in account.embeddings}
    assert kept["tsne"] > 1.5 * kept["pca"]


def test_threads_and_units_change_nothing_and_the_seed_does():
    table, _ = blobs(240)
    pictures = embed(table, QUICK, seed=0)[0]
    for other in (
        embed(table, QUICK, 0, threads=2)[0],
        embed(table * 2.0**-90, QUICK, 0)[0],
    ):
        assert all((other[name] == picture).all() for name, picture in pictures.items())
    assert (embed(table, QUICK, seed=1)[0]["umap"] != pictures["umap"]).any()


def test_mds_keeps_the_distances_of_a_flat_table():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(200, 2)) @ rng.normal(size=(2, 6))
    ratios = pdist(embed(table, EmbedSettings(mds={}), 0)[0]["mds"]) / pdist(table)
    assert ratios == pytest.approx(ratios.mean(), rel=1e-3)


def test_a_repeated_row_makes_no_island():
    table = np.random.default_rng(0).normal(size=(400, 4))
    table[:100] = table[0]
    picture = embed(table, QUICK, 0)[0]["tsne"]
    assert (picture[:100] == picture[0]).all()
    assert np.linalg.norm(picture[100:] - picture[0], axis=1).min() < 0.1 * np.ptp(picture)


def test_settings_are_fitted_to_a_small_table_and_the_report_is_told():
    account = embed(blobs(25)[0], EmbedSettings(tsne={"perplexity": [5, 30]}), 0)[1]
    assert [one.settings["perplexity"] for one in account.embeddings[1:]] == [5, 8]
    assert account.notes == ["t-SNE's perplexity was lowered to 8, the most for 25 rows."]
    assert "skipped" in embed(blobs(25)[0][:, :2], QUICK, 0)[1].notes[0]
