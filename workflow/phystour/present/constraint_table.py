"""The table of constraints, for the report and as constraints.csv and constraints.tex."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from phystour.analysis.analysis import Analysis
from phystour.core.dataset import ColumnMetadata, Dataset
from phystour.core.storage import replacing
from phystour.posterior.constraints import Constraint, Constraints
from phystour.present import latex_text
from phystour.present.constraint_text import PRIOR_MARK, UNCONSTRAINED, interval_label, level_text
from phystour.present.spreadsheets import write_csv

FILES = "constraints.csv", "constraints.tex"
_GAP = "‡"
_MEANINGS = {
    PRIOR_MARK: "Dominated by the prior.",
    _GAP: "Spans separate peaks.",
}
_LATEX_MARKS = {PRIOR_MARK: r"\dagger", _GAP: r"\ddagger"}
_HEADER = [
    *("run", "column", "label", "unit", "role", "level", "limit", "median", "lower", "upper"),
    *("mean", "standard_deviation", "prior_dominated", "separate_peaks", "effective_rows"),
]


@dataclass(frozen=True)
class Cell:
    text: str = ""
    """With LaTeX between dollar signs. It is empty if the run lacks the column."""
    marks: str = ""


@dataclass(frozen=True)
class Row:
    name: str
    metadata: ColumnMetadata
    nuisance: bool
    cells: list[Cell]
    """For each run, one for each level."""


@dataclass(frozen=True)
class ConstraintTable:
    runs: list[str]
    """Empty for a single posterior."""
    levels: list[str]
    rows: list[Row]
    """Nuisance parameters come last."""

    @property
    def footnotes(self) -> dict[str, str]:
        used = {mark for row in self.rows for cell in row.cells for mark in cell.marks}
        return {mark: meaning for mark, meaning in _MEANINGS.items() if mark in used}


def constraint_table(analysis: Analysis) -> ConstraintTable | None:
    result = analysis.optional("constraints", Constraints)
    if not (result and result.runs):
        return None
    rows = []
    for name in dict.fromkeys(name for run in result.runs.values() for name in run):
        found = [run.get(name) for run in result.runs.values()]
        cells = [_cell(one, level) for one in found for level in result.levels]
        nuisance = all(one.nuisance for one in found if one)
        rows.append(Row(name, _metadata(analysis.dataset, name), nuisance, cells))
    rows.sort(key=lambda row: row.nuisance)
    return ConstraintTable([*filter(None, result.runs)], [*map(level_text, result.levels)], rows)


def _cell(constraint: Constraint | None, level: float) -> Cell:
    if constraint is None:
        return Cell()
    interval = constraint.at(level)
    text, marks = interval_label(constraint, level), PRIOR_MARK * constraint.prior_dominated
    return Cell(text, (marks + _GAP * interval.has_gap) * (text != UNCONSTRAINED))


def _metadata(dataset: Dataset, name: str) -> ColumnMetadata:
    """A column that only some runs have is not among the pooled ones."""
    known = (
        one.metadata[name] for one in (dataset, *dataset.runs.values()) if name in one.metadata
    )
    return next(known, ColumnMetadata())


def constraint_frame(analysis: Analysis) -> pd.DataFrame:
    """A row for each run, column and level, with all digits."""
    result, rows = analysis.optional("constraints", Constraints) or Constraints([]), []
    for run, constraints in result.runs.items():
        for name, one in sorted(constraints.items(), key=lambda item: item[1].nuisance):
            metadata = _metadata(analysis.dataset, name)
            role = "nuisance" if one.nuisance else "derived" if one.derived else "coordinate"
            rows += [
                (
                    *(run, name, metadata.label, metadata.unit, role, interval.level),
                    *(interval.limit, one.median, interval.lower, interval.upper, one.mean),
                    *(one.standard_deviation, one.prior_dominated, interval.has_gap),
                    round(one.effective_rows),
                )
                for interval in map(one.at, result.levels)
            ]
    return pd.DataFrame(rows, columns=_HEADER).drop(columns=["run"] * ("" in result.runs))


def constraint_latex(analysis: Analysis) -> str:
    r"""A `tabular` to \input, which needs no package."""
    if (table := constraint_table(analysis)) is None:
        return ""
    levels, width = len(table.levels), len(table.rows[0].cells)
    runs = [rf"\multicolumn{{{levels}}}{{c}}{{{latex_text.escaped(run)}}}" for run in table.runs]
    heads = [*map(latex_text.escaped, table.levels)] * max(len(runs), 1)
    lines = [
        "% Medians with intervals of highest density, or one-sided limits. Written by phystour.",
        r"{\renewcommand{\arraystretch}{1.35}%",
        rf"\begin{{tabular}}{{l{'c' * width}}}",
        r"\hline",
        *[_line("", *runs)] * bool(runs),
        _line("Parameter", *heads),
    ]
    for nuisance in (False, True):
        rows = [row for row in table.rows if row.nuisance == nuisance]
        lines += [r"\hline"] * bool(rows)
        lines += [_line(_latex_name(row), *map(_latex_cell, row.cells)) for row in rows]
    lines.append(r"\hline")
    if notes := [f"$^{_LATEX_MARKS[mark]}${text}" for mark, text in table.footnotes.items()]:
        lines.append(rf"\multicolumn{{{width + 1}}}{{l}}{{\footnotesize {' '.join(notes)}}}")
    return "\n".join([*lines, r"\end{tabular}}", ""])


def _line(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def _latex_name(row: Row) -> str:
    label, unit = row.metadata.label, row.metadata.unit
    name = (label and latex_text.label(label)) or latex_text.escaped(row.name)
    if unit:
        name += f" [{latex_text.label(unit) or latex_text.escaped(unit)}]"
    # The end of the line before would take a bracket or a star for its own argument.
    return f"{{{name}}}" if name.lstrip().startswith(("[", "*")) else name


def _latex_cell(cell: Cell) -> str:
    marks = "".join(_LATEX_MARKS[mark] for mark in cell.marks)
    return cell.text + rf"\rlap{{$\,^{{{marks}}}$}}" * bool(marks)


def write_constraint_table(analysis: Analysis, folder: Path) -> list[str]:
    csv, tex = (folder / name for name in FILES)
    if not (latex := constraint_latex(analysis)):
        for path in (csv, tex):
            path.unlink(missing_ok=True)
        return []
    write_csv(csv, constraint_frame(analysis))
    with replacing(tex) as scratch:
        scratch.write_text(latex, encoding="utf-8")
    return list(FILES)
