"""Tours and views, restated along the axes of the player's table."""

from itertools import pairwise
from typing import Any

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.outliers.result import Outliers
from phystour.present.animation.scene import Scene
from phystour.projection.tours.geodesic import geodesic
from phystour.projection.tours.tour import Tour, Tours
from phystour.projection.views import ReportedView, Views

# From a right angle on, two planes may have several shortest paths between them.
_LONGEST_LEG = 1.5
_MAX_OUTLIERS_OFFERED = 3


def playable(tour: Tour, scene: Scene) -> dict[str, Any]:
    return {
        "name": tour.name,
        "title": tour.title,
        "endsOnView": tour.kind == "guided",
        "space": scene.from_prepared @ tour.space,
        "planes": _with_waypoints(tour.planes),
        "slice": tour.slice_thickness,
        "index": tour.index,
        "indexValues": np.array(tour.index_values, np.float32),
    }


def _with_waypoints(planes: Floats) -> Floats:
    """The same path, with nothing left for the page to choose differently."""
    stops = [planes[0]]
    for first, second in pairwise(planes):
        leg = geodesic(first, second)
        if leg.length > _LONGEST_LEG and len(first) > 2:
            stops.append(leg.at(0.5))
        stops.append(second)
    return np.array(stops)


def destinations(
    views: Views | None,
    outliers: Outliers | None,
    scene: Scene,
    positions: Ints,
    tours: Tours | None = None,
) -> list[dict[str, Any]]:
    """What the player can jump to. `positions` are those of its rows in the Dataset."""
    found = [
        {
            "name": view.name,
            "title": view.title + (" (fails its test)" if _failed(view) else ""),
            "frame": scene.from_prepared @ view.prepared_basis,
            "row": None,
        }
        for view in (views.views if views else ())
    ]
    found += [
        {
            "name": tour.name.removeprefix("guided-"),
            "title": "The" + tour.title.removeprefix("Guided tour to the"),
            "frame": scene.from_prepared @ tour.space @ tour.planes[-1],
            "row": None,
        }
        for tour in (tours.tours if tours else ())
        if tour.name.startswith("guided-tension-")
    ]
    ranking = outliers.rankings[0] if outliers and outliers.rankings else None
    # A plane through the logarithms of the axes is no linear view.
    farthest = ranking.farthest if ranking and not ranking.logarithms else []
    return found + [
        {
            "name": f"row-{outlier.row}",
            "title": f"Outlier: {outlier.name}",
            "frame": scene.from_prepared @ outlier.basis,
            "row": int(np.searchsorted(positions, outlier.position)),
        }
        for outlier in farthest[:_MAX_OUTLIERS_OFFERED]
        if outlier.stands_out and outlier.basis is not None and outlier.position in positions
    ]


def _failed(view: ReportedView) -> bool:
    return view.p_value is not None and not view.significant
