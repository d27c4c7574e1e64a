"""Settings for the non-linear embeddings."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from phystour.settings.base import Settings, Switchable

Perplexity = Annotated[float, Field(ge=1, le=500)]


class TsneSettings(Settings):
    perplexity: Perplexity | list[Perplexity] = 30.0
    """About how many neighbours each row keeps close. A list gives one picture for each."""
    iterations: int = Field(default=500, ge=100)
    """Gradient steps; the first 30% exaggerate attraction so that clusters can form."""


class UmapSettings(Settings):
    neighbours: int = Field(default=15, ge=2, le=500)
    """The size of each row's neighbourhood."""
    min_dist: float = Field(default=0.1, ge=0, le=1)
    """How tightly rows may pack."""
    epochs: int = Field(default=300, ge=10)
    """Passes over the neighbour graph."""


class MdsSettings(Settings):
    iterations: int = Field(default=100, ge=1)
    """The most stress-majorisation steps."""


class EmbedSettings(Settings):
    tsne: Switchable[TsneSettings] = TsneSettings()
    """t-SNE. Naming any method under `embed` runs only those named."""
    umap: Switchable[UmapSettings] = UmapSettings()
    """UMAP."""
    mds: Switchable[MdsSettings] = None
    """Metric multidimensional scaling."""

    @model_validator(mode="before")
    @classmethod
    def _only_those_named(cls, given: Any) -> Any:
        if isinstance(given, dict) and any(value is not False for value in given.values()):
            return dict.fromkeys(cls.model_fields, False) | given
        return given
