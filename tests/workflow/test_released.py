"""A config and its results, as release 0.1.0 wrote them from a simulated table."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import phystour
from phystour.analysis.analysis import Analysis


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("release-0.1.0.tar.xz"), tmp_path)
    return tmp_path


def test_the_folder_opens_whole_and_nothing_is_computed(released, monkeypatch):
    monkeypatch.delattr(Analysis, "_compute")
    folder, frame = released / "results" / "ring", pd.read_csv(released / "ring.csv")
    result, summary = phystour.open(folder), json.loads((folder / "summary.json").read_text())
    assert result.summary == summary
    assert [one.sentence for one in result.findings] == [f["sentence"] for f in summary["findings"]]
    assert [one.formula for one in result.relations] == [r["formula"] for r in summary["relations"]]
    assert result.relations[0].residual(frame.dropna()) == pytest.approx(0, abs=1e-5)
    assert result.views[0].basis == summary["views"][0]["basis"]
    assert result.views[0].transform(frame).shape == (240, 2)
    assert result.clusters.labels.value_counts().tolist() == [
        c["rows"] for c in summary["clusters"]
    ]
    assert [one.row for one in result.outliers] == [8]
    assert result.mixtures["flux"].bic == summary["mixtures"]["flux"]["bic"]
    assert result.dataset.metadata_of("z").unit == "km"
    assert len(result.tour().weights) == 239
    drawn = [*result.findings, result.clusters, result.outliers, result.mixtures["flux"]]
    for part in drawn:
        assert part.plot(Figure().subplots()).has_data()


def test_a_stage_that_was_switched_off_later_stays_off(released):
    assert (released / "results" / "bare" / "relations.json").exists()
    result = phystour.open(released / "results" / "bare")
    assert (result.relations, result.outliers) == ([], None)


def test_opened_results_are_saved_with_a_report(released):
    result = phystour.open(released / "results" / "ring")
    page = result.save(released / "again").read_text()
    assert "with seed 3" in page
    assert phystour.open(released / "again").summary == result.summary


def test_a_run_into_the_folder_replaces_its_results(released, command):
    folder = released / "results" / "ring"
    stale = folder / "figures" / "view-entropy-9.pdf"
    stale.touch()
    with (folder / "figures" / ".findings").open("a") as listing:
        listing.write(f"\n{stale.stem}")
    outcome = command("run", "config.yaml", cwd=released)
    assert outcome.returncode == 0, outcome.stdout
    assert not stale.exists()
    result = phystour.open(folder)
    assert result.summary["rows_used"] == 239
    frame = pd.read_csv(released / "ring.csv")
    assert (
        result.clusters.predict(frame)[result.clusters.labels.index] == result.clusters.labels
    ).all()
