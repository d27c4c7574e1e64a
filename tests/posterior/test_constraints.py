import shutil
import subprocess
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.posterior.constraints import Constraints
from phystour.present import latex_text
from phystour.present.constraint_table import constraint_latex, write_constraint_table
from phystour.present.constraint_text import interval_label
from phystour.present.sentences.constraints import describe, summary_entries

ROWS = 8000


def analysed(data, kind="posterior", **keys):
    return phystour.analyse(data, kind=kind, **keys)._with("constraints")


def constraints_of(data, **keys):
    return analysed(data, **keys).result("constraints", Constraints)


@pytest.fixture(scope="module")
def shapes():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "normal": rng.normal(5, 1, ROWS),
            "mass": np.abs(rng.normal(0, 1, ROWS)),
            "ratio": 1 - np.abs(rng.normal(0, 0.1, ROWS)),
            "flat": rng.uniform(0, 2, ROWS),
        }
    )


BOUNDS = {"normal": [0, 10], "mass": [0, 10], "ratio": [0, 1], "flat": [0, 2]}


@pytest.mark.parametrize("columns", [{"bounds": BOUNDS}, {}], ids=["declared", "undeclared"])
def test_each_kind_of_limit_has_its_known_ends(shapes, columns):
    result = constraints_of(shapes, columns=columns)
    expected = {
        "normal": ("both", 3.04, 6.96),
        "mass": ("upper", 0, 1.96),
        "ratio": ("lower", 0.804, 1),
        "flat": ("none", 0, 2),
    }
    for name, (limit, *ends) in expected.items():
        found = result.runs[""][name]
        interval = found.at(0.95)
        assert interval.limit == limit
        assert [interval.lower, interval.upper] == pytest.approx(
            ends, abs=0.12 * found.standard_deviation
        )
    assert any("no file declares" in note for note in result.notes) == (not columns)
    (finding,) = describe(result)
    assert finding.columns == ("mass", "ratio", "flat")
    assert "mass < " in finding.sentence
    assert finding.sentence.endswith("and leaves flat unconstrained.")


def test_the_summary_is_at_68_percent_whatever_the_levels(shapes):
    result = constraints_of(shapes, constraints={"levels": 0.9})
    assert result.runs[""]["normal"].at(0.9).upper == pytest.approx(6.645, abs=0.1)
    assert summary_entries(result)["constraints"]["normal"] == pytest.approx(
        {"median": 5, "lower": 4, "upper": 6, "limit": "both"}, abs=0.07
    )
    with pytest.raises(phystour.InputError, match=r"such as 0\.68"):
        phystour.analyse(shapes, constraints={"levels": [68]})


def test_ordinary_intervals_and_other_tables_give_no_finding(shapes, tmp_path):
    assert describe(constraints_of(shapes[["normal"]])) == []
    table = analysed(shapes, kind="table")
    assert table.result("constraints", Constraints).runs == {}
    assert write_constraint_table(table, tmp_path) == []


def test_the_edge_of_the_heavier_mass_is_no_limit():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"m1": 1.3624 + np.abs(rng.normal(0, 0.1, ROWS))})
    interval = constraints_of(frame).runs[""]["m1"].at(0.95)
    assert interval.limit == "both"
    assert [interval.lower, interval.upper] == pytest.approx([1.3624, 1.558], abs=0.01)


def test_a_logged_column_is_judged_by_its_logarithm():
    frame = pd.DataFrame({"x": 10 ** np.random.default_rng(6).uniform(-18, -13, ROWS)})
    linear = constraints_of(frame).runs[""]["x"].at(0.95)
    assert (linear.limit, np.log10(linear.upper)) == ("upper", pytest.approx(-13.25, abs=0.05))
    assert constraints_of(frame, columns={"log": ["x"]}).runs[""]["x"].limit == "none"


def test_a_skewed_interval_is_the_densest_and_follows_the_weights():
    x = np.random.default_rng(3).uniform(0, 20, 40_000)
    frame = pd.DataFrame({"x": x, "weight": x**2 * np.exp(-x)})
    interval = constraints_of(frame).runs[""]["x"].at(0.68)
    # Of a gamma distribution of shape 3, whose equal tails end at 1.37 and 4.63.
    assert [interval.lower, interval.upper] == pytest.approx([0.87, 3.84], abs=0.15)


def test_angles_are_stated_in_their_range_and_gaps_are_marked():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(
        {
            "peaked": rng.normal(-0.1, 0.3, ROWS) % (2 * np.pi),
            "free": rng.uniform(-np.pi, np.pi, ROWS),
            "twice": rng.normal(0, 1, ROWS) + 10 * rng.integers(2, size=ROWS),
        }
    )
    found = constraints_of(frame, columns={"periodic": ["peaked", "free"]}).runs[""]
    peaked, centre = found["peaked"].at(0.68), 2 * np.pi - 0.1
    assert [peaked.lower, found["peaked"].median, peaked.upper] == pytest.approx(
        [centre - 0.3, centre, centre + 0.3], abs=0.03
    )
    assert found["free"].limit == "none"
    assert found["free"].at(0.95).lower == pytest.approx(-np.pi)
    assert found["twice"].at(0.68).has_gap
    assert not peaked.has_gap


@pytest.fixture(scope="module")
def two_runs():
    rng = np.random.default_rng(5)
    names = ["[x_1] 100% & #σ²é☉質", "=cmd", "noise", "only"]
    first = pd.DataFrame(rng.normal(size=(2000, 4)) * [1, 1e-27, 1, 1], columns=names)
    second = pd.DataFrame(rng.normal(size=(2000, 3)) * [1, 1e-27, 1] + [8, 0, 0], columns=names[:3])
    columns = {
        "roles": {"noise": "nuisance"},
        "labels": {"=cmd": r"$\input{secret}$", "noise": r"$\Omega_{\rm m}^2$"},
        "units": {"noise": "km s^-1 ~ $M_\\odot$"},
    }
    return analysed({"a_b & c": first, "{late": second}, columns=columns)


def test_runs_stand_side_by_side_and_are_never_pooled(two_runs, tmp_path):
    assert summary_entries(two_runs.result("constraints", Constraints)) == {"constraints": {}}
    assert write_constraint_table(two_runs, tmp_path) == ["constraints.csv", "constraints.tex"]
    table = pd.read_csv(tmp_path / "constraints.csv")
    first = table[table["column"].str.startswith("[x_1]") & (table["level"] == 0.95)]
    end = NormalDist().inv_cdf(0.975)
    assert first["upper"].tolist() == pytest.approx([end, 8 + end], abs=0.2)
    assert table["column"].unique().tolist()[1:] == ["'=cmd", "only", "noise"]


def test_the_latex_compiles_whatever_the_names(two_runs, tmp_path, require):
    require(shutil.which("pdflatex"), "pdflatex")
    latex = constraint_latex(two_runs)
    assert "secret" not in latex
    assert r"$\Omega_{\rm m}^2$" in latex
    source = tmp_path / "paper.tex"
    source.write_text(rf"\documentclass{{article}}\begin{{document}}{latex}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", source.name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-800:]


@pytest.mark.parametrize("label", ["$a_b_c$", "$x^{2$", r"$\unknown$", "$50%$", "$^^41$", "$σ$"])
def test_a_label_that_might_not_compile_is_refused(label):
    assert latex_text.label(label) is None
    assert latex_text.label(r"$\chi_\text{eff}$ at 5%") == r"$\chi_\mathrm{eff}$ at 5\%"


def test_des_has_the_limits_that_getdist_gives(shared_data):
    found = constraints_of(shared_data.parent / "known/chains/DES").runs[""]
    omegam = found["omegam"].at(0.95)
    assert [omegam.lower, omegam.upper] == pytest.approx([0.188, 0.319], abs=0.0017)
    assert [found[name].limit for name in ("H0", "tau", "ns")] == ["lower", "none", "none"]
    assert found["H0"].at(0.95).lower == pytest.approx(60.2, abs=0.1)


def test_the_report_opens_with_the_table(shapes, tmp_path):
    off = dict.fromkeys(("embed", "pursue", "clusters", "outliers", "relations", "tours"), False)
    frame = shapes[["normal", "mass"]].rename(columns={"normal": "<b>x"})[:1500]
    phystour.analyse(frame, kind="posterior", density=False, overview=False, **off).save(tmp_path)
    page = (tmp_path / "report.html").read_text()
    section = page[page.index("<h3>Constraints</h3>") : page.index("<h3>Data</h3>")]
    assert "&lt;b&gt;x" in section
    assert "<mo>&lt;</mo>" in section
    assert next(tmp_path.glob("*/constraints.tex")).read_text().count("$< ") == 2


@pytest.mark.parametrize(("second", "through"), [(1.2, True), (4.0, False)])
def test_an_angles_range_names_the_seam_that_it_crosses(second, through):
    rng = np.random.default_rng(0)
    angle = rng.normal(rng.choice([5.6, second], 4000), 0.1) % (2 * np.pi)
    found = constraints_of(pd.DataFrame({"ra": angle}), columns={"periodic": ["ra"]})
    label = interval_label(found.runs[""]["ra"], 0.95)
    assert ("through $0$" in label) == through
    assert "-" not in label
