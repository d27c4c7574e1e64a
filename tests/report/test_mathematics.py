"""The page's own geometry and statistics, on tables with known answers."""

import numpy as np
import pytest

from phystour.projection.tours.geodesic import geodesic, random_plane

_SEPARATE = """async ([values, count]) => {
    const { Table } = await import("player/table.js");
    const { separate } = await import("player/separation.js");
    const axes = values[0].map((_, at) => at);
    const table = new Table({
        rowNumbers: values, axes, weights: values.map(() => 1),
        centre: axes.map(() => 0),
        coordinates: axes.map((at) => ({ values: values.map((row) => row[at]) })),
        toColumns: axes.map((i) => axes.map((j) => Number(i === j))),
    });
    const rows = Uint32Array.from(values.keys());
    return separate(table, rows.slice(0, count), rows.slice(count), axes);
}"""


def test_geodesics_agree_with_python(open_page):
    page, rng = open_page(), np.random.default_rng(0)
    pairs = [(random_plane(size, rng), random_plane(size, rng)) for size in [3, 4, 9] * 8]
    found = page.evaluate(
        """async (pairs) => { const { geodesic } = await import("player/geodesic.js");
            return pairs.map((pair) => geodesic(...pair).at(0.3)) }""",
        [[plane.tolist() for plane in pair] for pair in pairs],
    )
    for pair, plane in zip(pairs, found, strict=True):
        assert np.array(plane) == pytest.approx(geodesic(*pair).at(0.3), abs=1e-10)


def test_explanations_name_what_was_planted(open_page):
    page, rng = open_page(), np.random.default_rng(1)

    def explain(values, count=100):
        standard = (values - values.mean(axis=0)) / values.std(axis=0)
        found = page.evaluate(_SEPARATE, [standard.tolist(), count])
        assert np.linalg.matrix_rank(found["frame"]) == 2
        return {driver["axis"] for driver in found["drivers"]}, found["accuracy"]

    def noise(columns=10):
        return rng.standard_normal((600, columns))

    assert all(explain(noise())[0] == set() for _ in range(3))

    assert sum(bool(explain(noise(24)[:24], count=9)[0]) for _ in range(20)) <= 3
    as_many_columns_as_rows = noise(24)[:24]
    as_many_columns_as_rows[:9, 5] += 6
    assert explain(as_many_columns_as_rows, count=9)[0] == {5}

    shifted = noise(30)
    shifted[:100, [4, 17, 23]] += 2
    assert explain(shifted) == ({4, 17, 23}, pytest.approx(0.96, abs=0.02))

    # The first two lie on a thin curve, and the third follows from them and one other.
    cut = noise()
    cut[:, 1] = np.exp(0.2 * cut[:, 0]) + 1e-4 * cut[:, 1]
    cut[:, 2] = cut[:, 0] + cut[:, 3] + 0.2 * cut[:, 2]
    for count in (8, 30, 100, 300):
        assert explain(cut[np.argsort(-cut[:, 2])], count) == ({2}, pytest.approx(1))
    patch = np.argsort(np.hypot(cut[:, 2] - 1, cut[:, 5]))
    assert explain(cut[patch])[0] == {2, 5}

    between = noise()
    between[100:, 6] += rng.choice([-8, 8], 500)
    assert explain(between) == ({6}, pytest.approx(1, abs=0.02))

    only_together = noise()
    only_together[:, 3] = only_together[:, 8] + 0.02 * only_together[:, 3]
    only_together[:100, 3] += 0.15
    assert explain(only_together) == ({3, 8}, pytest.approx(1, abs=0.02))

    with_a_sum = noise()
    with_a_sum[:100, 2] += 6
    with_a_sum[:, 9] = with_a_sum[:, 2] + 2 * with_a_sum[:, 5]
    assert explain(with_a_sum)[0] == {2}

    beside_a_curve = noise()
    beside_a_curve[:100, 0] += 6
    beside_a_curve[:, 2] = beside_a_curve[:, 1] + 0.001 * beside_a_curve[:, 2]
    beside_a_curve[-5:, 2] += 0.5
    assert explain(beside_a_curve)[0] == {0}

    one_row = noise()
    one_row[0, 7] = 12
    assert explain(one_row, count=1)[0] == {7}
