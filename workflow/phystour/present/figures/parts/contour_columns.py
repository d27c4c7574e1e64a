"""The parameters of a posterior that a contour figure shows unless it is told."""

from collections.abc import Iterator

import numpy as np

from phystour.analysis.analysis import Analysis
from phystour.posterior.constrained import Constrained
from phystour.posterior.constraints import Constraints
from phystour.posterior.tension import Tensions
from phystour.prepare.axis_order import dependence
from phystour.present.figures.parts.column_axis import MAX_CANDIDATES, sample_of
from phystour.relations.relation import Relations

# Parameters that the data say nothing about only fill up a small figure.
_MAX_COLUMNS, _MAX_WITH_UNINFORMED = 8, 6
_SAME_RANKS = 0.999


def parameters_that_matter(analysis: Analysis) -> list[str]:
    """In the table's order. None is only a definition of others that are shown."""
    dataset = analysis.dataset
    nuisance, derived = dataset.having_role("nuisance"), dataset.having_role("derived")
    names = ([name for name in dataset.columns if name not in nuisance] or nuisance)[
        :MAX_CANDIDATES
    ]
    strength = dependence(sample_of(analysis, names), analysis.sample.weights)
    copies = {name: row > _SAME_RANKS for name, row in zip(names, strength, strict=True)}
    coupling = np.where(strength > _SAME_RANKS, 0, strength).max(axis=1).round(2)
    found = analysis.optional("relations", Relations)
    definitions = [
        {one.target, *one.terms} for one in (found.relations if found else ()) if one.exact
    ]
    leading, uninformed = list(_named_by_results(analysis)), _uninformed(analysis)

    def rank(name: str) -> tuple[int, bool, bool, float]:
        place = leading.index(name) if name in leading else len(leading)
        return place, name in uninformed, name in derived, -coupling[names.index(name)]

    chosen: list[str] = []
    for name in sorted(names, key=rank):
        is_filler = name in uninformed and name not in leading
        has_room = len(chosen) < (_MAX_WITH_UNINFORMED if is_filler else _MAX_COLUMNS)
        is_copy = any(copies[name][names.index(other)] for other in chosen)
        is_defined = any(columns - {*chosen} == {name} for columns in definitions)
        if has_room and not (is_copy or is_defined):
            chosen.append(name)
    return sorted(chosen, key=names.index)


def _named_by_results(analysis: Analysis) -> Iterator[str]:
    """Where runs differ, and what the data constrain best."""
    tensions = analysis.optional("tension", Tensions)
    for pair in tensions.pairs if tensions else ():
        if not pair.is_consistent:
            yield from pair.combination.terms
        yield from [shift.column for shift in pair.shifts if shift.has_changed][:2]
    if constrained := analysis.optional("constrained", Constrained):
        for run in (constrained, *constrained.runs.values()):
            yield from run.modes[0].terms if run.modes else ()


def _uninformed(analysis: Analysis) -> set[str]:
    """Unconstrained or dominated by the prior, in every run."""
    found = analysis.optional("constraints", Constraints) or Constraints([])
    informed = {
        name
        for run in found.runs.values()
        for name, one in run.items()
        if one.limit != "none" and not one.prior_dominated
    }
    return {name for run in found.runs.values() for name in run} - informed
