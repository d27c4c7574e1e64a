"""Simulated tables that invite a false statement. Each is a function of a random generator."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def frame(values):
    return pd.DataFrame(values).add_prefix("p")


def chain(rng, rows, columns, rho):
    noise = rng.normal(size=(rows + 2000, columns))
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], noise, axis=0)[2000:]


def ring(rng, rows):
    angle = rng.uniform(0, 2 * np.pi, rows)
    return np.c_[np.cos(angle), np.sin(angle)] + rng.normal(0, 0.05, (rows, 2))


def rotated(rng, values):
    return values @ np.linalg.qr(rng.normal(size=(values.shape[1],) * 2))[0]


def two_runs(rng):
    runs = np.vstack([chain(rng, 3000, 5, 0.97) for _ in "AB"])
    return frame(runs).assign(sampler=np.repeat(["A", "B"], 3000))


def flagged_chain(rng):
    return frame(chain(rng, 5000, 6, 0.99)).assign(accepted=rng.random(5000) < 0.5)


def slow_chain(rng):
    return frame(chain(rng, 5000, 3, 0.998))


def flat_walkers(rng, walkers=32, columns=5):
    """Stretch moves on a Gaussian, started in a tight ball."""
    now, steps = rng.normal(0, 1e-3, (walkers, columns)), []
    for _ in range(500):
        for half in (0, 1):
            own = np.arange(half, walkers, 2)
            other = now[rng.choice(np.arange(1 - half, walkers, 2), len(own))]
            stretch = (rng.random(len(own)) + 1) ** 2 / 2
            new = other + stretch[:, None] * (now[own] - other)
            gain = (columns - 1) * np.log(stretch) - (new**2 - now[own] ** 2).sum(1) / 2
            taken = np.log(rng.random(len(own))) < gain
            now[own[taken]] = new[taken]
        steps.append(now.copy())
    return frame(np.concatenate(steps))


def dead_points(rng):
    log_volume = -np.cumsum(rng.exponential(1 / 400, 7000))
    radius, towards = 10 * np.exp(log_volume / 5), rng.normal(size=(7000, 5))
    points = towards * (radius / np.linalg.norm(towards, axis=1))[:, None]
    return frame(points).assign(logl=-(radius**2) / 2, logw=log_volume - radius**2 / 2)


def derived_sum(rng, rows=800):
    table = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("cde"))
    table["a"] = rng.uniform(0, 20, rows)
    table["b"] = rng.normal(6 * rng.integers(0, 2, rows), 0.7)
    total = 0.2 * table.a + 2.5 * table.c - 0.8 * table.d + table.e
    return table.assign(total=total + rng.normal(0, 0.01, rows))


def group_driver(rng, rows=2000):
    kind = rng.integers(0, 2, rows)
    table = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    return table.assign(mass=rng.normal(kind), flux=rng.lognormal(0, 2, rows), type=kind)


def blobs_in_a_row(rng, count=4):
    values = rng.normal(size=(4000, 5))
    values[:, 0] += 10 * rng.integers(0, count, 4000)
    return frame(values)


def twenty_blobs(rng):
    return frame(rng.normal(rng.uniform(-50, 50, (20, 5))[rng.integers(0, 20, 4000)]))


def helix(rng):
    turn = rng.uniform(0, 6 * np.pi, 4000)
    return frame(rng.normal(np.c_[np.cos(turn), np.sin(turn), turn / 5], 0.03))


def student(rng):
    return frame(rng.normal(size=(3000, 6)) / np.sqrt(rng.chisquare(10, (3000, 1)) / 10))


def one_population(rng):
    return pd.DataFrame({"L": rng.gamma(0.5, size=5000), "z": rng.normal(size=5000)})


def ring_beside_fluxes(rng):
    hidden = frame(rotated(rng, np.c_[ring(rng, 2000), rng.normal(size=(2000, 4))]))
    return hidden.join(pd.DataFrame(rng.lognormal(0, 2, (2000, 6))).add_prefix("flux"))


def ring_among_many(rng):
    return frame(np.c_[ring(rng, 4000), rng.normal(size=(4000, 148))])


def stream(rng, share=0.03, rows=50_000):
    values, along = rng.normal(size=(rows, 6)), rng.uniform(-1.5, 1.5, int(share * rows))
    values[: len(along), :2] = rng.normal(np.c_[along, 0.6 * along**2 - 0.3], 0.02)
    return frame(rng.permutation(rotated(rng, values)))
