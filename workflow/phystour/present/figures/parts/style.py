"""The look of every figure, and users' text made safe to draw."""

import re
import textwrap
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import matplotlib as mpl
import matplotlib.style
from latex2mathml.symbols_parser import convert_symbol
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.rcsetup import cycler

from phystour.core.dataset import ColumnMetadata
from phystour.present import palette
from phystour.present.figures.parts.glyphs import choose_fonts, is_foreign, spelled

_LETTERS_IN_A_LINE, _MAX_LINES = 32, 3
_INCHES_LEFT_FOR_TEXT = 1.0

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": palette.INK,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": cycler(color=palette.GROUP_COLOURS),
    "axes.formatter.limits": (-3, 5),
    "legend.frameon": False,
    # Some journals refuse the Type 3 fonts that matplotlib would embed.
    "pdf.fonttype": 42,
    "figure.dpi": 150,
    "text.usetex": False,
}


def house_style() -> AbstractContextManager[None]:
    """For the report's figures. A user's own settings neither enter them nor are changed."""
    return mpl.style.context(["default", _STYLE])


def new_figure(
    width: float, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """A figure, in inches, and its rows × columns array of axes."""
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def make_room(figure: Figure, texts: list[Any]) -> None:
    """Widens a figure, so that long text beside its plots does not squeeze them."""
    choose_fonts(*texts)
    inches = max(text.get_window_extent().width for text in texts) / figure.dpi
    figure.set_figwidth(figure.get_figwidth() + max(inches - _INCHES_LEFT_FOR_TEXT, 0))


def clear_offsets(figure: Figure) -> None:
    """Moves each label below the offset or factor of its ticks, which it would touch."""
    for axes in figure.axes:
        ticks = axes.xaxis.get_major_formatter()
        ticks.set_locs(list(axes.get_xticks()))
        if ticks.get_offset():
            axes.xaxis.labelpad += mpl.rcParams["font.size"]


def shortened(text: str, letters: int = _LETTERS_IN_A_LINE) -> str:
    """Without its middle, since long names tend to differ at their ends."""
    head = letters // 3
    return text if len(text) <= letters else f"{text[:head]}…{text[head + 1 - letters :]}"


def _wrapped(text: str, letters: int) -> str:
    # A marked space lets a long name break after its underscores.
    pieces = textwrap.wrap(text.replace("_", "_\0 "), letters) if len(text) > letters else [text]
    lines = [re.sub("\0 ?", "", piece) for piece in pieces]
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = ["…" + text[1 - letters :]]
    return "\n".join(lines)


def literal(text: str) -> str:
    """Text that matplotlib draws as typed."""
    return spelled(text).replace("$", r"\$")


@cache
def typeset(label: str) -> str:
    """LaTeX between dollar signs where matplotlib can draw it; otherwise as typed."""
    parts = spelled(label).split("$")
    if len(parts) == 1:
        return parts[0]
    parts[1::2] = map(_with_foreign_letters, parts[1::2])
    text = "$".join(parts)
    if not _can_draw(text):
        text = re.sub(r"\\([A-Za-z]+)", _known_macro, text)
    return text if _can_draw(text) else literal(label)


def _with_foreign_letters(latex: str) -> str:
    """In mathematics, only the font of the text around it can have them."""
    if not any(map(is_foreign, latex)):
        return latex
    letters = latex.replace(r"\text{", r"\mathrm{")
    return "".join(rf"\mathregular{{{one}}}" if is_foreign(one) else one for one in letters)


def _can_draw(text: str) -> bool:
    try:
        MathTextParser("path").parse("".join("x" if is_foreign(one) else one for one in text))
    except (ValueError, RecursionError):
        return False
    return True


def _known_macro(match: re.Match[str]) -> str:
    """One that matplotlib does not know becomes its symbol, or an upright word as in the page."""
    if match[1] in ("left", "right") or _can_draw(f"${match[0]}{{x}}{{y}}$"):
        return match[0]
    if re.fullmatch("text[a-z]+|[mh]box", match[1]):
        return r"\mathrm"
    symbol = convert_symbol(match[0])
    return chr(int(symbol, 16)) if symbol else rf"{{\mathrm{{{match[1]}}}}}"


def column_label(
    name: str, metadata: ColumnMetadata, *, log: bool = False, letters: int = _LETTERS_IN_A_LINE
) -> str:
    """For an axis: with the unit, on lines of about so many letters."""
    if metadata.label and "$" in metadata.label:
        text, gap = short_label(name, metadata, log=log), " "
    else:
        text = literal(_wrapped("ln " * log + (metadata.label or name), letters))
        gap = "\n" if len(text) > 0.75 * letters else " "
    return f"{text}{gap}[{typeset(metadata.unit)}]" if metadata.unit else text


def short_label(name: str, metadata: ColumnMetadata, *, log: bool = False) -> str:
    """For a list of columns: one line, without the unit."""
    label = metadata.label or ""
    return "ln " * log + (typeset(label) if "$" in label else literal(shortened(label or name)))
