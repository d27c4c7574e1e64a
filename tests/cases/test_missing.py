"""Numbers that stand for no value, and real values that look like them."""

import numpy as np
import pandas as pd
import pytest

from phystour import InputError, analyse, load
from phystour.read.columns.missing import find_codes

RNG = np.random.default_rng(0)
MAGNITUDES = RNG.normal(20, 1.5, 500).round(3)
NORMAL = RNG.normal(size=500)
REDSHIFTS = RNG.gamma(2, 0.5, 500).round(4)
VELOCITIES = RNG.normal(0, 2000, 500).round(1)
COUNTS = RNG.poisson(3, 500).astype(float)
LUMINOSITIES = 10 ** RNG.uniform(25, 45, 500)


def with_values(column, *values, times=20):
    return np.concatenate([column, np.repeat(values, times)])


def test_sentinels_are_gaps_named_in_a_note(case_files):
    data = load(case_files / "sentinels.csv")
    means = [data.margin(name)[0].mean() for name in ("rmag", "sep")]
    assert means == pytest.approx([19.5497, 8.1369], abs=1e-4)
    assert "-999 in rmag (52) and -9 in sep (125)" in data.account.notes[0]


def test_the_setting_gives_the_codes_or_none(case_files):
    def lowest(missing):
        data = load(case_files / "sentinels.csv", columns={"missing": missing})
        return [data.margin(name)[0].min() for name in ("rmag", "sep")]

    assert lowest(False) == [-999, -9]
    assert lowest([-999]) == lowest(-999) == [16.671, -9]
    assert lowest([-9, "1e30"]) == [-999, 2.3587]
    with pytest.raises(InputError, match=r"columns\.missing: Give a list of numbers"):
        lowest(["none"])


def test_the_largest_floats_are_gaps(case_files):
    data = load(case_files / "float_max.csv")
    assert np.array_equal(data.values, pd.read_csv(case_files / "float_max.csv")[3:])


def test_the_largest_floats_are_refused_as_values(case_files):
    with pytest.raises(InputError, match=r"'mag1' holds 1\.8e\+308"):
        _ = analyse(case_files / "float_max.csv", columns={"missing": False}).summary


@pytest.mark.parametrize("times", [1, 20, 2000])
@pytest.mark.parametrize("precision", [np.float64, np.float32])
@pytest.mark.parametrize(
    "code",
    [-9, -99, -99.99, -999.9, -9999, 99, 99.999, 9999, 1e30, -1e30, 9.99e99, -32768, 9.96921e36],
)
def test_conventional_codes_are_found_however_often_they_occur(code, precision, times):
    with np.errstate(over="ignore"):
        values = with_values(MAGNITUDES, code, times=times).astype(precision).astype(float)
    assert find_codes(values) == [values[-1]] * int(np.isfinite(values[-1]))


@pytest.mark.parametrize(
    ("column", "codes"),
    [
        (MAGNITUDES, [-999, -99, 99]),
        (NORMAL, [-9]),
        (NORMAL, [-100]),
        (REDSHIFTS, [-1]),
        (REDSHIFTS / 50, [9.999]),
        (VELOCITIES, [-999]),
        (COUNTS, [-999]),
        (COUNTS + 2000, [9999]),
        (LUMINOSITIES, [-99]),
        (MAGNITUDES[:8], [-999]),
    ],
)
def test_codes_are_found_in_columns_of_any_kind(column, codes):
    assert find_codes(with_values(column, *codes)) == codes
    assert find_codes(column) == []


@pytest.mark.parametrize(
    "values",
    [
        with_values(10 * NORMAL, -9, 9),
        with_values(50 * REDSHIFTS, 99),
        with_values(99.9 - REDSHIFTS, 99.9),
        with_values(np.cos(3 * NORMAL), -1),
        with_values(-0.8 + 0.02 * NORMAL, -1),
        with_values(NORMAL, 9, -9, times=1),
        with_values(NORMAL, 1e6, -1000, times=1),
        with_values(VELOCITIES, -999, times=1),
        with_values(LUMINOSITIES, 1e30, 3.4e38, times=1),
        with_values(COUNTS, 99),
        with_values(COUNTS, -1),
        np.repeat([-9.0, 0, 9, 18], 9),
        np.repeat([0, 0.5, 1, 3, 9], 9),
        np.repeat(10.0 ** np.arange(0, 32, 2), 9),
        np.full(9, -999.0),
    ],
)
def test_real_values_are_kept(values):
    assert find_codes(values) == []


def test_rounded_and_repeated_samples_lose_nothing():
    rng = np.random.default_rng(1)
    for _ in range(300):
        scale, digits = 10 ** rng.uniform(0, 2.5), rng.integers(3)
        for draws in (rng.standard_t(3, 200), rng.lognormal(size=200), rng.uniform(size=200)):
            assert not find_codes(np.repeat((scale * draws).round(digits), rng.integers(1, 4, 200)))


def test_formulas_see_the_gaps_and_labels_keep_their_codes(tmp_path):
    coded = with_values(MAGNITUDES, -99.99).astype(np.float32)
    classes = with_values(COUNTS, -999).astype(int)
    table = pd.DataFrame({"g": coded, "r": coded[::-1], "hits": classes, "lnprob": coded})
    table.assign(halo_id=classes, type=classes).to_parquet(tmp_path / "t.parquet")
    for missing in (True, [-99.99, -999]):
        columns = {"use": ["colour"], "missing": missing}
        data = load(tmp_path / "t.parquet", derive={"colour": "g - r"}, columns=columns)
        assert len(data.values) == 480
        assert "-99.99 in g (20), -99.99 in r (20) and -999 in hits (20)." in data.account.notes[0]
    kept = load(tmp_path / "t.parquet", columns={"use": ["r"]}).labels
    assert kept[["halo_id", "type", "lnprob"]].notna().all(axis=None)


@pytest.mark.parametrize(
    "file", ["published/ngc2323_data.fits", "published/pdfsense.rda", "../known/FP6dFGS.txt"]
)
def test_published_tables_lose_nothing(shared_data, file):
    as_it_is = load(shared_data / file, columns={"missing": False})
    pd.testing.assert_frame_equal(load(shared_data / file).values, as_it_is.values)


@pytest.mark.parametrize(
    "codes", [[-999.25], [-888], [-9999, -9998], [-666, 99], [88.888], [9998], [1e9]], ids=str
)
def test_homemade_codes_that_pile_up_far_away_are_found(codes):
    rng = np.random.default_rng(0)
    values = np.r_[rng.normal(20, 1, 600).round(3), np.repeat(codes, 20)]
    assert find_codes(values) == codes


@pytest.mark.parametrize(
    ("centre", "value", "times"), [(20, 172.5, 50), (20, 0, 50), (20, -888, 1), (-120, -124, 50)]
)
def test_fixed_values_lone_outliers_and_clipping_are_no_codes(centre, value, times):
    rng = np.random.default_rng(0)
    assert find_codes(np.r_[rng.normal(centre, 1, 600).round(2), np.full(times, value)]) == []


def test_a_catalogue_without_a_complete_row_keeps_its_measurements(shared_data):
    path = shared_data / "../known/open_exoplanet_catalogue.txt"
    data, kepler = load(path), ["period", "semimajoraxis", "hoststar_mass"]
    assert data.kind == "catalogue"
    assert {"period", "radius", "hoststar_mass"} <= set(data.columns)
    assert {"mass", "semimajoraxis"} <= set(data.sparse_columns)
    frame, _ = data.valid_rows(kepler)
    assert list(frame.index) == list(pd.read_csv(path)[kepler].dropna().index + 1)


def test_a_spike_of_nines_within_a_signed_column_is_a_code():
    excess = np.random.default_rng(0).uniform(-90, 200, 400).round(3)
    assert find_codes(with_values(excess, 99.9)) == [99.9]
    assert find_codes(with_values(excess, 99.9, times=1)) == []


def test_a_column_of_signs_is_a_label():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"E": rng.normal(size=90), "parity": rng.integers(-1, 2, 90)})
    assert load(table.assign(jets=table.parity + 1)).columns == ["E", "jets"]
