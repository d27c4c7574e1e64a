"""The look of every figure, and users' text made safe to draw."""

from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.rcsetup import cycler

from phystour import palette
from phystour.dataset import ColumnFacts

mpl.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": palette.INK,
        "axes.linewidth": 0.7,
        "axes.prop_cycle": cycler(color=palette.GROUP_COLOURS),
        "axes.formatter.limits": (-3, 5),
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "savefig.dpi": 150,
        "text.usetex": False,
    }
)


def new_figure(
    width: float, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """A figure, in inches, and its rows × columns array of axes."""
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def literal(text: str) -> str:
    """Text that matplotlib draws as typed."""
    return text.replace("$", r"\$")


@cache
def typeset(label: str) -> str:
    """LaTeX between dollar signs where matplotlib can draw it; otherwise as typed."""
    if "$" not in label:
        return label
    try:
        MathTextParser("path").parse(label)
    except (ValueError, RecursionError):
        return literal(label)
    return label


def column_label(name: str, facts: ColumnFacts, *, unit: bool = True, log: bool = False) -> str:
    text = typeset(facts.label) if facts.label else literal(name)
    if unit and facts.unit:
        text += f" [{typeset(facts.unit)}]"
    return f"ln {text}" if log else text
