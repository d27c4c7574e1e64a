"""What a dataset's folder holds, so that it can be opened without its config."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from phystour.analysis.analysis import Analysis, stored_analysis, with_tables_held
from phystour.core.errors import InputError
from phystour.core.fingerprints import fingerprint
from phystour.core.storage import read_plain, read_result
from phystour.core.wording import listed

RESULTS_FORMAT = 1
_SHOWN_TABLES = {
    "sample": "sample",
    "embed": "embeddings",
    "outliers": "outliers",
    "clusters": "clusters",
    "views": "view_parts",
    "tours": "edges",
}


@dataclass(frozen=True)
class About:
    name: str
    title: str | None = None
    description: str | None = None
    simulated: bool = False
    derive: dict[str, str] = field(default_factory=dict)
    missing: Any = False
    """As `columns.missing`."""

    @property
    def heading(self) -> str:
        return self.title or self.name


@dataclass(frozen=True)
class Contents:
    about: About
    seed: int | None
    stages: list[str]
    """Those of the last run. Files of others may lie beside them."""
    files: dict[str, str] = field(default_factory=dict)
    """File → fingerprint, which shows a run that has replaced only some of them."""


def list_contents(analysis: Analysis, folder: Path, about: About) -> Contents:
    files = [*(f"{stage}.json" for stage in analysis.stages), "table.parquet", "rows.parquet"]
    fingerprints = {name: fingerprint(folder / name) for name in files}
    return Contents(about, analysis.seed, [*analysis.stages, "tours"], fingerprints)


def open_folder(folder: Path) -> tuple[Analysis, Contents]:
    """All is read at once, so that a later run into the folder changes nothing of it."""
    _check_is_a_dataset(folder)
    try:
        summary = read_plain(folder / "summary.json")
        if summary["format"] > RESULTS_FORMAT:
            raise InputError(f"{folder} needs phystour {summary['phystour']} or later.")
        if (folder / "contents.json").exists():
            contents = read_result(folder / "contents.json", Contents)
        else:
            contents = _inferred_contents(folder, summary)
        for name, known in contents.files.items():
            if fingerprint(folder / name) != known:
                raise ValueError(f"{name} has changed")
        analysis = stored_analysis(folder, contents.stages, contents.seed or 0)
        for stage in set(contents.stages) - {"dataset"}:
            output = analysis.outputs[stage]
            shown = [table for table in output.tables if table == _SHOWN_TABLES.get(stage)]
            analysis.outputs[stage] = with_tables_held(output, shown)
        return analysis, contents
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(
            f"{folder} is damaged, or a run into it has not finished ({error}). "
            "Run the analysis again."
        ) from None


def run_folders(folder: Path) -> dict[str, Path]:
    """Of the runs that were analysed by themselves, by name."""
    contents = folder / "contents.json"
    if not contents.exists() or "run_folders" not in read_plain(contents)["stages"]:
        return {}
    return {name: folder / path for name, path in read_plain(folder / "run_folders.json").items()}


def _check_is_a_dataset(folder: Path) -> None:
    if not (folder / "summary.json").is_file():
        inner = sorted(path.parent for path in folder.glob("*/summary.json"))
        hint = f" Open one dataset: {listed(inner)}." if inner else ""
        raise InputError(f"{folder} holds no summary.json of phystour.{hint}")


def _inferred_contents(folder: Path, summary: dict[str, Any]) -> Contents:
    """Release 0.1.0 wrote no list, and kept the files of a stage that was later switched off.
    It removed that stage's figures, though, and left it out of the summary."""
    drawn = [entry for index in folder.glob("figures/*.json") for entry in read_plain(index)]
    shown = {entry["section"] for entry in drawn}

    def is_current(stage: str, stored: Any) -> bool:
        match stage:
            case "views" | "relations" | "clusters":
                return len(stored[stage]) == len(summary[stage])
            case "density":
                return not (stored["estimates"] or stored["modes"]) or "densities" in shown
            case "embed":
                return not stored["embeddings"] or "embeddings" in shown
            case "outliers":
                return not stored["rankings"] or "outliers" in shown
        return (folder / "receipts" / stage).exists() or not (folder / "receipts").exists()

    stages = ["dataset", "preparation", "sample", "tours", "findings", "summary"]
    for stage in (
        "captions",
        "embed",
        "relations",
        "outliers",
        "clusters",
        "density",
        "views",
        "planes",
    ):
        path = folder / f"{stage}.json"
        if path.exists() and is_current(stage, read_plain(path)):
            stages.append(stage)
    simulated = read_plain(folder / "dataset.json")["account"]["format"] == "simulated"
    report = folder.parent / "report.html"
    said = report.is_file() and re.search(rb"with seed (\d+)\.", report.read_bytes())
    return Contents(About(folder.name, simulated=simulated), int(said[1]) if said else None, stages)
