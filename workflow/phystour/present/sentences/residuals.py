"""Which experiments and points constrain which direction, in plain words."""

from typing import Any

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.wording import counted, listed
from phystour.present.sentences.finding import Finding
from phystour.residuals.result import Direction, Experiment, Ranking, Residuals

POINTS_FIGURE = "residuals-points"
_MAX_NAMED, _MAX_TERMS = 3, 2
_MIN_PART_OF_THE_LARGEST_TERM = 0.5
_MIN_SHARE_OF_A_POINT = 0.05


def shares_figure(position: int) -> str:
    return f"residuals-shares-{position + 1}"


def against_figure(position: int) -> str:
    return f"residuals-against-{position + 1}"


def share_text(share: float) -> str:
    return f"{share:.0%}" if 0.095 <= share < 0.99 else f"{share:.1%}"


def describe(result: Residuals) -> list[Finding]:
    findings = []
    for position, ranking in enumerate(result.rankings):
        findings.append(_leaders(result.directions, ranking, position))
        if dominant := [one for one in ranking.experiments if one.dominated]:
            dominant.sort(key=lambda one: (-one.dominated, -one.combination_shares[0]))
            findings.append(_combinations(result.directions, dominant, position))
    return findings + _points(result)


def summary_entries(result: Residuals) -> dict[str, Any]:
    if not result.directions:
        return {}
    names = [one.name for one in result.directions]

    def entry(one: Experiment) -> dict[str, Any]:
        best = zip(one.combinations, one.combination_shares, strict=True)
        return {
            "name": one.name,
            "points": one.points,
            "share": one.shares.mean(),
            "shares": dict(zip(names, one.shares, strict=True)),
            "dominated": one.dominated,
            "combinations": [
                {"share": share, "terms": dict(zip(names, terms, strict=True))}
                for terms, share in best
            ],
        }

    return {
        "residuals": {
            "directions": {one.name: one.columns for one in result.directions},
            "rankings": {one.label: list(map(entry, one.experiments)) for one in result.rankings},
            "leading": {
                one.label: dict(zip(names, one.leading, strict=True)) for one in result.rankings
            },
            "points": dict(zip(names, result.points, strict=True)),
        }
    }


def _leaders(directions: list[Direction], ranking: Ranking, position: int) -> Finding:
    """Each experiment is named once, with the direction in which it leads by most."""
    first, *next_ones = ranking.experiments[:_MAX_NAMED]
    overall = (
        f"{first.name} gives the most ({share_text(first.shares.mean())}, from "
        f"{counted(first.points, 'point')})"
    )
    if next_ones:
        followers = [f"{one.name} ({share_text(one.shares.mean())})" for one in next_ones]
        overall += f", ahead of {listed(followers)}"
    over = f"Averaged over {len(directions)} directions" if directions[1:] else "In all"
    sentence = f"{over}, {overall}."
    clearest: dict[str, tuple[float, Direction]] = {}
    for at, (direction, name) in enumerate(zip(directions, ranking.leading, strict=True)):
        share = ranking.along(at)[0].shares[at]
        if name is not None and direction.is_linear and share > clearest.get(name, (0,))[0]:
            clearest[name] = share, direction
    named = sorted(clearest.items(), key=lambda item: -item[1][0])[:_MAX_NAMED]
    leads = [
        f"{one.name} by {name} ({share_text(share)})"
        if place
        else f"{one.name} is constrained most by {name} ({share_text(share)} of the constraint)"
        for place, (name, (share, one)) in enumerate(named)
    ]
    if leads:
        sentence = f"By {ranking.label}, direction {listed(leads)}. {sentence}"
    elif not any(ranking.leading) and not any(one.dominated for one in ranking.experiments):
        sentence = (
            f"By {ranking.label}, none stands out: as many points drawn at random constrain the "
            f"directions about as much. {sentence}"
        )
    columns = _columns([one for _, (_, one) in named])
    return Finding(
        "residuals", sentence, shares_figure(position), float(bool(leads)), None, columns
    )


def _combinations(directions: list[Direction], dominant: list[Experiment], at: int) -> Finding:
    first, *next_ones = told = dominant[:_MAX_NAMED]
    terms = [[directions[term] for term in _main_terms(one.combinations[0])] for one in told]
    several = first.dominated > 1
    sentence = (
        f"The data of {first.name} outweigh all others together in "
        f"{counted(first.dominated, 'independent ' * several + 'combination')} of directions. "
        f"They give {share_text(first.combination_shares[0])} of the constraint on "
        f"{'the first' if several else 'it'}, which has most weight on "
        f"{listed(term.name for term in terms[0])}."
    )
    if next_ones:
        parts = (
            f"{one.name} in {one.dominated} ({share_text(one.combination_shares[0])}; "
            f"{listed(term.name for term in own)})"
            for one, own in zip(next_ones, terms[1:], strict=True)
        )
        sentence += f" The same holds for {listed(parts)}"
        others = listed((one.name for one in dominant[_MAX_NAMED:]), 5)
        sentence += f", and in at least one for {others}." if others else "."
    columns = _columns([term for own in terms for term in own])
    return Finding("residuals", sentence, against_figure(at), 0.9, columns=columns)


def _main_terms(terms: Floats) -> list[int]:
    sizes = np.abs(terms)
    largest = np.argsort(-sizes)[:_MAX_TERMS]
    return [at for at in largest if sizes[at] >= _MIN_PART_OF_THE_LARGEST_TERM * sizes.max()]


def _points(result: Residuals) -> list[Finding]:
    """Points that carry a direction, each with the one where its share is largest."""
    firsts = [
        (points[0], direction)
        for direction, points in zip(result.directions, result.points, strict=True)
        if direction.is_linear and points[0].share >= _MIN_SHARE_OF_A_POINT
    ]
    firsts.sort(key=lambda pair: -pair[0].share)
    named = [
        pair for at, pair in enumerate(firsts) if all(pair[0].row != p.row for p, _ in firsts[:at])
    ][:_MAX_NAMED]
    if not named:
        return []
    parts = [
        f"{point.name} gives {share_text(point.share)}{' of the constraint' * (not place)} "
        f"along {one.name}"
        for place, (point, one) in enumerate(named)
    ]
    sentence = f"Of single data points, {listed(parts)}."
    columns = _columns([one for _, one in named])
    return [Finding("residuals", sentence, POINTS_FIGURE, 0.5, columns=columns)]


def _columns(directions: list[Direction]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for one in directions for column in one.columns))
