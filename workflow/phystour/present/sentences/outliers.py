"""Outliers in plain words."""

from phystour.core.wording import listed
from phystour.outliers.result import Outlier, Outliers, Ranking, figure_name
from phystour.present.sentences.finding import Finding

_MAX_GROUPS_TOLD = 4
_MAX_ROWS_NAMED = 3
_POPULATION_SHARE, _MIN_IN_A_POPULATION = 0.03, 20


def describe(result: Outliers) -> list[Finding]:
    findings = [
        Finding(
            "outliers",
            _sentence(ranking),
            figure_name(position),
            _strength(ranking),
            columns=tuple(ranking.farthest[0].columns),
        )
        for position, ranking in notable(result)
        if ranking.standing_out
    ]
    # Every cloud has farthest rows. They are news only if they have something in common.
    for whole in result.rankings[:1] if result.individuals else ():
        if whole.crowd and not whole.standing_out:
            names = listed([row.name for row in whole.farthest[:_MAX_ROWS_NAMED]])
            sentence = (
                f"No row stands out{_space(whole)}, but the farthest have a label in common."
                f"{_crowd(whole)} The very farthest are {names}."
            )
            findings.append(Finding("outliers", sentence, figure_name(0), 0.0))
    return findings


def notable(result: Outliers) -> list[tuple[int, Ranking]]:
    """With their positions: the whole table, and the groups whose rows stand out most."""
    whole, groups = list(enumerate(result.rankings))[:1], list(enumerate(result.rankings))[1:]
    groups = [(position, ranking) for position, ranking in groups if ranking.standing_out]
    return whole + sorted(groups, key=lambda item: -_strength(item[1]))[:_MAX_GROUPS_TOLD]


def blamed(row: Outlier, labels: list[str]) -> str:
    """`labels` name the first few of the columns responsible."""
    share = sum(list(row.columns.values())[: len(labels)])
    return f"{'mainly in' if share >= 0.5 else 'led by'} {listed(labels)}"


def _strength(ranking: Ranking) -> float:
    distance, threshold = _first_against_threshold(ranking)
    return 1 - threshold / distance


def _first_against_threshold(ranking: Ranking) -> tuple[float, float]:
    if along := ranking.farthest[0].along:
        return along.distance, along.threshold
    return ranking.farthest[0].distance, ranking.threshold


def _sentence(ranking: Ranking) -> str:
    count, first = ranking.standing_out, ranking.farthest[0]
    others = "the other rows" if ranking.group is None else f"the rest of group {ranking.group}"
    others += _space(ranking)
    distance, threshold = (f"{float(f'{one:.3g}'):,g}" for one in _first_against_threshold(ranking))
    where = f"lies {distance} standard deviations out, {blamed(first, list(first.columns))}"
    if count == 1:
        sentence = f"One row stands out from {others}: {first.name} {where}."
    else:
        following = listed(row.name for row in ranking.farthest[1 : min(count, _MAX_ROWS_NAMED)])
        sentence = f"{count:,} rows stand out from {others}. The farthest, {first.name}, {where}"
        sentence += f"; next: {following}." if following else "."
    tail = "In that direction, the tail" if first.along else "The tail"
    sentence += f" {tail} of the rest is not expected to reach beyond {threshold}."
    if not first.along and any(row.along for row in ranking.farthest):
        sentence += " The count includes rows that are nearer, but extreme in one direction."
    if count >= max(_MIN_IN_A_POPULATION, _POPULATION_SHARE * ranking.rows):
        sentence += " So many are more likely a population of their own than stray rows."
    return sentence + _crowd(ranking)


def _space(ranking: Ranking) -> str:
    count = ranking.components
    if count == 1:
        return " in the first principal component"
    return f" in the leading {count} principal components" if count else ""


def _crowd(ranking: Ranking) -> str:
    if (crowd := ranking.crowd) is None:
        return ""
    return (
        f" Of the {crowd.among} farthest, {crowd.count} have {crowd.label} = {crowd.value}, "
        f"against only {crowd.total:,} of all {ranking.rows:,} rows."
    )
