import numpy as np
import pandas as pd
import pytest

from phystour import InputError, fit_mixture, load
from phystour.density.results import Densities
from phystour.present.sentences.density import describe
from staged import analysed

GAIA, COLUMN = "published/ngc2323_data.fits", "astrometric_excess_noise_sig"


def run(source, density=True, **options):
    return analysed(source, density=density, **options).result("density", Densities)


def test_gaia_needs_no_settings(shared_data):
    found = run(shared_data / GAIA)
    mixture, curve = found.mixtures[COLUMN], found.estimates[COLUMN].curve
    assert mixture.excluded_by_reason == {"zero": 8130, "rounding residue": 915}
    assert [one.family for one in mixture.components] == ["normal", "lognormal", "lognormal"]
    assert (mixture.components[0].mean, mixture.components[0].sd) == pytest.approx((0, 1), abs=0.1)
    assert mixture.bic <= 28_445
    assert curve.grid[0] > np.log(1e-5)
    assert curve.grid[curve.density.argmax()] == pytest.approx(0, abs=0.3)
    assert curve.at(2.1) > curve.at(1.5) > curve.at(3.5)


@pytest.mark.parametrize("seed", range(3))
def test_gaia_with_unit_noise(seed, shared_data):
    x = load(shared_data / GAIA).margin(COLUMN)[0]
    noise = {"family": "normal", "mean": 0, "sd": 1}
    mixture = fit_mixture(x, components=[noise, "lognormal", "lognormal"], seed=seed)
    assert mixture.bic <= 28_442
    assert mixture.components[0].weight == pytest.approx(0.64, abs=0.03)


def test_memberships_belong_to_their_input_rows_despite_gaps(rng):
    bright = 1.0 * (rng.random(600) < 0.4)
    frame = pd.DataFrame({"flux": rng.lognormal(8 * bright, 0.5), "other": rng.normal(size=600)})
    frame.loc[:29, "other"], frame.loc[40, "flux"], frame.loc[50, "flux"] = np.nan, 0, np.nan
    results = analysed(frame, density={"flux": {"components": 2}})
    found = results.result("density", Densities)
    assert (found.estimates["flux"].rows, found.mixtures["flux"].excluded) == (598, 1)
    table = results.table("density", "memberships").set_index("row").dropna()
    assert sorted(set(range(1, 601)) - set(table.index)) == [41, 51]
    assert table["flux: component 2"].to_numpy() == pytest.approx(bright[table.index - 1], abs=1e-3)
    assert table.sum(axis=1).to_numpy() == pytest.approx(1)


def test_many_wide_and_multimodal_columns_give_few_findings(rng):
    spans = np.linspace(5, 12, 20)
    values = rng.lognormal(spans * rng.integers(2, size=(300, 20)), 0.5)
    found = run(pd.DataFrame(values).add_prefix("f"))
    assert len(found.mixtures) == 3
    assert set(found.mixtures) < {"f15", "f16", "f17", "f18", "f19"}
    assert len(found.modes) > 15
    assert len(describe(found)) == 8
    assert "columns span decades" in found.notes[0]


def test_modes_of_a_logarithm_count_the_zeros_that_their_shares_omit(rng):
    flux = rng.lognormal(rng.choice([0, 6], 600), 0.5) * (np.arange(600) % 3 > 0)
    frame = pd.DataFrame({"flux": flux, "x": rng.normal(size=600)})
    (finding,) = describe(run(frame, {"x": {"mixture": False}}))
    assert finding.sentence.endswith("The test leaves out 200 rows.")


def test_plain_columns_give_no_findings_and_still_both_files(rng):
    results = analysed(pd.DataFrame(rng.normal(size=(500, 8))).add_prefix("x"), density=True)
    assert results.result("density", Densities) == Densities({}, {}, [], [])
    assert results.table("density", "memberships").shape == (0, 1)


def test_an_angle_peaked_at_the_boundary_is_one_mode(rng):
    angle = rng.vonmises(0, 3, 2000) % (2 * np.pi) + 2 * np.pi * (rng.random(2000) < 0.05)
    frame = pd.DataFrame({"angle": angle, "x": rng.normal(size=2000)})
    found = run(frame, {"angle": {}}, columns={"periodic": ["angle"]})
    curve = found.estimates["angle"].curve
    assert found.modes == []
    assert np.cos(curve.grid[curve.density.argmax()]) > 0.97
    assert curve.density[0] == pytest.approx(curve.density[-1])
    assert "angle has more than one mode" in describe(run(frame))[0].sentence


def test_the_domain_never_silently_drops_negative_values(rng):
    frame = pd.DataFrame({"shift": rng.normal(2, 1, 500), "mass": rng.lognormal(size=500)})
    density = {name: {"mixture": False} for name in ("shift", "mass", "spin")}
    found = run(frame.assign(spin=rng.random(500)), density, columns={"bounds": {"spin": [0, 1]}})
    assert [one.measure for one in found.estimates.values()] == ["x", "ln x", "x"]
    assert found.estimates["spin"].curve.grid[[0, -1]].tolist() == [0, 1]


def test_a_misspelt_column_is_named(rng):
    with pytest.raises(InputError, match="Did you mean 'mass'"):
        run(pd.DataFrame({"mass": rng.random(50), "x": rng.random(50)}), {"mas": {}})
