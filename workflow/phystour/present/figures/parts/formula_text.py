"""A formula in a figure, with the labels that its axes have."""

from textwrap import fill

from phystour.core.dataset import Dataset
from phystour.present.figures.parts.style import literal, short_label, typeset
from phystour.present.labelled_relations import column_labels
from phystour.present.naming import MARKED_NAME, needs_brackets, with_marks

_LETTERS_IN_A_LINE, _LONGEST_TYPESET = 60, 80


def formula_title(latex: str, plain: str, dataset: Dataset) -> str:
    """Matplotlib breaks no line within mathematics."""
    title = typeset(f"${latex}$")
    is_drawable = title.startswith("$") and len(plain) <= _LONGEST_TYPESET
    return title if is_drawable else with_labels(plain, dataset)


def with_labels(
    plain: str, dataset: Dataset, letters: int = _LETTERS_IN_A_LINE, lines: int = 3
) -> str:
    wrapped = fill(plain, letters, max_lines=lines, placeholder=" …")
    parts = MARKED_NAME.split(with_marks(wrapped, column_labels(dataset)))
    for at in range(1, len(parts), 2):
        label = short_label(parts[at], dataset.metadata_of(parts[at]))
        parts[at] = f"({label})" if needs_brackets(label, parts[at - 1], parts[at + 1]) else label
    return "".join(part if at % 2 else literal(part) for at, part in enumerate(parts))
