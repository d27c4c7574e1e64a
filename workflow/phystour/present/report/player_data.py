"""All that one dataset's player is given. player/types.js describes it from the other side."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Ints
from phystour.core.subsample import Subsample, subsample
from phystour.embed.results import Embeddings
from phystour.outliers.naming import shared_labels
from phystour.outliers.result import Outliers
from phystour.present import palette
from phystour.present.animation.scene import dot_opacity, set_scene
from phystour.present.report import player_columns
from phystour.present.report.packing import pack
from phystour.present.report.player_tours import destinations, playable
from phystour.projection.tours.tour import Tours
from phystour.projection.views import Views
from phystour.settings.report import ReportSettings

_MIN_ROWS = 3


@dataclass(frozen=True)
class PlayerData:
    rows: int
    of_rows: int
    columns: list[str]
    """Every column of which the page holds values."""
    weighted: bool
    embeddings: list[str]
    """Their titles."""
    destinations: list[str]
    packed: str
    contents: dict[str, Any]
    """What `packed` holds."""


def player_data(analysis: Analysis, settings: ReportSettings) -> PlayerData | None:
    """None when there is nothing to project, or the settings leave no room for rows."""
    dataset, preparation = analysis.dataset, analysis.preparation
    labels = shared_labels(dataset)
    room = min(settings.rows, settings.values // (len(dataset.columns) + len(labels)))
    if room < _MIN_ROWS or len(preparation.axes) < 2:
        return None
    kept = _rows_that_fit(analysis, room)
    positions = analysis.sample.rows[kept.rows]
    values = dataset.values.to_numpy()[positions]
    scene = set_scene(preparation, values, kept.weights)
    groupings = [groups for groups in (dataset.groups, analysis.cluster_groups) if groups]
    # A group's column of text would only repeat the group.
    titles = [groups.title for groups in groupings[:1] if dataset.groups]
    labels = [n for n in labels if n not in titles or dataset.labels[n].dtype.kind in "iuf"]
    tours, unit_rows = analysis.optional("tours", Tours), preparation.transforms.unit_rows
    found = analysis.optional("views", Views), analysis.optional("outliers", Outliers)
    views = destinations(*found, scene, positions, tours)
    embeddings = _embeddings(analysis, kept.rows)
    opacity = dot_opacity(kept.weights, dataset.groups and dataset.groups.take(positions))
    captions = player_columns.captions(dataset)
    axis_labels = [
        "ln " * (name in preparation.transforms.logged) + captions[name]["label"]
        for name in dataset.columns
    ]
    tree = {
        "rowNumbers": dataset.values.index.to_numpy(np.int32)[positions],
        "ofRows": len(dataset.values),
        "weights": player_columns.compact(kept.weights),
        "opacity": np.round(255 * opacity).astype(np.uint8),
        "coordinates": player_columns.coordinates(dataset, preparation, scene, values),
        "labels": [
            captions[name] | player_columns.label(dataset.labels[name].iloc[positions])
            for name in labels
        ],
        "groupings": [
            captions.get(one.title, {"name": one.title})
            | {"names": one.names, "codes": one.codes[positions].astype(np.int32)}
            for one in groupings
        ],
        "unitRows": unit_rows and asdict(unit_rows),
        "centre": preparation.centre,
        "toColumns": scene.to_columns,
        "axes": scene.names,
        "axisLabels": scene.names if preparation.reduced else axis_labels,
        "reduced": preparation.reduced,
        "tours": [playable(tour, scene, found[0]) for tour in (tours.tours if tours else ())],
        "views": views,
        "embeddings": list(embeddings.values()),
        "edges": _edges(analysis, kept.rows),
        "palette": {
            "groups": palette.GROUP_COLOURS,
            "points": palette.POINTS,
            "accent": palette.ACCENT,
            "muted": palette.MUTED,
            "ink": palette.INK,
        },
    }
    columns = list(dict.fromkeys([*dataset.columns, *labels, *titles]))
    names = [view["name"] for view in views]
    weighted = bool(np.ptp(dataset.weights))
    return PlayerData(
        len(values), len(dataset.values), columns, weighted, [*embeddings], names, pack(tree), tree
    )


def _rows_that_fit(analysis: Analysis, room: int) -> Subsample:
    """Among the rows that the figures show."""
    sample, groups = analysis.sample, analysis.groups
    rng = np.random.default_rng(analysis.seed)
    codes = groups.codes[sample.rows] if groups else None
    return subsample(analysis.sample_prepared, sample.weights, room, rng, "stratified", codes)


def _embeddings(analysis: Analysis, kept: Ints) -> dict[str, Any]:
    """Title → rows × 2, flat, within the square from −1 to 1. A linear one is a tour's job."""
    stored = analysis.optional("embed", Embeddings)
    if stored is None:
        return {}
    table, pictures = analysis.table("embed", "embeddings"), {}
    for embedding in stored.embeddings:
        if embedding.method != "pca":
            xy = table[[f"{embedding.name}_1", f"{embedding.name}_2"]].to_numpy()[kept]
            xy = xy - (xy.min(axis=0) + xy.max(axis=0)) / 2
            pictures[embedding.title] = (xy / (np.abs(xy).max() or 1)).astype(np.float32).ravel()
    return pictures


def _edges(analysis: Analysis, kept: Ints) -> np.ndarray:
    """Pairs of the player's rows, flat."""
    if "tours" not in analysis.stages:
        return np.empty(0, np.int32)
    table = analysis.table("tours", "edges")
    ends = table.to_numpy(np.int64)
    return np.searchsorted(kept, ends[np.isin(ends, kept).all(axis=1)]).astype(np.int32).ravel()
