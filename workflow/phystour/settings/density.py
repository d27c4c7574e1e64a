"""Settings for the density and mixture of one column."""

from numbers import Integral
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from phystour.settings.base import Settings

_MAX_COMPONENTS = 20


class ComponentSettings(Settings):
    """One component of a mixture. A value that is given is fixed; the others are fitted."""

    family: Literal["lognormal", "normal"] | None = None
    """`lognormal`, or `normal` in x itself. Left out, it is `lognormal` in the log domain and
    `normal` in the linear one."""
    mean: float | None = None
    """The mean before truncation; of ln x for a log-normal."""
    sd: float | None = Field(default=None, gt=0)
    """The standard deviation before truncation; of ln x for a log-normal."""
    weight: float | None = Field(default=None, gt=0, le=1)
    """The component's share of the rows that are fitted."""


class ColumnDensity(Settings):
    """The kernel density estimate and the mixture of one column."""

    domain: Literal["auto", "log", "linear"] = "auto"
    """Estimate the density of ln x or of x. `auto` takes the log of a column that spans decades
    or is under `columns.log`, and of others unless they have negative values, bounds or a period,
    or are too narrow for a logarithm to matter."""
    cut: float | None = None
    """Leave out values at or below this, and truncate the density there. Left out, the log
    domain loses zeros, negatives and rounding residues; `cut: 0` keeps the residues."""
    bandwidth: float | None = Field(default=None, gt=0)
    """The kernel's standard deviation, in ln x for the log domain. Left out, it is chosen from
    the data."""
    mixture: bool = True
    """Whether to fit a mixture."""
    components: list[ComponentSettings] | None = Field(
        default=None, min_length=1, max_length=_MAX_COMPONENTS
    )
    """A number of components, or a list of family names or of mappings such as
    `{family: normal, mean: 0, sd: 1}`. Left out, BIC chooses."""

    @field_validator(
        "components",
        mode="before",
        json_schema_input_type=int
        | list[Literal["lognormal", "normal"] | ComponentSettings]
        | None,
    )
    @classmethod
    def _spell_out(cls, given: Any) -> Any:
        if isinstance(given, Integral) and not isinstance(given, bool):
            if not 1 <= int(given) <= _MAX_COMPONENTS:
                raise ValueError(f"A mixture has 1 to {_MAX_COMPONENTS} components, not {given}.")
            return [{}] * int(given)
        if isinstance(given, list | tuple):
            return [{"family": one} if isinstance(one, str) else one for one in given]
        if given is not None:
            raise ValueError(f"Give a number of components or a list of them, not {given!r}.")
        return given

    @property
    def has_lognormal(self) -> bool:
        return any(one.family == "lognormal" for one in self.components or ())

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if self.domain == "linear" and self.has_lognormal:
            raise ValueError("A log-normal component needs the log domain.")
        if (self.domain == "log" or self.has_lognormal) and (self.cut or 0) < 0:
            raise ValueError("The cut cannot be negative in the log domain.")
        weights = [one.weight for one in self.components or ()]
        total = sum(weight or 0 for weight in weights)
        if None in weights and total >= 1:
            raise ValueError(f"The fixed weights sum to {total:g}, leaving none for the others.")
        if weights and None not in weights and abs(total - 1) > 1e-9:
            raise ValueError(f"The weights sum to {total:g}; they must sum to 1.")
        return self
