"""What the Dataset decides on dependent, sorted, copied and rounded rows. All are simulated."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d
from sklearn.datasets import load_digits

import phystour
from cases import simulated
from cases.simulated import chain, frame
from phystour import find_relations
from phystour.analysis.dataset_files import read_dataset, write_dataset
from phystour.core.ties import Ties, spread_ties
from phystour.read.from_arrays import dataset_from_arrays
from phystour.simulate.physics import fit_residuals
from phystour.simulate.samplers import stretch_moves

TOO_SHORT = "too short to have mixed"


@pytest.fixture(params=[0, 1])
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def load(tmp_path):
    def save_and_load(*tables, **options):
        paths = [tmp_path / f"run{number}.parquet" for number in range(len(tables))]
        for table, path in zip(tables, paths, strict=True):
            table.to_parquet(path, index=False)
        return phystour.load(paths, **options)

    return save_and_load


def said(data):
    return " ".join(data.account.notes)


def worth(rows, memory):
    return rows * (1 - memory) / (1 + memory)


def by(values, key):
    return values[np.argsort(key, kind="stable")]


@pytest.mark.parametrize("shift", [0, 5])
def test_two_labelled_runs_are_worth_their_autocorrelation_whether_or_not_they_differ(
    load, rng, shift
):
    table = simulated.two_runs(rng)
    table.loc[table.sampler == "B", "p0"] += shift
    data = load(table)
    assert 45 < data.sampling.effective_rows < 120
    assert data.margin("p0")[1].effective_rows >= data.sampling.effective_rows
    assert (data.groups.names, data.account.rows_used) == (["A", "B"], 6000)
    assert TOO_SHORT not in said(data)
    assert load(table.sample(frac=1, random_state=rng)).sampling.effective_rows == 6000
    assert load(table, chain=False).sampling.effective_rows == 6000


BESIDE_A_CHAIN = {
    "flag": lambda table: {},
    "identifier": lambda table: {"name": "draw " + table.index.astype(str)},
    "batch": lambda table: {"experiment": table.index // 50},
    "class made from a column": lambda table: {"side": np.where(table.p0 > 0, "up", "down")},
    "clock": lambda table: {"time": 0.37 * table.index},
}


@pytest.mark.parametrize("extra", BESIDE_A_CHAIN)
def test_no_other_column_hides_a_chain(load, rng, extra):
    table = simulated.flagged_chain(rng)
    data = load(table.assign(**BESIDE_A_CHAIN[extra](table)))
    declared = load(table, chain=True, burn_in=0).sampling.effective_rows
    assert data.sampling.effective_rows == pytest.approx(declared, rel=0.1)
    assert declared < 1.5 * worth(5000, 0.99)
    assert np.all(np.diff(data.sampling.blocks(data.values.to_numpy())) >= 0)


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_a_slow_chain_is_said_to_be_too_short(load, rng, columns):
    data = load(simulated.slow_chain(rng).iloc[:, :columns])
    assert data.sampling.effective_rows < 20
    assert TOO_SHORT in said(data)


def test_a_random_walk_of_ninety_steps(rng):
    steps = rng.normal(size=(90, 7))
    assert TOO_SHORT in said(dataset_from_arrays(steps.cumsum(axis=0)))
    assert dataset_from_arrays(steps).sampling.effective_rows == 90


@pytest.mark.parametrize("named", [False, True])
def test_flattened_walkers_lose_their_burn_in(load, rng, named):
    table = simulated.flat_walkers(rng)
    data = load(table.assign(walker=table.index % 32) if named else table)
    assert np.array_equal(data.sampling.chains, (data.values.index - 1) % 32)
    assert data.values.index.min() > 100 * 32
    assert np.sqrt(np.cov(data.values.T, aweights=data.weights).diagonal()).mean() > 0.9
    assert load(table, burn_in=0).account.rows_used == len(table)


@pytest.mark.parametrize("walkers", [2, 3, 24])
def test_settled_walkers_keep_their_rows(load, rng, walkers):
    values = chain(rng, 4800 // walkers, 3 * walkers, 0.7).reshape(-1, 3)
    for data in (load(frame(values), chain=True, burn_in=0), dataset_from_arrays(values)):
        assert np.array_equal(data.sampling.chains, np.arange(4800) % walkers)
        assert data.sampling.effective_rows == pytest.approx(worth(4800, 0.7), rel=0.35)


@pytest.mark.parametrize(("offset", "chains"), [(0, 48), (3, 2)])
def test_ensembles_are_split_into_walkers_only_if_they_agree(load, rng, offset, chains):
    runs = [frame(chain(rng, 100, 72, 0.8).reshape(-1, 3) + n * offset) for n in (0, 1)]
    table = pd.concat([run.assign(chain=n) for n, run in enumerate(runs)])
    assert len(set(load(table).sampling.chains)) == chains


def test_classes_in_a_recurring_order_are_no_walkers_and_hide_none(rng):
    classes = np.tile(rng.permutation(12), 300)[rng.random(3600) > 0.03]
    levels, names = rng.normal(0, 2, (12, 4))[classes], [f"sample {one}" for one in classes]
    design = phystour.load(frame(rng.normal(levels)).assign(sample=names))
    assert design.sampling.effective_rows == len(classes)
    walkers = chain(rng, 300, 48, 0.9).reshape(-1, 4)[: len(classes)]
    found = phystour.load(frame(walkers + levels / 4).assign(sample=names), burn_in=0)
    assert np.array_equal(found.sampling.chains, np.arange(len(classes)) % 12)


def test_walkers_that_remember_only_their_mode_are_walkers_though_it_is_labelled(rng):
    modes = (chain(rng, 300, 12, 0.9) > 0).ravel()
    table = frame(rng.normal(4.0 * modes[:, None], size=(3600, 3)))
    found = phystour.load(table.assign(mode=np.where(modes, "high", "low")), burn_in=0)
    assert found.sampling.effective_rows < 900


def test_walkers_in_whole_numbers_that_start_in_a_ball_are_walkers(rng):
    values = (2 * stretch_moves(300, 16, 3, rng)).round().reshape(-1, 3)
    data = dataset_from_arrays(values)
    assert np.array_equal(data.sampling.chains, (data.values.index - 1) % 16)


@pytest.mark.parametrize("keys", [{}, {"group": "target"}])
def test_handwritten_digits_are_no_walkers(keys):
    table = load_digits(as_frame=True).frame
    assert phystour.load(table, **keys).sampling.chains is None


def test_a_swinging_chain_is_not_two_walkers(load, rng):
    assert not load(frame(chain(rng, 3000, 4, -0.8)), chain=True).sampling.chains.any()


def test_chains_that_write_to_one_file_at_random(load, rng):
    worker, values = rng.choice(list("abcdef"), 6000), np.empty((6000, 3))
    values[np.argsort(worker, kind="stable")] = chain(rng, 6000, 3, 0.9)
    size = load(frame(values).assign(worker=worker)).sampling.effective_rows
    assert size == pytest.approx(worth(6000, 0.9), rel=0.4)


def test_one_undeclared_chain_loses_a_clear_burn_in(rng):
    values = chain(rng, 4000, 3, 0.9)
    data = dataset_from_arrays(values + 30 * np.exp(-np.arange(4000) / 50)[:, None])
    assert data.values.abs().max().max() < 5
    assert len(data.values) > 3000
    assert len(dataset_from_arrays(values).values) == 4000


DEPENDENT = {
    "thinned": (lambda rng: chain(rng, 8000, 3, 0.5), 2667),
    "heavy tails": (lambda rng: np.exp(3 * chain(rng, 8000, 1, 0.95)), 300),
    "whole numbers": (lambda rng: (2 * chain(rng, 8000, 2, 0.95)).round(), 205),
    "one column of 100": (
        lambda rng: np.c_[chain(rng, 3000, 1, 0.9), rng.normal(size=(3000, 99))],
        158,
    ),
    "under noise": (lambda rng: rng.normal(chain(rng, 8000, 3, 0.99)), 80),
    "smooth": (lambda rng: gaussian_filter1d(rng.normal(size=(4000, 3)), 10, axis=0), 113),
    "four rows per object": (lambda rng: rng.normal(rng.normal(0, 5, (500, 3)).repeat(4, 0)), 500),
}


@pytest.mark.parametrize("kind", DEPENDENT)
def test_any_serial_dependence_sets_the_sample_size(rng, kind):
    make, expected = DEPENDENT[kind]
    values = make(rng)
    assert expected / 2.5 < dataset_from_arrays(values).sampling.effective_rows < 1.8 * expected
    assert dataset_from_arrays(rng.permutation(values)).sampling.effective_rows == len(values)


def test_a_thinned_chain_on_one_log_normal_selects_one_component(rng):
    assert len(phystour.fit_mixture(np.exp(chain(rng, 20_000, 1, 0.99))).components) == 1


def by_column(rng):
    values = rng.normal(size=(3000, 4)) @ rng.normal(size=(4, 4))
    return by(values, values[:, 0])


def by_sky_pixel(rng):
    sky = rng.random((4000, 2))
    cells = (sky * 256).astype(int)
    pixel = sum((cells[:, axis] >> b & 1) << (2 * b + axis) for b in range(8) for axis in (0, 1))
    depth = rng.normal(np.sin(9 * sky[:, 0]), 0.3)
    return by(np.c_[sky, sky @ [0.6, 0.8], depth, rng.normal(size=(4000, 2))], pixel)


def by_every_column(rng):
    values = rng.poisson(2, (3000, 4))
    return values[np.lexsort(values.T)]


def by_group_then_column(rng):
    return np.vstack([by_column(rng)[::10] + rng.normal(0, 3, 4) for _ in range(8)])


def scan(rng):
    grid = np.indices((30, 12)).reshape(2, -1).T / 10
    return np.c_[grid, rng.normal(np.sin(grid @ rng.normal(size=(2, 5))), 0.02)]


def along(turns, noise):
    phase = np.linspace(0, 2 * np.pi * turns, 2000)
    return lambda rng: rng.normal(np.c_[np.cos(phase), np.sin(phase)], noise)


ORDERED = {
    "by a column": by_column,
    "by a column that is gone": lambda rng: by_column(rng)[:, 1:],
    "by every column": by_every_column,
    "by group": lambda rng: rng.normal(rng.normal(0, 4, (40, 5)).repeat(60, axis=0)),
    "by groups that overlap": lambda rng: rng.normal(rng.normal(size=(3, 5)).repeat(700, axis=0)),
    "by group, then by a column": by_group_then_column,
    "by sky pixel": by_sky_pixel,
    "grid scan": scan,
    "ring, by angle": along(1, 0.05),
    "orbit": along(40, 0),
    "noisy orbit": along(40, 0.2),
}


@pytest.mark.parametrize("kind", ORDERED)
def test_independent_rows_in_any_order_keep_their_number(rng, kind):
    values = ORDERED[kind](rng)
    sampling = dataset_from_arrays(values).sampling
    assert (sampling.kind, sampling.effective_rows) == ("counts", len(values))


def test_many_small_labelled_groups_keep_their_number(load, rng):
    table = frame(rng.normal(rng.normal(size=(100, 4)).repeat(12, axis=0)))
    assert load(table.assign(field_id=table.index // 12)).sampling.effective_rows == 1200


def test_a_sorted_catalogue_of_pairs_is_worth_its_pairs(rng):
    values = rng.normal(by_column(rng).repeat(2, axis=0), [0, 0.1, 0.1, 0.1])
    assert 1000 < dataset_from_arrays(values).sampling.effective_rows < 3500


@pytest.mark.parametrize(
    "name",
    [
        "published/ngc2323_data.fits",
        "../known/FP6dFGS.txt",
        "../known/R22_orig19_NIR.out",
        "../known/scan/bsll.csv",
    ],
)
def test_published_catalogues_and_scans_are_no_chains(shared_data, name):
    assert phystour.load(shared_data / name).sampling.chains is None


def test_chains_in_several_files_that_disagree(case_files):
    data = phystour.load(case_files / "cosmosis_mpi", burn_in=0)
    assert (data.account.rows_used, data.sampling.chains.max()) == (450, 2)
    assert max(data.account.r_hat.values()) > 1.1
    assert "have not converged" in said(data)


def test_a_resampled_and_shuffled_posterior(case_files):
    path = case_files / "equal_weighted_post.txt"
    data = phystour.load(path)
    assert (len(data.values), data.weights.sum()) == (766, 3000)
    assert data.sampling.effective_rows == pytest.approx(532, abs=1)
    assert phystour.load(path, weight_kind="counts").sampling.effective_rows == 3000


@pytest.mark.parametrize("name", ["exact_repeats.csv", "near_repeats.csv"])
def test_copies_merge_into_weights(case_files, name):
    table, data = pd.read_csv(case_files / name), phystour.load(case_files / name)
    assert (len(data.values), data.weights.sum(), data.sampling.kind) == (300, 450, "importance")
    assert np.allclose(table.iloc[data.merged.index - 1], data.values.loc[data.merged])
    assert len(data.merged) == 150


@pytest.mark.parametrize("digits", [1, 15])
def test_copies_under_different_names_count_once_and_stay_together(load, rng, digits):
    drawn = rng.integers(0, 500, 2000)
    table = frame(rng.normal(size=(500, 5)).round(digits)[drawn])
    data = load(table.assign(name="star " + table.index.astype(str)))
    counts = np.bincount(drawn)
    assert len(data.values) == 2000
    assert data.sampling.effective_rows == pytest.approx(2000**2 / (counts @ counts), rel=0.01)
    side = data.sampling.split(data.values.to_numpy(), 0.3, rng)
    assert not set(drawn[side]) & set(drawn[~side])


@pytest.mark.parametrize("distinct", [4, 7, 12, 19, 25])
@pytest.mark.parametrize("digits", [2, 15])
def test_a_handful_of_resampled_rows_are_copies(rng, distinct, digits):
    rows = np.c_[rng.normal(size=(distinct, 4)).round(digits), np.arange(distinct) % 2]
    values = rng.choice(rows, 700)
    # Rows that meet at exactly zero stay observations of their own.
    assert dataset_from_arrays(values).sampling.effective_rows < 1.2 * distinct
    assert not find_relations(frame(values))


def test_a_handful_of_settings_are_no_copies(rng):
    count, gain = rng.integers(1, 8, 700), rng.choice([1, 2, 5, 10], 700)
    for values in (np.c_[np.sqrt(count), count], np.c_[gain, np.sqrt(count)], np.c_[gain]):
        assert dataset_from_arrays(values).sampling.effective_rows == 700


def test_one_column_can_hold_copies_alone(rng):
    data = dataset_from_arrays(np.c_[rng.choice(rng.normal(size=200), 2000), rng.random(2000)])
    assert data.margin("x1")[1].effective_rows < 200
    assert data.margin("x2")[1].effective_rows == data.sampling.effective_rows == 2000


def test_counts_with_their_ratio_and_clipped_values_are_no_copies(rng):
    a, b = rng.poisson(4, (2, 2000)) + 1
    for values in (np.c_[a / b, a, b, a * b], rng.normal(size=(2000, 2)).clip(-0.7, 0.7)):
        assert dataset_from_arrays(values).sampling.effective_rows == 2000


def test_rounded_columns_and_their_steps(rng):
    x, y = rng.normal(size=(2, 3000))
    table = {
        "counts": rng.poisson(3, 3000),
        "difference": x.round(1) - y.round(1),
        "log of counts": np.log(rng.poisson(20, 3000)),
        "continuous": x,
        "mostly zeros": y.clip(min=0.5) - 0.5,
        "resampled": rng.choice(x[:500], 3000),
    }
    data = dataset_from_arrays(np.column_stack(list(table.values())), list(table))
    assert data.ties == {"counts": Ties(1), "difference": Ties(0.1), "log of counts": Ties(0)}
    values = data.values.to_numpy()
    moved = spread_ties(values, data.rounded(data.columns), rng) - values
    assert np.abs(moved[:, 0]).max() == pytest.approx(0.5, abs=0.01)
    assert moved[:, 1].std() == pytest.approx(0.1 / np.sqrt(12), rel=0.1)
    assert not moved[:, 3:].any()


def test_arrays_keep_their_columns_and_say_which_rows_are_kept(rng):
    values = np.c_[np.arange(50), rng.normal(size=50), np.ones(50)]
    values[3, 1] = np.nan
    data = dataset_from_arrays(values, ["id", "weight", "chain"], weights=np.arange(50) != 7)
    assert data.columns == ["id", "weight", "chain"]
    assert np.array_equal(data.values.index - 1, np.delete(np.arange(50), [3, 7]))
    assert np.array_equal(data.values, values[data.values.index - 1])


def test_the_decisions_are_stored_and_older_folders_still_read(load, rng, tmp_path):
    table = frame(rng.choice(rng.normal(size=(100, 3)), 300)).assign(
        n=lambda t: (2 * t.p0).round() + 0.5
    )
    data = load(table, table, group=False)
    write_dataset(tmp_path, data)
    stored = read_dataset(tmp_path)
    assert (stored.origins.names, stored.groups) == (["run0", "run1"], None)
    assert np.array_equal(stored.origins.codes, stored.values.index > 300)
    assert np.array_equal(stored.sampling.copies, data.sampling.copies)
    assert stored.merged.equals(data.merged)
    assert load(table).origins is None

    description = json.loads((tmp_path / "dataset.json").read_text())
    del description["origins"], description["has_merged"]
    (tmp_path / "dataset.json").write_text(json.dumps(description))
    pd.read_parquet(tmp_path / "rows.parquet")[["row", "weight"]].to_parquet(
        tmp_path / "rows.parquet"
    )
    older = read_dataset(tmp_path)
    assert older.origins is older.sampling.copies is None
    assert older.ties == data.ties == {"n": Ties(1)}


@pytest.mark.parametrize("columns", [{}, {"labels": ["x"]}])
@pytest.mark.parametrize("rows", [600, 1800])
def test_groups_that_are_each_sorted_by_a_measurement_are_independent(rows, columns):
    for seed in range(3):
        table = fit_residuals(rows, np.random.default_rng(seed))
        assert phystour.load(table, columns=columns).sampling.effective_rows == rows


def test_a_chain_with_the_time_of_each_step_as_a_label_is_still_a_chain():
    rng = np.random.default_rng(0)
    table = simulated.flagged_chain(rng).assign(seconds=rng.exponential(size=5000).cumsum())
    assert phystour.load(table, columns={"labels": ["seconds"]}).sampling.effective_rows < 100


def test_a_chart_of_nuclides_is_no_chain_but_runs_that_start_late_are(rng):
    z, n = np.array([(z, n) for z in range(8, 60) for n in range(z, 2 * z + 15)]).T
    table = pd.DataFrame({"Z": z, "N": n})
    radius = 1.2 * (z + n) ** (1 / 3) + rng.normal(0, 0.002, len(z))
    shells = rng.normal(size=n.max() + 1).cumsum()[n] + rng.normal(0, 0.1, len(z))
    chart = phystour.load(table.assign(radius=radius, deformation=shells))
    assert chart.sampling.effective_rows == len(z)
    runs = table.join(frame(chain(rng, len(z), 2, 0.9)))
    assert phystour.load(runs).sampling.effective_rows < len(z) / 5
