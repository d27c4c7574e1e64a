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
# Of the ranks. A derived parameter must add more than a sampled one.
_COPY, _DERIVED_COPY = 0.999, 0.99
_MAX_TERMS = 2


def parameters_that_matter(analysis: Analysis) -> list[str]:
    """In the table's order. None is only a definition of others that are shown."""
    dataset = analysis.dataset
    nuisance, derived = dataset.having_role("nuisance"), dataset.having_role("derived")
    names = ([name for name in dataset.columns if name not in nuisance] or nuisance)[
        :MAX_CANDIDATES
    ]
    strength = dependence(sample_of(analysis, names), analysis.sample.weights)
    coupling = np.where(strength > _COPY, 0, strength).max(axis=1)
    found = analysis.optional("relations", Relations)
    # A longer formula shows in no single panel, so its columns do not repeat each other.
    definitions = [
        {one.target, *one.terms}
        for one in (found.relations if found else ())
        if (one.exact or one.definition) and len(one.terms) <= _MAX_TERMS
    ]
    leading, uninformed = list(_named_by_results(analysis)), _uninformed(analysis)
    # A function of such a parameter is no better known, though its own prior may be unknown.
    repeats = strength[[name in uninformed for name in names]].max(axis=0, initial=0)
    uninformed |= {name for name, most in zip(names, repeats, strict=True) if most > _DERIVED_COPY}

    def rank(name: str) -> tuple[int, bool, bool, float]:
        place = leading.index(name) if name in leading else len(leading)
        if name in derived:
            return place, name in uninformed, True, 0.0
        return place, name in uninformed, False, -round(coupling[names.index(name)], 2)

    chosen: list[str] = []
    for name in sorted(names, key=rank):
        is_filler = name in uninformed and name not in leading
        has_room = len(chosen) < (_MAX_WITH_UNINFORMED if is_filler else _MAX_COLUMNS)
        nearest = strength[names.index(name), [*map(names.index, chosen)]].max(initial=0)
        is_copy = nearest > (_DERIVED_COPY if name in derived and name not in leading else _COPY)
        is_defined = any(
            columns - {*chosen} == {name} and (name in derived or columns.isdisjoint(derived))
            for columns in definitions
        )
        if has_room and not (is_copy or is_defined):
            chosen.append(name)
    return sorted(chosen, key=names.index)


def _named_by_results(analysis: Analysis) -> Iterator[str]:
    """Where runs differ, what the data constrain best, the first degeneracies, and limits."""
    tensions = analysis.optional("tension", Tensions)
    for pair in tensions.pairs if tensions else ():
        if not pair.is_consistent:
            yield from pair.combination.terms
        yield from [one.column for one in pair.shifts if one.has_changed and not one.follows][:3]
    if constrained := analysis.optional("constrained", Constrained):
        for run in (constrained, *constrained.runs.values()):
            yield from run.modes[0].terms if run.modes else ()
    found = analysis.optional("relations", Relations)
    degeneracies = [
        one for one in (found.relations if found else ()) if not (one.exact or one.definition)
    ]
    for relation in degeneracies[:2]:
        yield from (relation.target, *relation.terms)
    if constraints := analysis.optional("constraints", Constraints):
        for name, one in constraints.runs.get("", {}).items():
            if one.limit in ("upper", "lower") and not one.prior_dominated:
                yield name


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
