"""Saves one topic's figures as PNG and PDF, each beside the numbers it shows."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

from phystour.analysis.analysis import Analysis
from phystour.core.storage import replacing
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry

_SUFFIXES = (".png", ".pdf", ".csv")
_FORMULA = re.compile(r"(?!-[\d.]+\Z)\s*[=+\-@]|[\t\r]")


def draw_figures(
    analysis: Analysis, folder: Path, topic: str, modules: list[str], options: dict[str, Any]
) -> list[Entry]:
    """A module whose `draw` takes `settings` gets its own from `options`."""

    def figures() -> Iterator[CaptionedFigure]:
        for module in modules:
            draw = import_module(f"phystour.present.figures.{module}").draw
            if kind := get_type_hints(draw).get("settings"):
                yield from draw(analysis, kind.model_validate(options[module]))
            else:
                yield from draw(analysis)

    return save_figures(figures(), folder, topic)


def save_figures(figures: Iterable[CaptionedFigure], folder: Path, topic: str) -> list[Entry]:
    from phystour.present.figures.parts.style import house_style

    # Which figures there are depends on the data, so Snakemake cannot clear away the last run's.
    listing = folder / "figures" / f".{topic}"
    listing.parent.mkdir(parents=True, exist_ok=True)
    for name in listing.read_text().split() if listing.exists() else ():
        for suffix in _SUFFIXES:
            listing.with_name(name + suffix).unlink(missing_ok=True)
    listing.unlink(missing_ok=True)
    entries = []
    with house_style():
        for captioned in figures:
            entries.append(captioned.entry)
            listing.write_text("\n".join(entry.name for entry in entries))
            _save(captioned, listing.parent)
    return entries


def _save(captioned: CaptionedFigure, folder: Path) -> None:
    from phystour.present.figures.parts.style import clear_offsets

    png, pdf, csv = (folder / (captioned.entry.name + end) for end in _SUFFIXES)
    clear_offsets(captioned.figure)
    with replacing(png) as scratch:
        captioned.figure.savefig(scratch, pil_kwargs={"compress_level": 3})
    # The layout is settled now; working it out again would draw everything once more.
    captioned.figure.set_layout_engine(None)
    with replacing(pdf) as scratch:
        captioned.figure.savefig(scratch, dpi=250, metadata={"CreationDate": None})
    numbers = captioned.numbers.rename(columns=_inert)
    for position, kind in enumerate(numbers.dtypes):
        if kind.kind == "O":
            numbers.isetitem(position, numbers.iloc[:, position].astype(object).map(_inert))
    with replacing(csv) as scratch:
        numbers.to_csv(scratch, index=False)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula, but not a negative number."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
