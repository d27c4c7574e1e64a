"""Settings for scaling, PCA and the rows that are drawn."""

from typing import Any, Literal

from pydantic import Field, field_validator

from phystour.core.names import SubsampleMethod
from phystour.settings.base import Settings


class PrepareSettings(Settings):
    scale: Literal["standard", "range", "none"] | None = None
    """Divide each centred column by its standard deviation, by its range, or by nothing. Left
    out, columns are standardised and the search whitens them; given, it is used as given."""
    unit_rows: bool = False
    """Scale each centred row to length 1, as the PDFSense papers do."""
    components: int | float | None = None
    """Keep this many principal components or, below 1, enough for this share of the variance.
    Left out, all columns are kept, or 50 components of a table wider than 64 columns, with the
    few columns that depend on others in more than a correlation."""
    rescale: Literal["whiten", "range", "none"] | None = None
    """Finally give the table unit covariance, or each of its axes a range of 1."""

    @field_validator("components", mode="before")
    @classmethod
    def _count_or_share(cls, given: Any) -> Any:
        is_count = type(given) is int and given >= 1
        is_share = type(given) is float and 0 < given <= 1
        if not (given is None or is_count or is_share):
            raise ValueError("Give a whole number of components, or a share between 0 and 1.")
        return given


class SampleSettings(Settings):
    rows: int = Field(default=10_000, ge=100)
    """The most rows that are embedded and drawn. Moments and PCA always use all rows."""
    method: SubsampleMethod = "stratified"
    """`uniform` draws by weight; `stratified` also keeps rare groups and extreme rows;
    `space_filling` also favours thinly populated regions."""
