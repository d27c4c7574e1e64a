"""Scaling laws in plain words."""

from phystour.core.numbers import error_text
from phystour.core.wording import counted, listed
from phystour.laws.fit import REJECTION
from phystour.laws.result import Law, Laws, figure_name
from phystour.present.sentences.finding import Finding


def describe(result: Laws) -> list[Finding]:
    return [
        Finding(
            "relation",
            "As asked: " * law.asked + sentence(law),
            figure_name(position),
            1.0 if law.asked else max(law.r2, 0.0),
            law.latex,
            law.columns,
            law.formula,
        )
        for position, law in enumerate(result.laws)
    ]


def sentence(law: Law) -> str:
    noun, several = "exponent" if law.form == "power" else "slope", len(law.terms) > 1
    slopes = listed(
        error_text(term, law.errors[name])
        + (f" (close to {law.fractions[name].replace('-', '−')})" if name in law.fractions else "")
        + f" for {name}" * several
        for name, term in law.terms.items()
    )
    text = f"{law.formula} ({quality(law)}). The {noun}{'s are' if several else ' is'} {slopes}, "
    text += f"from {method(law)}."
    if others := law.terms_if_not_orthogonal:
        shown = listed(f"{term:.3g}".replace("-", "−") for term in others)
        text += f" Putting all intrinsic scatter in {law.target} gives {shown} instead."
    if bad := len(law.bad_rows):
        text += f" The fit leaves out {counted(bad, 'row')} more than {REJECTION:.1f}σ off the law."
    return text


def quality(law: Law) -> str:
    unit = " dex" * (law.target in law.logarithms)
    text = f"{counted(law.rows, 'row')}, scatter {law.scatter:.2g}{unit} in {law.target}"
    if not law.with_errors:
        return text
    if not law.intrinsic_scatter:
        return f"{text}, which the errors explain"
    return f"{text}, of which {law.intrinsic_scatter:.2g}{unit} is intrinsic"


def method(law: Law) -> str:
    if law.orthogonal:
        return "an orthogonal fit with errors on every axis"
    errors = (
        f"with the errors of {listed(law.with_errors)}" if law.with_errors else "without errors"
    )
    return f"a fit of {law.target} {errors}"
