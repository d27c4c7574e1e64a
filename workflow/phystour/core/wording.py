"""Lists, counts, p-values and names in sentences."""

from collections.abc import Container, Iterable


def listed(names: Iterable[object], most: int = 8) -> str:
    texts = list(map(str, names))
    if len(texts) > most + 1:
        texts[most:] = [f"{len(texts) - most:,} more"]
    return " and ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


def p_value_text(p_value: float, is_bound: bool) -> str:
    return f"p {'≤' if is_bound else '='} {p_value:.2g}"


def free_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate
