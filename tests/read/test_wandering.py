"""Chains without repeats, beside ordered tables whose neighbours are alike for other reasons."""

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.read.undeclared import sampling_of


def named(values):
    return pd.DataFrame(values, columns=list("abcdef")[: values.shape[1]])


def of_array(values, weights=None):
    return sampling_of(values, weights, None, None)


@pytest.mark.parametrize("correlation", [0.5, 0.9])
def test_a_thinned_chain_is_worth_what_its_autocorrelation_says(load, walk, correlation):
    table = named(np.exp(0.2 * walk(8000, 3, correlation)))
    worth = 8000 * (1 - correlation) / (1 + correlation)
    for sampling in (load(table).sampling, of_array(table.to_numpy())):
        assert sampling.effective_rows == pytest.approx(worth, rel=0.3)
    assert load(table, chain=False).sampling.effective_rows == 8000
    assert load(table.sample(frac=1, random_state=0)).sampling.effective_rows == 8000


def test_one_slow_column_and_a_column_of_weights(load, walk, rng):
    values = np.hstack([walk(3000, 1, 0.9), rng.normal(size=(3000, 5))])
    weights = rng.geometric(0.4, 3000)
    data = load(named(values).assign(weight=weights, step=range(3000)))
    assert data.account.rows_used == 3000
    assert data.sampling.effective_rows == of_array(data.values.to_numpy(), weights).effective_rows
    assert data.sampling.effective_rows < 300


def test_a_chain_that_has_not_mixed(load, rng):
    assert load(named(rng.normal(size=(2000, 5)).cumsum(axis=0))).sampling.effective_rows < 10


@pytest.mark.parametrize("options", [{}, {"chain": True, "burn_in": 0}])
def test_a_thinned_and_flattened_ensemble(load, walk, options):
    values = walk(200, 3 * 24, 0.7).reshape(-1, 3)
    for sampling in (load(named(values), **options).sampling, of_array(values)):
        assert np.array_equal(sampling.chains, np.arange(4800) % 24)
        assert sampling.effective_rows == pytest.approx(4800 * 0.3 / 1.7, rel=0.3)


@pytest.mark.parametrize(("offset", "chains"), [(0, 48), (3, 2)])
def test_ensembles_are_split_into_walkers_only_if_they_agree(load, walk, offset, chains):
    runs = [named(walk(100, 72).reshape(-1, 3) + n * offset).assign(chain=n) for n in (0, 1)]
    assert len(set(load(pd.concat(runs)).sampling.chains)) == chains


def test_a_swinging_chain_is_not_two_walkers(load, walk):
    assert not load(named(walk(3000, 4, -0.8)), chain=True).sampling.chains.any()


def test_a_thinned_chain_on_one_log_normal_selects_one_component(walk):
    x = np.exp(walk(20_000, 1, 0.99))
    assert len(phystour.fit_mixture(x).components) == 1
    as_independent = [phystour.fit_mixture(x, components=k, weight_kind="counts") for k in (1, 3)]
    assert as_independent[1].bic < as_independent[0].bic


def by_column(rng):
    values = rng.normal(size=(3000, 4)) @ rng.normal(size=(4, 4))
    return values[np.argsort(values[:, 0])]


def orbit(noise):
    phase = np.linspace(0, 300, 2000)[:, None] * [1, 0.37, 1.7, 0.61]
    return lambda rng: np.sin(phase) + noise * rng.normal(size=phase.shape)


def by_sky_pixel(rng):
    sky = rng.random((4000, 2))
    cells = (sky * 256).astype(int)
    pixel = sum((cells[:, axis] >> b & 1) << (2 * b + axis) for b in range(8) for axis in (0, 1))
    return np.hstack([sky[np.argsort(pixel)], rng.normal(size=(4000, 3))])


def scan(rng):
    grid = np.indices((12, 12, 12)).reshape(3, -1).T
    return np.sin(grid @ rng.normal(0, 0.3, (3, 5)))


ORDERED = {
    "sorted by a column": by_column,
    "sorted by a column that is gone": lambda rng: by_column(rng)[:, 1:],
    "by group": lambda rng: rng.normal(rng.normal(0, 4, (40, 5)).repeat(60, axis=0)),
    "orbit": orbit(0),
    "noisy orbit": orbit(0.2),
    "by sky pixel": by_sky_pixel,
    "results of a grid scan": scan,
}


@pytest.mark.parametrize("kind", ORDERED)
def test_an_ordered_table_is_no_chain(load, rng, kind):
    values = ORDERED[kind](rng)
    assert load(named(values)).sampling.effective_rows == len(values)
    assert of_array(values).effective_rows == len(values)


def test_a_table_that_labels_its_rows_is_a_catalogue(load, walk):
    table = named(walk(1000, 4))
    assert load(table.assign(experiment=table.index // 100)).sampling.kind == "counts"
    assert load(table.assign(model="flat")).sampling.kind == "chain"
