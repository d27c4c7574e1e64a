"""Settings of the tours."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from phystour.core.names import TourKind
from phystour.settings.base import Settings

Plane = Annotated[dict[str, tuple[float, float]], Field(min_length=2)]


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


class TourSettings(Settings):
    """A bare list is `kinds`."""

    kinds: Annotated[list[TourKind], BeforeValidator(_as_list)] = Field(default=["grand", "guided"])
    """`grand` visits random planes; `guided` follows each search; `little` visits pairs of axes;
    `local` rocks around the best view; `radial` takes one axis out of it and back; `planned`
    visits `planes`, or else the views found."""
    stops: int = Field(default=6, ge=2, le=200)
    """How many planes a grand, little or local tour visits."""
    axis: str | None = None
    """The axis of the radial tour. Default: the one that matters most to the view."""
    slice: float | None = Field(default=None, gt=0, lt=1)
    """Also give the grand tour as a slice that holds about this share of the weight."""
    edges: Literal["nearest"] | list[tuple[int, int]] | None = None
    """Lines to draw between rows: pairs of row numbers, from 1, or `nearest` to join the pairs
    at the smallest distance, as in a wire frame."""

    @model_validator(mode="before")
    @classmethod
    def _accept_a_list(cls, given: Any) -> Any:
        return {"kinds": given} if isinstance(given, list | str) else given
