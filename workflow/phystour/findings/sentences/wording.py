"""Turns of phrase that the findings share."""


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def p_value_text(p_value: float, is_bound: bool) -> str:
    return f"p {'≤' if is_bound else '='} {p_value:.2g}"
