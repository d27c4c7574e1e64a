"""Every dataset's results → one HTML file that opens offline."""

from typing import Any

from phystour.report.chapter import read_chapter
from phystour.report.page import render
from phystour.report.part import Part
from phystour.runner.code_digest import versions_here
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
