"""All that a default analysis says of tables that invite a false statement."""

import numpy as np
import pytest

import phystour
from cases import simulated
from phystour.jobs.config_file import read_config_file
from phystour.jobs.layout import EXAMPLES


def kinds_found(make, seed):
    table = make(np.random.default_rng(seed))
    return sorted(finding.kind for finding in phystour.analyse(table, seed=seed).findings)


@pytest.mark.parametrize(
    "make",
    [
        simulated.two_runs,
        simulated.flagged_chain,
        simulated.slow_chain,
        simulated.flat_walkers,
        simulated.one_population,
    ],
)
def test_nothing_is_found(make):
    """One table in thirty has a false finding by design, so one among three is allowed."""
    found = [kinds_found(make, seed) for seed in (1, 2, 3)]
    assert found.count([]) >= 2, found


def test_a_shape_in_a_labelled_chain_is_still_found():
    def bent(rng):
        table = simulated.two_runs(rng)
        return table.assign(p1=table.p0**2 + 0.1 * table.p1)

    assert {"view", "relation"} & set(kinds_found(bent, 1))


def test_two_posteriors_give_no_finding_that_only_repeats_them(shared_data):
    chains = shared_data.parent / "known" / "chains"
    result = phystour.analyse({"DES": chains / "DES", "Planck": chains / "Planck18TTTEEE"})
    first, *others = result.findings
    assert (first.kind, set(first.columns)) == ("tension", {"sigma8", "omegam"})
    assert not {one.kind for one in others} & {"modes", "mixture", "clusters", "view", "groups"}
    assert list(result.summary["runs"]) == ["DES", "Planck"]
    assert result.summary["runs"]["DES"] == result.runs["DES"].summary


def test_a_notebook_sets_aside_what_the_workflow_does(shared_data):
    result = phystour.analyse(shared_data / "formats" / "cobaya" / "DES_shear")
    assert "YHe" in result.summary["set_aside"] or "ombh2" in result.summary["set_aside"]
    assert not any({"YHe", "ombh2"} <= set(view.drivers) for view in result.views)


@pytest.mark.parametrize("has_stray", [False, True])
def test_a_far_cluster_is_not_told_again_as_outliers(has_stray):
    values = np.random.default_rng(0).normal(size=(1500, 4))
    values[:100, 0] += 30
    values[-1, 1] += 40 * has_stray
    result = phystour.analyse(simulated.frame(values), pursue=False)
    assert len(result.clusters) == 2
    assert len(result.outliers) > 0
    assert ("outliers" in {finding.kind for finding in result.findings}) == has_stray


@pytest.mark.parametrize(
    ("name", "kind"),
    [("hidden_spiral", "view"), ("neutron_stars", "relation"), ("fit_residuals", "residuals")],
)
def test_the_default_example_shows_what_it_planted(name, kind):
    keys = read_config_file(EXAMPLES["simulated"])["datasets"][name]
    findings = phystour.analyse(keys.pop("source"), **keys).findings
    assert kind in {finding.kind for finding in findings[:2]}
