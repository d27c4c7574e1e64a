import numpy as np
import pytest

from phystour import InputError
from phystour.outliers.result import Outliers
from phystour.present.sentences.outliers import describe
from phystour.settings.outliers import OutliersSettings
from staged import drawn_figures, run_stage, table


def run(source, name_by=(), **options):
    results = run_stage("outliers", OutliersSettings(name_by=name_by), source, **options)
    return results, results.optional("outliers", Outliers)


def test_an_outlier_is_named_blamed_and_drawn():
    values = np.random.default_rng(0).standard_normal((400, 5))
    values[:, 3] = values[:, 1] + 0.1 * values[:, 3]
    values[41, [1, 3]] = 1, -1
    frame = table(values).rename(columns={"v3": "$v_"}).assign(source_id=2**62 + np.arange(400))
    frame.insert(0, "rownames", range(1, 401))
    results, found = run(frame)
    (finding,) = describe(found)
    assert (
        f"One row stands out from the other rows: row 42 (source_id {2**62 + 41})"
        in finding.sentence
    )
    assert set(found.rankings[0].farthest[0].columns) == {"v1", "$v_"}
    assert results.table("outliers", "outliers").query("stands_out")["row"].tolist() == [42]
    assert [captioned.entry.name for captioned in drawn_figures(results, "outliers")] == [
        finding.figure
    ]


def beside_a_bent_law(rng, rows=800):
    x, noise, free = rng.standard_normal((3, rows))
    return np.column_stack([x, x**2 + 0.05 * noise, free, rng.standard_t(3, rows)])


@pytest.mark.parametrize("seed", range(3))
def test_the_long_tail_of_a_bent_law_does_not_excuse_a_stray_value_in_another_column(seed):
    values = beside_a_bent_law(np.random.default_rng(seed))
    assert not describe(run(table(values))[1])
    values[5, 2] = 15
    results, found = run(table(values))
    (finding,), (whole,) = describe(found), found.rankings
    assert whole.farthest[0].distance < whole.threshold
    assert whole.farthest[0].along.distance == pytest.approx(15, rel=0.1)
    assert "row 6 lies" in finding.sentence
    assert "mainly in v2. In that direction" in finding.sentence
    assert results.table("outliers", "outliers").query("stands_out")["row"].tolist() == [6]


def test_a_row_can_stand_out_in_its_group_only():
    values = np.random.default_rng(0).standard_normal((601, 3))
    values[1:300] /= 20
    values[0] = 1
    kinds = ["narrow"] * 300 + ["wide"] * 300 + ["alone"]
    found = run(table(values).assign(kind=kinds), group="kind")[1]
    assert {one.group: one.standing_out for one in found.rankings} == {
        None: 0,
        "narrow": 1,
        "wide": 0,
    }
    assert "rest of group narrow: row 1 (narrow)" in describe(found)[0].sentence
    assert "1 of the 3 groups" in found.notes[-1]


def test_a_label_that_the_outliers_share_is_told():
    values = np.random.default_rng(0).standard_normal((400, 3))
    values[:6] += 20
    nights = np.array([f"n{row // 20}" for row in range(400)])
    (finding,) = describe(run(table(values).assign(night=nights))[1])
    assert "Of the 6 farthest, 6 have night = n0, against only 20 of" in finding.sentence
    mixed = table(values).assign(night=nights.reshape(20, 20).T.ravel())
    assert "share" not in describe(run(mixed)[1])[0].sentence


def test_a_long_tail_is_no_finding_unless_its_rows_share_a_label():
    rng = np.random.default_rng(0)
    frame = table(rng.standard_t(3, (2000, 4)))
    assert describe(run(frame.assign(name=[f"star {n}" for n in range(2000)]))[1]) == []
    frame = table(rng.standard_normal((2000, 4)))
    in_tail = (frame**2).sum(axis=1).rank(pct=True) > 0.95
    camera = np.where(in_tail, "old", rng.choice(["red", "blue"], 2000))
    (finding,) = describe(run(frame.assign(camera=camera))[1])
    assert finding.sentence.startswith("No row stands out")
    assert "20 have camera = old, against only 100 of" in finding.sentence


def test_only_the_column_that_is_off_is_blamed():
    values = np.random.default_rng(0).standard_normal((2000, 30))
    values[7] = [9, 2.5, *np.resize([1.3, -1.3], 28)]
    (row,) = run(table(values))[1].rankings[0].farthest[:1]
    assert (row.row, list(row.columns)) == (8, ["v0"])


def test_a_small_source_beside_a_large_one_is_no_crowd_of_outliers(tmp_path):
    values = np.random.default_rng(0).standard_normal((1050, 3))
    values[1000:] += 12
    paths = [str(tmp_path / name) for name in ("large.csv", "small.csv")]

    def standing_out():
        table(values[:1000]).to_csv(paths[0], index=False)
        table(values[1000:]).to_csv(paths[1], index=False)
        return [ranking.standing_out for ranking in run(paths)[1].rankings]

    assert standing_out() == [0, 0, 0]
    assert run(table(values))[1].rankings[0].standing_out == 50
    values[3] = -30
    assert standing_out() == [1, 1, 0]


@pytest.mark.parametrize(("rows", "columns", "ranked"), [(25, 1, 1), (25, 60, 1), (6, 2, 0)])
def test_small_tables_run(rows, columns, ranked):
    results, found = run(table(np.random.default_rng(0).random((rows, columns))))
    assert len(found.rankings) == len(drawn_figures(results, "outliers")) == ranked
    assert describe(found) == []


def test_a_misspelt_label_is_refused():
    frame = table(np.random.default_rng(0).random((30, 2))).assign(name="a")
    with pytest.raises(InputError, match="Did you mean 'name'"):
        run(frame, name_by=["nmae"])


def test_pdfsense_rows_are_named_by_experiment_and_point(shared_data):
    names = shared_data / "published/metadata_samept_data_CT14HERA2NNLO.dat"
    results, found = run(
        shared_data / "published/pdfsense.rda",
        preparation={"scale": "none", "components": 6, "rescale": "range"},
        columns={"use": ["X1:X56"]},
        lookup={"experiment": {"path": str(names), "key": "ID"}},
        group="Type",
    )
    for row in found.rankings[0].farthest:
        labels = results.dataset.labels.iloc[row.position]
        assert labels["experiment"] in names.read_text()
        assert row.name == f"row {row.row} ({labels['experiment']}, pt {labels['pt']:.0f})"
    (finding,) = describe(found)
    assert found.rankings[0].farthest[0].name in finding.sentence
    assert "in the leading 6 principal components" in finding.sentence
    assert "14 have experiment = NuTvNuChXN, against only 38 of" in finding.sentence
