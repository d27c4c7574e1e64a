"""Every dataset's results → one HTML file that opens offline."""

from base64 import b64encode
from html import escape
from typing import Any

from phystour.figures.plate import Entry
from phystour.report.part import Part
from phystour.settings.report import ReportSettings
from phystour.steps.job import Job
from phystour.storage import read_result, replacing


def run(
    job: Job,
    report: ReportSettings,
    title: str,
    datasets: list[Part],
    config: dict[str, Any],
    versions: dict[str, str],
) -> None:
    page = [f"<!doctype html><meta charset=utf-8><h1>{escape(title)}</h1>"]
    for part in datasets:
        page.append(f"<h2>{escape(part.heading)}</h2>")
        figures = job.folder / part.folder / "figures"
        for topic in part.topics:
            for entry in read_result(figures / f"{topic}.json", list[Entry]):
                image = b64encode((figures / f"{entry.name}.png").read_bytes()).decode()
                page.append(f"<h3>{escape(entry.title)}</h3>")
                page.append(f'<img src="data:image/png;base64,{image}"><p>{escape(entry.caption)}')
    with replacing(job.folder / "report.html") as scratch:
        scratch.write_text("\n".join(page), encoding="utf-8")
