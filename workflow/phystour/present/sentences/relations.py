"""Relations in plain words. Those that would say the same again share one sentence."""

import math
from collections.abc import Sized
from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.numbers import error_text
from phystour.core.wording import listed
from phystour.present.sentences.finding import Finding
from phystour.relations.formula import period_text
from phystour.relations.fractions import as_fraction
from phystour.relations.relation import (
    Constancy,
    Curve,
    Relation,
    Relations,
    cut_decimals,
    figure_name,
)

_WEAK_R2 = 0.5
_MIN_COPIES_JOINED = 3
_MAX_SENTENCES = {"exact": 5, "formula": 4, "curve": 4}
_MAX_NAMES = 8
# A degeneracy is told in a second pair of columns if that leaves so many times less.
_MIN_GAIN_OF_A_PAIR = 2.5
_SAME_COEFFICIENT = 0.1
_FORMS = {"linear": "a linear law", "power": "a power law"}
_WINDING = "a winding curve"
_QUOTABLE_TERMS, _LONG_DISCOUNT = 2, 0.8
# A turn counts when the curve goes back by this share of its range, or this many scatters.
_TURN, _TURN_IN_SCATTERS = 0.2, 5.0
_STRAIGHT, _WHOLE_PERIOD = 0.05, 0.75


def describe(result: Relations) -> list[Finding]:
    """Definitions are no findings."""
    result = _without_restated_definitions(result)

    def finding(family: list[Relation], sentence: str) -> Finding:
        first = family[0]
        position = next(at for at, one in enumerate(result.relations) if one is first)
        along = first.degeneracy.along if first.degeneracy else []
        columns = dict.fromkeys([*(name for one in family for name in one.columns), *along])
        shown = first.degeneracy or first
        return Finding(
            "relation",
            sentence,
            figure_name(position),
            _strength(first),
            shown.latex,
            tuple(columns),
            shown.formula if shown.formula in sentence else None,
        )

    findings = [finding([one], _asked(one)) for one in result.relations if one.asked]
    untold, room = [], dict(_MAX_SENTENCES)
    for family in _families(result):
        first = family[0]
        kind = "exact" if first.exact else "curve" if first.form == "curve" else "formula"
        if room[kind]:
            room[kind] -= 1
            findings.append(finding(family, _joined(family) if family[1:] else _sentence(first)))
        else:
            untold += family
    if untold:
        targets = tuple(dict.fromkeys(relation.target for relation in untold))
        sentence = f"{_listed(list(targets))} also {_verb('follow', targets)} from other columns."
        findings.append(
            Finding("relation", sentence, finding(untold, "").figure, 0.0, None, targets)
        )
    return findings


def _without_restated_definitions(result: Relations) -> Relations:
    """An alternative with a definition's own coefficients says nothing of the data."""
    definitions = {one.target: one for one in result.relations if one.definition}

    def restates(other: Relation) -> bool:
        known = definitions.get(other.target)
        return (known is not None and known.form == other.form) and all(
            math.isclose(term, known.terms.get(name, 0), rel_tol=_SAME_COEFFICIENT)
            for name, term in other.terms.items()
        )

    relations = [
        replace(one, alternatives=[other for other in one.alternatives if not restates(other)])
        for one in result.relations
    ]
    return replace(result, relations=relations)


def _strength(relation: Relation) -> float:
    if relation.exact or relation.asked:
        return 1.0
    return (0.99 if len(relation.terms) <= _QUOTABLE_TERMS else _LONG_DISCOUNT) * max(
        relation.r2, 0
    )


def quality(relation: Relation) -> str:
    """Such as "scatter 9%, 97.3% of the variance explained", and any wrapping that it needs."""
    return ", ".join([_fit(relation), *_wrapping(relation)])


def _wrapping(relation: Relation) -> list[str]:
    wrapped, cuts = [], dict(relation.cuts)
    if relation.period and relation.form == "linear":
        cuts.pop(relation.target, None)
        wrapped.append(f"{relation.target} modulo {period_text(relation.period)}")
    for name, cut in cuts.items():
        low, high = (round(cut.start + end, cut_decimals(cut)) for end in (0, cut.period))
        wrapped.append(f"{name} wrapped into [{low:.15g}, {high:.15g})")
    return wrapped


def _fit(relation: Relation) -> str:
    if relation.exact:
        decades = math.floor(1e-3 - math.log10(1 - relation.r2) / 2)
        return f"exact to 1 part in {10**decades:,} of its spread"
    if not relation.in_logarithms:
        scatter = f"{float(f'{relation.scatter:.2g}'):g}"
    elif relation.scatter < 0.25:
        scatter = np.format_float_positional(float(f"{100 * relation.scatter:.2g}"), trim="-") + "%"
    else:
        scatter = f"{relation.scatter:.2g} in ln {relation.target}"
    return f"scatter {scatter}, {_share(relation.r2)} of the variance explained"


def argument(relation: Relation) -> str:
    """What a curve is a function of."""
    return relation.formula.removeprefix(f"{relation.target} ≈ f(")[:-1]


def _share(r2: float) -> str:
    if r2 <= 0:
        return "none"
    return "over 99.99%" if r2 > 0.9999 else f"{r2:.{(r2 > 0.9) + (r2 > 0.99)}%}"


def _families(result: Relations) -> list[list[Relation]]:
    """Near copies together if there are many, and tight curves of one column together."""
    found = [
        relation for relation in result.relations if not (relation.asked or relation.definition)
    ]
    copies = [relation.is_near_copy and not relation.degeneracy for relation in found]
    many_copies = sum(copies) >= _MIN_COPIES_JOINED
    families: dict[object, list[Relation]] = {}
    for position, relation in enumerate(found):
        key: object = position
        if many_copies and copies[position]:
            key = None
        elif relation.curve and len(relation.terms) == 1 and relation.target in result.set_aside:
            key = argument(relation)
        families.setdefault(key, []).append(relation)
    return list(families.values())


def _joined(family: list[Relation]) -> str:
    least = _share(min(relation.r2 for relation in family)).removeprefix("over ")
    if family[0].curve:
        targets, column = [relation.target for relation in family], argument(family[0])
        return (
            f"{_listed([column, *targets])} trace one curve: {column} alone explains at least "
            f"{least} of the variance of {_listed(targets)}."
        )
    pairs = _listed([f"{one.target} of {next(iter(one.terms))}" for one in family])
    return (
        f"Some columns are near copies of others, up to scale and offset, such as {pairs}. "
        f"Each shares at least {least} of its variance with its original."
    )


def _degenerate(relation: Relation, constancy: Constancy) -> str:
    size = min(abs(constancy.correlation), 0.9999)
    correlation = f"{size:.{2 + (size > 0.99) + (size > 0.999)}f}"
    sign = "−" * (constancy.correlation < 0)
    detail = ", ".join([f"correlation {sign}{correlation}", *_wrapping(relation)])
    gain = float(f"{(1 - relation.r2) ** -0.5:.2g}")
    sentence = (
        f"{listed(relation.columns)} are degenerate ({detail}): {constancy.formula}, "
        f"which is {gain:,g} times as tight as {relation.target} alone."
    )
    if along := constancy.along:
        sentence += f" {_listed(along)} {_verb('move', along)} with them."
    for other in relation.alternatives:
        gain = _MIN_GAIN_OF_A_PAIR if len(other.terms) == 1 else 1.0
        is_closer = gain**2 * (1 - other.r2) < 1 - relation.r2
        if is_closer and other.curve is None and len(other.terms) <= _QUOTABLE_TERMS:
            return f"{sentence} A closer fit is {other.formula} ({quality(other)})."
    return sentence


def _sentence(relation: Relation) -> str:
    if relation.degeneracy:
        return _degenerate(relation, relation.degeneracy)
    if relation.curve is not None:
        return _curved(relation, relation.curve)
    sentence = f"{_opening(relation)}: {relation.formula} ({quality(relation)}).{_free(relation)}"
    for other in relation.alternatives if len(relation.terms) <= 2 else ():
        same_kind = other.target == relation.target and other.form != "curve"
        if same_kind and not other.terms.keys() <= relation.terms.keys():
            return f"{sentence} The data also allow {other.formula} ({quality(other)})."
    return sentence


def _opening(relation: Relation) -> str:
    names = _listed(list(relation.terms))
    if relation.exact:
        return f"{relation.target} is fixed by {names}"
    if relation.form in _FORMS:
        return f"{relation.target} follows {_FORMS[relation.form]} in {names}"
    return f"{relation.target} follows from {names}"


def _free(relation: Relation) -> str:
    """What stands behind exponents that are printed as simple fractions."""
    printed = [float(text) for text in relation.rounded.terms.values()]
    if relation.form != "power" or relation.exact or not all(map(as_fraction, printed)):
        return ""
    terms = relation.terms.items()
    fitted = listed(f"{error_text(term, relation.errors[name])} for {name}" for name, term in terms)
    return f" Left free, the {'exponents are' if printed[1:] else 'exponent is'} {fitted}."


def _curved(relation: Relation, curve: Curve) -> str:
    course, is_weak = _course(relation, curve), relation.r2 < _WEAK_R2
    if is_weak and course.startswith(_WINDING):
        # Such rows may lie on branches that cross, and only their mean on the curve.
        return (
            f"The mean of {relation.target} rises and falls with {argument(relation)}, but most "
            f"rows lie far from that mean ({quality(relation)})."
        )
    sentence = f"{relation.target} {'loosely ' * is_weak}follows {course} ({quality(relation)})."
    formulas = (one.formula for one in relation.alternatives if one.form == "sum")
    return sentence + "".join(f" It is described as well by {one}." for one in formulas)


def _asked(relation: Relation) -> str:
    weak = " That is a weak description." if relation.r2 < _WEAK_R2 else ""
    return f"As asked: {_sentence(relation)}{weak}"


def _verb(plural: str, subjects: Sized) -> str:
    return plural + "s" * (len(subjects) == 1)


def _course(relation: Relation, curve: Curve) -> str:
    low, high = curve.bulk.tolist()
    values = np.interp(np.linspace(low, high, 100), curve.combination, curve.values)
    reach, steps = np.ptp(values), np.arange(len(values))
    # Where the target passes its cut, the jump is no turn.
    if relation.period and reach > _WHOLE_PERIOD * relation.period:
        return f"{argument(relation)} round its whole period"
    bend = np.abs(values - np.polyval(np.polyfit(steps, values, 1), steps)).max()
    if bend < min(_STRAIGHT * reach, relation.scatter):
        return f"a straight line in {argument(relation)}, apart from the most extreme values"
    turn = min(_TURN * reach, _TURN_IN_SCATTERS * relation.scatter)
    return f"{_shape(values, turn)} in {argument(relation)}"


def _shape(values: Floats, turn: float) -> str:
    def never_falls(part: Floats) -> bool:
        return bool((np.maximum.accumulate(part) - part).max() <= turn)

    def is_arch(heights: Floats) -> bool:
        top = np.argmax(heights)
        return never_falls(heights[: top + 1]) and never_falls(-heights[top:])

    if never_falls(values) or never_falls(-values):
        return "a rising curve" if never_falls(values) else "a falling curve"
    if is_arch(values) or is_arch(-values):
        return "an arch" if is_arch(values) else "an inverted arch"
    return _WINDING


def _listed(names: list[str]) -> str:
    if len(names) > _MAX_NAMES:
        names = [*names[: _MAX_NAMES - 1], f"{len(names) - _MAX_NAMES + 1} more"]
    return listed(names)
