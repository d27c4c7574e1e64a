"""One dataset's names and formulas as the page shows them: by their labels, as in the figures."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from markupsafe import Markup, escape

from phystour.present.labelled_findings import combination_latex
from phystour.present.naming import MARKED_NAME, needs_brackets, unmarked, with_marks
from phystour.present.report import mathml

Result = TypeVar("Result")

_QUANTITY = re.compile(r"((?<![\w.])(?:[pμσ] [=≤<]|−?[\d.]+σ? ±) −?[\d.]+(?: × 10⁻[⁰-⁹¹²³]+)?)")


@dataclass(frozen=True)
class Typesetter:
    labels: dict[str, str]
    formulas: dict[str, str]
    """Each formula that a sentence may hold → its LaTeX."""

    def name(self, column: str) -> Markup:
        if column not in self.labels:
            return escape(column)
        label = mathml.label(self.labels[column])
        return Markup('<span title="{}">{}</span>').format(column, label)

    def names(self, columns: list[str], most: int | None = None) -> Markup:
        shown = list(columns)[:most]
        more = len(columns) - len(shown)
        return Markup(", ").join(map(self.name, shown)) + f" and {more:,} more" * bool(more)

    def terms(self, text: str) -> Markup:
        """Of text that holds names and numbers, but no prose."""
        return self._with_labels(with_marks(text, self.labels))

    def formula(self, latex: str, plain: str) -> Markup:
        return mathml.wrapping_formula(latex) or self.terms(plain)

    def combination(self, form: str, terms: dict[str, float], plain: str) -> Markup:
        return self.formula(combination_latex(form, terms, self.labels), plain)

    def told(self, describe: Callable[[Result], str], result: Result) -> Markup:
        plain, marked = describe(result), describe(with_marks(result, self.labels))
        return self.text(marked if unmarked(marked) == plain else plain)

    def text(self, marked: str) -> Markup:
        """Of prose in which the names are marked."""
        plain = unmarked(marked)
        # Where each letter of the plain text stands in the marked one.
        places = [at for at, letter in enumerate(marked) if unmarked(letter)] + [len(marked)]
        starts = [0, *(at + 1 for at in places[:-1])]
        held = sorted(filter(plain.__contains__, filter(None, self.formulas)), key=len)[::-1]
        parts, done = [], 0
        for match in re.finditer("|".join(map(re.escape, held)), plain) if held else ():
            parts.append(self._with_labels(marked[done : starts[match.start()]]))
            parts.append(self.formula(self.formulas[match[0]], match[0]))
            done = places[match.end()]
        return Markup().join([*parts, self._with_labels(marked[done:])])

    def _with_labels(self, marked: str) -> Markup:
        prose, *rest = MARKED_NAME.split(marked)
        parts = [_unbroken(prose)]
        for column, after in zip(rest[::2], rest[1::2], strict=True):
            is_unclear = needs_brackets(self.labels.get(column, ""), prose, after)
            parts += [Markup("({})" if is_unclear else "{}").format(self.name(column))]
            parts += [_unbroken(prose := after)]
        return Markup().join(parts)


def _unbroken(prose: str) -> Markup:
    parts = enumerate(_QUANTITY.split(unmarked(prose)))
    span = Markup('<span class="quantity">{}</span>')
    return Markup().join(span.format(part) if odd % 2 else part for odd, part in parts)
