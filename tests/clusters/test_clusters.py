import subprocess
import sys

import numpy as np
import pytest

from phystour.clusters.model import cluster_probabilities
from phystour.clusters.result import Clusters
from phystour.present.sentences.clusters import describe
from phystour.settings.clusters import ClustersSettings
from phystour.simulate.samplers import metropolis
from phystour.simulate.tables import classic_table
from staged import drawn_figures, run_stage, table


def run(frame, settings=None, **options):
    results = run_stage("clusters", ClustersSettings(**settings or {}), frame, **options)
    return results, results.optional("clusters", Clusters)


def banana(rng):
    x, y, z = rng.standard_normal((3, 2000))
    return np.column_stack([x, x**2 + 0.3 * y, z])


def ring(rng):
    angle = rng.uniform(0, 2 * np.pi, 2000)
    return np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(0, 0.03, (2000, 2))


def blobs(rng, rows=600):
    truth = rng.choice(3, rows, p=[0.5, 0.3, 0.2])
    return rng.standard_normal((rows, 5)) + 6 * np.eye(5)[truth], truth


CLOUDS = {
    "Gaussian": lambda rng: rng.standard_normal((2000, 4)),
    "uniform": lambda rng: rng.random((2000, 3)),
    "log-normal": lambda rng: rng.lognormal(0, 1, (2000, 4)),
    "banana": banana,
    "ring": ring,
    "counts": lambda rng: rng.poisson([0.5, 1, 3], (2000, 3)).astype(float),
    "uneven levels": lambda rng: np.column_stack(
        [rng.choice([1, 2, 5, 10], 2000), np.sqrt(rng.poisson(1, 2000)), rng.normal(size=2000)]
    ),
    "a chain's repeats": lambda rng: metropolis(2000, 3, rng).repeat(rng.geometric(0.2, 2000), 0),
    "resampled": lambda rng: rng.choice(rng.standard_normal((60, 3)), 2000),
}


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_has_no_clusters(kind):
    results, found = run(table(CLOUDS[kind](np.random.default_rng(1))))
    assert len(found.clusters) == 1
    assert describe(found) == drawn_figures(results, "clusters") == []
    assert set(results.table("clusters", "clusters")["cluster"]) == {1}


@pytest.mark.parametrize("method", ["mixture", "kmeans"])
def test_three_blobs_are_three_clusters_by_falling_size(method):
    values, truth = blobs(np.random.default_rng(0))
    frame = table(values * [1e-27, 1, 0.01, 1, 1] + [0, 0, 1.1e9, 0, 0])
    results, found = run(frame, {"method": method})
    assert np.mean(results.cluster_groups.codes == truth) > 0.98
    assert set(found.columns) == {"v0", "v1", "v2"}
    (finding,) = describe(found)
    assert finding.sentence.startswith("The rows form 3 clusters")
    assert [captioned.entry.name for captioned in drawn_figures(results, "clusters")] == [
        finding.figure
    ]


@pytest.mark.parametrize("settings", [{}, {"k": 3}, {"method": "kmeans", "k": 3}])
def test_the_stored_model_gives_the_probabilities_of_fresh_rows(settings):
    rng = np.random.default_rng(0)
    frame = table(np.exp(blobs(rng)[0]))
    results, found = run(frame, settings, columns={"log": list(frame)})

    def probabilities(values):
        return cluster_probabilities(found.model, results.preparation.transforms, values)

    assert np.array_equal(
        probabilities(frame.to_numpy()).argmax(axis=1), results.cluster_groups.codes
    )
    fresh, truth = blobs(rng)
    assert np.mean(probabilities(np.exp(fresh)).argmax(axis=1) == truth) > 0.98
    path = probabilities(np.exp(np.linspace([6, 0, 0, 0, 0], [0, 6, 0, 0, 0], 200)))
    assert path.sum(axis=1) == pytest.approx(1)
    assert path[[0, -1], 0] == pytest.approx([1, 0], abs=0.01)
    assert np.abs(path[:, 0] - 0.5).min() < 0.1


def test_the_default_stages_need_no_heavy_library():
    script = """
import sys
import numpy as np
import phystour
rng = np.random.default_rng(0)
result = phystour.analyse(rng.normal(rng.choice([0, 9], (300, 1)), size=(300, 3)))
assert not result.mixtures
found = result._with("clusters").output("clusters").result
print(len(found["clusters"]), *{"sklearn", "scipy.stats", "numba", "matplotlib"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["2"]


def test_two_bent_clouds_are_not_divided_further():
    rng = np.random.default_rng(0)
    found = run(table(np.vstack([banana(rng), banana(rng) + 15])))[1]
    assert [one.rows for one in found.clusters] == [2000, 2000]


def test_the_black_holes_have_two_sky_positions_times_two_inclinations(shared_data):
    found = run(shared_data / "published" / "posterior_samples.csv")[1]
    means = [one.means for one in found.clusters]
    modes = sorted((one["dec"] > 0, one["theta_jn"] > np.pi / 2) for one in means)
    assert modes == [(False, False), (False, True), (True, False), (True, True)]


def test_a_band_that_winds_around_two_angles_is_one_cloud():
    rng = np.random.default_rng(0)
    phase = rng.uniform(0, 2 * np.pi, 1500)
    band = table(np.column_stack([phase, rng.normal(2 * phase, 0.3) % (2 * np.pi)]))
    angles = {"columns": {"periodic": ["v0", "v1"]}}
    assert len(run(band, **angles)[1].clusters) == 1
    assert len(run(band)[1].clusters) > 1
    two_bands = band.assign(v2=rng.normal(rng.choice([0, 8], 1500)))
    assert len(run(two_bands, **angles)[1].clusters) == 2


def test_the_mean_of_an_angle_is_circular():
    rng = np.random.default_rng(0)
    angle = rng.normal(rng.choice([0, 3], 600, p=[0.7, 0.3]), 0.2) % (2 * np.pi)
    frame = table(np.column_stack([angle, rng.normal(size=600)]))
    found = run(frame, columns={"periodic": ["v0"]})[1]
    means = np.array([one.means["v0"] for one in found.clusters])
    assert np.cos(means - [0, 3]) == pytest.approx(1, abs=0.01)
    assert np.all((means >= 0) & (means < 2 * np.pi))


def test_weights_decide_the_shares_and_can_remove_a_cluster():
    values, truth = blobs(np.random.default_rng(0))
    weights = np.array([1, 4, 1e-66])[truth]
    found = run(table(values).assign(weight=weights))[1]
    heavy = weights[truth == 1].sum() / weights.sum()
    assert [one.share for one in found.clusters] == pytest.approx([heavy, 1 - heavy], abs=0.01)


def test_every_row_of_a_large_table_is_assigned():
    values, truth = blobs(np.random.default_rng(0), 25_000)
    results, found = run(table(values))
    assert np.mean(results.cluster_groups.codes == truth) > 0.99
    assert "5,000 of the 25,000 rows" in found.notes[0]


def test_iris_gives_the_textbook_values():
    iris, unscaled = classic_table("iris"), {"scale": "none"}
    settings = {"method": "kmeans", "k": 3, "components": 2}
    results, found = run(iris, settings, preparation=unscaled)
    assert sorted(one.rows for one in found.clusters) == [39, 50, 61]
    explained = results.preparation.pca.explained
    assert explained == pytest.approx([0.9246, 0.0531, 0.0171, 0.0052], abs=5e-5)
    assert "is not tested" in describe(found)[0].sentence
    two = run(iris[["sepal_length", "petal_width"]], preparation=unscaled)[0]
    assert two.preparation.pca.standard_deviations == pytest.approx([1.0734371, 0.3382787])


@pytest.mark.parametrize("method", ["mixture", "kmeans"])
@pytest.mark.parametrize("shape", [(25, 1), (10, 40), (4, 2)])
def test_a_given_number_is_met_on_small_tables_where_it_can_be(shape, method):
    frame = table(np.random.default_rng(0).random(shape))
    results, found = run(frame, {"k": 5, "method": method})
    assert len(found.clusters) == min(5, shape[0])
    assert any("asked for" in note for note in found.notes) == (shape[0] < 5)
    assert len(drawn_figures(results, "clusters")) == 1
