"""The datasets' stored results → one HTML file that opens offline."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from phystour.analysis.contents import run_folders
from phystour.core.progress import LOGGER
from phystour.core.storage import replacing
from phystour.core.versions import versions_here
from phystour.present.report.chapter import read_chapter
from phystour.present.report.page import render
from phystour.settings.report import ReportSettings

_SUBJECTS = re.compile(rb'<meta name="subjects" content="([^"]*)">')
_FIRST_DATASET = re.compile(rb'id="dataset-([\w-]+)"')


def build_report(
    folder: Path,
    settings: ReportSettings,
    title: str,
    subjects: dict[str, str],
    config: dict[str, Any],
    libraries: list[str],
) -> None:
    """`subjects` is each dataset's folder → a mark of its name and sources. `config` comes
    cleared of local paths and of URLs' secrets."""
    parts = [
        part for name in subjects for part in (folder / name, *run_folders(folder / name).values())
    ]
    chapters = [
        replace(read_chapter(part, number, settings), within=_within(folder, part))
        for number, part in enumerate(parts, 1)
    ]
    marks = " ".join(subjects.values())
    page = render(title, chapters, config, versions_here(libraries), settings.megabytes, marks)
    with replacing(folder / "report.html") as scratch:
        scratch.write_text(page, encoding="utf-8")
        _keep_report_of_other_data(folder / "report.html", set(subjects.values()))


def _within(out: Path, part: Path) -> str:
    return "".join(f"{name}/" for name in part.relative_to(out).parts[:-1])


def _keep_report_of_other_data(report: Path, subjects: set[str]) -> None:
    earlier = report.read_bytes() if report.exists() else b""
    marks, first = _SUBJECTS.search(earlier), _FIRST_DATASET.search(earlier)
    if not first or (marks and subjects.issuperset(marks[1].decode().split())):
        return
    stems = (f"report-{first[1].decode()}{f'-{number}' * (number > 1)}" for number in count(1))
    kept = next(path for stem in stems if not (path := report.with_stem(stem)).exists())
    report.rename(kept)
    LOGGER.warning(f"The earlier report is kept as {kept.resolve()}")
