"""Saving into folders that were used before, and opening folders that are used again."""

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour import InputError
from phystour.jobs.ownership import check_ownership
from phystour.present.figures import draw

OFF = "overview", "embed", "pursue", "relations", "outliers", "density", "tours", "constraints"
QUICK = dict.fromkeys(OFF, False)


def draws(seed, rows=200):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 2)), columns=["a", "b"])


def analysed(seed, rows=200):
    return phystour.analyse(draws(seed, rows), **QUICK)


def test_runs_and_a_prior_go_when_they_leave_the_analysis(tmp_path):
    runs = {"one": draws(0), "two": draws(1)}
    both = phystour.analyse(runs, kind="posterior", prior=3 * draws(2), **QUICK)
    both.save(tmp_path / "out", name="fit")
    folder = tmp_path / "out" / "fit"
    opened = phystour.open(folder)
    assert {path.name for path in (folder / "runs").iterdir()} == {"one", "two"}
    assert any(folder.rglob("prior"))
    for file in (*folder.rglob("*.json"), tmp_path / "out" / "report.html"):
        assert tmp_path.name not in file.read_text()

    analysed(3).save(tmp_path / "out", name="fit")
    assert not (folder / "runs").exists()
    assert not any(folder.rglob("prior"))
    assert phystour.open(folder).runs == {}
    assert opened.runs["two"].summary == both.summary["runs"]["two"]

    both.runs["two"].save(tmp_path / "alone")
    assert phystour.open(tmp_path / "alone").summary == both.summary["runs"]["two"]


def test_an_opened_result_outlives_its_folder_and_is_never_mixed_with_another(tmp_path):
    analysed(0).save(tmp_path / "out")
    opened = phystour.open(tmp_path / "out")
    for _ in range(2):
        opened.save(tmp_path / "copy")
    with pytest.raises(InputError, match="into itself"):
        opened.save(tmp_path / "out" / "data" / "inner")

    analysed(1, rows=150).save(tmp_path / "out")
    assert len(opened.clusters.labels) == 200
    with pytest.raises(InputError, match="changed since it was opened"):
        opened.save(tmp_path / "later")
    with pytest.raises(InputError, match="holds other results"):
        phystour.open(tmp_path / "out").save(tmp_path / "copy")


def test_an_interrupted_save_does_not_pass_for_whole(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    analysed(0).save(tmp_path)
    result = analysed(1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(draw, "save_figures", interrupt)
        result.save(tmp_path)
    with pytest.raises(InputError, match="has not finished"):
        phystour.open(tmp_path)
    result.save(tmp_path)
    assert phystour.open(tmp_path).summary == result.summary


def test_a_report_that_was_cut_short_anywhere_may_be_replaced(tmp_path):
    report = analysed(0).save(tmp_path)
    page = report.read_bytes()
    for length in range(400):
        report.write_bytes(page[:length])
        check_ownership(tmp_path, [], [])
    report.write_text("<!doctype html><p>Mine</p>")
    with pytest.raises(InputError, match="not a report"):
        check_ownership(tmp_path, [], [])
