"""Which columns become coordinates, and the settings that say otherwise."""

import numpy as np
import pandas as pd
import pytest

from phystour import InputError

STATISTICS = [
    *("logL", "loglike", "log_likelihood", "logLikelihood", "lnprob", "log_prior", "-2lnL"),
    *("minuslogpost", "chi2", "chi2_CMB", "delta_chi2", "chi^2", "lp__", "energy__"),
]


@pytest.mark.parametrize("name", STATISTICS)
def test_statistics_are_no_coordinates(load, frame, rng, name):
    frame[name] = rng.normal(size=200)
    data = load(frame)
    assert (data.columns, data.account.roles[name]) == (["m1", "m2", "spin"], "statistic")
    assert np.array_equal(data.labels[name], frame[name])
    assert load(frame, columns={"use": ["m1", name]}).columns == ["m1", name]
    assert name in load(frame, columns={"roles": {name: "coordinate"}}).columns


@pytest.mark.parametrize(
    "names",
    [
        ["w", "wa"],
        ["chi1", "chi2"],
        ["logP", "logA"],
        ["logTeff", "logL"],
        ["log_L_bol", "spectral_index"],
    ],
)
def test_parameters_with_similar_names_are_coordinates(load, frame, names):
    assert load(frame.set_axis([*names, "z"], axis=1)).columns == [*names, "z"]


def test_row_numbers_identifiers_and_codes(load, frame, rng):
    numbers = rng.permutation(10_000)[:200]
    table = frame.assign(n=frame.index + 1, source_id=numbers, Type=numbers % 3, hits=numbers % 40)
    data = load(table)
    assert data.columns == ["m1", "m2", "spin", "hits"]
    assert [data.account.roles[name] for name in data.dropped] == ["identifier"] * 2 + ["label"]
    assert data.groups.title == "Type"
    assert load(table, group=False).groups is None


def test_constants_are_set_aside_and_small_spreads_are_not(load, frame):
    table = frame.assign(c=3.5, h0=frame["m1"] * 1e-27, time=1.1e9 + frame["m2"] / 300)
    data = load(table)
    assert data.dropped == {"c": "constant at 3.5"}
    assert np.array_equal(data.values, table.drop(columns="c"))


def test_the_gappiest_columns_go_so_that_nine_tenths_of_the_rows_stay(load, rng):
    table = pd.DataFrame(rng.normal(size=(1000, 6)), columns=list("abcdef"))
    table = table.mask(rng.uniform(size=table.shape) < [0, 0.01, 0.03, 0.3, 0.6, 0.95])
    data = load(table)
    assert data.columns == list("abc")
    assert data.account.rows_used == len(table[list("abc")].dropna()) > 900
    assert len(data.margin("d")[0]) == table["d"].count()
    assert data.margins.values.loc[data.values.index, data.columns].equals(data.values)
    assert load(table, columns={"use": list("ae")}).account.rows_used == table["e"].count()


def test_patterns_and_ranges(load, rng):
    table = pd.DataFrame(rng.normal(size=(30, 6)), columns=["X1", "X2", "X3", "X10", "pt", "x"])
    for use, expected in (("X2:X10", "X2 X3 X10"), ("X?", "X1 X2 X3"), (["x", "X1*"], "x X1 X10")):
        assert load(table, columns={"use": use}).columns == expected.split()


def test_dropped_columns_are_in_no_result(load, frame):
    data = load(
        frame.assign(owner="someone"), columns={"drop": ["m2", "owner"], "labels": ["spin"]}
    )
    assert (data.columns, list(data.labels)) == (["m1"], ["spin"])


def test_labels_units_bounds_and_periods(load, frame):
    columns = {
        "names": {"spin": "phi"},
        "labels": {"m1": "$m_1$"},
        "units": {"m*": "Msun"},
        "bounds": {"m1": [0, None]},
        "periodic": {"phi": "2pi", "m2": ["-pi/2", "pi/2"]},
    }
    data = load(frame, columns=columns)
    m1 = data.metadata["m1"]
    assert (m1.label, m1.unit, m1.lower, m1.upper) == ("$m_1$", "Msun", 0, None)
    assert (data.metadata["phi"].period, data.metadata["m2"].period) == (2 * np.pi, np.pi)
    assert data.account.rows_left_out == {"outside the bounds of m1": (frame["m1"] < 0).sum()}
    assert data.values["phi"].max() > 3 * np.pi


def test_the_log_domain(load, frame, rng):
    frame["noise"] = np.append([0, -1, 1e-15, 3e-16], rng.lognormal(size=196))
    frame["wide"] = 10 ** rng.uniform(-25, 5, 200)
    data = load(frame, columns={"log": ["noise"]})
    assert list(data.account.rows_left_out.values()) == [2, 2]
    assert data.metadata["noise"].log and np.array_equal(data.values["noise"], frame["noise"][4:])
    assert load(frame, columns={"log": ["wide"]}).account.rows_used == 200


def test_derived_columns_and_filters(load, frame):
    derive = {"q": "m2 / m1", "mc": "(m1 * m2)^(3/5) / (m1 + m2)**(1/5)", "r": "hypot(q, pi)"}
    data = load(frame, derive=derive, where="m1 > 0 and 0 < m2 <= 8 & not spin in [1, 2]")
    kept = frame[(frame["m1"] > 0) & (frame["m2"] > 0) & (frame["m2"] <= 8)]
    m1, m2 = kept["m1"].to_numpy(), kept["m2"].to_numpy()
    assert data.values.index.tolist() == (kept.index + 1).tolist()
    assert data.values["mc"].to_numpy() == pytest.approx((m1 * m2) ** 0.6 / (m1 + m2) ** 0.2)
    assert data.values["r"].to_numpy() == pytest.approx(np.hypot(m2 / m1, np.pi))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "__import__('os').getcwd()"}, "Unknown function '__import__'"),
        ({"where": "m1[0] > 1"}, "Cannot read the formula"),
        ({"where": "m1 = 1"}, "Cannot read the formula"),
        ({"where": "m1 + 1"}, "is no condition"),
        ({"where": "m1 == 'a'"}, "compares text with a number"),
        ({"where": "m1 > 1e9"}, "0 usable rows.*fail the condition"),
        ({"derive": {"m1": "m2"}}, "already is a column m1"),
        ({"derive": {"q": "sqr(m1)"}}, "Did you mean 'sqrt'"),
        ({"burnin": 0.3}, "Did you mean 'burn_in'"),
        ({"burn_in": 300}, "burn_in"),
        ({"prepare": {"sphere": True}}, "unit_rows"),
        ({"columns": {"bounds": {"m1": [2, 1]}}}, "must be below"),
        ({"columns": {"drop": "*"}}, "no numeric columns"),
        ({"table": "posterior"}, "just one table"),
    ],
)
def test_bad_settings(load, frame, options, message):
    with pytest.raises(InputError, match=message):
        load(frame, **options)


def test_load_takes_the_keys_of_later_stages(load, frame):
    assert load(frame, embed=False, prepare={"scale": "range"}, title="A").columns == list(frame)


def test_groups_from_a_condition_or_named_codes(load, frame, save):
    frame["ID"] = [101] * 120 + [504] * 79 + [7]
    names = save("ID\tName\n101\tBCDMS\n504\tCDF\n999\tunused\n", "names.dat")
    groups = load(frame, group={"column": "ID", "names_from": names, "names": {7: "new"}}).groups
    assert (groups.names, np.bincount(groups.codes).tolist()) == (
        ["new", "BCDMS", "CDF"],
        [1, 120, 79],
    )
    assert not groups.derived
    cut = load(frame, group={"where": "m1 > 5", "names": {True: "heavy", False: "light"}})
    assert cut.groups.names == ["heavy", "light"] and cut.groups.derived
    assert np.array_equal(cut.groups.codes == 0, frame["m1"] > 5)
    assert "m1" in cut.columns


@pytest.mark.parametrize("shape", [(25, 1), (25, 2), (5, 40), (4, 2500)])
def test_small_and_wide_tables(load, rng, shape):
    values = rng.normal(size=shape)
    assert np.array_equal(load(pd.DataFrame(values).add_prefix("p")).values, values)


def test_names_looked_up_as_a_label(load, frame, save):
    frame["ID"] = pd.array([101] * 120 + [504] * 78 + [7, None])
    names = save("Name,ID\nBCDMS,101\nCDF,504\n", "names.csv")
    data = load(frame, lookup={"experiment": names}, group=False)
    assert data.labels["experiment"].value_counts().to_dict() == {"BCDMS": 120, "CDF": 78, "7": 1}
    table = {"path": str(names), "key": "ID"}
    assert len(load(frame, lookup={"by": table}, where="by == 'CDF'").values) == 78
    with pytest.raises(InputError, match="Did you mean 'ID'"):
        load(frame, lookup={"by": table | {"key": "id"}})
