"""Kinds of tables, the roles of their columns, errors, and rows with gaps. All are simulated."""

import numpy as np
import pandas as pd
import pytest

from phystour import load
from phystour.analysis.dataset_files import read_dataset, write_dataset
from phystour.core.dataset import UNLISTED
from phystour.core.errors import InputError

ROWS = 200


@pytest.fixture
def plain():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, 2)), columns=["x", "y"])


def sizes(seed=1):
    return np.random.default_rng(seed).uniform(0.1, 0.2, ROWS)


def grid():
    a, b = (one.ravel() for one in np.meshgrid(np.linspace(1, 2, 12), np.geomspace(1, 100, 9)))
    return pd.DataFrame({"O1": a**3, "a": a, "b": b, "O2": a * b, "chi2": (a - 1.5) ** 2 + b})


@pytest.mark.parametrize("name", ["y_err", "y_error", "e_y", "yERR", "Unc_y", "sigma_y", "err"])
def test_an_error_is_known_by_its_name(plain, name):
    data = load(plain.assign(**{name: sizes()}))
    assert (data.kind, data.columns, data.errors) == ("catalogue", ["x", "y"], {"y": [name]})
    assert np.array_equal(data.error_of("y", data.values.index), sizes())
    assert data.error_of("x", data.values.index) is None


@pytest.mark.parametrize("pair", [("yerr2", "yerr1"), ("y_err_lo", "y_err_hi"), ("e_y", "E_y")])
def test_a_pair_of_errors_is_averaged(plain, pair):
    data = load(plain.assign(**{pair[1]: 3 * sizes(), pair[0]: sizes()}))
    assert data.errors == {"y": list(pair)}
    assert np.allclose(data.error_of("y", data.values.index), 2 * sizes())


@pytest.mark.parametrize("name", ["sigma", "sigma_8", "yunc", "y_corr", "terrain"])
def test_other_names_are_measurements(plain, name):
    data = load(plain.assign(**{name: sizes()}))
    assert (data.kind, data.columns, data.errors) == ("table", ["x", "y", name], {})


def test_the_error_of_a_redshift_is_not_that_of_an_evidence(plain):
    table = plain.assign(logz=sizes(2), logz_err=sizes())
    assert load(table).errors == {"logz": ["logz_err"]}
    assert load(table.assign(logl=-(plain.x**2))).account.roles["logz_err"] == "statistic"


def test_a_signed_deviation_is_no_error(plain):
    assert load(plain.assign(y_err=sizes() - 0.15)).columns == ["x", "y", "y_err"]


def test_an_error_in_an_unknown_unit_is_not_used(plain):
    data = load(plain.rename(columns={"x": "ra", "y": "dec"}).assign(ra_error=sizes()))
    assert (data.columns, data.errors) == (["ra", "dec"], {})


def test_settings_bring_columns_back(plain):
    table = plain.assign(y_err=sizes(), ruwe=sizes(2))
    assert [load(table).account.roles[n] for n in ("y_err", "ruwe")] == ["error", "bookkeeping"]
    for keys in (
        {"kind": "table"},
        {"kind": "posterior"},
        {"columns": {"use": "*"}},
        {"columns": {"roles": {"y_err": "coordinate", "ruwe": "coordinate"}}},
    ):
        assert load(table, **keys).columns == list(table)
    assert load(table, columns={"drop": "y_err"}).errors == {}
    narrowed = load(table, columns={"use": ["x", "y"]})
    assert (narrowed.errors, narrowed.dropped["ruwe"]) == ({"y": ["y_err"]}, UNLISTED)


def test_errors_can_be_given(plain):
    data = load(plain.assign(s=sizes()), columns={"errors": {"x": "s", "y": "1e-1"}})
    assert (data.kind, data.columns) == ("catalogue", ["x", "y"])
    assert data.errors == {"x": ["s"], "y": [0.1]}
    for wrong in ("nowhere", "x", -1, []):
        with pytest.raises(InputError):
            load(plain, columns={"errors": {"x": wrong}})


@pytest.mark.parametrize(("name", "scale"), [("x_y_corr", 1), ("COV_x_y", sizes() * sizes(2))])
def test_errors_are_propagated_with_their_correlation(plain, name, scale):
    ex, ey = sizes(), sizes(2)
    table = plain.assign(x_err=ex, y_err=ey, z=sizes(3), **{name: 0.5 * scale})
    formulas = {"w": "x - 2 * y", "back": "w + 2 * y", "u": "x * z", "step": "floor(x)"}
    data = load(table, derive=formulas)
    rows, expected = data.values.index, np.sqrt(ex**2 + 4 * ey**2 - 2 * ex * ey)
    assert np.allclose(data.error_correlation("y", "x", rows), 0.5)
    assert np.allclose(data.error_of("w", rows), expected)
    assert np.allclose(data.error_of("back", rows), ex)
    assert np.allclose(data.error_correlation("w", "x", rows), (ex - ey) / expected)
    assert data.errors.keys() == {"x", "y", "w", "back"}


def test_a_grid_is_a_scan_of_its_axes():
    whole = grid()
    for table in (whole, whole.sample(frac=0.8, random_state=0), whole.drop(columns="chi2")):
        data = load(table)
        assert (data.kind, data.having_role("coordinate")) == ("scan", ["a", "b"])
        assert data.having_role("observable") == ["O1", "O2"]
    data = load(whole, derive={"ratio": "O1 / O2", "area": "a * b"})
    assert [data.account.roles[n] for n in ("ratio", "area")] == ["observable", "derived"]


def test_axes_are_found_among_many_observables_and_verdicts():
    whole = grid()
    outputs = {f"P{n}": whole.a**n + np.sqrt(whole.b) for n in range(30)}
    table = pd.DataFrame({"allowed": (whole.O2 > 14) * 1, "a": whole.a, "b": whole.b, **outputs})
    data = load(table)
    assert (data.having_role("coordinate"), data.sampling.kind) == (["a", "b"], "counts")
    assert data.having_role("observable") == list(outputs)


def test_what_is_no_grid(plain):
    counts = np.random.default_rng(0).integers(0, 15, (2, ROWS))
    assert load(plain.assign(i=counts[0], j=counts[1])).kind == "table"
    assert load(plain.assign(t=np.linspace(0, 1, ROWS))).kind == "table"
    assert load(grid().assign(weight=lambda one: one.a)).kind == "table"


def test_a_random_scan_is_declared(plain):
    table = plain.assign(O1=plain.x * plain.y, chi2=plain.x**2)
    assert load(table, kind="scan").having_role("coordinate") == ["x", "y", "O1"]
    data = load(table, columns={"roles": {"O*": "observable"}, "errors": {"O1": 0.1}})
    assert (data.kind, data.having_role("observable")) == ("scan", ["O1"])


def test_a_sparse_column_keeps_its_rows_and_errors(plain, tmp_path):
    row = np.arange(ROWS)
    table = plain.assign(
        u=sizes(3),
        v=np.where(row % 5 == 0, np.nan, sizes(4)),
        rare=np.where(row % 4 == 0, sizes(5), np.nan),
        rare_err=sizes(),
        host=np.where(row < 100, "A", "B"),
    )
    table = table.assign(**{f"w{n}": table.v * sizes(6 + n) for n in range(2)})
    write_dataset(tmp_path, load(table, columns={"errors": {"x": 0.5}}))
    data = read_dataset(tmp_path)
    assert (len(data.values), data.sparse_columns) == (160, ["rare"])
    frame, sampling = data.valid_rows(["rare", "x", "host"])
    assert list(frame.index) == list(row[::4] + 1)
    assert list(frame.host) == list(table.host[::4])
    assert sampling.effective_rows == 50
    assert np.array_equal(data.error_of("rare", frame.index), sizes()[::4])
    assert np.array_equal(data.error_of("x", frame.index), np.full(50, 0.5))


def test_an_error_beside_a_column_that_is_called_the_value(frame):
    table = frame.rename(columns={"m1": "radius_val"}).assign(radius_unc=frame.m2.abs() / 50)
    assert load(table).errors == {"radius_val": ["radius_unc"]}


def test_a_final_e_marks_errors_but_not_an_electron(frame, rng):
    small = rng.uniform(0.05, 0.2, (2, len(frame)))
    stars = frame.assign(m1_e=small[0], m2_e=small[1])
    assert load(stars).errors == {"m1": ["m1_e"], "m2": ["m2_e"]}
    assert not load(frame.assign(m1_e=40 * small[0], m2_e=small[1])).errors
    assert not load(frame.assign(m1_e=small[0])).errors
