"""The combinations that the data narrow most, each in few columns.

They are generalised eigenvectors of the prior's and the posterior's covariance; in logarithms,
power laws (Dacunha et al., arXiv:2112.05737). Each is the best given those before it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.numbers import error_text
from phystour.posterior.prior_pair import Pair, has_long_tails
from phystour.posterior.prior_redundancy import Redundancy

Form = Literal["power", "linear"]

_MAX_PAIRED, _MAX_GROWN, _BEAM, _MAX_TRIED = 40, 4, 8, 30
# A shorter formula is preferred if it keeps this share of the information, ln(gain).
_KEPT_INFORMATION = 0.85
_KEPT_BY_ROUNDING = 0.98
_COST_OF_DERIVED, _COST_OF_SIGNED, _STRAIGHTER = 1.3, 2.0, 0.5
_MIN_NEW_VARIANCE = 0.1
_LOGARITHM = re.compile(r"(^|[\W_])(log|ln)", re.IGNORECASE)
_RIDGE = 1e-13


@dataclass(frozen=True)
class Mode:
    form: Form
    terms: dict[str, float]
    """Column → exponent or coefficient, as printed."""
    gain: float
    """The prior's variance over the posterior's; for a power law, in its logarithm."""
    value: float
    """The posterior's mean of the formula."""
    error: float
    """Its standard deviation."""

    @property
    def formula(self) -> str:
        if len(self.terms) == 1:
            return next(iter(self.terms))
        text = ""
        for name, term in self.terms.items():
            operand = f"({name})" if re.search(r"[-+*/^ ]", name) else name
            if self.form == "power":
                text += f" {operand}" + f"^{term:.12g}" * (term != 1)
            else:
                text += (
                    f" {'-' if term < 0 else '+'} "
                    + f"{abs(term):.12g} " * (abs(term) != 1)
                    + operand
                )
        return text.removeprefix(" +").strip()

    @property
    def measured(self) -> str:
        return error_text(self.value, self.error)


@dataclass(frozen=True)
class _Space:
    """The columns as one form combines them."""

    form: Form
    values: Pair
    single: list[int]
    combinable: list[int]


@dataclass(frozen=True)
class _Candidate:
    gain: float
    columns: list[int]
    coefficients: Floats
    space: _Space


def variance_ratios(posterior: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """Posterior over prior, smallest first, and their directions as columns."""
    scale = np.sqrt(np.diag(prior)).clip(min=1e-300)
    variances, axes = np.linalg.eigh(prior / np.outer(scale, scale))
    real = variances > 1e-9 * variances[-1]
    whitening = axes[:, real] / np.sqrt(variances[real]) / scale[:, None]
    ratios, directions = np.linalg.eigh(whitening.T @ posterior @ whitening)
    return ratios.clip(min=1e-18), whitening @ directions


def along(form: Form, coefficients: Floats, columns: Pair) -> Pair:
    """A linear combination, or the logarithm of a power law."""
    both = columns.posterior, columns.prior
    return columns.holding(
        *((np.log(one) if form == "power" else one) @ coefficients for one in both)
    )


def find_modes(
    names: list[str],
    plain: Pair,
    even: Pair,
    angles: list[int],
    basis: list[int],
    min_gain: float,
    count: int,
) -> Iterator[Mode]:
    """`even` is `plain` on even scales. `basis` is a set of columns that spans the others."""
    spaces, redundancy = _spaces(names, plain, even, angles), Redundancy(plain.prior)
    earlier, used = plain.take([]), list[int]()
    for _ in range(count):
        if not (best := _shortest(spaces, earlier, used, basis, redundancy, min_gain)):
            return
        space = best.space
        columns = space.values.take(best.columns)
        coefficients = _rounded(space.form, best.coefficients, columns)
        combined = along("linear", coefficients, columns)
        earlier, used = earlier.beside(combined), list(dict.fromkeys(used + best.columns))
        is_single = len(best.columns) == 1
        gain = (even.take(best.columns) if is_single else combined).gain()
        if gain >= min_gain:
            terms = dict(zip(best.columns, coefficients.tolist(), strict=True))
            yield _stated("linear" if is_single else space.form, terms, gain, names, plain)


def _spaces(names: list[str], plain: Pair, even: Pair, angles: list[int]) -> list[_Space]:
    every = list(range(len(names)))
    free = [at for at in every if at not in angles]
    lowest = np.minimum(plain.posterior.min(axis=0), plain.prior.min(axis=0))
    positive = [at for at in free if lowest[at] > 0 and not _LOGARITHM.search(names[at])]
    logs = (np.log(one, out=one.copy(), where=lowest > 0) for one in (plain.posterior, plain.prior))
    return [
        _Space("power", plain.holding(*logs), positive, positive),
        _Space("linear", even, every, [at for at in free if not has_long_tails(plain.take(at))]),
    ]


def _shortest(
    spaces: list[_Space],
    earlier: Pair,
    used: list[int],
    basis: list[int],
    redundancy: Redundancy,
    min_gain: float,
) -> _Candidate | None:
    def is_allowed(candidate: _Candidate) -> bool:
        columns = list(dict.fromkeys(used + candidate.columns))
        if len(columns) > len(basis) or redundancy.any_among(columns, basis):
            return False
        return candidate.space.form == "power" or _needs_linear_form(candidate, spaces[0])

    best = []
    for space in spaces:
        for candidates in _by_size(space, earlier, basis):
            strong = (one for one in candidates[:_MAX_TRIED] if one.gain >= min_gain)
            if allowed := next(filter(is_allowed, strong), None):
                best.append(allowed)
    enough = max((one.gain for one in best), default=1) ** _KEPT_INFORMATION

    good = (one for one in best if one.gain >= enough)
    return min(good, key=lambda one: (len(one.columns), -_merit(one, basis)), default=None)


def _merit(candidate: _Candidate, basis: list[int]) -> float:
    return candidate.gain / _COST_OF_DERIVED ** len(set(candidate.columns) - set(basis))


def _needs_linear_form(candidate: _Candidate, logs: _Space) -> bool:
    """Gains on different scales do not compare, so the posterior's straightness decides."""
    columns = [column for column in candidate.columns if column in logs.combinable]
    if len(columns) < 2:
        return True
    if columns != candidate.columns:
        # A signed column that adds little is no reason to give up a power law.
        ratios, _ = variance_ratios(*candidate.space.values.take(columns).covariances())
        return bool(ratios[0] * candidate.gain > _COST_OF_SIGNED)

    def thickness(space: _Space) -> float:
        covariance, _ = space.values.take(columns).covariances()
        return float(variance_ratios(covariance, np.diag(np.diag(covariance)))[0][0])

    return thickness(candidate.space) < _STRAIGHTER * thickness(logs)


def _by_size(space: _Space, earlier: Pair, basis: list[int]) -> list[list[_Candidate]]:
    """All pairs, the best of them grown, and the basis pruned; in each size, the best first."""
    count = space.values.prior.shape[1]
    whole = space.values.beside(earlier).covariances()
    posterior, prior = (_given_the_rest(one, count) for one in whole)
    # What the earlier modes fix completely has no variance left in either, and so no gain.
    floor = np.diag(np.diag(whole[1])[:count]) * _RIDGE
    posterior, prior = posterior + floor * (earlier.prior.size > 0), prior + floor
    sizes: dict[int, dict[frozenset[int], _Candidate]] = {}

    def tried(subsets: list[list[int]]) -> list[_Candidate]:
        found = []
        for columns in {frozenset(one): sorted(one) for one in subsets}.values():
            block = np.ix_(columns, columns)
            ratios, directions = variance_ratios(posterior[block], prior[block])
            best = directions[:, 0]
            after, before = (abs(best @ one[block] @ best) for one in whole)
            # The difference of two nearly equal formulas measures only the prior's curvature.
            is_new = best @ prior[block] @ best > _MIN_NEW_VARIANCE * before
            gain = min(1 / ratios[0], before / after) if is_new else 0.0
            found.append(_Candidate(float(gain), columns, best, space))
            sizes.setdefault(len(columns), {})[frozenset(columns)] = found[-1]
        return sorted(found, key=lambda one: -one.gain)

    tried([[column] for column in space.single])
    narrowest = sorted(space.combinable, key=lambda at: whole[0][at, at] / whole[1][at, at])[
        :_MAX_PAIRED
    ]
    grown = tried([list(pair) for pair in combinations(narrowest, 2)])
    for _ in range(_MAX_GROWN - 2):
        grown = tried(
            [
                [*one.columns, column]
                for one in grown[:_BEAM]
                for column in narrowest
                if column not in one.columns
            ]
        )
    left = [column for column in basis if column in space.combinable]
    while len(left) > 2:
        (full,) = tried([left])
        parts = np.abs(full.coefficients) * np.sqrt(np.diag(prior))[full.columns]
        left = np.delete(full.columns, np.argsort(parts)[: 1 + len(left) // 16]).tolist()
    return [
        sorted(sizes[size].values(), key=lambda one: -_merit(one, basis)) for size in sorted(sizes)
    ]


def _given_the_rest(covariance: Floats, count: int) -> Floats:
    """Of the first `count` columns, with the others held fixed."""
    for last in range(len(covariance) - 1, count - 1, -1):
        shared = covariance[:last, last]
        covariance = covariance[:last, :last] - np.outer(shared, shared) / covariance[last, last]
    return covariance


def _rounded(form: Form, coefficients: Floats, columns: Pair) -> Floats:
    """With a leading 1, and the fewest digits that keep the gain."""
    posterior, prior = columns.covariances()
    sizes = np.abs(coefficients) * (1 if form == "power" else np.sqrt(np.diag(prior)))
    widths = (np.diag(posterior) / np.diag(prior)).round(1)
    exact = (
        coefficients / coefficients[np.argmin(np.where(sizes > 0.9 * sizes.max(), widths, np.inf))]
    )

    def gain(terms: Floats) -> float:
        return float(terms @ prior @ terms / abs(terms @ posterior @ terms))

    for digits in range(2, 13):
        short = np.array([float(f"{one:.{digits}g}") for one in exact])
        if gain(short) >= _KEPT_BY_ROUNDING * gain(exact):
            break
    return short


def _stated(
    form: Form, terms: dict[int, float], gain: float, names: list[str], plain: Pair
) -> Mode:
    values = along(form, np.array(list(terms.values())), plain.take(list(terms))).posterior
    values = (np.exp(values) if form == "power" else values)[:, None]
    ordered = sorted(terms, key=lambda column: (terms[column] != 1, terms[column] < 0))
    return Mode(
        form,
        {names[column]: terms[column] for column in ordered},
        gain,
        moments.mean(values, plain.posterior_weights).item(),
        moments.standard_deviation(values, plain.posterior_weights).item(),
    )
