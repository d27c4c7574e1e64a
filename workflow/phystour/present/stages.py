"""The stages that present an analysis. Snakemake reads this at every start, so it is light.

A stage `x` of the analysis gets its findings from sentences/x.py and its figures from
figures/x.py, where these files exist.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from phystour.analysis.stages import SAMPLED, Stage, analysis_stages, switched_on
from phystour.settings.config import DatasetSettings
from phystour.settings.rating import RatingSettings
from phystour.settings.report import ReportSettings

TOPICS = ("overview", "findings", "density")
"""Each has its own list of figures."""
_TOPIC_OF = {"clusters": "overview", "embed": "overview", "density": "density"}
_OVERVIEW = ("overview.corner", "overview.parallel", "overview.pca")


def all_stages(name: str, settings: DatasetSettings) -> dict[str, Stage]:
    analysed = analysis_stages(settings)
    told = _with_module("sentences", analysed)
    sentences = tuple(f"present.sentences.{stage}" for stage in told)
    reported = (*SAMPLED[:2], "captions", *told)
    about = {
        "name": name,
        "title": settings.title,
        "description": settings.description,
        "simulated": settings.source[0].simulate is not None,
        "derive": settings.derive,
        "missing": settings.columns.missing,
    }
    films = (
        settings.animate.model_dump(mode="json") if settings.animate and settings.tours else None
    )
    runs = _runs(name, settings) if settings.has_several_sources else {}
    stages = {
        **runs,
        **{f"figures/{topic}": _figures(topic, settings, analysed) for topic in TOPICS},
        # It runs even when it is switched off, to remove the films of an earlier run.
        "animate": Stage(
            "present.animation.stage:animate_tours",
            (*SAMPLED, "captions", "clusters", "tours"),
            {"settings": films},
        ),
        # These come last, so that an interrupted `save` leaves nothing that passes for whole.
        "findings": Stage(
            "present.findings:rank_findings", reported, {"stages": told}, (), sentences
        ),
        "summary": Stage(
            "present.summary:summarise",
            (*reported, "findings", "runs"),
            {"stages": told},
            (),
            sentences,
        ),
        "constraint_table": Stage(
            "present.constraint_table:write_constraint_table",
            ("dataset", "captions", "constraints"),
        ),
        "contents": Stage(
            "analysis.contents:list_contents",
            (*(stage for stage in analysed if stage != "tours"), *runs, "findings", "summary"),
            {"about": about},
        ),
    }
    return switched_on(stages, analysed)


def _runs(name: str, settings: DatasetSettings) -> dict[str, Stage]:
    """What only the runs together need, such as the contour figure, is left to the dataset."""
    alone = {"source": settings.source[:1], "table": [], "planes": {}, "overview": False}
    own = all_stages(name, settings.model_copy(update=alone | {"embed": None, "animate": None}))
    own = switched_on({key: one for key, one in own.items() if key != "captions"}, {})
    own["dataset"] = Stage("")
    stages = {"stages": {key: asdict(stage) for key, stage in own.items()}}
    imports = tuple(sorted({module for stage in own.values() for module in stage.modules}))
    needs = "dataset", "captions"
    return {
        "runs": Stage("present.runs:summarise_runs", needs, stages, imports=imports),
        "run_folders": Stage("present.runs:store_runs", needs, stages, imports=imports),
    }


def rating_stage(settings: RatingSettings) -> Stage:
    return Stage(
        "present.figures.rating.stage:rate_indexes",
        (),
        {"settings": settings.model_dump(mode="json")},
    )


def report_stage(
    settings: ReportSettings,
    title: str,
    sources: Mapping[str, object],
    config: dict[str, Any],
    libraries: list[str],
) -> Stage:
    """`sources` is each dataset's folder → anything that says where its data is from."""
    marks = {
        name: sha256(f"{name} {one}".encode()).hexdigest()[:6] for name, one in sources.items()
    }
    given = {"settings": settings.model_dump(mode="json"), "title": title, "subjects": marks}
    return Stage(
        "present.report.build:build_report", (), given | {"config": config, "libraries": libraries}
    )


def _figures(topic: str, settings: DatasetSettings, analysed: Iterable[str]) -> Stage:
    drawn = [
        stage
        for stage in _with_module("figures", analysed)
        if _TOPIC_OF.get(stage, "findings") == topic
    ]
    modules = [*_OVERVIEW * (topic == "overview" and settings.overview), *drawn]
    coloured = ("dataset",) if topic == "density" else (*SAMPLED, "clusters")
    # The corner plot shows the parameters that matter, with their intervals.
    has_corner = "overview.corner" in modules
    informed = ("constraints", "constrained", "tension", "relations", "scan") * has_corner
    options = {"overview.corner": settings.contours.model_dump(mode="json")} if has_corner else {}
    return Stage(
        "present.figures.draw:draw_figures",
        tuple(dict.fromkeys([*coloured, "captions", *drawn, *informed])),
        {"topic": topic, "modules": modules, "options": options},
        imports=tuple(f"present.figures.{module}" for module in modules),
    )


def _with_module(package: str, stages: Iterable[str]) -> list[str]:
    folder = Path(__file__).with_name(package)
    return [stage for stage in stages if (folder / f"{stage}.py").is_file()]
