"""How often a view's shape is named rightly, wrongly, or not at all. All views are simulated.

    python benchmarks/shapes.py [--views 10] [--seed 0] [--only NAME] [--end-to-end]

Each view has 300 to 20,000 rows, random proportions and noise, and a random linear map. A third
have unequal weights, and a third have 1% of stray rows. `--end-to-end` hides each kind among
four Gaussian columns, and takes the name of the first view that `analyse` finds.
"""

import argparse
import time
import zlib
from collections import Counter

import numpy as np

import phystour
from phystour.projection.shapes.naming import name_shape
from phystour.simulate.planted import SHAPES

TURN = 2 * np.pi


def between(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def polar(radius, angle):
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blurred(rng, x, y, low, high):
    return rng.normal(np.column_stack([x, y]), between(rng, low, high))


def on_background(rng, points, share):
    """In a standard Gaussian cloud."""
    behind = rng.random(len(points)) > share
    return np.where(behind[:, None], rng.standard_normal(points.shape), points)


def kept(rng, rows, draw, rule):
    points = draw(size=(20 * rows, 2))
    return points[rule(*points.T)][:rows]


def wave(rng, rows):
    x = rng.uniform(-1, 1, rows)
    return blurred(rng, x, np.sin(rng.uniform(3, 10) * x + rng.uniform(0, TURN)), 0.01, 0.08)


def banana(rng, rows):
    x = rng.standard_normal(rows)
    return np.column_stack([x, rng.normal(x**2, between(rng, 0.05, 0.5))])


def arc(rng, rows):
    return blurred(rng, *polar(1, rng.uniform(0, rng.uniform(2, 4.7), rows)).T, 0.01, 0.08)


def spiral(rng, rows):
    along = np.sqrt(rng.uniform(0.03, 1, rows))
    return blurred(rng, *polar(along, TURN * rng.uniform(1.3, 3) * along).T, 0.005, 0.03)


def eight(rng, rows):
    angle = rng.uniform(0, TURN, rows)
    return blurred(rng, np.sin(angle), np.sin(2 * angle), 0.01, 0.08)


def stream(rng, rows):
    """3% of 20,000 rows, and a larger share of fewer."""
    x = rng.uniform(-1.5, 1.5, rows)
    points = blurred(rng, x, rng.uniform(0, 0.7) * x**2 - 0.3, 0.015, 0.04)
    return on_background(rng, points, 4.3 / np.sqrt(rows) * between(rng, 1, 2))


def ring(rng, rows):
    angle = rng.vonmises(0, rng.choice([0, 0.7]), rows)
    return blurred(rng, *polar(1, angle).T, 0.01, 0.22)


def ring_on_background(rng, rows):
    points = blurred(rng, *polar(rng.uniform(0.8, 1.5), rng.uniform(0, TURN, rows)).T, 0.02, 0.07)
    return on_background(rng, points, rng.uniform(0.35, 0.8))


def blobs(rng, rows):
    count, centres, apart = rng.integers(2, 9), [np.zeros(2)], rng.uniform(5, 9)
    while len(centres) < count:
        centre = rng.uniform(-1, 1, 2) * apart * np.sqrt(count) * 0.8
        if np.hypot(*(centres - centre).T).min() > apart:
            centres.append(centre)
    which = rng.choice(count, rows, p=rng.dirichlet(np.full(count, 6)))
    offsets = rng.standard_normal((rows, 2)) * rng.uniform(0.5, 1.1, (count, 2))[which]
    angles = rng.uniform(0, TURN, count)[which] + np.arctan2(*offsets.T)
    return np.array(centres)[which] + polar(np.hypot(*offsets.T), angles)


def skewed_blobs(rng, rows):
    centres = polar(rng.uniform(7, 10), TURN * rng.integers(3, size=rows) / 3)
    return centres + rng.gamma(4, 0.6, (rows, 2))


def arms(rng, rows):
    count = rng.integers(3, 7)
    angle = (TURN * (np.arange(count) + rng.uniform(-0.25, 0.25, count)) / count)[
        rng.integers(count, size=rows)
    ]
    radius = [rng.uniform(0, 3, rows), rng.exponential(1, rows)][rng.integers(2)]
    angle += rng.normal(0, rng.choice([0, 0.05]), rows)
    return blurred(rng, *polar(radius, angle).T, 0.02, 0.1)


def arms_and_core(rng, rows):
    return on_background(rng, 4 * arms(rng, rows), rng.uniform(0.5, 0.8))


def fan(rng, rows):
    angle = rng.uniform(0.4, 0.9) * rng.integers(3, size=rows)
    return blurred(rng, *polar(np.abs(rng.standard_normal(rows)), angle).T, 0.01, 0.04)


def bands(rng, rows):
    x = rng.normal(rng.integers(rng.integers(3, 16), size=rows), between(rng, 0.02, 0.18))
    return np.column_stack([x, rng.uniform(-1, 1, rows)])


def striped_cloud(rng, rows):
    x = np.rint(rng.normal(0, rng.uniform(1.5, 6), rows))
    return blurred(rng, x, rng.normal(0, 5, rows), 0.003, 0.15)


def cone(rng, rows):
    x = [rng.uniform(0, 1, rows), rng.beta(1.2, 3, rows)][rng.integers(2)]
    return np.column_stack([x, rng.normal(0, x + rng.uniform(0, 0.1))])


def trumpet(rng, rows):
    x = rng.standard_normal(rows)
    return np.column_stack([x, rng.normal(0, np.exp(rng.uniform(0.4, 1.2) * x))])


def lopsided_funnel(rng, rows):
    x = rng.uniform(0.05, 1, rows)
    return np.column_stack([x, x * (rng.gamma(5, size=rows) - 5)])


def cut_cloud(rng, rows):
    level = rng.uniform(-0.7, 0.7)
    points = kept(rng, rows, rng.standard_normal, lambda x, y: x > level)
    return blurred(rng, *points.T, 0.002, 0.04)


def triangle(rng, rows):
    return blurred(rng, *kept(rng, rows, rng.random, np.less).T, 0.001, 0.01)


def corner(rng, rows):
    slope = rng.uniform(-1, 1)
    return kept(rng, rows, rng.standard_normal, lambda x, y: (x > -0.3) & (y > slope * x - 0.3))


def knot(rng, rows):
    points = rng.normal(rng.uniform(-1, 1, 2), between(rng, 0.02, 0.12), (rows, 2))
    return on_background(rng, points, min(2.5 / np.sqrt(rows) * between(rng, 1, 3), 0.3))


def knot_in_a_box(rng, rows):
    points = rng.normal(rng.uniform(-0.6, 0.6, 2), between(rng, 0.01, 0.05), (rows, 2))
    behind = rng.random((rows, 1)) > 2.5 / np.sqrt(rows)
    return np.where(behind, rng.uniform(-1, 1, (rows, 2)), points)


def heavy_tails(rng, rows):
    freedom = rng.uniform(1.5, 6)
    return rng.standard_normal((rows, 2)) / np.sqrt(rng.chisquare(freedom, (rows, 1)))


def overlapping_blobs(rng, rows):
    return rng.normal(polar(1, TURN * rng.integers(3, size=rows) / 3), rng.uniform(0.85, 1.2))


def bow_tie(rng, rows):
    x = rng.standard_normal(rows)
    return np.column_stack([x, rng.normal(0, 0.3 + np.abs(x))])


def grid_of_lines(rng, rows):
    points = blurred(rng, rng.integers(1, 3, rows), rng.uniform(0, 3, rows), 0.01, 0.05)
    return rng.permuted(points, axis=1)


def ring_and_bar(rng, rows):
    bar = np.column_stack([rng.uniform(-2, 2, rows), np.zeros(rows)])
    points = np.where(rng.random((rows, 1)) < 0.5, bar, polar(1, rng.uniform(0, TURN, rows)))
    return blurred(rng, *points.T, 0.02, 0.06)


def two_rings(rng, rows):
    points = polar(rng.choice([rng.uniform(0.4, 0.6), 1], rows), rng.uniform(0, TURN, rows))
    return blurred(rng, *points.T, 0.015, 0.05)


def cusp(rng, rows):
    return rng.standard_normal((rows, 2)) * rng.lognormal(0, rng.uniform(0.6, 1.1), (rows, 1))


def of_the_search(name):
    """The shapes on which the search is measured."""
    return lambda rng, rows: np.column_stack(SHAPES[name](rows, rng))


def named(*makers, **others):
    return {maker.__name__: maker for maker in makers} | others


PLANTED = {
    "curve": named(wave, banana, arc, spiral, eight, stream, sine=of_the_search("sine")),
    "ring": named(ring, ring_on_background, pipe=of_the_search("pipe")),
    "clusters": named(
        blobs, skewed_blobs, five=of_the_search("clusters"), lattice=of_the_search("lattice")
    ),
    "rays": named(arms, arms_and_core, fan, cross=of_the_search("cross")),
    "stripes": named(bands, striped_cloud),
    "funnel": named(cone, trumpet, lopsided_funnel),
    "edge": named(cut_cloud, triangle, corner),
    "clump": named(knot, knot_in_a_box),
    "other": named(
        heavy_tails,
        overlapping_blobs,
        bow_tie,
        grid_of_lines,
        ring_and_bar,
        two_rings,
        cusp,
        gaussian=lambda rng, rows: rng.standard_normal((rows, 2)),
        skewed=lambda rng, rows: rng.lognormal(0, rng.uniform(0.2, 0.45), (rows, 2)),
        laplace=lambda rng, rows: rng.laplace(size=(rows, 2)),
        disc=lambda rng, rows: polar(np.sqrt(rng.random(rows)), rng.uniform(0, TURN, rows)),
    ),
}


def planted_view(maker, rng):
    """Points and their weights."""
    points = maker(rng, int(between(rng, 300, 20_000)))
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    weights = np.ones(len(points))
    if rng.random() < 1 / 3:
        weights = rng.gamma(3, size=len(points))
    if rng.random() < 1 / 3:
        points[: len(points) // 100] = rng.normal(0, 3, (len(points) // 100, 2))
    mixing = rotation(rng, 2) * 10 ** rng.uniform(-1, 1, 2) @ rotation(rng, 2)
    return points @ mixing + rng.normal(0, 10, 2), weights


def rotation(rng, size):
    return np.linalg.qr(rng.standard_normal((size, size)))[0]


def name_of_view(maker, rng):
    shape = name_shape(*planted_view(maker, rng), rng)
    return shape.found.name if shape else "other"


def name_after_search(maker, rng, rows=4_000):
    points = maker(rng, rows)
    table = np.column_stack([points / points.std(axis=0), rng.standard_normal((len(points), 4))])
    keys = {"pursue": {"views": 1}, "relations": False, "clusters": False}
    view = phystour.analyse(table @ rotation(rng, 6), **keys).views[0]
    return view.shape if view.significant else "no view"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--views", type=int, default=10, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=PLANTED, default=list(PLANTED))
    parser.add_argument("--end-to-end", action="store_true")
    options = parser.parse_args()
    name_of = name_after_search if options.end_to_end else name_of_view
    rates, seconds = {}, []
    for truth in options.only:
        names = Counter()
        for kind, maker in PLANTED[truth].items():
            own = Counter()
            for view in range(options.views):
                rng = np.random.default_rng([options.seed, zlib.crc32(kind.encode()), view])
                start = time.process_time()
                own[name_of(maker, rng)] += 1
                seconds.append(time.process_time() - start)
            print(f"{truth:9}{kind:20}{dict(own.most_common())}", flush=True)
            names += own
        shown = max(names.total() - names["no view"], 1)
        wrong = sum(n for name, n in names.items() if name not in (truth, "other", "no view"))
        rates[truth] = names[truth] / shown, wrong / shown
    rates["mean"] = np.mean(list(rates.values()), axis=0)
    print("\n| Planted | Right | Wrong |\n|---|---|---|")
    for truth, (right, wrong) in rates.items():
        print(f"| {truth} | {right:.1%} | {wrong:.1%} |")
    print(
        f"\n{len(seconds)} views; CPU s each: mean {np.mean(seconds):.2f}, most {max(seconds):.2f}"
    )


if __name__ == "__main__":
    main()
