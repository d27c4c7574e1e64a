"""Relations in plain words."""

from phystour.findings.finding import Finding
from phystour.findings.relations.relation import Relation, Relations, figure_name

_WEAK_R2 = 0.5


def describe(result: Relations) -> list[Finding]:
    return [
        Finding(
            "relation",
            _sentence(relation, result),
            figure_name(position),
            1.0 if relation.exact else 0.99 * max(relation.r2, 0.0),
            relation.latex,
        )
        for position, relation in enumerate(result.relations)
    ]


def quality(relation: Relation) -> str:
    """Such as "scatter 9.3%, held-out R² 0.973"."""
    if relation.exact:
        return "exact to the precision of the table"
    if relation.form != "power":
        scatter = f"{float(f'{relation.scatter:.2g}'):g}"
    elif relation.scatter < 0.25:
        scatter = f"{100 * relation.scatter:.2g}%"
    else:
        scatter = f"{relation.scatter:.2g} in ln {relation.target}"
    r2 = "above 0.9999" if relation.r2 > 0.9999 else f"{relation.r2:.{3 + (relation.r2 > 0.99)}f}"
    return f"scatter {scatter}, held-out R² {r2}"


def _sentence(relation: Relation, result: Relations) -> str:
    if relation.form != "curve":
        sentence = f"{relation.formula} ({quality(relation)})."
    else:
        argument = relation.formula.removeprefix(f"{relation.target} ≈ f(")[:-1]
        how = "loosely follows" if relation.r2 < _WEAK_R2 else "follows"
        sentence = f"{relation.target} {how} a curve in {argument} ({quality(relation)})."
        if companions := _on_the_same_curve(relation, result):
            sentence += f" So does {', '.join(companions)}: together they trace one curve."
    if relation.asked:
        weak = " That is a weak description." if relation.r2 < _WEAK_R2 else ""
        return f"As asked: {sentence}{weak}"
    return sentence


def _on_the_same_curve(relation: Relation, result: Relations) -> list[str]:
    """The targets of other tight curves of the same single column."""
    if len(relation.terms) > 1 or relation.target not in result.set_aside:
        return []
    return [
        other.target
        for other in result.relations
        if (other.form, other.terms.keys()) == ("curve", relation.terms.keys())
        and other.target in result.set_aside.keys() - {relation.target}
        and not other.asked
    ]
