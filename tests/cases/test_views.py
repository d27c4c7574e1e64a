"""Views that were once reported, and are false or no discovery."""

import numpy as np
import pandas as pd
import pytest

from cases import simulated
from phystour.present.sentences.views import describe
from phystour.projection.views import Views
from staged import run_stage


def views_of(source, index="entropy", relations=False, count=3, **options):
    search = {"indexes": [index], "views": count, "effort": 0.3}
    return run_stage("views", search, source, relations=relations, **options).result("views", Views)


def kinds(result):
    return [finding.kind for finding in describe(result)]


def generators(count):
    return map(np.random.default_rng, range(1, count + 1))


def rarely(results):
    """A valid test passes a null table one time in fifty, so one among a few is allowed."""
    return sum("view" in kinds(one) or "groups" in kinds(one) for one in results) <= 1


@pytest.mark.parametrize("relations", [True, False])
def test_a_derived_sum_makes_no_view(relations):
    results = [views_of(simulated.derived_sum(rng), relations=relations) for rng in generators(4)]
    assert rarely(results)


def test_a_ring_beside_a_derived_sum_is_named_by_its_own_columns():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(800, 5)), columns=list("abcde"))
    table[["a", "b"]] = simulated.ring(rng, 800)
    [finding] = describe(views_of(table.eval("total = a + c - d").round(3)))
    assert "in the plot of b against a" in finding.sentence


def test_groups_differ_only_in_the_column_that_matters():
    for rng in generators(5):
        [finding] = describe(views_of(simulated.group_driver(rng), "overlap", group="type"))
        assert "differ mainly in mass (" in finding.sentence


@pytest.mark.parametrize("how", ["spread", "correlation", "shape"])
def test_groups_that_differ_in_other_ways_than_by_a_mean_name_their_columns(how):
    rng = np.random.default_rng(0)
    table = simulated.group_driver(rng).assign(mass=rng.normal(size=2_000))
    changed = {
        "spread": table[["a", "b"]] * 3,
        "correlation": table[["a", "b"]] @ np.array([[1, 0.95], [0, 0.31]]),
        "shape": simulated.ring(rng, 2_000) * 2**0.5,
    }[how]
    table[["a", "b"]] = np.where(table[["type"]] == 1, changed, table[["a", "b"]])
    assert set(views_of(table, "overlap", group="type").views[0].drivers) == {"a", "b"}


def test_a_spherical_t_has_heavy_tails_and_no_view():
    results = [views_of(simulated.student(rng)) for rng in generators(3)]
    assert rarely(results)
    told = [describe(result)[0].sentence for result in results]
    assert sum("heavy tails in every direction" in sentence for sentence in told) >= 2


@pytest.mark.parametrize("kind", ["Gaussian", "each by itself", "log-normal", "half of them"])
def test_other_tails_are_not_heavy_in_every_direction(kind):
    rng = np.random.default_rng(0)
    normal = rng.normal(size=(3_000, 4))
    table = {
        "Gaussian": normal,
        "each by itself": rng.standard_t(4, (3_000, 4)),
        "log-normal": np.exp(normal + rng.normal(size=(3_000, 1))),
        "half of them": np.c_[normal[:, :2], simulated.student(rng).iloc[:, :2] ** 3],
    }[kind]
    assert not views_of(simulated.frame(table)).heavy_tails


@pytest.mark.parametrize("has_ring", [False, True])
def test_a_view_of_two_sources_must_show_more_than_the_sources(tmp_path, has_ring):
    rng, paths = np.random.default_rng(0), [tmp_path / "wide.csv", tmp_path / "narrow.csv"]
    for path, shift, spread in zip(paths, (0, 4), (1, 0.3), strict=True):
        values = rng.normal(shift, spread, (1_000, 5))
        values[:, :2] = simulated.ring(rng, 1_000) if has_ring else values[:, :2]
        simulated.frame(values).to_csv(path, index=False)
    findings = describe(views_of(list(map(str, paths))))
    assert len(findings) == has_ring
    assert all("p1 against p0" in finding.sentence for finding in findings)


def test_two_posteriors_differ_and_make_no_view(shared_data, require):
    chains = shared_data.parent / "known" / "chains"
    require(chains.is_dir(), "the chains in ../shared/known")
    source = [str(chains / "DES"), str(chains / "Planck18TTTEEE")]
    assert kinds(views_of(source, relations=True)) == []
    assert kinds(views_of(source, "overlap", relations=True)) == ["groups"]


@pytest.mark.parametrize(
    ("case", "index"),
    [
        ("two_runs", "entropy"),
        ("two_runs", "overlap"),
        ("flagged_chain", "entropy"),
        ("slow_chain", "entropy"),
        ("flat_walkers", "entropy"),
    ],
)
def test_chains_of_a_gaussian_make_no_view(case, index):
    options = {"group": "sampler"} if case == "two_runs" else {}
    assert rarely(
        views_of(getattr(simulated, case)(rng), index, **options) for rng in generators(3)
    )


def test_a_chain_that_is_too_short_says_so():
    [view] = views_of(simulated.slow_chain(np.random.default_rng(0))).views
    assert "too few independent rows" in view.verdict


def test_a_ring_in_a_long_chain_is_found():
    chain = simulated.chain(np.random.default_rng(0), 10_000, 4, 0.9)
    chain[:, :2] /= np.linalg.norm(chain[:, :2], axis=1, keepdims=True) ** 0.9
    assert kinds(views_of(simulated.frame(chain))) == ["view"]


def test_a_column_with_no_share_is_not_named(shared_data):
    source = shared_data / "published" / "posterior_samples.csv"
    options = {"columns": {"drop": ["m2", "chi_eff"]}, "preparation": {"scale": "range"}}
    result = views_of(source, "splines", count=1, **options)
    assert set(result.views[0].drivers) <= {"time", "ra", "dec"}
    assert "A corner plot shows it too." in describe(result)[0].sentence


def test_published_views_name_columns_that_matter_and_beat_their_pairs(shared_data):
    periodic = {"ra": "2pi", "phi_jl": "2pi", "psi": "pi"}
    source = shared_data / "published" / "posterior_samples.csv"
    result = views_of(source, relations=True, columns={"periodic": periodic})
    findings = {finding.figure: finding for finding in describe(result)}
    assert {view.is_pair for view in result.views if view.significant} == {True, False}
    for view in result.views:
        assert min(view.drivers.values()) >= 0.01
        assert view.is_pair == (view.best_pair.value >= 0.9 * view.value)
        if finding := findings.get(f"view-{view.name}"):
            assert view.is_pair == ("corner plot shows it too" in finding.sentence)
            assert finding.strength <= 0.3 if view.is_pair else finding.strength > 0.3
