"""What each job of a dataset is told: only the settings and results that it depends on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from phystour.settings.config import DatasetSettings
from phystour.settings.pursue import DEFAULT_INDEXES
from phystour.settings.reading import ReadSettings

# Figure job → its modules of `figures`, each with the key of the config that switches it off.
_TOPICS = {
    "overview": {
        **dict.fromkeys(("corner", "parallel", "pca"), "overview"),
        **{"clusters": "clusters", "embeddings": "embed"},
    },
    "findings": {
        **{"views": "pursue", "planes": "planes"},
        **{"relations": "relations", "outliers": "outliers"},
    },
    "density": {"density": "density"},
}
_STAGES_DRAWN = {
    "overview": ("clusters", "embed"),
    "findings": ("clusters", "views", "planes", "relations", "outliers"),
    "density": ("density",),
}
_TABLES_FROM = {
    **{"simulate": "", "read": "simulate"},
    **dict.fromkeys(("captions", "prepare", "relations", "density"), "read"),
    **dict.fromkeys(("sample", "clusters", "planes", "search", "views", "summarise"), "prepare"),
}


@dataclass(frozen=True)
class Task:
    step: str
    arguments: dict[str, Any]
    stages: list[str] = field(default_factory=list)
    """The optional stages whose results it reads."""
    item: str | None = None
    """Tells apart the jobs of a step that runs more than once for a dataset."""
    random: bool = True
    modules: list[str] = field(default_factory=list)
    """Code that the step imports by name."""

    @property
    def name(self) -> str:
        return self.step if self.item is None else f"{self.step}-{self.item}"

    @property
    def follows(self) -> list[str]:
        """The jobs whose results it reads, of those that the dataset has."""
        searches = [f"search-{item}" for item in self.arguments.get("items", ())]
        return [_TABLES_FROM.get(self.step, "sample"), *self.stages, *searches]


def stages_of(dataset: DatasetSettings) -> list[str]:
    switches = {
        "captions": dataset.columns.display_names or dataset.columns.units or None,
        "embed": dataset.embed,
        "relations": dataset.relations,
        "views": dataset.pursue,
        "outliers": dataset.outliers,
        "clusters": dataset.clusters,
        "density": dataset.density,
        "planes": dataset.planes or None,
        "tours": True,
        "animate": dataset.animate if dataset.tours else None,
    }
    return [stage for stage, settings in switches.items() if settings is not None]


def dataset_tasks(dataset: DatasetSettings) -> Iterator[Task]:
    stages = stages_of(dataset)
    settings = dataset.model_dump(mode="json")

    def among(*wanted: str) -> list[str]:
        return [stage for stage in wanted if stage in stages]

    reading = {key: settings[key] for key in ReadSettings.model_fields}
    source = dataset.source[0]
    if source.simulate or source.example:
        yield Task("simulate", {"source": reading["source"][0]})
    yield from _reading_tasks(dataset, reading)
    yield Task("prepare", {"prepare": settings["prepare"]}, random=False)
    yield Task("sample", {"sample": settings["sample"]})
    for stage in among("embed", "relations", "outliers", "clusters", "planes"):
        yield Task(stage, {stage: settings[stage]})
    if "density" in stages:
        yield Task("density", {"density": settings["density"] or None})
    if dataset.pursue:
        yield from _search_tasks(dataset)
    tours = settings["tours"] or {"kinds": []}
    visited = among("views") * bool(tours["kinds"]) + among("planes") * (
        "planned" in tours["kinds"]
    )
    yield Task("tours", {"tours": tours}, visited)
    if "animate" in stages:
        yield Task(
            "animate", {"animate": settings["animate"]}, among("captions", "clusters", "tours")
        )
    for topic, switches in _TOPICS.items():
        modules = [
            f"phystour.figures.{module}"
            for module, key in switches.items()
            if settings[key] is not False and (key != "planes" or dataset.planes)
        ]
        if modules:
            arguments = {"topic": topic, "modules": modules}
            drawn = among("captions", *_STAGES_DRAWN[topic])
            yield Task("draw", arguments, drawn, topic, modules=modules)
    summarised = among("captions", "views", "relations", "outliers", "clusters", "density")
    yield Task("summarise", {}, summarised, random=False)


def _reading_tasks(dataset: DatasetSettings, reading: dict[str, Any]) -> Iterator[Task]:
    columns = dataset.columns
    # A unit of degrees says how long the full turn of a periodic column is.
    units = columns.units if None in columns.periodic.values() else {}
    uncaptioned = reading["columns"] | {"labels": columns.label_columns, "units": units}
    yield Task("read", {"read": reading | {"columns": uncaptioned}}, random=False)
    if "captions" in stages_of(dataset):
        captions = {"labels": columns.display_names, "units": columns.units}
        yield Task("captions", captions, random=False)


def _search_tasks(dataset: DatasetSettings) -> Iterator[Task]:
    assert dataset.pursue is not None
    indexes = dataset.pursue.indexes or DEFAULT_INDEXES
    search = dataset.pursue.model_dump(mode="json", exclude={"indexes"})
    sets_aside = dataset.relations and dataset.pursue.set_aside and not dataset.prepare.components
    stages = _grouping(dataset) + (["relations"] if sets_aside else [])
    items = {index: search_item(index) for index in indexes}
    for index, item in items.items():
        # Only a default index may be skipped, and only `overlap` ever is.
        optional = dataset.pursue.indexes is None and index == "overlap"
        arguments = {"index": index, "item": item, "search": search, "optional": optional}
        yield Task("search", arguments, stages, item)
    yield Task("views", {"items": list(items.values())}, _grouping(dataset))


def search_item(index: str) -> str:
    """`module:function` as a file name."""
    return "".join(letter if letter.isalnum() or letter == "_" else "-" for letter in index)


def _grouping(dataset: DatasetSettings) -> list[str]:
    return ["clusters"] if dataset.clusters and dataset.clusters.as_groups else []
