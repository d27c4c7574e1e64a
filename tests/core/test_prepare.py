import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phystour
from phystour.core import moments
from phystour.core.dataset import Account, ColumnMetadata, Dataset
from phystour.core.sampling import describe_sampling
from phystour.prepare.fit import fit_preparation
from phystour.settings.prepare import PrepareSettings
from phystour.simulate.tables import classic_table

seeds = st.integers(0, 2**16)


def prepared(values, weights=None, metadata=None, **settings):
    frame = pd.DataFrame(values).rename(columns=str)
    sampling = describe_sampling(frame.to_numpy(), weights, "counts")
    account = Account("test", len(frame), len(frame))
    dataset = Dataset(frame, sampling, pd.DataFrame(index=frame.index), account, metadata or {})
    return fit_preparation(dataset, PrepareSettings(**settings))


def weighted_table(seed):
    rng = np.random.default_rng(seed)
    values = rng.gamma(2, size=(80, 4)) @ (np.eye(4) + 0.3 * rng.normal(size=(4, 4)))
    return values, rng.integers(1, 4, 80).astype(float), rng


def results(values, weights):
    """The weighted means; then the PCA and four indexes of its first plane."""
    fitted = prepared(values, weights)
    view = fitted.scores(values, 2)
    scores = [
        phystour.score(view, name, weights) for name in ("entropy", "holes", "dcor", "splines")
    ]
    return fitted.centre, np.concatenate(
        [fitted.pca.explained, fitted.pca.loadings.ravel(), scores]
    )


@given(seeds)
def test_row_order_changes_nothing(seed):
    values, weights, rng = weighted_table(seed)
    order = rng.permutation(len(values))
    for before, after in zip(
        results(values, weights), results(values[order], weights[order]), strict=True
    ):
        assert after == pytest.approx(before, abs=1e-6)


@given(seeds, st.integers(-27, 20), st.sampled_from([0, 1e3, -1e6]))
def test_a_columns_unit_and_offset_change_nothing(seed, exponent, offset):
    values, weights, _ = weighted_table(seed)
    unit, shift = np.array([1, 10.0**exponent, 1, 1]), np.array([0, offset, 0, 0])
    means, rest = results(values, weights)
    new_means, new_rest = results((values + shift) * unit, weights)
    assert new_means / unit - shift == pytest.approx(means, abs=1e-6)
    assert new_rest == pytest.approx(rest, abs=1e-5)


@given(seeds)
def test_a_weight_is_as_many_copies(seed):
    values, weights, _ = weighted_table(seed)
    copies = np.repeat(values, weights.astype(int), axis=0)
    means, rest = results(values, weights)
    assert means == pytest.approx(copies.mean(axis=0))
    assert results(copies, np.ones(len(copies)))[1] == pytest.approx(rest, abs=1e-6)
    assert results(values, np.ones(len(values)))[1] != pytest.approx(rest, abs=1e-3)


def test_iris_has_its_published_components():
    iris = classic_table("iris").drop(columns="species")
    explained = prepared(iris, scale="none").pca.explained
    assert explained == pytest.approx([0.9246, 0.0531, 0.0171, 0.0052], abs=5e-5)
    pair = prepared(iris[["sepal_length", "petal_width"]], scale="none").pca
    assert pair.standard_deviations == pytest.approx([1.0734371, 0.3382787], abs=1e-7)
    assert prepared(iris, scale="none", components=0.95).axes == ["PC1", "PC2"]


def test_each_rescaling_does_what_it_says():
    values, weights, _ = weighted_table(0)
    white = prepared(values, weights, components=3, rescale="whiten").apply(values)
    assert moments.covariance(white, weights) == pytest.approx(np.eye(3))
    assert np.ptp(prepared(values, weights, scale="range").apply(values), axis=0) == pytest.approx(
        1
    )
    rows = prepared(values, weights, unit_rows=True).transforms.apply(values)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)


def test_more_columns_than_rows_are_reduced_and_the_report_is_told():
    fitted = prepared(np.random.default_rng(0).normal(size=(12, 100)))
    assert len(fitted.axes) == 11
    assert any("span only 11 dimensions" in note for note in fitted.notes)


@pytest.mark.parametrize(
    ("metadata", "one_mode"), [(ColumnMetadata(period=2 * np.pi), True), (ColumnMetadata(), False)]
)
def test_an_angle_peaked_at_the_boundary_is_one_mode(metadata, one_mode):
    rng = np.random.default_rng(0)
    angle = np.mod(rng.normal(0, 0.3, 1_000), 2 * np.pi)
    angle[:50] += 2 * np.pi
    values = np.column_stack([angle, rng.normal(size=1_000)])
    wrapped = prepared(values, metadata={"0": metadata}).transforms.apply(values)[:, 0]
    assert (wrapped.std() == pytest.approx(0.3, rel=0.1)) == one_mode


def test_unscaled_columns_of_very_different_units_keep_every_component():
    values = np.random.default_rng(0).normal(size=(2_000, 5)) * [1, 1e-27, 1e3, 1e-9, 1e9]
    spreads = prepared(values, scale="none").pca.standard_deviations
    assert spreads == pytest.approx([1e9, 1e3, 1, 1e-9, 1e-27], rel=0.1, abs=0)
