"""Several posteriors → the tension and the shifts between each two."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from phystour.core.dataset import Dataset
from phystour.core.periods import Cut
from phystour.core.wording import counted
from phystour.posterior.tension.combination import find_combination
from phystour.posterior.tension.parameters import independent_columns, unconstrained_columns
from phystour.posterior.tension.result import FUNCTION, NO_ROOM, NUISANCE, Tension, Tensions
from phystour.posterior.tension.samples import Samples, common_cut, samples_of
from phystour.posterior.tension.shifts import find_shifts
from phystour.posterior.tension.significance import Half, Significance, fit_halves, significance

_MAX_RUNS_IN_ALL_PAIRS = 8
_SPLITS, _FEWER_SPLITS, _MANY_RUNS = 3, 2, 4
_MANY_PARAMETERS = 8
_MAX_PARAMETERS, _MIN_ROWS_PER_PARAMETER, _MIN_ROWS = 40, 8, 30


def compare_pairs(datasets: dict[str, Dataset], seed: int) -> Tensions:
    rng, notes = np.random.default_rng(seed), []
    splits = _SPLITS if len(datasets) < _MANY_RUNS else _FEWER_SPLITS
    runs = []
    for name, run in datasets.items():
        if (rows := run.sampling.effective_rows) < _MIN_ROWS:
            notes.append(f"{name} is not compared: it is worth only {counted(rows, 'sample')}.")
        else:
            runs.append(_Run(name, run, samples_of(run, rng), splits))
    pairs = list(combinations(runs, 2))
    if len(runs) > _MAX_RUNS_IN_ALL_PAIRS:
        pairs = pairs[: len(runs) - 1]
        notes.append(f"Of so many runs, each is compared only with the first, {runs[0].name}.")
    found = []
    for first, second in pairs:
        if shared := [name for name in first.varying if name in second.varying]:
            found.append(_compare((first, second), shared, rng))
        else:
            notes.append(f"{first.name} and {second.name} have no parameter in common.")
    return Tensions(sorted(found, key=_interest, reverse=True), notes)


def _interest(pair: Tension) -> tuple[bool, float]:
    return (False, pair.shifts[0].divergence) if pair.is_consistent else (True, pair.sigma)


@dataclass
class _Run:
    name: str
    dataset: Dataset
    samples: Samples
    splits: int
    _fits: dict[object, list[Half]] = field(default_factory=dict)

    @property
    def varying(self) -> list[str]:
        ranges = np.ptp(self.samples.values, axis=0)
        return [name for name, size in zip(self.dataset.columns, ranges, strict=True) if size]

    def of(self, names: list[str], cuts: dict[str, Cut]) -> Samples:
        values = self.samples.values[:, [self.dataset.columns.index(name) for name in names]]
        for column, name in enumerate(names):
            if name in cuts:
                values[:, column] = cuts[name].apply(values[:, column])
        return self.samples.with_values(values)

    def fitted(
        self, names: list[str], cuts: dict[str, Cut], rng: np.random.Generator
    ) -> tuple[Samples, list[Half]]:
        """A run is fitted once for all the pairs that use the same parameters."""
        samples, key = self.of(names, cuts), tuple((name, cuts.get(name)) for name in names)
        # Rounded values have a density only when they are spread over their steps.
        steps = [ties.step if (ties := self.dataset.ties.get(name)) else 0.0 for name in names]
        if any(steps):
            jitter = steps * rng.uniform(-0.5, 0.5, samples.values.shape)
            samples = samples.with_values(samples.values + jitter)
        if key not in self._fits:
            splits = self.splits if len(names) < _MANY_PARAMETERS else _FEWER_SPLITS
            self._fits[key] = list(fit_halves(samples, splits, rng))
        return samples, self._fits[key]


def _compare(runs: tuple[_Run, _Run], shared: list[str], rng: np.random.Generator) -> Tension:
    first, second = runs
    cuts = {
        name: common_cut(first.of([name], {}), second.of([name], {}), period)
        for name in shared
        if (
            period := first.dataset.metadata_of(name).period
            or second.dataset.metadata_of(name).period
        )
    }
    nuisance = {name for run in runs for name in run.dataset.having_role("nuisance")}
    names = [name for name in shared if name not in nuisance] or shared
    pair = first.of(names, cuts), second.of(names, cuts)
    chosen, reasons = _choose(runs, pair, names, [], rng)
    usable = [at for at, name in enumerate(names) if reasons[name] in (FUNCTION, NO_ROOM)]
    periodic = np.array([name in cuts for name in names])
    combination = find_combination(pair, names, usable, chosen, periodic)
    carrying = [names.index(name) for name in combination.terms]
    # Of equivalent sets of parameters, take one that holds those which are said to differ.
    if chosen and not set(carrying) <= set(chosen):
        chosen, reasons = _choose(runs, pair, names, carrying, rng)
    columns = [names[column] for column in chosen]
    found = Significance(0.0, 0.0, False)
    if columns:
        found = significance([run.fitted(columns, cuts, rng) for run in runs], rng)
    return Tension(
        runs=[first.name, second.name],
        sigma=found.sigma,
        error=found.error,
        is_bound=found.is_bound,
        columns=columns,
        left_out={name: reasons.get(name, NUISANCE) for name in shared if name not in columns},
        combination=combination,
        shifts=find_shifts((first.of(shared, cuts), second.of(shared, cuts)), shared),
        cuts=cuts,
    )


def _choose(
    runs: tuple[_Run, _Run],
    pair: tuple[Samples, Samples],
    names: list[str],
    leading: list[int],
    rng: np.random.Generator,
) -> tuple[list[int], dict[str, str]]:
    """The columns in which the tension is measured, and why each other one is left out."""
    derived = [run.dataset.having_role("derived") for run in runs]
    sampled = max(len(run.dataset.columns) - len(d) for run, d in zip(runs, derived, strict=True))
    rows = min(run.effective_rows for run in pair)
    room = min(_MAX_PARAMETERS, int(rows / _MIN_ROWS_PER_PARAMETER))
    is_derived = np.isin(names, [*derived[0], *derived[1]])
    chosen, further = independent_columns(
        *pair, is_derived, min(room, sampled or room), leading, rng
    )
    reasons = dict.fromkeys(names, FUNCTION)
    if len(chosen) != sampled:
        reasons |= {names[column]: NO_ROOM for column in further}
    flat: set[int] = set()
    for run, (own, other) in zip(runs, (pair, pair[::-1]), strict=True):
        for column in unconstrained_columns(own, other, chosen, rng):
            reasons[names[column]] = f"not constrained by {run.name}"
            flat.add(column)
    return [column for column in chosen if column not in flat], reasons
