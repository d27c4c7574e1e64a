"""What the data constrain, beyond the prior."""

from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from phystour.core import moments
from phystour.core.dataset import Dataset
from phystour.core.wording import listed
from phystour.posterior.prior_modes import Mode as Mode
from phystour.posterior.prior_modes import find_modes, variance_ratios
from phystour.posterior.prior_pair import Pair, on_even_scale, paired
from phystour.posterior.prior_redundancy import Redundancy

MIN_GAIN = 2.0
"""Below this, the prior supplies more of the precision than the data do."""
_MAX_MODES, _MAX_COMBINED = 4, 40
_MIN_ROWS_PER_COLUMN = 5
# The share of a prior's mass that may move; a normal that shifts by 0.77 σ moves this much.
_MAX_MOVED, _BINS = 0.3, 10
_HINT = "The setting 'prior' takes samples of it."


@dataclass(frozen=True)
class Width:
    ratio: float
    """The posterior's standard deviation over the prior's."""
    prior_dominated: bool


@dataclass(frozen=True)
class Constrained:
    notes: list[str]
    number: float | None = None
    """How many parameters the data constrain. None if the prior is unknown."""
    columns: list[str] = field(default_factory=list)
    """The independent parameters, nuisance ones aside, among which that is counted."""
    modes: list[Mode] = field(default_factory=list)
    widths: dict[str, Width] = field(default_factory=dict)
    """Of every column whose prior is known."""
    runs: "dict[str, Constrained]" = field(default_factory=dict)
    number_error: float = 0.0
    """From the finite number of samples."""
    nuisance: list[str] = field(default_factory=list)
    is_complete: bool = True
    """Whether the prior is known for every parameter that is neither derived nor nuisance."""

    @property
    def prior_dominated(self) -> list[str]:
        return [name for name, width in self.widths.items() if width.prior_dominated]


def compare_with_prior(dataset: Dataset) -> Constrained:
    if dataset.runs:
        runs = {name: compare_with_prior(run) for name, run in dataset.runs.items()}
        return Constrained([], runs=runs)
    if (prior := dataset.prior) is None:
        return Constrained([f"The prior is unknown. {_HINT}"] * (dataset.kind == "posterior"))
    known = [name for name in dataset.columns if name in prior.values]
    if not known:
        return Constrained(["The prior's samples have none of the posterior's columns."])
    notes = list(prior.account.notes) if prior.account.format == "prior" else []
    if unknown := [name for name in dataset.columns if name not in known]:
        notes.append(f"The prior of {listed(unknown)} is unknown. {_HINT}")
    plain = paired(dataset, prior, known)
    varying = np.ptp(plain.posterior, axis=0) > 0
    varying &= np.ptp(plain.prior, axis=0) > 0
    known, plain = np.array(known)[varying].tolist(), plain.take(np.flatnonzero(varying).tolist())
    columns = [on_even_scale(plain.take(at)) for at in range(len(known))]
    widths = {name: _width(column) for name, column in zip(known, columns, strict=True)}
    nuisance = [name for name in dataset.having_role("nuisance") if name in widths]
    wanted = [at for at, name in enumerate(known) if name not in nuisance]
    if not wanted:
        return Constrained(notes, widths=widths, nuisance=nuisance)
    names, plain = [known[at] for at in wanted], plain.take(wanted)
    even = reduce(Pair.beside, (columns[at] for at in wanted), plain.take([]))
    derived = dataset.having_role("derived")
    sampled = [at for at, name in enumerate(names) if name not in derived]
    basis = Redundancy(plain.prior).independent(sampled or list(range(len(names))))
    rows = 1 / (1 / dataset.sampling.effective_rows + 1 / prior.sampling.effective_rows)
    if rows < _MIN_ROWS_PER_COLUMN * len(basis):
        notes.append("There are too few independent samples to count the constrained parameters.")
        return Constrained(notes, widths=widths, nuisance=nuisance)
    ratios, _ = variance_ratios(*even.take(basis).covariances())
    # Chance alone spreads the ratios as far as (1 ± noise)² (Marchenko and Pastur, 1967).
    noise = np.sqrt(len(basis) / rows)
    ratios = ratios.clip(max=(1 + noise) ** 2)
    min_gain = MIN_GAIN / (1 - noise) ** 2 if noise > 0.15 else MIN_GAIN
    count = min(int(np.sum(ratios * min_gain <= 1)), _MAX_MODES)
    return Constrained(
        notes,
        # Raveri and Hu, arXiv:1806.04649, equation 29.
        max(float(np.sum(1 - ratios)), 0.0),
        [names[at] for at in basis],
        _modes(dataset, names, plain, even, basis, widths, min_gain, count),
        widths,
        number_error=float(np.sqrt(2 * np.sum(ratios**2) / rows)),
        nuisance=nuisance,
        is_complete=set(unknown) <= {*derived, *dataset.having_role("nuisance")},
    )


def _width(column: Pair) -> Width:
    """A posterior that keeps the prior's width, but moves or splits, has learnt something."""
    edges = moments.quantiles(column.prior, column.prior_weights, np.arange(1, _BINS) / _BINS)
    after, before = (
        np.bincount(np.searchsorted(edges, values), moments.normalised_weights(weights), _BINS)
        for values, weights in (
            (column.posterior, column.posterior_weights),
            (column.prior, column.prior_weights),
        )
    )
    gain, moved = column.gain(), np.abs(after - before).sum() / 2
    return Width(gain**-0.5, bool(gain < MIN_GAIN and moved < _MAX_MOVED))


def _modes(
    dataset: Dataset,
    names: list[str],
    plain: Pair,
    even: Pair,
    basis: list[int],
    widths: dict[str, Width],
    min_gain: float,
    count: int,
) -> list[Mode]:
    """Derived columns may enter, as they are often what is measured best."""
    by_width = sorted(range(len(names)), key=lambda at: widths[names[at]].ratio)
    pool = sorted({*basis, *by_width[: max(_MAX_COMBINED - len(basis), 0)]})
    modes = find_modes(
        [names[at] for at in pool],
        plain.take(pool),
        even.take(pool),
        [place for place, at in enumerate(pool) if dataset.metadata_of(names[at]).period],
        [pool.index(at) for at in basis],
        min_gain,
        count,
    )
    return sorted(modes, key=lambda mode: -mode.gain)
