"""Saves one topic's figures as PNG and PDF, each beside the numbers it shows."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from phystour.analysis.analysis import Analysis
from phystour.core.storage import replacing
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.spreadsheets import write_csv

_SUFFIXES = (".png", ".pdf", ".csv")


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
    from matplotlib import rc_context
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    from phystour.present.figures.parts.glyphs import choose_fonts
    from phystour.present.figures.parts.pdf_fonts import without_layout_tables
    from phystour.present.figures.parts.style import clear_offsets

    png, pdf, csv = (folder / (captioned.entry.name + end) for end in _SUFFIXES)
    figure = captioned.figure
    canvas = FigureCanvasAgg(figure)
    # Most Chinese fonts are no TrueType, and matplotlib embeds those validly only as Type 3.
    embedding: Any = {"pdf.fonttype": 3} if choose_fonts(figure) else {}
    clear_offsets(figure)
    canvas.draw()
    with replacing(png) as scratch:
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        pixels.save(scratch, dpi=(figure.dpi, figure.dpi), compress_level=2)
    # The layout is settled now; working it out again would draw everything once more.
    figure.set_layout_engine(None)
    with replacing(pdf) as scratch, without_layout_tables(), rc_context(embedding):
        figure.savefig(scratch, dpi=250, metadata={"CreationDate": None})
    write_csv(csv, captioned.numbers)
