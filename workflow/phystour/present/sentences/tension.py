"""Tensions and shifts between runs as sentences."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from phystour.core.numbers import error_text, number_text, percent
from phystour.core.wording import counted, listed, p_value_text
from phystour.posterior.tension.result import NO_ROOM, Combination, Shift, Tension, Tensions
from phystour.present.sentences.finding import Finding

_STRONGEST_SIGMA, _MILD_SIGMA = 4.0, 2.5
_MAX_SHIFTS_STATED = 4
_MOST_OF_SEPARATION = 0.8
_SAME_WIDTH = 1.1


def shifts_figure(name: str) -> str:
    return name.replace("tension", "shifts")


def describe(result: Tensions) -> list[Finding]:
    findings, unstated = [], result.pairs[len(result.shown) :]
    for name, pair in result.shown.items():
        if not pair.is_consistent:
            findings.append(_tension(pair, name))
        elif any(shift.has_changed for shift in pair.shifts):
            findings.append(_shifts(pair, name))
        elif len(result.pairs) == 1:
            findings.append(_agreement(pair, name))
        else:
            unstated.append(pair)
    return findings + ([_further_pairs(unstated, bool(findings))] if unstated else [])


def summary_entries(result: Tensions) -> dict[str, Any]:
    return {"tension": list(map(_entry, result.pairs))} if result.pairs else {}


def _entry(pair: Tension) -> dict[str, Any]:
    return {
        "runs": pair.runs,
        "sigma": pair.sigma,
        "terms": pair.combination.terms,
        "form": pair.combination.form,
        "error": pair.error,
        "is_bound": pair.is_bound,
        "columns": pair.columns,
        "left_out": pair.left_out,
        "shifts": {
            one.column: {key: getattr(one, key) for key in ("shift", "width_ratio", "divergence")}
            for one in pair.shifts
        },
    }


def sigma_text(pair: Tension) -> str:
    if pair.is_bound:
        return f"more than {pair.sigma:.1f}σ"
    if pair.sigma < 0.1:
        return "less than 0.1σ"
    return f"{pair.sigma:.1f}σ ± {max(pair.error, 0.1):.1f}σ"


def formula(
    combination: Combination,
    name: Callable[[str], str] = str,
    power: Callable[[str], str] = "^{}".format,
) -> str:
    (first, lead), *others = combination.terms.items()
    text = name(first)
    for column, factor in others:
        size = f"{abs(factor / lead):.15g}"
        if combination.form == "power":
            text += f" · {name(column)}{power('-' * (factor < 0) + size) * (factor != 1)}"
        else:
            text += f" {'−' if factor < 0 else '+'} {f'{size} ' * (size != '1')}{name(column)}"
    return text


def _tension(pair: Tension, name: str) -> Finding:
    combination = pair.combination
    is_mild = pair.sigma < _MILD_SIGMA and not pair.is_bound
    chance = p_value_text(float(f"{math.erfc(pair.sigma / math.sqrt(2)):.1g}"), pair.is_bound)
    reach = "; the samples resolve no more" * pair.is_bound
    values = [
        f"{error_text(mean, spread)} in {run}"
        for mean, spread, run in zip(combination.means, combination.spreads, pair.runs, strict=True)
    ]
    carried = "They differ most in"
    if combination.share < _MOST_OF_SEPARATION:
        carried = f"That is spread over many parameters; {percent(combination.share)} of it is in"
    sentence = (
        f"{listed(pair.runs)} are in {'mild ' * is_mild}tension at {sigma_text(pair)} "
        f"({chance}{reach}), if their data are independent. "
        f"{carried} {formula(combination)}, which is {listed(values)}."
        f"{_wrapping(pair, combination.terms)}{_unmeasured(pair)}"
    )
    strength = 1.0 if pair.is_bound else min(pair.sigma / _STRONGEST_SIGMA, 1.0)
    return Finding("tension", sentence, name, strength, columns=tuple(combination.terms))


def _consistent(pair: Tension) -> str:
    how = f"{sigma_text(pair)} apart, if their data are independent"
    if not pair.columns:
        how = "no parameter is constrained by both"
    return f"{listed(pair.runs)} are consistent ({how})"


def _wrapping(pair: Tension, columns: Iterable[str]) -> str:
    """Both runs' values of an angle are given on one side of its seam."""
    cuts = ((name, pair.cuts[name]) for name in columns if name in pair.cuts)
    return "".join(
        f" Here {name} is wrapped into [{cut.start:.3g}, {cut.start + cut.period:.3g}).".replace(
            "[-", "[−"
        )
        for name, cut in cuts
    )


def _unmeasured(pair: Tension) -> str:
    names = [name for name, reason in pair.left_out.items() if reason == NO_ROOM]
    return f" The comparison leaves out {listed(names, 3)}: there are {NO_ROOM}." if names else ""


def _agreement(pair: Tension, name: str) -> Finding:
    sentence = (
        f"{_consistent(pair)}, and no parameter clearly changes its position or width."
        f"{_unmeasured(pair)}"
    )
    return Finding("tension", sentence, shifts_figure(name), pair.sigma / _STRONGEST_SIGMA)


def _shifts(pair: Tension, name: str) -> Finding:
    changed = [shift for shift in pair.shifts if shift.has_changed]
    leaders = [shift for shift in changed if shift.follows is None][:_MAX_SHIFTS_STATED]
    sentence = (
        f"{_consistent(pair)}, but from the first to the second, "
        f"{'; '.join(map(_change, leaders))}.{_wrapping(pair, (one.column for one in leaders))}"
    )
    if others := [shift.column for shift in changed if shift not in leaders]:
        sentence += f" {listed(others, 5)} also change{'s' * (len(others) == 1)}."
    divergences = listed(f"{shift.divergence:.2f}" for shift in leaders)
    sentence += (
        " If they analyse the same data, quote the Jensen–Shannon divergence instead of σ: "
        f"{divergences} bits for {listed(shift.column for shift in leaders)}, where 0 is the same "
        f"distribution and 1 no overlap.{_unmeasured(pair)}"
    )
    columns = (*(shift.column for shift in leaders), *others[:5])
    return Finding("shift", sentence, shifts_figure(name), leaders[0].divergence, columns=columns)


def _change(shift: Shift) -> str:
    widths = [up - low for low, up in zip(shift.lowers, shift.uppers, strict=True)]
    ratio = max(shift.width_ratio, 1 / shift.width_ratio)
    changes = []
    if abs(shift.medians[1] - shift.medians[0]) > max(widths) / 10:
        start, end = (
            number_text(median, width / 10).replace("-", "−")
            for median, width in zip(shift.medians, widths, strict=True)
        )
        changes.append(f"moves from {start} to {end}")
    if ratio > _SAME_WIDTH:
        times = f"{float(f'{ratio:.2g}'):,.12g}"
        changes.append(f"gets {times} times {'wider' if shift.width_ratio > 1 else 'narrower'}")
    return f"{shift.column} {listed(changes) or 'changes its shape'}"


def _further_pairs(pairs: list[Tension], follow_others: bool) -> Finding:
    apart = [pair for pair in pairs if not pair.is_consistent]
    parts = []
    if apart:
        named = (f"{' against '.join(pair.runs)} ({sigma_text(pair)})" for pair in apart)
        parts.append(f"There is also tension in {listed(named, 4)}.")
    if near := [pair for pair in pairs if pair.is_consistent]:
        most = max(0.1, *(pair.sigma for pair in near))
        which = counted(len(near), f"{'other ' * follow_others}pair")
        parts.append(
            f"{f'All {which} of runs are' if len(near) > 1 else listed(near[0].runs) + ' are'} "
            f"consistent (at most {most:.1f}σ apart, if their data "
            "are independent)."
        )
    strength = min(max(pair.sigma for pair in pairs) / _STRONGEST_SIGMA, 1.0)
    return Finding("tension", " ".join(parts), None, strength)
