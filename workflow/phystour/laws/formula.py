"""A law as plain text, as LaTeX and in the language of `derive`."""

import math
from collections.abc import Callable
from dataclasses import replace

from phystour.laws.result import Law
from phystour.relations.formula import derive_name, latex_name, latex_number
from phystour.relations.notation import is_compound


def written(law: Law, numeric_label: bool) -> Law:
    def operand(name: str) -> str:
        return f"log10({derive_name(name)})" if name in law.logarithms else derive_name(name)

    level = f"{law.level:.15g}"
    if law.offsets_by:
        label = derive_name(law.offsets_by)
        level = " + ".join(
            f"where({label} == {name if numeric_label else repr(name)}, {offset:.15g}, 0)"
            for name, offset in law.offsets.items()
        )
    right = " + ".join([level, *(f"{term:.15g} * {operand(x)}" for x, term in law.terms.items())])
    right = right.replace("+ -", "- ")
    expression = f"10**({right})" if law.target in law.logarithms else right
    return labelled(replace(law, formula=_write(law, str, False), expression=expression), {})


def labelled(law: Law, labels: dict[str, str]) -> Law:
    return replace(law, latex=_write(law, lambda name: latex_name(name, labels.get(name)), True))


def _write(law: Law, named: Callable[[str], str], latex: bool) -> str:
    gap, nearly, log = (r"\,", r"\approx", r"\log_{10}") if latex else (" ", "≈", "log10")

    def number(value: float, error: float) -> str:
        """To the second digit of its error."""
        digits = math.floor(math.log10(abs(value) or 1)) - math.floor(math.log10(error or 1e-99))
        text = f"{value:#.{min(max(digits + 2, 1), 15)}g}".replace(".e", "e").rstrip(".")
        return latex_number(text) if latex else text

    def alone(name: str) -> str:
        return f"{log}({named(name)})" if name in law.logarithms else named(name)

    def bracketed(name: str) -> str:
        return f"({named(name)})" if is_compound(named(name)) else named(name)

    def operand(name: str) -> str:
        return alone(name) if name in law.logarithms else bracketed(name)

    terms = {name: number(term, law.errors[name]) for name, term in law.terms.items()}
    level = number(law.constant, law.constant_error)
    if law.offsets_by:
        word = "factor" if law.form == "power" else "offset"
        level = (rf"\mathrm{{{word}}}" if latex else word) + f"({named(law.offsets_by)})"
    if law.form == "power":
        power = "{{{}}}^{{{}}}" if latex else "{}^{}"
        factors = [power.format(bracketed(name), term) for name, term in terms.items()]
        return f"{named(law.target)} {nearly} {gap.join([level, *factors])}"
    right = " + ".join([*(term + gap + operand(name) for name, term in terms.items()), level])
    return f"{alone(law.target)} {nearly} {right.replace('+ -', '- ')}"
