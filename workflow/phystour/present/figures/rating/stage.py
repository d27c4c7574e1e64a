"""How indexes behave on simulated shapes, with figures and, in a file of its own, their speed."""

from collections.abc import Iterator
from pathlib import Path

from phystour.core.progress import progress
from phystour.core.storage import write_result
from phystour.present.figures.draw import save_figures
from phystour.present.figures.parts.captioned import CaptionedFigure
from phystour.present.figures.rating.table import rating_table
from phystour.present.figures.rating.traces import family_figures
from phystour.projection.indexes.registry import get_index
from phystour.projection.rating.rate import rate
from phystour.projection.rating.results import Rating
from phystour.settings.rating import RatingSettings


def rate_indexes(folder: Path, settings: RatingSettings, seed: int) -> Rating:
    rating, speeds = rate(list(map(get_index, settings.indexes)), settings.rows, seed, progress)
    write_result(folder / "speed.json", speeds)

    def figures() -> Iterator[CaptionedFigure]:
        yield rating_table(rating, speeds)
        for family in dict.fromkeys(one.family for one in rating.indexes):
            yield from family_figures(rating, family)

    write_result(folder / "figures" / "rating.json", save_figures(figures(), folder, "rating"))
    return rating
