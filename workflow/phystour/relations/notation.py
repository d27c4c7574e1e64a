"""How names, numbers and operations are written: as plain text, as LaTeX and for `derive`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from phystour.relations.fractions import as_fraction


@dataclass(frozen=True)
class Notation:
    name: Callable[[str], str]
    number: Callable[[str], str]
    times: str
    cross: str
    nearly: str
    power: str
    brackets: str
    call: Callable[[str, str], str]
    """From a function's name and its argument."""
    degrees: str
    modulo: Callable[[str], str]
    interval: Callable[[float, float], str]
    stacks_fractions: bool = False


def named(name: str, notation: Notation) -> str:
    """In brackets when the name is itself an expression, such as Ω_b h^2 or 100 θ."""
    written = notation.name(name)
    return notation.brackets.format(written) if is_compound(written) else written


def is_compound(written: str) -> bool:
    outside_subscripts = re.sub(r"_\{[^{}]*\}|\\rm ", "", written)
    return bool(re.search(r"[-+*/^ ]|^(\\mathrm\{)?\d", outside_subscripts))


def power_of(base: str, exponent: str, notation: Notation) -> str:
    """Thirds, which have no end in decimals, are written as fractions."""
    if (fraction := as_fraction(float(exponent))) and fraction.denominator == 3:
        return notation.power.format(
            base, fraction if notation.stacks_fractions else f"({fraction})"
        )
    return base if exponent == "1" else notation.power.format(base, notation.number(exponent))


def signed_sum(parts: list[tuple[str, str]], notation: Notation) -> str:
    """Of (coefficient, what it multiplies)."""
    text = ""
    for coefficient, factor in parts:
        size, negative = coefficient.lstrip("-"), coefficient.startswith("-")
        pieces = [factor] if size == "1" and factor else [notation.number(size), factor]
        sign = (" - " if negative else " + ") if text else "-" * negative
        text += sign + notation.times.join(filter(None, pieces))
    return text
