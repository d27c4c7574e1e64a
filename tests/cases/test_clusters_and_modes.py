"""Counts of clusters, modes and mixtures on tables that invite a wrong one."""

import numpy as np
import pandas as pd
import pytest

import phystour
from cases import simulated
from phystour.clusters import fitting
from phystour.clusters.result import Clusters
from phystour.density.results import Densities
from phystour.present.sentences import clusters, density
from phystour.simulate.physics import excess_noise
from staged import drawn_figures, run_stage


class Found:
    """The two stages with default settings."""

    def __init__(self, source, **options):
        self.results = run_stage("clusters", True, source, density=True, **options)
        self.clusters = self.results.optional("clusters", Clusters)
        self.densities = self.results.optional("density", Densities)
        self.count = len(self.clusters.clusters)
        self.peaks = {modes.column: modes.peaks for modes in self.densities.modes}
        self.findings = clusters.describe(self.clusters) + density.describe(self.densities)
        self.kinds = {finding.kind for finding in self.findings}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def as_sources(tmp_path):
    def write(frames):
        paths = [tmp_path / f"run{number}.csv" for number in range(len(frames))]
        for frame, path in zip(frames, paths, strict=True):
            frame.to_csv(path, index=False)
        return paths

    return write


@pytest.mark.parametrize("count", [1, 4, 5, 6, 20])
def test_blobs_in_a_row_are_as_many_as_their_modes(rng, count):
    found = Found(simulated.blobs_in_a_row(rng, count))
    assert found.count == count
    assert found.peaks.get("p0", [0]) == pytest.approx(10 * np.arange(count), abs=1)


def test_blobs_along_one_of_many_columns(rng):
    noise = pd.DataFrame(rng.normal(size=(4000, 25))).add_prefix("noise")
    found = Found(noise.join(simulated.blobs_in_a_row(rng)))
    assert (found.count, found.clusters.columns) == (4, ["p0"])


def test_twenty_blobs(rng):
    assert Found(simulated.twenty_blobs(rng)).count == 20


def test_no_count_is_given_at_the_cap(rng, monkeypatch):
    monkeypatch.setattr(fitting, "MAX_PIECES", 12)
    found = Found(simulated.twenty_blobs(rng))
    assert "clusters" not in found.kinds
    assert "more clusters than can be counted" in found.clusters.notes[0]


def test_no_count_is_given_below_that_of_the_modes(rng):
    found = Found(simulated.frame(simulated.ring(rng, 3000) + rng.choice([0, 5], (3000, 1))))
    assert len(found.peaks["p0"]) == 4
    assert "clusters" not in found.kinds
    assert "has more modes than" in found.clusters.notes[0]


def wave(rng):
    along = rng.uniform(0, 3, 3000)
    return simulated.frame(rng.normal(np.c_[along, np.sin(2 * np.pi * along)], 0.04))


def spiral(rng):
    angle = rng.uniform(0, 6 * np.pi, 3000)
    return simulated.frame(rng.normal(angle * [np.cos(angle), np.sin(angle)], 0.2).T)


def sparse_helix(rng):
    return simulated.helix(rng)[:500]


@pytest.mark.parametrize("make", [simulated.helix, sparse_helix, wave, spiral])
def test_a_continuous_curve_has_no_clusters(rng, make):
    found = Found(make(rng))
    assert (found.count, found.clusters.notes) == (1, [])


def test_a_broken_curve_has_clusters(rng):
    along = rng.uniform(0, 1, 3000) + rng.choice([0, 1.5], 3000)
    assert Found(simulated.frame(rng.normal(np.c_[along, along**2], 0.03))).count == 2


def test_one_skewed_population_is_fitted_but_is_no_finding(rng):
    found = Found(simulated.one_population(rng))
    assert len(found.densities.mixtures["L"].components) > 1
    assert "may be one skewed" in found.densities.mixtures["L"].notes[-1]
    assert found.findings == []


def test_excess_noise_is_a_mixture(rng):
    assert "mixture" in Found(excess_noise(12_000, rng)).kinds


def test_gaias_excess_noise_is_a_mixture(shared_data):
    used = {"use": ["astrometric_excess_noise_sig"]}
    assert "mixture" in Found(shared_data / "published/ngc2323_data.fits", columns=used).kinds


def test_des_and_planck_are_no_modes_or_clusters(shared_data, require):
    chains = shared_data.parent / "known" / "chains"
    require(chains.is_dir(), "the chains in ../shared/known")
    found = Found([chains / "DES", chains / "Planck18TTTEEE"])
    assert found.findings == []


def fluxes(rng, centres, rows=400):
    return pd.DataFrame(
        {"flux": rng.lognormal(rng.choice(centres, rows), 0.5), "other": rng.normal(size=rows)}
    )


@pytest.mark.parametrize(
    ("centres", "rows", "kinds"),
    [
        ([[0], [7]], 400, set()),
        ([[0, 7], [0, 7]], 400, {"clusters", "modes", "mixture"}),
        ([[0, 7], [7]], 400, {"clusters", "modes", "mixture"}),
        ([[0, 7]] * 15, 40, {"clusters", "modes", "mixture"}),
    ],
    ids=["one each", "both in each", "both in one", "many small parts"],
)
def test_a_finding_must_say_more_than_the_sources(as_sources, rng, centres, rows, kinds):
    sources = as_sources([fluxes(rng, own, rows) for own in centres])
    assert Found(sources, columns={"log": ["flux"]}).kinds == kinds


@pytest.mark.parametrize("start", [0, -np.pi])
def test_an_angle_is_stated_in_the_range_that_it_was_given_in(rng, start):
    centres = start + np.array([0.9, 5.6])
    angle = start + (rng.normal(rng.choice(centres, 1000), 0.15) - start) % (2 * np.pi)
    frame = pd.DataFrame({"angle": angle, "x": rng.normal(size=1000)})
    found = Found(frame, columns={"periodic": ["angle"]})
    assert found.peaks["angle"] == pytest.approx(centres, abs=0.1)
    means = sorted(cluster.means["angle"] for cluster in found.clusters.clusters)
    assert means == pytest.approx(centres, abs=0.1)
    (captioned,) = drawn_figures(found.results, "density")
    ticks = [
        float(one.get_text().replace("−", "-"))
        for one in captioned.figure.axes[0].get_xticklabels()
    ]
    assert len(ticks) > 2
    assert start <= min(ticks) < max(ticks) < start + 2 * np.pi


@pytest.mark.parametrize("name", ["two_runs", "flagged_chain", "slow_chain", "flat_walkers"])
def test_a_chain_on_one_gaussian_has_no_finding(rng, name):
    assert Found(getattr(simulated, name)(rng)).findings == []


def test_codes_for_missing_values_are_no_modes(case_files):
    assert Found(case_files / "sentinels.csv").findings == []
    assert Found(case_files / "sentinels.csv", columns={"missing": False}).findings != []


def test_a_derived_sum_keeps_its_two_modes(rng):
    found = Found(simulated.derived_sum(rng))
    assert found.peaks == {"b": pytest.approx([0, 6], abs=0.4)}
    assert found.count == 2


def test_fit_mixture_keeps_negative_values(case_files):
    table = pd.read_csv(case_files / "signed_mixture.csv")
    found = phystour.fit_mixture(table.x, table.weight)
    fitted = np.array([[one.weight, one.mean, one.sd] for one in found.components])
    assert fitted == pytest.approx(np.array([[0.27, -1.98, 0.51], [0.73, 2.06, 0.96]]), abs=0.01)
    assert (found.measure, found.excluded, found.only_a_fit) == ("x", 0, False)
    assert phystour.fit_mixture(table.x, table.weight, domain="log").excluded == 287


@pytest.mark.parametrize(
    ("name", "turn", "start"),
    [("jet_phi", 2 * np.pi, -np.pi), ("RA", 360, 0), ("lon", 360, -180), ("phase", 1, 0)],
)
def test_one_peak_across_the_seam_of_an_angle_is_one_peak(rng, name, turn, start):
    angle = start + rng.vonmises(0.2, 3, 800) * turn / (2 * np.pi) % turn
    table = pd.DataFrame({name: angle, "x": rng.normal(size=800)})
    assert phystour.load(table).metadata[name].period == turn
    assert not {"modes", "clusters"} & {one.kind for one in phystour.analyse(table).findings}


@pytest.mark.parametrize(("name", "span"), [("efficiency", 1), ("phi", 5), ("theta", np.pi)])
def test_other_columns_with_crowded_ends_do_not_wrap(rng, name, span):
    table = pd.DataFrame({name: span * rng.beta(0.4, 0.4, 800), "x": rng.normal(size=800)})
    assert not any(one.period for one in phystour.load(table).metadata.values())


@pytest.mark.parametrize("steps", [4, 7, 12])
def test_the_last_steps_of_a_logarithmic_grid_are_no_outliers(steps):
    axes = {"a": np.linspace(0, 1, 12), "b": np.logspace(-3, 1, steps), "c": [1, 2, 5, 10, 20, 50]}
    grid = pd.MultiIndex.from_product(axes.values(), names=list(axes)).to_frame(index=False)
    assert not phystour.analyse(grid).findings
    grid.loc[100, "a"] = 30
    assert "outliers" in {one.kind for one in phystour.analyse(grid).findings}
