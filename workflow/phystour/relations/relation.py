"""One column described by others, as it is stored and as the Python interface returns it."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats, as_floats
from phystour.core.errors import InputError
from phystour.core.periods import Cut
from phystour.relations.sums.form import SumOfProducts

Form = Literal["linear", "power", "curve", "logarithmic", "sum"]
MIN_UNWRAPPED_R2 = 0.5
"""About a looser line, rows would be moved by a period only for lying far from it."""


@dataclass(frozen=True)
class Curve:
    """A smooth function as a table: linear between its points, level beyond its ends."""

    combination: Floats
    values: Floats
    bulk: Floats
    """The range of the combination without its 1% tails, which few rows pin down."""


@dataclass(frozen=True)
class SubsetFit:
    """The best description found with this many terms."""

    form: Form
    columns: list[str]
    unexplained: float
    """Held-out scatter over the target's spread: √(1 − R²)."""


@dataclass(frozen=True)
class Rounded:
    """A relation's numbers as its formula writes them."""

    terms: dict[str, str] = field(default_factory=dict)
    level: str = ""
    decimal: bool = False
    """An exponential law is written in base 10, and so is its term here."""


@dataclass(frozen=True)
class Constancy:
    """A law between two parameters of a posterior, as the combination that hardly varies."""

    mean: float
    standard_deviation: float
    correlation: float
    """Of the two columns; of their logarithms for a power law."""
    along: list[str]
    """Further columns that move with these two."""
    formula: str = ""
    latex: str = ""


@dataclass(frozen=True)
class Relation:
    """linear: target = constant + Σ term × column = level + Σ term × (column − pivot)
    power:  target = constant × Π column ^ term = level × Π (column / pivot) ^ term
    curve:  target = curve(Σ term × column)
    sum:    target = `sum`; a term is a column's exponent in the factor in front, and 0 if it is
            not there. In a sum of angles it is the angle's multiple.

    An `exponential` curve is constant × exp(term × column) = level × exp(term × (column − pivot)).
    """

    target: str
    form: Form
    terms: dict[str, float]
    """Column → coefficient or exponent. A free curve's first coefficient is 1."""
    constant: float
    errors: dict[str, float]
    """Column → Monte Carlo standard error of its term; no physical uncertainty."""
    r2: float
    """On held-out rows; of the target's logarithm for a power law."""
    scatter: float
    """Root-mean-square residual of the formula as it is printed, in the target's units; of its
    logarithm for a power law."""
    exact: bool
    level: float
    pivots: dict[str, float]
    formula: str = ""
    latex: str = ""
    """In the columns' names; in their labels for figures, summary.json and the report."""
    rounded: Rounded = field(default_factory=Rounded)
    asked: bool = False
    exponential: bool = False
    curve: Curve | None = None
    cuts: dict[str, Cut] = field(default_factory=dict)
    """Periodic columns are wrapped like this first; a periodic target is predicted wrapped."""
    period: float | None = None
    """Of a periodic target. A linear law holds up to whole periods."""
    alternatives: "list[Relation]" = field(default_factory=list)
    """Other formulas that the data support about as well; some are solved for another column."""
    ladder: list[SubsetFit] = field(default_factory=list)
    """How the scatter falls with more terms; those that do not help are left out."""
    definition: bool = False
    """It only says how a column was computed, so it is no finding."""
    expression: str | None = None
    """The right-hand side of `formula`, in the language of `derive`. A free curve has none."""
    degeneracy: Constancy | None = None
    intrinsic_scatter: float | None = None
    """What the errors leave of `scatter`. Only a catalogue's laws have it."""
    sum: SumOfProducts | None = None

    @property
    def window(self) -> tuple[float, float] | None:
        return self.sum.window if self.sum else None

    @property
    def columns(self) -> tuple[str, ...]:
        return self.target, *self.terms

    @property
    def in_logarithms(self) -> bool:
        """Whether `r2` and `scatter` are of the target's logarithm."""
        return self.form == "power" or self.exponential or bool(self.sum and self.sum.relative)

    @property
    def is_near_copy(self) -> bool:
        """Whether the target is nearly one other column, up to scale and offset."""
        if self.exact or self.form in ("curve", "sum") or len(self.terms) > 1:
            return False
        return self.form == "linear" or abs(sum(self.terms.values()) - 1) < 0.05

    def as_printed(self) -> "Relation":
        """It predicts from the digits that `formula` and `latex` show."""
        if self.sum:
            return self
        base = math.log(10) if self.rounded.decimal else 1.0
        terms = {name: base * float(text) for name, text in self.rounded.terms.items()}
        return replace(self, terms=terms, level=float(self.rounded.level))

    def column(self, frame: pd.DataFrame, name: str) -> Floats:
        if name not in frame:
            raise InputError(f"The relation for '{self.target}' needs the column '{name}'.")
        values = as_floats(frame[name], f"Column '{name}'")
        return self.cuts[name].apply(values) if name in self.cuts else values

    def combination(self, frame: pd.DataFrame) -> Floats:
        """Σ term × (column − pivot), or Σ term × ln(column / pivot) for a power law."""
        parts = []
        for name, term in self.terms.items():
            values, pivot = self.column(frame, name), self.pivots[name]
            parts.append(
                term * (np.log(values / pivot) if self.form == "power" else values - pivot)
            )
        return np.sum(parts, axis=0)

    def residual(self, frame: pd.DataFrame) -> Floats:
        """Data minus prediction; in logarithms where `scatter` is."""
        target, predicted = self.column(frame, self.target), self.predict(frame)
        if self.sum:
            return self.sum.residual(target, predicted)
        if self.in_logarithms:
            return np.log(target / predicted)
        residual = target - predicted
        if self.period and self.form == "linear" and self.r2 >= MIN_UNWRAPPED_R2:
            residual -= self.period * np.round(residual / self.period)
        return residual

    def predict(self, frame: pd.DataFrame) -> Floats:
        """The target, in its own units, for each row."""
        frame = frame.rename(columns=str)
        if self.sum:
            return self.sum.evaluate({name: self.column(frame, name) for name in self.terms})
        combination = self.combination(frame)
        if self.curve is not None:
            return np.interp(combination, self.curve.combination, self.curve.values)
        if self.in_logarithms:
            return self.level * np.exp(combination)
        return self.level + combination


@dataclass(frozen=True)
class Relations:
    relations: list[Relation]
    """Exact laws, then approximate ones, then definitions, then those that were asked for."""
    set_aside: dict[str, str]
    """Column → why the view search leaves it out."""
    notes: list[str]


def figure_name(position: int) -> str:
    return f"relation-{position + 1}"


def cut_decimals(cut: Cut) -> int:
    """A cut is made where its printed digits say, or the rows beside it would be a period off."""
    return 3 - math.floor(math.log10(cut.period))
