"""What a view shows, in the user's columns."""

import math
from collections.abc import Callable
from dataclasses import astuple

from phystour.core.numbers import error_text, percent
from phystour.core.wording import counted, listed
from phystour.projection.shapes.description import Description, Part, Terms

_MAX_TERMS, _MAX_PARTS_LISTED = 6, 6
_NEARLY_ALL, _MAINLY = 0.95, 0.8
_THIN, _EXACT = 0.03, 1e-4
_MAX_ASPECT_OF_A_CIRCLE = 1.1
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def shape_title(shape: str, found: Description) -> str:
    if shape == "edge":
        return "Sharp edges" if found.edges[1:] else "A sharp edge"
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
    terms = (name for one in found.sums for name in list(one)[:_MAX_TERMS])
    return list(dict.fromkeys(terms)) or found.columns


def term(name: str, found: Description) -> str:
    return f"ln {name}" if name in found.logged else name


def _curve(found: Description, where: str) -> tuple[str, str]:
    assert found.thickness is not None
    kind = "thin " * (found.thickness < _THIN) + "closed " * found.closed
    kind += "stream" if found.share < 0.5 else "curve"
    kind += " that crosses itself" * found.crosses_itself
    first = f"{_rows(found)} lie along a {kind} in {where}"
    more = " A gap divides it in two." * (len(found.parts) > 1)
    more += f" The typical scatter across it is {percent(_rough(found.thickness))} of its length."
    return first, more + _against_background(found)


def _ring(found: Description, where: str) -> tuple[str, str]:
    assert found.thickness is not None
    outline, axes = found.lines[0][:-1], _axes(found)
    centre, reach = outline.mean(axis=0), outline.std(axis=0) * 2**0.5
    radii = ((outline - centre) ** 2).sum(axis=1) ** 0.5
    size, more = f" of radius {_number(radii.mean())}", ""
    if radii.max() > _MAX_ASPECT_OF_A_CIRCLE * radii.min():
        spans = (f"±{_number(one)} in {axis}" for one, axis in zip(reach, axes, strict=True))
        size, more = "", f" It is an ellipse that reaches {listed(spans)}."
    middles = list(map(_to_within, centre, reach / 10))
    if found.columns or middles != ["0", "0"]:
        more += f" Its centre is at {axes[0]} = {middles[0]}, {axes[1]} = {middles[1]}."
    more += f" The rows scatter by {percent(_rough(found.thickness))} of its radius."
    return f"{_rows(found)} lie on a ring{size} in {where}", more + _against_background(found)


def _clusters(found: Description, where: str) -> tuple[str, str]:
    first = f"{_rows(found)} form {_count(len(found.parts))} clusters in {where}"
    return first, " The density dips between each pair." + _shares(found.parts, "Cluster")


def _rays(found: Description, where: str) -> tuple[str, str]:
    first = f"The rows form {_count(len(found.parts))} rays from a common centre in {where}"
    rest = 1 - sum(part.share for part in found.parts)
    core = f" The other {percent(rest)} lie in the core or between the rays." * (rest > 0.05)
    return first, _shares(found.parts, "Ray", core)


def _stripes(found: Description, where: str) -> tuple[str, str]:
    assert found.stripes is not None
    terms, step, offset, scatter = astuple(found.stripes)
    value = "a whole number" if step == 1 else f"a multiple of {_exact(step)}"
    if offset:
        value += f" {'plus' if offset > 0 else 'minus'} {_exact(abs(offset))}"
    value += f", give or take {_number(scatter, 2)}" * (scatter > _EXACT * step)
    stripes = f"{_count(len(found.parts))} parallel {'planes' if len(terms) > 2 else 'lines'}"
    return f"{_rows(found)} lie on {stripes}: {_sum(terms, found)} is {value}", ""


def _funnel(found: Description, where: str) -> tuple[str, str]:
    assert found.funnel is not None
    along, across, (start, end), (narrow, wide), has_trend = astuple(found.funnel)
    driver, change = _sum(along, found), abs(end - start) / 20
    grows = f"grows with {driver}" if end > start else f"grows as {driver} falls"
    return (
        f"The scatter of {_sum(across, found)}{' about its trend' * has_trend} {grows}",
        f" Its standard deviation is {_number(narrow, 2)} where "
        f"{driver if len(along) <= 2 else 'that sum'} is {_to_within(start, change)}, and "
        f"{_number(wide, 2)} where it is {_to_within(end, change)}.",
    )


def _edge(found: Description, where: str) -> tuple[str, str]:
    limits = [
        f"{_sum(edge.terms, found)} {'≥' if edge.is_lower else '≤'} {_exact(edge.limit)}"
        for edge in found.edges
    ]
    edges = f"{_count(len(limits))} sharp edges" if limits[1:] else "a sharp edge"
    beyond = max(edge.beyond for edge in found.edges)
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
    if found.share > 0.5 or found.contrast is None:
        return ""
    rows = sum(part.rows for part in found.parts)
    return (
        f" It is {_rough(found.contrast):,g} times as dense as its surroundings, and "
        f"covers {counted(rows, 'row')}, counting those of the background."
    )


def _shares(parts: list[Part], noun: str, rest: str = "") -> str:
    shares = [part.share for part in parts]
    held = listed(map(percent, shares))
    if len(parts) > _MAX_PARTS_LISTED:
        return f" Each holds {percent(min(shares))} to {percent(max(shares))} of the rows.{rest}"
    groups_differ = len({part.group for part in parts}) > 1
    by_group: dict[str, list[int]] = {}
    for part in parts:
        if part.group is not None and part.group_share >= _MAINLY and groups_differ:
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


def _sum(terms: Terms, found: Description) -> str:
    text = ""
    for name, coefficient in list(terms.items())[:_MAX_TERMS]:
        factor = "" if abs(coefficient) == 1 else f"{_exact(abs(coefficient))} "
        text += f" {'−' if coefficient < 0 else '+'} {factor}{term(name, found)}"
    if (hidden := len(terms) - _MAX_TERMS) > 0:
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
