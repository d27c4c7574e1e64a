"""Lists, counts, p-values and names in sentences."""

import math
from collections.abc import Container, Iterable

from phystour.core.numbers import power_of_ten


def listed(names: Iterable[object], most: int = 8) -> str:
    texts = list(map(str, names))
    if len(texts) > most + 1:
        texts[most:] = [f"{len(texts) - most:,} more"]
    return " and ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


def p_value_text(p_value: float, is_bound: bool) -> str:
    """One digit below 0.01, and a bound is rounded up."""
    if is_bound and 0 < p_value < 0.01:
        step = 10.0 ** math.floor(math.log10(p_value))
        p_value = math.ceil(p_value / step - 1e-9) * step
    digit, exponent = f"{p_value:.0e}".split("e")
    text = f"{p_value:.{2 if p_value >= 0.01 else 1}g}"
    if int(exponent) < -4:
        text = f"{digit} × " * (digit != "1") + power_of_ten(int(exponent))
    return f"p {'<' if is_bound else '='} {text}"


def free_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate
