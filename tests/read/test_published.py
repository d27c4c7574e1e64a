"""Every file under ../shared/data gives the check value of its README, or the stated refusal."""

import numpy as np
import pandas as pd
import pytest
import yaml

from phystour import InputError, load
from phystour.read.describe import inspect_text
from phystour.read.preflight import check_columns
from phystour.read.sources.files import input_files
from phystour.read.sources.origins import read_sources
from phystour.read.template import config_text
from phystour.settings.config import Config
from phystour.settings.reading import ReadSettings

B_NAMES = ["C7", "C9", "C10", "C7P", "C9P", "C10P", "chi2", "CL"]
EXPERIMENTS = "published/metadata_samept_data_CT14HERA2NNLO.dat"
GWTC = "formats/gwtc/GW170817_GWTC-1.hdf5"
FERMI = "formats/astropy/gll_psch_v13.fit.gz"
DES = "formats/cobaya/DES_shear"
PLANCK = "formats/montepython/2019-01-24_200000_"
LOW_SPIN, HIGH_SPIN = (f"IMRPhenomPv2NRT_{spin}Spin_posterior" for spin in ("low", "high"))

# Source, options, rows used, column, weighted mean as the README prints it.
CHECK_VALUES = [
    ("published/posterior_samples.csv", {}, 9998, "time", "1180097253.01744"),
    ("published/bAnomalies.csv", {"columns": {"names": B_NAMES}}, 78, "C9", "-1.0030199"),
    ("formats/text/Parametrized-EoS_maxmass_posterior_samples.dat", {}, 2396, 0, "1.475007"),
    (DES, {"burn_in": 0}, 8640, "omegam", "0.2649953"),
    (DES, {"burn_in": 0.3}, 6048, "omegam", "0.267533"),
    (PLANCK, {"burn_in": 0}, 3998, "H0", "67.7179602"),
    (PLANCK, {"burn_in": 0.3}, 2798, "H0", "67.6949434"),
    ("formats/polychord/pc", {}, 1499, "x2", "0.101142"),
    (GWTC, {"table": LOW_SPIN}, 8078, "luminosity_distance_Mpc", "38.436949"),
    ("formats/bilby/cwinpy_pe_H1L1V1_J0737-3039A_result.hdf5", {}, 1000, "h0", "6.2002985e-27"),
    ("formats/bilby/GRB070809_result.json", {}, 946, "alpha_1", "-3.7965477"),
    ("formats/pesummary/posterior_samples.h5", {}, 138_528, "m", "-0.946105"),
    ("formats/emcee/mcmc_backend.h5", {}, 45, 0, "94.76589557"),
    ("formats/cmdstan/logistic_output_3.csv", {}, 400, "beta.1", "1.345767"),
    ("formats/arviz/centered_eight.nc", {}, 2000, "mu", "4.171372"),
    (FERMI, {"table": 1, "columns": {"use": "Signif_*"}}, 1556, "Signif_Avg", "10.332736"),
    ("formats/root/uproot-Zmumu.root", {}, 2304, "M", "80.205934"),
    ("formats/numpy/chain.npy", {}, 1000, 0, "13.99081088"),
    ("formats/numpy/H0_vp_posSamples_NRTv2.npz", {}, 9984, "H0", "66.26115"),
]
# With no settings, each file gives rows read × coordinates, or a refusal with these words.
DEFAULTS = {
    "published/pdfsense.rda": (2808, 56),
    EXPERIMENTS: "no numeric columns",
    "published/samples.csv": (2538, 6),
    "published/posterior_samples.csv": (9998, 15),
    "published/ngc2323_data.fits": (16_368, 10),
    "published/bAnomalies.csv": "Line 1 .* 7 names, but line 2 has 8 fields.*columns.names",
    "formats/text/*": (2396, 9),
    "formats/cobaya/*": (8640, 22),
    "formats/montepython/*": (3998, 26),
    "formats/polychord/*": (1500, 5),
    "formats/multinest/*": r"effective sample size is 1\.0",
    GWTC: "highSpin_posterior, .*highSpin_prior, .*lowSpin_posterior and .*lowSpin_prior.*'table'",
    "formats/bilby/*.hdf5": (1000, 4),
    "formats/bilby/*.json": (946, 8),
    "formats/pesummary/*": (138_528, 3),
    "formats/emcee/*": (45, 3),
    "formats/cmdstan/*": (400, 2),
    "formats/arviz/*": (2000, 10),
    "formats/astropy/*-result.*": "1 usable row",
    "formats/astropy/gdr2_sm.fits": (1000, 21),
    FERMI: "several tables: LAT_Point_Source_Catalog, .*'table'",
    "formats/root/*": (2304, 15),
    "formats/numpy/*.npy": (1000, 15),
    "formats/numpy/*.npz": (9984, 2),
}


def mean(data, column):
    values = data.values.iloc[:, column] if isinstance(column, int) else data.values[column]
    return values.iloc[0] + np.average(values - values.iloc[0], weights=data.weights)


@pytest.mark.parametrize(("source", "options", "rows", "column", "printed"), CHECK_VALUES)
def test_check_value(shared_data, source, options, rows, column, printed):
    data = load(shared_data / source, **options)
    digits, _, exponent = printed.partition("e")
    last_place = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    assert mean(data, column) == pytest.approx(float(printed), abs=last_place, rel=0)
    assert data.account.rows_used == rows
    assert data.account.rows_read == rows + sum(data.account.rows_left_out.values())


@pytest.mark.parametrize(("source", "options"), [case[:2] for case in CHECK_VALUES])
def test_the_first_rows_name_every_column(shared_data, source, options):
    settings = ReadSettings(source=shared_data / source, **options)
    check_columns(settings, read_sources(settings, {}).table.columns)
    with pytest.raises(InputError, match="Unknown column 'no such'"):
        check_columns(settings, ["no such"])


def test_no_file_is_left_untested(shared_data):
    tested = {file for pattern in DEFAULTS for file in shared_data.glob(pattern)}
    assert tested == {file for file in shared_data.glob("*/**/*") if file.is_file()}


@pytest.mark.parametrize(("pattern", "expected"), DEFAULTS.items())
def test_any_file_with_no_settings(shared_data, pattern, expected):
    for file in shared_data.glob(pattern):
        if isinstance(expected, str):
            with pytest.raises(InputError, match=expected):
                load(file)
        else:
            data = load(file)
            assert (data.account.rows_read, len(data.columns)) == expected
            assert np.isfinite(data.values.to_numpy()).all()
            assert str(shared_data) not in repr(data.account)


@pytest.mark.parametrize("source", [DES, PLANCK, "formats/polychord/pc", "formats/cmdstan"])
def test_the_listed_inputs_are_all_that_is_read(shared_data, tmp_path, source):
    files = input_files(ReadSettings(source=shared_data / source))
    for file in files:
        (tmp_path / file.name).symlink_to(file)
    whole, listed = load(shared_data / source), load(tmp_path / files[0].name)
    pd.testing.assert_frame_equal(listed.values, whole.values)
    assert (listed.metadata, listed.account) == (whole.metadata, whole.account)


@pytest.mark.parametrize("source", [DES, GWTC, FERMI, "published/bAnomalies.csv"])
def test_init_prints_a_config_that_loads(shared_data, source):
    text = config_text(shared_data / source)
    (dataset,) = yaml.safe_load(text)["datasets"].values()
    Config.model_validate(yaml.safe_load(text))
    assert len(load(dataset.pop("source"), **dataset).columns) > 5
    assert ("CHECK THIS" in text) == (source != DES)


def test_pdfsense_by_experiment_type(shared_data):
    names = {1: "DIS", 2: "VBP", 5: "jets"}
    data = load(shared_data / "published/pdfsense.rda", group={"column": "Type", "names": names})
    assert data.columns == [f"X{number}" for number in range(1, 57)]
    assert set(data.labels) == {"InFit", "Type", "ID", "pt", "x", "mu"}
    assert data.groups.names == ["DIS", "VBP", "jets"]
    assert np.bincount(data.groups.codes).tolist() == [1261, 634, 913]
    # Sorted by experiment, it looks autocorrelated; it is no chain.
    assert (data.sampling.kind, data.sampling.effective_rows) == ("counts", 2808)
    variances = np.linalg.eigvalsh(np.cov(data.values.T))
    assert variances[-6:].sum() / variances.sum() == pytest.approx(0.5542, abs=5e-5)


def test_pdfsense_jets_by_experiment_name(shared_data):
    data = load(
        shared_data / "published/pdfsense.rda",
        columns={"use": ["X1:X56"]},
        where="Type == 5",
        group={"column": "ID", "names_from": shared_data / EXPERIMENTS},
    )
    assert data.values.shape == (913, 56)
    named = np.array(data.groups.names)[data.groups.codes]
    assert set(named[data.labels["ID"] == 504]) == {"cdf2jtCor2"}


def test_b_anomalies_within_one_sigma(shared_data):
    path = shared_data / "published/bAnomalies.csv"
    data = load(path, columns={"names": B_NAMES}, group="chi2 < min(chi2) + 7.04")
    chi2 = np.loadtxt(path, delimiter=",", skiprows=1)[:, 6]
    assert data.columns == B_NAMES[:6]
    assert (data.labels["CL"] == 68).sum() == 34
    assert np.array_equal(data.groups.codes == 0, chi2 < chi2.min() + 7.04)
    assert data.groups.derived


def test_black_hole_angles_are_periodic(shared_data):
    metadata = load(shared_data / "published/posterior_samples.csv").metadata
    periods = {name: one.period for name, one in metadata.items() if one.period}
    assert periods == {"ra": 2 * np.pi, "phi_jl": 2 * np.pi, "psi": np.pi}


def test_gaia_excess_noise(shared_data):
    data = load(shared_data / "published/ngc2323_data.fits")
    noise = data.values["astrometric_excess_noise_sig"]
    assert ((noise > 1e-4).sum(), round(noise.max())) == (7323, 4394)
    assert data.metadata["parallax"].unit == "mas"


def test_gaia_gaps_cost_columns_before_rows(shared_data):
    data = load(shared_data / "formats/astropy/gdr2_sm.fits")
    assert data.account.rows_used >= 900
    assert data.dropped["radial_velocity"] == "no value in 996 rows"
    assert data.labels["source_id"].dtype == np.int64


def test_one_gaia_row_in_three_formats(shared_data):
    fits, *others = (
        read_sources(ReadSettings(source=file), {}).table
        for file in sorted(
            shared_data.glob("formats/astropy/*-result.*"), key=lambda f: f.suffix[1] != "f"
        )
    )
    assert len(others) == 2
    for other in others:
        assert list(other.columns) == list(fits.columns)
        for name in ("ra", "dec", "parallax", "phot_g_mean_mag"):
            assert other.columns[name][0] == pytest.approx(fits.columns[name][0], rel=1e-7)
        assert other.metadata["parallax"].unit == "mas"


def test_cobaya_labels_bounds_and_sample_size(shared_data):
    data = load(shared_data / DES, burn_in=0)
    metadata = data.metadata["omegam"]
    assert (metadata.label, metadata.lower, metadata.upper) == (r"$\Omega_\mathrm{m}$", 0.1, 0.9)
    assert data.weights.sum() == 55_203
    assert 140 < data.sampling.effective_rows < 220
    assert "R-hat" in inspect_text(shared_data / DES)


def test_planck_burn_in_is_found(shared_data):
    data = load(shared_data / PLANCK)
    raw = load(shared_data / PLANCK, burn_in=0).labels["minuslogpost"]
    assert np.ptp(data.labels["minuslogpost"]) < 30 < 100 < np.ptp(raw)
    assert data.account.rows_used > 0.6 * data.account.rows_read


def test_montepythons_labels_say_what_its_scaled_columns_hold(shared_data):
    data = load(shared_data / PLANCK)
    assert data.values["A_s"].mean() == pytest.approx(2.1, rel=0.1)
    assert data.metadata["A_s"].label == "$10^{9}A_{s }$"
    assert data.metadata["x3"].label == "$ln10^{10}A_{s }$"


def test_two_gwtc_posteriors_side_by_side(shared_data):
    data = load(shared_data / GWTC, table=[LOW_SPIN, HIGH_SPIN])
    assert data.groups.names == [LOW_SPIN, HIGH_SPIN]
    assert np.bincount(data.groups.codes)[0] == 8078
    assert data.dropped["right_ascension"].startswith("constant")


def test_bilby_repeats_become_weights(shared_data):
    data = load(next(shared_data.glob("formats/bilby/*.hdf5")))
    assert (len(data.values), data.weights.sum()) == (1000 - 78, 1000)
    assert data.sampling.chains is None
