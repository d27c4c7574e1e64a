"""What a finished run tells the terminal."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from phystour.runner.layout import dataset_folders

_FINDINGS_SHOWN = 3


def closing_lines(out: Path, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each line with its style."""
    for folder, name in dataset_folders(names).items():
        summary = json.loads((out / folder / "summary.json").read_text(encoding="utf-8"))
        columns = len(summary["columns"])
        size = f"{summary['rows_used']:,} rows × {columns} column{'s' * (columns != 1)}"
        yield f"\n{name}: {size}", "bold"
        sentences = [finding["sentence"] for finding in summary["findings"]]
        for number, sentence in enumerate(sentences[:_FINDINGS_SHOWN], start=1):
            yield f"  {number}. {sentence}", ""
        if len(sentences) > _FINDINGS_SHOWN:
            yield f"  … and {len(sentences) - _FINDINGS_SHOWN} more in the report.", ""
        if not sentences:
            yield "  No findings.", ""
    yield f"\nThe report is {out / 'report.html'}", "bold"
