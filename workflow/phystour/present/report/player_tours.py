"""Tours and views, restated along the axes of the player's table."""

from itertools import pairwise
from typing import Any

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.outliers.result import Outliers
from phystour.present.animation.scene import Scene
from phystour.present.sentences.views import title
from phystour.projection.tours.geodesic import geodesic
from phystour.projection.tours.tour import Tour, Tours
from phystour.projection.views import ReportedView, Views

# From a right angle on, two planes may have several shortest paths between them.
_LONGEST_LEG = 1.5
_MAX_OUTLIERS_OFFERED = 3

_ABOUT = {
    "grand": "Play turns the cloud through random mixtures of the columns.",
    "guided": "Play turns the cloud to a view that was found.",
    "little": "Play turns the cloud from one pair of columns to the next.",
    "local": "Play rocks the cloud around one view, to show how exactly it must be aimed.",
    "radial": "Play takes one column out of a view and back, to show what it adds.",
    "planned": "Play visits the config's planes, or else the views that were found.",
}
_ABOUT_THE_CURVE = " The orange curve is how much structure the search saw on its way there."
_ABOUT_THE_SLICE = " Only the rows near the plane are drawn in full, so that hollows show."


def playable(tour: Tour, scene: Scene, views: Views | None) -> dict[str, Any]:
    found = {f"guided-{view.name}": view for view in (views.views if views else ())}
    end = found.get(tour.name)
    about = _ABOUT[tour.kind] + _ABOUT_THE_CURVE * bool(tour.index_values)
    return {
        "name": tour.name,
        "title": f"Guided tour: {_entry(end)}" if end else tour.title,
        "about": about + _ABOUT_THE_SLICE * bool(tour.slice_thickness),
        "endsOnView": tour.kind == "guided",
        "space": scene.from_prepared @ tour.space,
        "planes": _with_waypoints(tour.planes),
        "slice": tour.slice_thickness,
        "score": end and f"{end.index} {end.value:.3g}".replace(" -", " −"),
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
            "title": _entry(view),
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


def _entry(view: ReportedView) -> str:
    """Its heading in the report, and which search found it, since two headings can be alike."""
    failed = view.p_value is not None and not view.significant
    return f"{title(view)} ({view.title[0].lower()}{view.title[1:]}{'; fails its test' * failed})"
