"""Settings of a posterior's constraints and of its contour figure."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from phystour.settings.base import Settings


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | int | float) else given


def _as_shares(levels: list[float]) -> list[float]:
    for level in levels:
        if not 0 < level < 1:
            raise ValueError(f"A level is a probability, such as 0.68 or 0.95, not {level:g}.")
    return sorted(set(levels))


_Levels = Annotated[
    list[float],
    Field(min_length=1, max_length=4),
    BeforeValidator(_as_list, json_schema_input_type=float | list[float]),
    AfterValidator(_as_shares),
]
_Names = Annotated[list[str], BeforeValidator(_as_list, json_schema_input_type=str | list[str])]


class ConstraintsSettings(Settings):
    levels: _Levels = Field(default=[0.68, 0.95])
    """The probabilities of the table's intervals and limits. summary.json keeps to 68% and 95%."""


class ContourSettings(Settings):
    columns: _Names = Field(default=[], max_length=20)
    """In this order. One or two give one panel. Default: those that matter most."""
    limits: dict[str, tuple[float | None, float | None]] = Field(default={})
    """Column → `[lower, upper]` of its axis. `null` leaves an end as it is."""
    levels: _Levels = Field(default=[0.68, 0.95])
    """The probability within each contour."""
    markers: dict[str, float] = Field(default={})
    """Column → a value to mark with dashed lines, such as the true one."""
    dots: bool | None = None
    """Draw rows as dots. Default: for all tables but posteriors."""

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if twice := [name for name in self.columns if self.columns.count(name) > 1]:
            raise ValueError(f"'columns' names {twice[0]} twice.")
        for name, (lower, upper) in self.limits.items():
            if lower is not None and upper is not None and lower >= upper:
                raise ValueError(f"The lower limit of {name} must lie below its upper limit.")
        return self

    def columns_named(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *self.limits, *self.markers]))
