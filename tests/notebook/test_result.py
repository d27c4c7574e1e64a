"""The whole analysis from Python, on simulated tables."""

import json
import pickle
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
import yaml
from matplotlib.figure import Figure

import phystour
from cases import simulated
from phystour import InputError
from phystour.jobs.launch import run_stages
from phystour.jobs.plan import Plan


def ring_table(rows=900, seed=0):
    """A ring in x and ln y, two clusters in z, a law, an angle across its cut and one far row."""
    rng = np.random.default_rng(seed)
    x, log_y = simulated.ring(rng, rows).T
    table = pd.DataFrame(
        {"x": x, "y": np.exp(log_y), "<b>z": rng.normal(9.0 * (np.arange(rows) % 3 == 0))}
    )
    table["flux"] = rng.lognormal(0, 3, rows)
    table["power"] = 2 * table.flux**1.5
    table["angle"] = rng.normal(0, 0.4, rows) % (2 * np.pi)
    table.loc[11, "<b>z"] = 40.0
    table.loc[3, "x"] = np.nan
    return table


COLUMNS = {"log": ["y", "flux", "power"], "periodic": ["angle"]}


@pytest.fixture(scope="module")
def result():
    return phystour.analyse(
        ring_table(), columns=COLUMNS, density=["flux"], animate=False, embed=False
    )


def plain(folder, rng):
    ring_table(400).to_parquet(folder / "plain.parquet")
    return folder / "plain.parquet", {"columns": COLUMNS | {"labels": {"x": "$\\xi$"}}}


def weighted_chain(folder, rng):
    values = simulated.chain(rng, 3000, 4, 0.7)
    values[:, 1] += values[:, 0] ** 2
    table = np.column_stack([rng.integers(1, 5, 3000), (values**2).sum(axis=1) / 2, values])
    np.savetxt(folder / "run_1.txt", table)
    (folder / "run.paramnames").write_text("a\nb\nc\nd\n")
    return folder / "run", {}


def several_sources(folder, rng):
    for name, shift in (("first", 0), ("second", 1.5)):
        simulated.frame(rng.normal([shift, 0, 0], 1, (400, 3))).to_csv(
            folder / f"{name}.csv", index=False
        )
    return {name: str(folder / f"{name}.csv") for name in ("first", "second")}, {}


def test_the_summary_is_the_workflows(tmp_path, command):
    cases = {
        make.__name__: make(tmp_path, np.random.default_rng(1))
        for make in (plain, weighted_chain, several_sources)
    }
    quick = {"embed": False, "overview": False, "animate": False}
    datasets = {
        name: {"source": data if isinstance(data, dict) else str(data)} | keys | quick
        for name, (data, keys) in cases.items()
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"seed": 5, "datasets": datasets}))
    outcome = command("run", "config.yaml", cwd=tmp_path)
    assert outcome.returncode == 0, outcome.stdout
    for name, (data, keys) in cases.items():
        stored = json.loads((tmp_path / "results" / name / "summary.json").read_text())
        assert stored["findings"]
        assert phystour.analyse(data, seed=5, **keys).summary == stored
        assert phystour.analyse(data, seed=6, **keys).summary != stored
        assert phystour.open(tmp_path / "results" / name).summary == stored


def test_frames_give_what_their_files_give(tmp_path):
    files, _ = several_sources(tmp_path, np.random.default_rng(2))
    frames = {name: pd.read_csv(path) for name, path in files.items()}
    from_files = phystour.analyse(files).summary
    assert phystour.analyse(frames).summary == from_files
    assert phystour.analyse(frames | {"second": files["second"]}).summary == from_files
    loaded = {name: phystour.load(frame) for name, frame in frames.items()}
    assert phystour.analyse(loaded).summary == from_files
    assert phystour.analyse(phystour.load(files)).summary == from_files


def test_pursue_and_find_relations_give_the_answers_of_the_analysis():
    table = (
        ring_table()
        .dropna()[["x", "y", "<b>z", "flux", "power"]]
        .apply(lambda column: np.log(column) if column.min() > 0 else column)
    )
    whole = phystour.analyse(table, seed=2)
    assert [one.formula for one in phystour.find_relations(table, seed=2)] == [
        one.formula for one in whole.relations
    ]
    free = table.drop(columns="power")
    [view] = phystour.analyse(free, seed=2, pursue={"views": 1}).views
    [found] = phystour.pursue(free, seed=2)
    assert (found.value, found.p_value) == (view.value, view.p_value)
    assert found.basis.tolist() == list(view.basis.values())


def test_only_what_is_asked_for_is_computed_and_only_once():
    result = phystour.analyse(ring_table(200))
    assert set(result._analysis.outputs) == {"dataset"}
    assert result.relations
    known = dict(result._analysis.outputs)
    assert set(known) == {"dataset", "relations", "laws"}
    assert result.summary["findings"]
    assert result._analysis.outputs["relations"] is known["relations"]
    assert "embed" not in result._analysis.outputs


def test_a_view_places_new_rows_by_name(result):
    [view] = [one for one in result.views if set(one.drivers) == {"x", "y"}]
    fresh = ring_table(seed=1)
    xy = view.transform(fresh[["y", "x"]].assign(note="ignored"))
    assert np.isnan(xy[3]).all()
    radii = np.hypot(*np.delete(xy, 3, axis=0).T)
    assert radii.std() < 0.07 * radii.mean()
    # Without the logarithm, the ring would be an egg.
    wrong = np.hypot(*np.delete(view.transform(fresh.assign(y=np.exp(fresh.y))), 3, axis=0).T)
    assert wrong.std() > 0.2 * wrong.mean()
    drawn = view.plot(Figure().subplots()).collections[0].get_offsets()
    own = view.transform(ring_table().dropna())
    assert np.sort(drawn[:, 0]).tolist() == pytest.approx(np.sort(own[:, 0]))


def test_clusters_and_relations_predict_by_name(result):
    fresh = ring_table(seed=1).iloc[:, ::-1]
    fresh.loc[0, "angle"] += 4 * np.pi
    labels, known = result.clusters.predict(fresh), ~fresh.index.isin([3, 11])
    assert labels[3] == 0
    assert (labels == 1 + (fresh.index % 3 == 0))[known].all()
    assert result.clusters.predict_proba(fresh)[known].sum(axis=1) == pytest.approx(1)
    assert (
        result.clusters.predict(ring_table())[result.clusters.labels.index]
        == result.clusters.labels
    ).all()
    law = result.relations[0]
    assert law.predict(fresh) == pytest.approx(fresh[law.target], rel=1e-5)
    assert [one.row for one in result.outliers] == [12]
    assert result.outliers.table.distance.idxmax() == 11


def test_a_derived_column_is_derived_for_new_rows_too():
    table = ring_table(300)[["x", "y"]]
    [view] = phystour.analyse(table, derive={"v": "log(y)"}, columns={"use": ["x", "v"]}).views
    assert np.array_equal(
        view.transform(table), view.transform({"x": table.x, "v": np.log(table.y)}), equal_nan=True
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda r: r.clusters.predict(ring_table().rename(columns={"flux": "Flux"})),
            "no column 'flux'. Did you mean 'Flux'",
        ),
        (lambda r: r.clusters.predict(ring_table().assign(x="text")), "'x' must hold numbers"),
        (lambda r: r.clusters.predict(ring_table().to_numpy()), "named columns x, y"),
        (lambda r: r.mixtures["flx"], "Did you mean 'flux'"),
        (lambda r: phystour.analyse(ring_table(), columns={"log": ["flx"]}), "Did you mean 'flux'"),
        (lambda r: phystour.analyse(ring_table(), density=["flx"]), "Did you mean 'flux'"),
        (
            lambda r: phystour.analyse(ring_table(), columns={"labels": {"flx": "F"}}),
            "Did you mean 'flux'",
        ),
        (lambda r: phystour.analyse(ring_table(), embedd=False), "Did you mean 'embed'"),
        (lambda r: phystour.analyse(ring_table(), seed=-1), "seed"),
        (lambda r: phystour.analyse(r.dataset, burn_in=0.1), "give burn_in to 'load'"),
        (lambda r: phystour.analyse(object()), "type object"),
        (lambda r: phystour.open("nowhere"), "no summary.json"),
    ],
)
def test_a_mistake_gets_a_clear_error(result, call, message):
    with pytest.raises(InputError, match=message):
        call(result)


def test_each_result_plots_into_the_callers_axes_and_leaves_their_style(result):
    before = dict(matplotlib.rcParams)
    parts = [*result.findings, *result.views, *result.relations, result.clusters, result.outliers]
    for part in (*parts, result.mixtures["flux"]):
        figure = Figure()
        axes = figure.subplots()
        assert part.plot(ax=axes) is axes
        assert axes.has_data()
        assert figure.axes == [axes]
        figure.draw_without_rendering()
    assert dict(matplotlib.rcParams) == before


def test_a_plot_says_what_its_colours_and_axes_are(result):
    for part in (result.views[0], result.relations[0], result.clusters):
        legend = part.plot(Figure().subplots()).get_legend()
        assert [text.get_text() for text in legend.texts] == ["cluster 1", "cluster 2"]
    assert result.views[0].formulas[0] in result.views[0].plot(Figure().subplots()).get_xlabel()


def test_constraints_show_as_a_paper_quotes_them():
    rng = np.random.default_rng(0)
    draws = {"h": rng.normal(70, 2, 8000), "tiny": rng.lognormal(np.log(3e-9), 0.2, 8000)}
    shown = repr(phystour.analyse(draws, kind="posterior").constraints)
    assert re.search(r"70\.0 (± 2\.0|\(\+[12]\.\d, −[12]\.\d\))", shown)
    assert re.search(r"(2\.9|3\.0)\d \(\+0\.\d\d, −0\.\d\d\) × 10⁻⁹", shown)


@pytest.mark.parametrize(("missing", "is_gap"), [(True, True), ([-999], True), (False, False)])
def test_a_missing_values_code_is_a_gap_in_new_rows_too(missing, is_gap):
    table = ring_table(200)[["flux", "power"]].apply(np.log)
    law = phystour.analyse(table, columns={"missing": missing}).relations[0]
    table.iloc[[5, 9]] = -999
    assert np.flatnonzero(np.isnan(law.predict(table))).tolist() == [5, 9] * is_gap


def test_changing_what_was_given_or_returned_changes_no_result():
    table = ring_table(100)[["flux", "angle"]]
    expected, loaded = table.mean().to_dict(), phystour.load(path=table)
    results = [phystour.analyse(data, pursue=False) for data in (table, loaded)]
    table["flux"] *= 2
    loaded.values["flux"] *= 2
    for one in results:
        one.dataset.values["flux"] *= 2
        one.summary["means"].clear()
        assert one.summary["means"] == pytest.approx(expected)


def test_a_result_can_be_pickled(result):
    assert result.summary
    again, fresh = pickle.loads(pickle.dumps(result)), ring_table(seed=3).dropna()
    assert again.summary == result.summary
    assert (again.views[0].transform(fresh) == result.views[0].transform(fresh)).all()
    assert again.clusters.labels.equals(result.clusters.labels)


def test_users_text_stays_text_in_the_reprs(result):
    for shown in (result, result.findings, result.views, result.clusters, result.outliers):
        assert "<b>z" not in shown._repr_html_()
    assert "&lt;b&gt;z" in result.clusters._repr_html_()
    assert result.findings[0].sentence in repr(result)


def test_saved_results_open_again_and_a_run_does_not_take_them_for_its_own(result, tmp_path):
    report = result.save(tmp_path / "out")
    assert report == tmp_path / "out" / "report.html"
    opened, fresh = phystour.open(tmp_path / "out" / "data"), ring_table(seed=2)
    assert opened.summary == result.summary
    assert np.array_equal(
        opened.views[0].transform(fresh), result.views[0].transform(fresh), equal_nan=True
    )
    assert (opened.clusters.predict(fresh) == result.clusters.predict(fresh)).all()

    ring_table(50).to_csv(tmp_path / "other.csv")
    plan = Plan({"out": str(tmp_path / "out"), "datasets": {"data": "other.csv"}}, tmp_path)
    plan.write_requests()
    run_stages(plan.out, "data", ["dataset"])
    with pytest.raises(InputError, match="has not finished"):
        phystour.open(tmp_path / "out" / "data")


def test_saving_overwrites_nothing_of_the_users(result, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "summary.json").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        result.save(tmp_path)
