"""Simulated tables with little or nothing to find, as a user would save them, and what is true
of each. Every other finding is a false alarm."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.simulate.samplers import autoregression, metropolis, stretch_moves

_ROWS, _STEPS, _POPULATION = 1_000, 3_000, 10_000


@dataclass(frozen=True)
class Null:
    table: pd.DataFrame
    """The coordinates, then any `weight` and labels."""
    population: pd.DataFrame
    """Many fresh, independent rows of the coordinates. A true relation holds in them too."""
    linear: bool = True
    """Whether only straight lines tie the columns together, so that any curve is false."""
    bimodal: list[str] = field(default_factory=list)
    """The columns with two modes."""
    clusters: int = 1
    """With more than one, the bimodal columns are true mixtures too."""
    has_view: bool = False
    heavy_tails: bool = False

    @property
    def values(self) -> Floats:
        return self.table[self.population.columns].to_numpy()

    def with_columns(self, **columns: object) -> "Null":
        return replace(self, table=self.table.assign(**columns))


def _frame(values: Floats) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix("p")


def _width(rng: np.random.Generator) -> int:
    return int(rng.integers(4, 7))


def _normal(rng: np.random.Generator, rows: int = _ROWS) -> Floats:
    return rng.standard_normal((rows, _width(rng)))


def _correlated(
    draws: Floats, rng: np.random.Generator, margin: Callable[[Floats], Floats] | None = None
) -> Null:
    """Gives draws from a unit Gaussian strong random correlations, and then other margins."""
    mixing = rng.standard_normal((draws.shape[1],) * 2)
    mixing /= np.linalg.norm(mixing, axis=0)
    both = (one @ mixing for one in (draws, rng.standard_normal((_POPULATION, len(mixing)))))
    table, population = (_frame(margin(one) if margin else one) for one in both)
    return Null(table, population, linear=margin is None)


def _independent(draws: Floats, rng: np.random.Generator) -> Null:
    return Null(_frame(draws), _frame(rng.standard_normal((_POPULATION, draws.shape[1]))))


def _drawn(draw: Callable[[int], pd.DataFrame], rows: int = _ROWS) -> Null:
    return Null(draw(rows), draw(_POPULATION))


def _uniform(rng: np.random.Generator) -> Null:
    columns = _width(rng)
    return _drawn(lambda rows: _frame(rng.random((rows, columns))))


def _log_normal(rng: np.random.Generator) -> Null:
    spread = rng.uniform(0.5, 1.5)
    return _correlated(_normal(rng), rng, lambda normal: np.exp(spread * normal))


def _counts(rng: np.random.Generator) -> Null:
    level = rng.uniform(0.3, 1.5)
    return _correlated(_normal(rng), rng, lambda normal: np.floor(np.exp(level + 0.6 * normal)))


def _importance(rng: np.random.Generator) -> Null:
    """A Gaussian, reached by weighting draws from two displaced ones."""
    draws = 1.2 * _normal(rng, 3 * _ROWS)
    shift = np.eye(draws.shape[1])[0] * rng.uniform(1, 1.8)
    draws += rng.choice([-1, 1], (len(draws), 1)) * shift
    proposal = sum(np.exp(-np.square(draws - at).sum(axis=1) / 2.88) for at in (shift, -shift))
    weight = np.exp(-np.square(draws).sum(axis=1) / 2) / proposal
    return _correlated(draws, rng).with_columns(weight=weight)


def _resampled(rng: np.random.Generator) -> Null:
    return _correlated(rng.choice(_normal(rng, int(rng.integers(300, 700))), _ROWS), rng)


def _without_repeats(rng: np.random.Generator) -> Null:
    return _correlated(autoregression(_STEPS, _width(rng), rng.uniform(0.9, 0.97), rng), rng)


def _burn_in(rng: np.random.Generator) -> Null:
    columns = _width(rng)
    start = rng.normal(0, rng.uniform(4, 12), columns)
    return _correlated(metropolis(_STEPS, columns, rng, start), rng)


def _two_runs(rng: np.random.Generator) -> Null:
    columns = _width(rng)
    runs = np.vstack([metropolis(_STEPS // 2, columns, rng) for _ in "AB"])
    return _correlated(runs, rng).with_columns(run=np.repeat(["A", "B"], _STEPS // 2))


def _labelled_chains(rng: np.random.Generator) -> Null:
    names, columns, memory = list("ABCD")[: rng.integers(2, 5)], _width(rng), rng.uniform(0.9, 0.98)
    steps = _STEPS // len(names)
    runs = np.vstack([autoregression(steps, columns, memory, rng) for _ in names])
    return _independent(runs, rng).with_columns(sampler=np.repeat(names, steps))


def _flagged_chain(rng: np.random.Generator) -> Null:
    chain = autoregression(_STEPS, _width(rng), rng.uniform(0.97, 0.99), rng)
    return _independent(chain, rng).with_columns(accepted=rng.random(_STEPS) < 0.5)


def _slow_chain(rng: np.random.Generator) -> Null:
    columns, memory = int(rng.integers(2, 5)), rng.uniform(0.993, 0.999)
    return _independent(autoregression(_STEPS, columns, memory, rng), rng)


def _flat_walkers(rng: np.random.Generator) -> Null:
    walkers, columns = 2 * int(rng.integers(5, 9)), int(rng.integers(3, 5))
    steps = stretch_moves(_STEPS // walkers, walkers, columns, rng)
    return _independent(steps.reshape(-1, columns), rng)


def _derived_sum(rng: np.random.Generator) -> Null:
    factors = rng.choice([-1, 1], 4) * rng.uniform(0.5, 2.5, 4) * [0.2, 1, 1, 1]
    noise, gap = 10 ** rng.uniform(-3, -1.5), rng.uniform(5, 8)

    def draw(rows: int) -> pd.DataFrame:
        table = pd.DataFrame(rng.standard_normal((rows, 5)), columns=list("abcde"))
        table["a"] = rng.uniform(0, 20, rows)
        table["b"] = rng.normal(gap * rng.integers(2, size=rows), 0.7)
        return table.assign(total=rng.normal(table[list("acde")] @ factors, noise))

    return replace(_drawn(draw), bimodal=["b"], clusters=2)


def _spherical_t(rng: np.random.Generator) -> Null:
    columns, freedom = _width(rng), rng.uniform(4, 12)

    def draw(rows: int) -> pd.DataFrame:
        scale = np.sqrt(freedom / rng.chisquare(freedom, (rows, 1)))
        return _frame(rng.standard_normal((rows, columns)) * scale)

    return replace(_drawn(draw, 2 * _ROWS), heavy_tails=True)


def _skewed(rng: np.random.Generator) -> Null:
    shape = rng.uniform(0.3, 2)

    def draw(rows: int) -> pd.DataFrame:
        return pd.DataFrame({"L": rng.gamma(shape, size=rows), "z": rng.standard_normal(rows)})

    return _drawn(draw, 3 * _ROWS)


def _helix(rng: np.random.Generator) -> Null:
    """Its cosine and sine pile up at both of their ends."""
    turns, thickness = rng.uniform(2, 4), rng.uniform(0.02, 0.06)

    def draw(rows: int) -> pd.DataFrame:
        angle = rng.uniform(0, 2 * np.pi * turns, rows)
        path = np.column_stack([np.cos(angle), np.sin(angle), angle / 5])
        return _frame(path + rng.normal(0, thickness, path.shape))

    return replace(_drawn(draw, 2 * _ROWS), linear=False, bimodal=["p0", "p1"], has_view=True)


NULLS: dict[str, Callable[[np.random.Generator], Null]] = {
    "Gaussian": lambda rng: _correlated(_normal(rng), rng),
    "independent uniform": _uniform,
    "correlated log-normal": _log_normal,
    "Metropolis chain": lambda rng: _correlated(metropolis(_STEPS, _width(rng), rng), rng),
    "undeclared chain without repeats": _without_repeats,
    "importance-weighted": _importance,
    "two runs as groups": _two_runs,
    "correlated counts": _counts,
    "resampled with copies": _resampled,
    "chain with burn-in": _burn_in,
    "labelled chains": _labelled_chains,
    "flagged chain": _flagged_chain,
    "slow chain": _slow_chain,
    "flattened walkers": _flat_walkers,
    "derived sum": _derived_sum,
    "spherical t": _spherical_t,
    "one skewed population": _skewed,
    "continuous curve": _helix,
}
