"""Every dataset's results → one HTML file that opens offline."""

from pathlib import Path
from typing import Any

from phystour.report.chapter import read_chapter
from phystour.report.page import render
from phystour.report.part import Part
from phystour.runner.code_digest import versions_here
from phystour.runner.receipts import undo
from phystour.settings.report import ReportSettings
from phystour.steps.job import Job
from phystour.storage import replacing


def run(
    job: Job,
    report: ReportSettings,
    title: str,
    datasets: list[Part],
    config: dict[str, Any],
    versions: dict[str, str],
) -> None:
    """`config` comes cleared of local paths and of URLs' secrets."""
    chapters = [read_chapter(job, number, part, report) for number, part in enumerate(datasets, 1)]
    page = render(title, chapters, config, versions | versions_here(versions), report.megabytes)
    with replacing(job.folder / "report.html") as scratch:
        scratch.write_text(page, encoding="utf-8")
    for part in datasets:
        _clear_switched_off(job.folder / part.folder / "receipts", part)


def _clear_switched_off(receipts: Path, part: Part) -> None:
    """Figures and films are sent with the report, and old ones may show a column since dropped."""
    current = [*part.stages, *(f"draw-{topic}" for topic in part.topics)]
    for receipt in [*receipts.glob("draw-*"), *receipts.glob("animate")]:
        if receipt.name not in current:
            undo(receipt)
