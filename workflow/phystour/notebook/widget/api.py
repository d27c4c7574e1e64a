"""An analysis → its tour as a widget. anywidget is optional, so it is imported on use."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from phystour.analysis.analysis import Analysis
from phystour.core.errors import InputError
from phystour.notebook.widget.planes import Planes
from phystour.notebook.widget.rows import Rows
from phystour.present.report.page import assets, template_environment
from phystour.present.report.player_data import PlayerData, player_data
from phystour.settings.report import ReportSettings

if TYPE_CHECKING:
    from phystour.notebook.widget.tour_widget import TourWidget

_HERE = Path(__file__).parent


def tour_widget(analysis: Analysis, name: str) -> "TourWidget":
    """The report's player for a notebook. `name` starts the names of the files that it saves."""
    if find_spec("anywidget") is None:
        raise InputError(
            "A tour in a notebook needs anywidget, which is in the extra phystour[notebook]. "
            "Install it with: pip install anywidget. Then restart Jupyter."
        )
    from phystour.notebook.widget.tour_widget import TourWidget

    player = player_data(analysis, ReportSettings())
    if player is None:
        raise InputError("A tour needs at least two numeric columns, or two principal components.")
    dataset, contents = analysis.dataset, player.contents
    numbers, weights = contents["rowNumbers"], contents["weights"].astype(np.float64)
    values = dataset.values.loc[numbers].to_numpy()
    planes = Planes(analysis.preparation, contents["toColumns"], values, weights)
    rows = Rows(dataset, numbers, weights)
    return TourWidget(_page(player, name), rows, planes, planes.first_of(contents["tours"]))


def _page(player: PlayerData, name: str) -> str:
    template = template_environment().from_string((_HERE / "page.html.jinja").read_text("utf-8"))
    script = Markup((_HERE / "page.js").read_text("utf-8"))
    return template.render(assets(), player=player, dataset_name=name, script=script)
