"""Results as HTML for a notebook's cell. Users' text is escaped."""

from collections.abc import Iterable
from html import escape
from typing import Any

import pandas as pd


def result(heading: str, notes: list[str], findings: Any) -> str:
    about = "".join(f"<li>{escape(note)}</li>" for note in notes)
    about = f"<ul style='opacity: 0.75'>{about}</ul>" * bool(notes)
    return f"<div><p><b>{escape(heading)}</b></p>{about}{findings._repr_html_()}</div>"


def numbered(items: Iterable[str], noun: str) -> str:
    """From 0, as Python counts them."""
    lines = "".join(f"<li>{item}</li>" for item in items)
    return f"<ol start='0'>{lines}</ol>" if lines else f"<p>No {noun}.</p>"


def paragraph(text: str) -> str:
    # Jupyter would take what lies between two dollar signs for mathematics.
    return f"<span class='tex2jax_ignore mathjax_ignore'>{escape(text)}</span>"


def with_table(text: str, table: pd.DataFrame, rows: int | None = 24) -> str:
    cells = table.to_html(float_format="{:.4g}".format, max_rows=rows, max_cols=14) * (
        len(table) > 0
    )
    return f"<div class='tex2jax_ignore mathjax_ignore'><p>{escape(text)}</p>{cells}</div>"
