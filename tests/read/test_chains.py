"""Weights, repeats, burn-in and R-hat, each beside a table that must be left alone."""

import numpy as np
import pandas as pd
import pytest

from phystour import InputError
from phystour.chains.convergence import r_hat
from phystour.read.from_arrays import dataset_from_arrays


def chains_frame(chains):
    parts = (
        pd.DataFrame(rows, columns=["a", "b"]).assign(which=n) for n, rows in enumerate(chains)
    )
    return pd.concat(parts)


def said(data):
    return " ".join(data.account.notes)


def metropolis(rng, steps, walkers=1):
    point, rows = rng.normal(size=(walkers, 2)), []
    for _ in range(steps):
        proposal = point + 1.7 * rng.normal(size=point.shape)
        gain = ((point**2).sum(axis=1) - (proposal**2).sum(axis=1)) / 2
        point = np.where((np.log(rng.uniform(size=walkers)) < gain)[:, None], proposal, point)
        rows.append(point)
    return pd.DataFrame(np.concatenate(rows), columns=["a", "b"])


def test_weights_over_seventy_decades(load, frame, rng):
    weights = np.append([0, 1e-66], rng.uniform(1e3, 6e3, 198))
    data = load(frame.assign(weight=weights))
    kish = weights.sum() ** 2 / (weights**2).sum()
    assert data.sampling.effective_rows == pytest.approx(kish)
    assert f"effective sample size is {kish:.0f}" in said(data)
    assert (data.weights[0], data.account.rows_left_out) == (1e-66, {"weight 0": 1})
    assert load(frame.assign(weight=weights), weight=False).sampling.effective_rows == 200


def test_weight_three_is_three_copies(load, frame, rng):
    counts = rng.integers(1, 4, 200)
    weighted, copied = (
        load(frame.assign(weight=counts)),
        load(frame.loc[frame.index.repeat(counts)]),
    )
    assert np.array_equal(weighted.values, copied.values)
    assert np.array_equal(weighted.weights, copied.weights)
    assert copied.account.rows_used == counts.sum()
    counted = load(frame.assign(weight=counts), weight_kind="counts")
    assert counted.sampling.effective_rows == counts.sum()


def test_logarithmic_weights(load, frame, rng):
    logs = rng.normal(-5000, 1, 200)
    assert np.log(load(frame.assign(logwt=logs)).weights) == pytest.approx(logs - logs.max())


@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        (-1, "negative.*row 8"),
        (np.nan, "not finite.*row 8"),
        (np.inf, "not finite"),
        (1e9, "size is 1.0"),
    ],
)
def test_weights_that_cannot_be_used(load, frame, weight, cause):
    frame["weight"] = np.where(frame.index == 7, weight, 1.0)
    with pytest.raises(InputError, match=cause):
        load(frame)
    assert len(load(frame, where="weight == 1").values) == 199


def test_several_columns_that_could_be_the_weights(load, frame):
    frame = frame.assign(gen_weight=frame["m1"].abs(), event_weight=frame["m2"].abs())
    with pytest.raises(InputError, match=r"gen_weight and event_weight.*'weight'"):
        load(frame)
    assert np.array_equal(load(frame, weight="gen_weight").weights, frame["gen_weight"])


def test_dropping_the_weights_is_said(load, frame):
    data = load(frame.assign(weight=frame["m1"].abs()), columns={"drop": "weight"})
    assert "not weighted" in said(data)


def test_a_row_repeated_a_hundred_times(load, frame):
    data = load(frame.loc[frame.index.repeat(np.where(frame.index == 60, 100, 1))])
    assert np.array_equal(data.values, frame)
    assert (data.weights[60], data.account.rows_used) == (100, 299)
    assert data.sampling.effective_rows < 200


def test_repeats_are_judged_before_columns_are_selected(load, frame):
    frame[["m1", "m2"]] = frame[["m1", "m2"]].to_numpy()[frame.index // 2]
    assert len(load(frame, columns={"drop": "spin"}).values) == 200


def test_a_metropolis_chain_in_a_plain_table(load, rng):
    table = metropolis(rng, 4000)
    data = load(table.assign(step=table.index + 1000))
    assert (len(data.values), data.weights.sum()) == (len(table.drop_duplicates()), 4000)
    assert data.sampling.kind == "chain"
    assert 200 < data.sampling.effective_rows < 900
    assert load(table, weight_kind="counts").sampling.effective_rows == 4000


def test_a_flattened_ensemble_is_split_into_its_walkers(load, rng):
    data = load(metropolis(rng, 400, walkers=10))
    assert np.array_equal(data.sampling.chains, (data.values.index - 1) % 10)
    assert data.sampling.effective_rows < 900


TIES = {
    "counts": lambda rng: rng.poisson(0.7, (2000, 3)),
    "rounded": lambda rng: rng.normal(0, 0.2, (2000, 2)).round(1),
    "one rounded column": lambda rng: rng.normal(size=(2000, 1)).round(2),
    "many zeros": lambda rng: rng.normal(size=(2000, 3)) * (rng.uniform(size=(2000, 1)) < 0.7),
    "grid": lambda rng: np.indices((20, 10, 10)).reshape(3, -1).T / 7,
}


@pytest.mark.parametrize("kind", TIES)
@pytest.mark.parametrize("in_order", [False, True])
def test_ties_are_independent_rows(load, rng, kind, in_order):
    table = pd.DataFrame(TIES[kind](rng)).add_prefix("p")
    if in_order and kind != "many zeros":
        table = table.sort_values(list(table))
    data = load(table)
    assert (len(data.values), data.sampling.effective_rows) == (2000, 2000)
    assert dataset_from_arrays(table).sampling.kind == "counts"


def test_rows_of_gaps_are_no_repeats(load, frame):
    frame.loc[50:55] = np.nan
    data = load(frame.to_csv(index=False, na_rep="nan"))
    assert (data.sampling.kind, data.account.rows_left_out) == ("counts", {"no value in m1": 6})


def test_a_table_sorted_by_group_is_no_chain(load, frame):
    table = frame.add(frame.index // 50 * 20, axis=0).assign(experiment=frame.index // 50)
    data = load(table)
    assert (data.account.rows_used, data.sampling.effective_rows) == (200, 200)
    with pytest.raises(InputError, match="'burn_in' is for Markov chains"):
        load(table, burn_in=0.3)


def test_sample_size_of_a_known_autocorrelation(load, walk):
    data = load(chains_frame([walk(5000) for _ in range(4)]), chain="which", burn_in=0)
    assert data.sampling.effective_rows == pytest.approx(20_000 * 0.2 / 1.8, rel=0.2)


def test_burn_in_is_found_and_stated(load, walk):
    settled = [walk(2000) for _ in range(4)]
    drift = 30 * np.exp(-np.arange(2000) / 50)[:, None]
    data = load(chains_frame([chain + drift for chain in settled]), chain="which")
    assert data.values.abs().max().max() < 5
    assert 0.1 < data.account.rows_left_out["burn-in"] / 8000 < 0.4
    assert "removed as burn-in: twice" in said(data)
    assert max(data.account.r_hat.values()) < 1.02
    assert load(chains_frame(settled), chain="which").account.rows_used > 0.95 * 8000


@pytest.mark.parametrize("fault", ["stuck", "elsewhere"])
def test_a_stray_walker_is_named_and_left_out(load, walk, fault):
    chains = [walk(600) for _ in range(8)]
    chains[5] = np.full((600, 2), 0.7) if fault == "stuck" else chains[5] + 12
    data = load(chains_frame(chains), chain="which", burn_in=0)
    assert "which 5 is stuck or disagrees" in said(data)
    assert data.account.rows_left_out == {"in a stray chain": 600}
    assert 5 not in set(data.labels["which"])
    kept = load(chains_frame(chains), chain="which", burn_in=0, keep_stray_chains=True)
    assert kept.account.rows_used == 4800 and "which 5" in said(kept)


def test_two_chains_that_disagree_are_both_named(load, walk):
    data = load(chains_frame([walk(600), walk(600) + np.array([4, 0])]), chain="which", burn_in=0)
    assert data.account.r_hat["a"] > 2 > 1.05 > data.account.r_hat["b"]
    assert "which 0 and which 1 disagree" in said(data)


def test_slow_chains_and_shared_modes_are_not_strays(load, walk, rng):
    slow = [walk(1000, correlation=0.99) for _ in range(16)]
    hopping = [walk(1000) + 12 * (rng.uniform(size=(1000, 1)) < 0.2) for _ in range(8)]
    for chains in (slow, hopping):
        assert not load(chains_frame(chains), chain="which", burn_in=0).account.rows_left_out


def test_r_hat_is_that_of_the_textbook(walk):
    column = walk(400, 1)[:, 0] + np.repeat([0, 1], 200)
    halves = column.reshape(4, 100)
    within, between = halves.var(axis=1, ddof=1).mean(), 100 * halves.mean(axis=1).var(ddof=1)
    expected = np.sqrt((0.99 * within + between / 100) / within)
    chains = np.split(np.arange(400), 2)
    assert r_hat(column, np.ones(400), chains) == pytest.approx(expected)
    assert r_hat(1.1e9 + column / 100, np.ones(400), chains) == pytest.approx(expected, rel=1e-4)
