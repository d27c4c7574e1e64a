"""A whole config: datasets, each with its stages, and what applies to them all."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WrapSerializer, model_validator

from phystour.core.errors import suggest
from phystour.core.names import TourKind
from phystour.settings.base import AlsoAccepts, Settings, Switchable
from phystour.settings.clusters import ClustersSettings
from phystour.settings.constraints import ConstraintsSettings, ContourSettings
from phystour.settings.density import ColumnDensity
from phystour.settings.embed import EmbedSettings
from phystour.settings.outliers import OutliersSettings
from phystour.settings.pasted_planes import with_pasted_planes
from phystour.settings.prepare import PrepareSettings, SampleSettings
from phystour.settings.pursue import PursueSettings
from phystour.settings.rating import RatingSettings
from phystour.settings.reading import ReadSettings
from phystour.settings.relations import RelationsSettings
from phystour.settings.report import AnimateSettings, ReportSettings
from phystour.settings.tours import Plane, TourSettings

_PATTERN = re.compile(r"[*?:–-]|\.\.")
# The preparation's names for axes that are more than one column.
_COMPONENT = re.compile(r"PC\d+")
_MIXED_IN = re.compile(r" \((unit rows|whitened|unit rows, whitened)\)$")


def _as_densities(given: Any) -> Any:
    if isinstance(given, str | list):
        given = dict.fromkeys(map(str, [given] if isinstance(given, str) else given))
    if isinstance(given, dict):
        return {name: {} if one is None or one is True else one for name, one in given.items()}
    return None if given is False else {} if given is True or given is None else given


_Densities = Annotated[
    dict[str, ColumnDensity] | None,
    BeforeValidator(
        _as_densities, json_schema_input_type=bool | list[str] | dict[str, ColumnDensity | None]
    ),
    WrapSerializer(lambda stage, write: False if stage is None else write(stage)),
]


class DatasetSettings(ReadSettings):
    """A bare string is `source`."""

    title: str | None = None
    """The heading in the report. Default: the dataset's name."""
    description: str | None = None
    """A paragraph under the heading: what the data is, and whom to credit."""
    prepare: PrepareSettings = PrepareSettings()
    """Scaling and PCA."""
    sample: SampleSettings = SampleSettings()
    """Which rows of a large table are embedded and drawn."""
    overview: bool = True
    """Draw the corner plot, the parallel coordinates and the PCA figures."""
    contours: ContourSettings = ContourSettings()
    """What the corner plot shows. It changes no result."""
    constraints: Switchable[ConstraintsSettings] = ConstraintsSettings()
    """A posterior's intervals and limits, and what it constrains beyond its prior."""
    embed: Switchable[EmbedSettings] = EmbedSettings()
    """t-SNE, UMAP and MDS."""
    relations: Switchable[RelationsSettings] = RelationsSettings()
    """Formulas that tie columns together."""
    pursue: Switchable[PursueSettings] = PursueSettings()
    """The search for views, and their tests."""
    outliers: Switchable[OutliersSettings] = OutliersSettings()
    """Rows that stand out in many dimensions."""
    clusters: Switchable[ClustersSettings] = ClustersSettings()
    """Clusters of the principal components."""
    density: _Densities = Field(default={})
    """Column → its density and mixture, or a list of columns. Default: those that span decades."""
    tours: Annotated[Switchable[TourSettings], AlsoAccepts(TourKind | list[TourKind])] = (
        TourSettings()
    )
    """Which tours to make."""
    planes: dict[str, Plane] = Field(default={})
    """Name → `{column: [a, b]}`: views to draw as vector figures. The player writes each as a key
    `plane NAME` at the config's top level, with its `dataset` and `columns`."""
    animate: Switchable[AnimateSettings] = AnimateSettings()
    """Each tour as GIF and MP4."""

    @model_validator(mode="before")
    @classmethod
    def _accept_a_bare_source(cls, given: Any) -> Any:
        return {"source": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _has_the_columns_that_stages_name(self) -> Self:
        """What is plain without the file. `read.preflight` checks patterns against its header."""
        use, roles = self.columns.use, self.columns.roles
        for name in self.columns_named_by_stages():
            if name in self.columns.drop:
                raise ValueError(f"The column {name} is needed, but it is in 'columns.drop'.")
        if use is None or any(map(_PATTERN.search, (*use, *roles))):
            return self
        for name, setting in self.coordinates_named_by_stages().items():
            if name not in use and roles.get(name) != "coordinate":
                raise ValueError(
                    f"'{setting}' needs the column {name}, which is not in 'columns.use'. "
                    + suggest(name, use)
                )
        return self

    def coordinates_named_by_stages(self) -> dict[str, str]:
        """Column → the setting that needs it as a coordinate."""
        named = {name: "planes" for plane in self.planes.values() for name in plane}
        named |= dict.fromkeys(self.contours.columns_named(), "contours")
        if self.relations:
            named |= dict.fromkeys(self.relations.columns_named(), "relations.ask")
        axis = self.tours.axis if self.tours and "radial" in self.tours.kinds else None
        if axis and not _COMPONENT.fullmatch(axis):
            is_mixed = self.prepare.unit_rows or self.prepare.rescale == "whiten"
            named[_MIXED_IN.sub("", axis) if is_mixed else axis] = "tours.axis"
        return named

    def columns_named_by_stages(self) -> list[str]:
        labels = self.outliers.columns_named() if self.outliers else []
        if self.relations:
            labels += [one.offsets for one in self.relations.ask if one.offsets]
        return [*(self.density or ()), *self.coordinates_named_by_stages(), *labels]


class Config(Settings):
    format: Literal[1] = 1
    """The version of the config's format."""
    title: str = "phystour report"
    """The report's heading."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    """The source of all randomness."""
    out: str = "results"
    """Where `snakemake` writes, from its working directory. `phystour run --out` overrides it."""
    datasets: dict[str, Annotated[DatasetSettings, AlsoAccepts(str)]] = Field(default={})
    """Name → dataset. The name is also that of its folder."""
    rating: Switchable[RatingSettings] = None
    """Rate indexes on smoothness, squintability, flexibility, rotation invariance and speed."""
    report: ReportSettings = ReportSettings()
    """How much the report embeds."""

    @model_validator(mode="before")
    @classmethod
    def _accept_pasted_planes(cls, given: Any) -> Any:
        return with_pasted_planes(given) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not (self.datasets or self.rating):
            raise ValueError("Name at least one table under 'datasets'.")
        return self
