"""Who constrains which direction, on tables where that was planted."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import phystour
from phystour.core.storage import to_plain
from phystour.jobs.config_file import read_config_file
from phystour.jobs.layout import EXAMPLES
from phystour.present.sentences.residuals import describe, summary_entries
from phystour.residuals.directions import find_directions
from phystour.residuals.stage import rank_residuals
from phystour.simulate.physics import fit_residuals

KINDS = ["deep inelastic", "vector boson", "jets"]
KEYS = {"kind": "residuals", "group": "kind", "columns": {"labels": ["x"]}}
SLOW = ("pursue", "embed", "animate", "outliers", "clusters", "density", "overview", "relations")


def simulated(seed):
    return fit_residuals(900, np.random.default_rng(seed))


def ranked(table, **keys):
    return rank_residuals(phystour.load(table, **KEYS | keys), seed=0)


def ends(table):
    return {frozenset(one.columns) for one in find_directions(table)}


@pytest.mark.parametrize("seed", range(6))
def test_each_kind_is_first_in_its_own_plane(seed):
    # The simulation's first draw makes the planes.
    planes = np.linalg.qr(np.random.default_rng(seed).standard_normal((12, 6)))[0].T
    planes = dict(zip(KINDS, planes.reshape(3, 2, 12), strict=True))
    result = ranked(simulated(seed))
    kinds, experiments = result.rankings
    assert [one.name for one in result.directions] == [f"e{n}" for n in range(1, 13)]
    assert (experiments.label, len(experiments.experiments)) == ("experiment", 9)
    for one in kinds.experiments:
        assert one.dominated == 2
        assert one.combination_shares.min() > 0.95
        assert np.linalg.norm(one.combinations @ planes[one.name].T, axis=1).min() > 0.95
    assert sum(one.shares for one in kinds.experiments) == pytest.approx(np.ones(12))


@pytest.mark.parametrize("seed", range(3))
def test_along_a_planted_direction_its_kind_leads(seed):
    planted = np.linalg.qr(np.random.default_rng(seed).standard_normal((12, 6)))[0]
    table = simulated(seed)
    turned = pd.DataFrame(table.filter(like="_up").to_numpy() @ planted).add_prefix("d")
    result = ranked(turned.assign(kind=table.kind, x=table.x))
    assert result.rankings[0].leading == list(np.repeat(KINDS, 2))


def test_none_stands_out_when_the_labels_are_shuffled():
    quiet = 0
    for seed in range(8):
        table, rng = simulated(seed), np.random.default_rng(seed)
        # One kind holds most points, and so most of every direction.
        table["kind"] = rng.choice(KINDS, len(table), p=[0.7, 0.2, 0.1])
        table["experiment"] = rng.permutation(table.experiment)
        findings = describe(ranked(table))
        quiet += len(findings) == 2 and all("none stands out" in one.sentence for one in findings)
    assert quiet >= 7


def test_the_ends_are_found_in_any_order_and_under_any_name():
    table = simulated(0).filter(regex="^e\\d")
    pairs = {frozenset({f"e{n}_up", f"e{n}_down"}) for n in range(1, 13)}
    assert ends(table) == ends(table.sample(frac=1, axis=1, random_state=0)) == pairs
    halves = pd.concat([table.filter(like="up"), table.filter(like="down")], axis=1)
    numbered = halves.set_axis([f"X{n}" for n in range(24)], axis=1)
    assert ends(numbered) == {frozenset({f"X{n}", f"X{n + 12}"}) for n in range(12)}
    assert {len(one) for one in ends(table.filter(like="up"))} == {1}


def test_a_bent_eigenvector_is_paired_by_its_place_and_other_columns_are_not():
    table = simulated(0).filter(regex="^e\\d")
    table["e3_down"] = table.e3_up * 0.5
    table[["alpha_s", "m_c"]] = np.random.default_rng(0).normal(size=(len(table), 2))
    found = find_directions(table)
    assert [one.name for one in found] == [*(f"e{n}" for n in range(1, 13)), "alpha_s", "m_c"]
    assert [one.name for one in found if not one.is_linear] == ["e3"]


def test_a_point_is_named_without_the_labels_that_were_left_out():
    table = simulated(0).assign(secret=np.arange(900) * 7 // 10 + 0.5)
    table.loc[41, ["e5_up", "e5_down"]] = 30, -30
    result = ranked(table, columns={"use": ["e1_up:e12_down"], "labels": ["experiment"]})
    last = describe(result)[-1]
    assert "row 42 (" in last.sentence
    assert last.columns == ("e5_up", "e5_down")
    assert "secret" not in json.dumps(to_plain([result, summary_entries(result)]))


def test_another_kind_of_table_gets_nothing():
    result = ranked(simulated(0), kind="table")
    assert (describe(result), summary_entries(result)) == ([], {})


def test_the_report_and_its_files_hold_the_ranking(tmp_path):
    result = phystour.analyse(simulated(0), **KEYS, **dict.fromkeys(SLOW, False), tours=False)
    result.save(tmp_path)
    shares = pd.read_csv(next(tmp_path.glob("*/figures/residuals-shares-1.csv")))
    first = shares.query("direction == 'e1' and rank == 1").iloc[0]
    stated = {one["name"]: one["shares"] for one in result.summary["residuals"]["rankings"]["kind"]}
    assert first["share"] == pytest.approx(max(one["e1"] for one in stated.values()))
    assert first["share"] == pytest.approx(stated[first["kind"]]["e1"])
    assert "Largest shares, by experiment" in (tmp_path / "report.html").read_text()
    assert result.findings[0].plot(ax=Figure().subplots()).images


def test_pdfsense_has_28_eigenvectors_and_dimuon_data_lead_one(shared_data, monkeypatch):
    monkeypatch.setenv("PHYSTOUR_DATA", str(shared_data / "published"))
    keys = read_config_file(EXAMPLES["published"])["datasets"]["pdfsense"]
    reading = {key: keys[key] for key in ("kind", "columns", "lookup", "group")}
    result = rank_residuals(phystour.load(keys["source"], **reading), seed=0)
    pairs = [(f"X{n}", f"X{n + 1}") for n in range(1, 56, 2)]
    assert [one.columns for one in result.directions] == pairs
    assert [len(one.experiments) for one in result.rankings] == [3, 44]
    assert result.rankings[1].leading[pairs.index(("X39", "X40"))] == "NuTvNuChXN"


@pytest.mark.parametrize("kind", [1, 2, 5])
def test_one_type_of_pdfsense_alone_shows_the_same_eigenvectors(shared_data, kind):
    keys = {"columns": {"use": ["X1:X56"]}, "where": f"Type == {kind}"}
    values = phystour.load(shared_data / "published/pdfsense.rda", **keys).values
    assert ends(values) == {frozenset({f"X{n}", f"X{n + 1}"}) for n in range(1, 56, 2)}
    assert {len(one) for one in ends(values.iloc[:, ::2])} == {1}


@pytest.mark.parametrize(("kind", "has_modes"), [("residuals", False), ("table", True)])
def test_the_modes_of_one_end_are_no_finding(kind, has_modes):
    table = simulated(0)
    table["e1_up"] += np.where(table.index % 2, 9, -9) * table.e1_up.std()
    table["e1_down"] = -table.e1_up
    keys = KEYS | dict.fromkeys({*SLOW} - {"density"}, False) | {"kind": kind, "chain": False}
    kinds = {one["kind"] for one in phystour.analyse(table, **keys).summary["findings"]}
    assert ("modes" in kinds) == has_modes
