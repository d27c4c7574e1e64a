"""A scan's best point, intervals, responses and groups in plain words."""

from typing import Any

from phystour.core.numbers import number_text, percent
from phystour.core.wording import counted, listed
from phystour.present.sentences.finding import Finding
from phystour.scan.result import Fit, Interval, PredictionGroups, Response, Scan

REGIONS, RESPONSES, GROUPS = "scan-regions", "scan-responses", "scan-groups"
MIN_LINEAR_SHARE = 0.8
_MAX_NAMES, _MAX_TERMS, _MAX_RESPONSES = 6, 4, 3


def describe(result: Scan) -> list[Finding]:
    findings = [_of_fit(result.fit)] if result.fit else []
    if result.likely_most_sensitive:
        findings.append(_of_an_estimate(result.likely_most_sensitive, result.logged))
    # One observable's size can be compared with nothing.
    if result.responses[1:] or any(one.basis != "size" for one in result.responses):
        findings.append(_of_responses(result.responses, result.logged))
    if result.groups:
        findings.append(_of_groups(result.groups))
    return findings


def summary_entries(result: Scan) -> dict[str, Any]:
    """Nothing for other kinds, so that a posterior keeps its `constraints`."""
    if not result.parameters:
        return {}
    intervals = result.fit.intervals if result.fit else {}
    return {
        "constraints": {
            name: {"best": one.best, "lower": one.lower, "upper": one.upper}
            for name, one in intervals.items()
        },
        "scan": {
            "fit": result.fit,
            "responses": result.responses,
            "likely_most_sensitive": result.likely_most_sensitive,
            "notes": result.notes,
        },
    }


def _number(value: float, interval: Interval | None = None) -> str:
    return interval.text(value) if interval else f"{value:z.6g}".replace("-", "−")


def _range(name: str, one: Interval) -> str:
    if one.lower_at_edge and one.upper_at_edge and not one.gaps:
        return f"{name} over its whole range"
    ends = [_number(end, one) for end in one.ends]
    ends[0] += " (the edge)" * one.lower_at_edge
    ends[-1] += " (the edge)" * one.upper_at_edge
    pieces = (f"from {low} to {high}" for low, high in zip(ends[::2], ends[1::2], strict=True))
    return f"{name} {' or '.join(pieces)}"


def _of_fit(fit: Fit) -> Finding:
    def place(point: dict[str, float]) -> str:
        texts = (f"{name} = {_number(at, fit.intervals.get(name))}" for name, at in point.items())
        return listed(texts, _MAX_NAMES)

    # A plain likelihood can be tiny at its best; a χ² that is has only rounding errors.
    value = 0 if abs(fit.value) < 1e-6 and abs(fit.minimum or 0) < 1e-3 else fit.value
    text = number_text(value, 0.2).replace("-", "−")
    sentences = [f"The best point of the scan has {fit.statistic} = {text}, at {place(fit.point)}."]
    ranges = listed((_range(*item) for item in fit.intervals.items()), _MAX_NAMES)
    if fit.method == "none":
        sentences.append(f"No intervals follow from {fit.statistic}: they need the whole χ².")
    elif fit.method == "points":
        sentences.append(f"With the other parameters free, Δχ² ≤ 1 allows {ranges}.")
    elif fit.method == "polynomial":
        minimum = place({name: one.best for name, one in fit.intervals.items()})
        sentences.append(
            f"The scan is coarse there, but a polynomial describes the lowest points. It has its "
            f"minimum at {minimum}, and Δχ² ≤ 1 allows {ranges}."
        )
    else:
        sentences.append(
            f"The scan is too sparse for reliable intervals, with "
            f"{counted(fit.points_within, 'point')} within Δχ² = 1, and the true minimum may lie "
            "elsewhere."
        )
    if len(fit.point) == 1:
        sentences = [one.replace("With the other parameters free, ", "") for one in sentences]
    if cut := [n for n, one in fit.intervals.items() if one.lower_at_edge or one.upper_at_edge]:
        sentences.append(
            f"The region reaches the edge of the scan in {listed(cut, _MAX_NAMES)}, so a wider "
            "scan may allow more."
        )
    figure = REGIONS if fit.intervals else None
    return Finding("scan", " ".join(sentences), figure, 1.0, columns=tuple(fit.point))


def _combination(one: Response, logged: list[str]) -> str:
    terms = [
        f"{'−' if one.slopes[name] < 0 else '+'} {_rounded(one.slopes[name])} "
        f"{'ln ' * (name in logged)}{name}"
        for name in one.main[:_MAX_TERMS]
    ]
    text = " ".join(terms + ["+ …"] * (len(one.main) > _MAX_TERMS))
    return text[2:] if text[0] == "+" else "−" + text[2:]


def _rounded(value: float) -> str:
    return f"{float(f'{abs(value):.2g}'):g}"


def _of_an_estimate(one: Response, logged: list[str]) -> Finding:
    is_linear = one.linear_share >= MIN_LINEAR_SHARE
    change = f" In units of that error, it changes as {_combination(one, logged)}." * is_linear
    sentence = (
        f"{one.observable} is probably the most sensitive observable. The table gives no errors, "
        f"but the way that χ² changes with it suggests an error near {_rounded(one.unit)}."
        f"{change} Correlated errors can mislead this estimate."
    )
    names = one.observable, *one.main[: _MAX_TERMS * is_linear]
    return Finding("scan", sentence, None, 0.9, columns=names)


def _of_responses(responses: list[Response], logged: list[str]) -> Finding:
    first = responses[0]
    is_measured = first.basis != "size"
    ranked = [one for one in responses if (one.basis != "size") == is_measured]
    told = ranked[:_MAX_RESPONSES]
    linear = [one for one in told if one.linear_share >= MIN_LINEAR_SHARE]
    if is_measured:
        among = " of those with errors" * (len(ranked) < len(responses))
        which = f" is the most sensitive observable{among}: it" * (len(responses) > 1)
        sentences = [
            f"{first.observable}{which} varies over the scan by {_rounded(first.spread)} times "
            "its error (rms)."
        ]
    else:
        which = "most " * (len(responses) > 1)
        sentences = [
            f"Relative to its typical value, {first.observable} varies {which}over the scan, by "
            f"{percent(first.spread)} (rms)."
        ]
    if linear:
        changes = listed(
            f"{one.observable} changes as {_combination(one, logged)}" for one in linear
        )
        sentences.append(
            f"In units of its {'error' if is_measured else 'typical value'}, {changes}."
        )
    if curved := [one.observable for one in told if one not in linear]:
        sentences.append(f"No linear combination of the parameters describes {listed(curved)}.")
    if any(one.basis == "inferred" for one in told):
        sentences.append("The errors are inferred from how χ² depends on the observables.")
    if not is_measured:
        sentences.append(
            "To rank observables by their sensitivity, give their errors in 'columns.errors'."
        )
    names = [one.observable for one in told] + [n for one in linear for n in one.main[:_MAX_TERMS]]
    return Finding("scan", " ".join(sentences), RESPONSES, 0.8, columns=tuple(dict.fromkeys(names)))


def _of_groups(groups: PredictionGroups) -> Finding:
    names = groups.parameters[:_MAX_TERMS]
    sentence = f"Sorted by their predictions into {len(groups.centres)} groups, the points differ "
    if names:
        sentence += (
            f"mainly in {listed(names)}. The observables are most sensitive across the groups' "
            "borders, and least along them."
        )
    else:
        sentence += "in no single parameter's mean."
    if groups.in_errors:
        sentence += (
            f" Within a group, predictions lie about {_rounded(groups.radius)}σ from its centre, "
            "with all observables summed in quadrature."
        )
    return Finding("scan", sentence, GROUPS, 0.2, columns=tuple(names))
