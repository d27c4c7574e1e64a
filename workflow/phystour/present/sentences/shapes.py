"""What a view shows, in the user's columns."""

import math
from collections.abc import Callable

from phystour.core.numbers import error_text, percent
from phystour.core.wording import listed
from phystour.projection.shapes.description import Combination, Description, Part

_MAX_TERMS, _MAX_PARTS_LISTED = 6, 6
_NEARLY_ALL, _MAINLY = 0.95, 0.8
_THIN = 30
_ROUND_WITHIN = 0.05
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def shape_title(shape: str, found: Description) -> str:
    if shape == "edge":
        return "Sharp edges" if found.combinations[1:] else "A sharp edge"
    if shape == "curve" and found.share < 0.5:
        return "A stream"
    if shape in ("clusters", "rays", "stripes"):
        return f"{_count(len(found.parts))} {shape}".capitalize()
    return f"A {shape}"


def shape_sentences(shape: str, found: Description, where: str) -> tuple[str, str]:
    """What was found, without its full stop, and any further sentences. `where` names the plane."""
    first, more = _SENTENCES[shape](found, where)
    for name, (start, end) in found.wrapped.items():
        if name in named_columns(found) and shape not in ("clusters", "rays", "curve"):
            more += f" Here {name} runs from {_number(start)} to {_number(end)}."
    return first, more


def named_columns(found: Description) -> list[str]:
    terms = (name for one in found.combinations for name in list(one.terms)[:_MAX_TERMS])
    return list(dict.fromkeys(terms)) or found.columns


def term(name: str, found: Description) -> str:
    return f"ln {name}" if name in found.logged else name


def _curve(found: Description, where: str) -> tuple[str, str]:
    elongation, crossings = found.measures["elongation"], round(found.measures["crossings"])
    kind = "thin " * (elongation > _THIN) + "closed " * bool(found.measures["closed"])
    kind += "stream" if found.share < 0.5 else "curve"
    if crossings:
        kind += " that crosses itself"
    if found.parts[1:]:
        kind += f", in {_count(len(found.parts))} pieces,"
    more = f" Their typical scatter across it is {percent(_rough(1 / elongation))} of its length."
    return f"{_rows(found)} lie along a {kind} in {where}", more + _against_background(found)


def _ring(found: Description, where: str) -> tuple[str, str]:
    (outline,) = found.lines
    centre, reach = outline[:-1].mean(axis=0), outline[:-1].std(axis=0) * 2**0.5
    radii = ((outline - centre) ** 2).sum(axis=1) ** 0.5
    axes = _axes(found)
    size = f"of radius {_number(radii.mean())}"
    if radii.max() > (1 + 2 * _ROUND_WITHIN) * radii.min():
        spans = (f"±{_number(one)} in {axis}" for one, axis in zip(reach, axes, strict=True))
        size = f"an ellipse that reaches {listed(spans)}"
    place = ", ".join(
        f"{axis} = {_to_within(middle, extent / 10)}"
        for axis, middle, extent in zip(axes, centre, reach, strict=True)
    )
    is_circle = size.startswith("of")
    first = f"{_rows(found)} lie on a ring {f'{size} ' * is_circle}in {where}"
    more = f" It is {'' if is_circle else f'{size}, '}centred on {place}, and the rows scatter by "
    more += f"{percent(_rough(found.measures['thickness']))} of its radius."
    return first, more + _against_background(found)


def _clusters(found: Description, where: str) -> tuple[str, str]:
    first = f"{_rows(found)} form {_count(len(found.parts))} separate clusters in {where}"
    return first, _shares(found.parts, "Cluster")


def _rays(found: Description, where: str) -> tuple[str, str]:
    first = f"The rows form {_count(len(found.parts))} rays from a common centre in {where}"
    rest = 1 - sum(part.share for part in found.parts)
    core = f" The other {percent(rest)} lie in the core or between the rays." * (rest > 0.05)
    return first, _shares(found.parts, "Ray", core)


def _stripes(found: Description, where: str) -> tuple[str, str]:
    (one,) = found.combinations
    step, offset, scatter = (one.measures[key] for key in ("step", "offset", "scatter"))
    value = "a whole number" if step == 1 else f"a multiple of {_exact(step)}"
    if offset:
        value += f" {'plus' if offset > 0 else 'minus'} {_exact(abs(offset))}"
    kind = "planes" if len(one.terms) > 2 else "lines"
    within = f", give or take {scatter:.1g}" * (scatter > 1e-4 * step)
    return (
        f"{_rows(found)} lie on {_count(len(found.parts))} parallel {kind}: "
        f"{_sum(one, found)} is {value}{within}",
        "",
    )


def _funnel(found: Description, where: str) -> tuple[str, str]:
    along, across = found.combinations
    start, end = along.measures["narrow"], along.measures["wide"]
    driver, change = _sum(along, found), abs(end - start) / 20
    trend = " about its trend" * bool(across.measures["trend"])
    grows = f"grows with {driver}" if end > start else f"grows as {driver} falls"
    at = f"{driver} = " * (len(along.terms) <= 2) or "a value of "
    return (
        f"The scatter of {_sum(across, found)}{trend} {grows}",
        f" Its standard deviation is {_number(across.measures['narrow'], 2)} at "
        f"{at}{_to_within(start, change)}, and {_number(across.measures['wide'], 2)} at "
        f"{_to_within(end, change)}.",
    )


def _edge(found: Description, where: str) -> tuple[str, str]:
    limits = [
        f"{_sum(one, found)} {sign} {_exact(one.measures[side])}"
        for one in found.combinations
        for side, sign in (("lower", "≥"), ("upper", "≤"))
        if side in one.measures
    ]
    edges = f"{_count(len(limits))} sharp edges" if limits[1:] else "a sharp edge"
    beyond = max(one.measures["beyond"] for one in found.combinations)
    which = "any one of them" if limits[1:] else "it"
    more = f"At most {percent(_rough(beyond))} of the rows lie" if beyond else "No row lies"
    return f"The rows stop at {edges}: {listed(limits)}", f" {more} beyond {which}."


def _clump(found: Description, where: str) -> tuple[str, str]:
    (part,) = found.parts
    place = listed(
        f"{axis} = {error_text(middle, spread)}"
        for axis, middle, spread in zip(_axes(found), part.centre, part.spread, strict=True)
    )
    first = f"{_rows(found)} form a tight clump in {where}"
    return first, f" It lies at {place}.{_against_background(found)}"


_SENTENCES: dict[str, Callable[[Description, str], tuple[str, str]]] = {
    "curve": _curve,
    "ring": _ring,
    "clusters": _clusters,
    "rays": _rays,
    "stripes": _stripes,
    "funnel": _funnel,
    "edge": _edge,
    "clump": _clump,
}


def _rows(found: Description) -> str:
    return (
        "The rows"
        if found.share > _NEARLY_ALL
        else f"About {percent(_rough(found.share))} of the rows"
    )


def _against_background(found: Description) -> str:
    if found.share > 0.5:
        return ""
    rows = sum(part.rows for part in found.parts)
    return (
        f" It is {_rough(found.measures['contrast']):,g} times as dense as its surroundings, and "
        f"covers {rows:,} rows, counting those of the background."
    )


def _shares(parts: list[Part], noun: str, rest: str = "") -> str:
    shares = [part.share for part in parts]
    held = listed(map(percent, shares))
    if len(parts) > _MAX_PARTS_LISTED:
        return f" Each holds {percent(min(shares))} to {percent(max(shares))} of the rows.{rest}"
    by_group: dict[str, list[int]] = {}
    for part in parts:
        if part.group is not None and part.group_share >= _MAINLY:
            by_group.setdefault(part.group, []).append(part.number)
    kinds = "; ".join(
        f"{noun.lower()}{'s' * (len(numbers) > 1)} {listed(numbers)} "
        f"{'are' if numbers[1:] else 'is'} mainly '{group}'"
        for group, numbers in by_group.items()
    )
    return f" They hold {held} of the rows.{rest}" + f" {kinds[:1].upper()}{kinds[1:]}." * bool(
        kinds
    )


def _axes(found: Description) -> list[str]:
    return [term(name, found) for name in found.columns] or ["u", "v"]


def _sum(combination: Combination, found: Description) -> str:
    text = ""
    for name, coefficient in list(combination.terms.items())[:_MAX_TERMS]:
        factor = "" if abs(coefficient) == 1 else f"{_exact(abs(coefficient))} "
        text += f" {'−' if coefficient < 0 else '+'} {factor}{term(name, found)}"
    if (hidden := len(combination.terms) - _MAX_TERMS) > 0:
        text += f" + {hidden} more term{'s' * (hidden > 1)}"
    return text[3:] if text.startswith(" + ") else f"−{text[3:]}"


def _count(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else str(count)


def _rough(value: float) -> float:
    return float(f"{value:.2g}")


def _number(value: float, digits: int = 3) -> str:
    return _exact(float(f"{value:.{digits}g}"))


def _exact(value: float) -> str:
    return f"{value:z.15g}".replace("-", "−", int(value < 0))


def _to_within(value: float, resolution: float) -> str:
    return _exact(round(float(value), -math.floor(math.log10(resolution))))
