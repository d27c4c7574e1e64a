"""The rating table, and the traces that it was measured on."""

from collections.abc import Iterator

from phystour.figures.plate import Plate
from phystour.figures.rating_table import rating_table
from phystour.figures.rating_traces import family_plates
from phystour.pursuit.rating.results import Rating, Speeds
from phystour.steps.results import Results
from phystour.storage import read_result


def draw(results: Results) -> Iterator[Plate]:
    rating = results.optional("rating", Rating)
    if rating is None:
        return
    yield rating_table(rating, read_result(results.job.folder / "speed.json", Speeds))
    for family in dict.fromkeys(one.family for one in rating.indexes):
        yield from family_plates(rating, family)
