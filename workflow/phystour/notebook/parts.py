"""Each kind of result with its methods. All fields of the stored result are attributes too."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
import pandas as pd

from phystour.analysis.analysis import Analysis
from phystour.analysis.contents import About
from phystour.clusters.model import cluster_probabilities
from phystour.clusters.result import Cluster, Clusters
from phystour.core.arrays import Floats, Ints
from phystour.core.errors import InputError, unknown_name
from phystour.core.wording import counted
from phystour.density.results import Mixture
from phystour.laws.result import Law
from phystour.notebook import html
from phystour.notebook.new_rows import named_columns, table_of
from phystour.outliers.result import Outlier, Outliers
from phystour.present.sentences import clusters, laws, outliers, views
from phystour.present.sentences.finding import Finding
from phystour.present.sentences.relations import quality
from phystour.projection.shapes.description import PARTS_TABLE
from phystour.projection.views import ReportedView
from phystour.relations.relation import Relation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Stored = TypeVar("Stored")
Item = TypeVar("Item", bound="Part[Any]")


@dataclass(frozen=True)
class Source:
    analysis_with: Callable[..., Analysis]
    """Computes the stages that it is given."""
    about: About


class Part(Generic[Stored]):
    def __init__(self, stored: Stored, source: Source) -> None:
        self._stored, self._source = stored, source

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._stored, name)

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *dir(self._stored)]

    def __repr__(self) -> str:
        return self._text()

    def _repr_html_(self) -> str:
        return html.paragraph(self._text())

    def _text(self) -> str:
        raise NotImplementedError

    def _plot(self, module: str, ax: "Axes | None", *what: Any) -> "Axes":
        """Through `plot` of a module of figures. Colours follow the groups, as in the report."""
        from matplotlib import pyplot

        from phystour.present.figures.panels import plot_panel

        analysis = self._source.analysis_with("sample", "clusters")
        ax = ax or pyplot.subplots(layout="constrained")[1]
        plot_panel(ax, analysis, module, *what)
        return ax

    def _transformed(self, data: Any, used: list[str]) -> Floats:
        """All coordinates of new rows, after logarithms and cuts. Only `used` need be given."""
        analysis = self._source.analysis_with("preparation")
        transforms = analysis.preparation.transforms
        used = transforms.columns if transforms.unit_rows else used
        given = named_columns(data, used, self._source.about)
        values = np.ones((len(given), len(transforms.columns)))
        values[:, list(map(transforms.columns.index, used))] = given
        with np.errstate(all="ignore"):
            values = transforms.apply(values)
        return np.where(np.isfinite(values).all(axis=1, keepdims=True), values, np.nan)


class Listing(list[Item]):
    def __init__(self, items: Iterable[Item] = (), noun: str = "results") -> None:
        super().__init__(items)
        self._noun = noun

    def __repr__(self) -> str:
        lines = (f"[{number}] {item!r}" for number, item in enumerate(self))
        return "\n".join(lines) or f"No {self._noun}."

    def _repr_html_(self) -> str:
        return html.numbered((item._repr_html_() for item in self), self._noun)


class FindingResult(Part[Finding]):
    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The main panel of its figure in the report."""
        from phystour.present.figures.panels import panel_of

        if (panel := panel_of(self._source.analysis_with(), self._stored)) is None:
            raise InputError("This finding has no figure.")
        return self._plot(panel[0], ax, *panel[1:])

    def _text(self) -> str:
        return self._stored.sentence


class ViewResult(Part[ReportedView]):
    def transform(self, data: Any) -> Floats:
        """Rows × 2: where a table's rows lie in `plot`, about the mean of the rows analysed.

        Columns are matched by name, and get their logarithms and cuts. A gap gives NaN.
        """
        basis, analysis = self._stored.basis, self._source.analysis_with("preparation")
        values = self._transformed(data, [name for name, pair in basis.items() if any(pair)])
        return (values - analysis.preparation.centre) @ np.array(list(basis.values()))

    @property
    def parts(self) -> dict[int, Ints]:
        """Each cluster, ray, stripe, clump or piece of a curve, by its number in the figure → the
        positions of its rows in the input, from 0."""
        if not ((found := self._stored.description) and found.parts):
            return {}
        table = self._source.analysis_with().table("views", PARTS_TABLE)
        rows, numbers = table["row"].to_numpy() - 1, table[self._stored.name].to_numpy()
        return {part.number: rows[numbers == part.number] for part in found.parts}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return self._plot("views", ax, self._stored)

    def _text(self) -> str:
        view = self._stored
        said = views.sentence(view) if view.significant else view.verdict
        return f"{view.title}: u = {view.formulas[0]}, v = {view.formulas[1]}. {said}"


class RelationResult(Part[Relation]):
    def predict(self, data: Any) -> Floats:
        """The target for each row of a table, whose columns are matched by name."""
        terms = list(self._stored.terms)
        values = named_columns(data, terms, self._source.about)
        return self._stored.predict(pd.DataFrame(values, columns=terms))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return self._plot("relations", ax, self._stored)

    def _text(self) -> str:
        return f"{self._stored.formula} ({quality(self._stored)})"


class LawResult(Part[Law]):
    def predict(self, data: Any) -> Floats:
        """The target for each row of a table, which needs the label of the offsets too."""
        terms = list(self._stored.terms)
        frame = pd.DataFrame(named_columns(data, terms, self._source.about), columns=terms)
        if label := self._stored.offsets_by:
            if label not in (given := table_of(data).columns):
                raise unknown_name("column", label, given)
            frame[label] = np.asarray(given[label])
        return self._stored.predict(frame)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return self._plot("laws", ax, self._stored)

    def _text(self) -> str:
        return f"{self._stored.formula} ({laws.quality(self._stored)})"


class ClustersResult(Part[Clusters]):
    """Clusters are numbered from 1, by falling weight, as in the report. One means none."""

    def __len__(self) -> int:
        return len(self._stored.clusters)

    def __getitem__(self, position: int) -> Cluster:
        return self._stored.clusters[position]

    @property
    def labels(self) -> pd.Series:
        """The cluster of each row that was analysed, by its position in the input, from 0."""
        table = self._source.analysis_with().table("clusters", "clusters")
        return table["cluster"].set_axis(table["row"].to_numpy() - 1)

    def predict_proba(self, data: Any) -> Floats:
        """Rows × clusters, for a table whose columns are matched by name. A gap gives NaN."""
        if (model := self._stored.model) is None:
            raise InputError("These results hold no model of the clusters. Run the analysis again.")
        transforms = self._source.analysis_with("preparation").preparation.transforms
        values = self._transformed(data, transforms.columns)
        known = ~np.isnan(values[:, 0])
        probabilities = np.full((len(values), len(self)), np.nan)
        plain = type(transforms)(transforms.columns)
        probabilities[known] = cluster_probabilities(model, plain, values[known])
        return probabilities

    def predict(self, data: Any) -> Ints:
        """Each row's most probable cluster, from 1; 0 for a row with a gap."""
        probabilities = self.predict_proba(data)
        return np.where(np.isnan(probabilities[:, 0]), 0, probabilities.argmax(axis=1) + 1)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        if len(self) < 2:
            raise InputError("There are no clusters to plot.")
        return self._plot("clusters", ax)

    def _text(self) -> str:
        said = " ".join(one.sentence for one in clusters.describe(self._stored))
        return said or (f"{len(self)} clusters." if len(self) > 1 else "No clusters.")

    def _repr_html_(self) -> str:
        rows = [[one.rows, one.share, *one.means.values()] for one in self._stored.clusters]
        names = ["rows", "share", *(f"mean {name}" for name in self[0].means)]
        table = pd.DataFrame(rows, pd.RangeIndex(1, len(self) + 1, name="cluster"), names)
        return html.with_table(self._text(), table[: len(self) * (len(self) > 1)])


class OutliersResult(Part[Outliers]):
    """The rows that stand out from the whole table, farthest first, as far as they are listed."""

    def __iter__(self) -> Iterator[Outlier]:
        return (row for row in self._farthest if row.stands_out)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, position: int) -> Outlier:
        return list(self)[position]

    @property
    def table(self) -> pd.DataFrame:
        """Each analysed row's robust distance, by its position in the input, from 0."""
        table = self._source.analysis_with().table("outliers", "outliers")
        return table.drop(columns="row").set_axis(table["row"].to_numpy() - 1)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        if not self._farthest:
            raise InputError(" ".join(self._stored.notes))
        return self._plot("outliers", ax, self._stored.rankings[0])

    @property
    def _farthest(self) -> list[Outlier]:
        return self._stored.rankings[0].farthest if self._stored.rankings else []

    def _text(self) -> str:
        return " ".join(one.sentence for one in outliers.describe(self._stored)) or "No outliers."

    def _repr_html_(self) -> str:
        rows = {one.name: [one.distance, ", ".join(one.columns)] for one in self}
        table = pd.DataFrame.from_dict(rows, "index", columns=["distance", "mainly in"])
        return html.with_table(self._text(), table)


class MixtureResult(Part[Mixture]):
    def __init__(self, stored: Mixture, source: Source, column: str) -> None:
        super().__init__(stored, source)
        self.column = column

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return self._plot("mixture", ax, self.column)

    def _text(self) -> str:
        mixture = self._stored
        parts = counted(len(mixture.components), "component")
        return f"{self.column}: {parts}, with BIC {mixture.bic:,.1f} per {mixture.measure}."

    def _repr_html_(self) -> str:
        table = pd.DataFrame(map(asdict, self._stored.components))
        table.index += 1
        text = f"{self._text()} A log-normal's mean and sd are those of ln x."
        return html.with_table(text, table[["family", "weight", "mean", "sd"]])


class Mixtures(dict[str, MixtureResult]):
    def __missing__(self, column: str) -> MixtureResult:
        hint = unknown_name("column", column, self) if self else "There are none."
        raise _NoMixture(f"Mixtures are fitted to the columns that 'density' names. {hint}")

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.values())) or "No mixtures."

    def _repr_html_(self) -> str:
        return "".join(one._repr_html_() for one in self.values()) or "<p>No mixtures.</p>"


class _NoMixture(InputError, KeyError):
    __str__ = InputError.__str__
