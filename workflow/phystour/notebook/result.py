"""What `phystour.analyse` and `phystour.open` return."""

import shutil
from copy import deepcopy
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phystour.analysis.analysis import Analysis
from phystour.analysis.contents import About, open_folder, run_folders
from phystour.analysis.stage import Stage
from phystour.clusters.result import Clusters
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.core.fingerprints import fingerprint
from phystour.core.storage import read_plain
from phystour.core.wording import counted
from phystour.density.results import Densities
from phystour.jobs.code_digest import libraries_of
from phystour.jobs.layout import dataset_folders
from phystour.jobs.ownership import check_ownership, claim, locked
from phystour.notebook import html
from phystour.notebook.parts import (
    ClustersResult,
    FindingResult,
    LawResult,
    Listing,
    MixtureResult,
    Mixtures,
    OutliersResult,
    RelationResult,
    Source,
    Stored,
    ViewResult,
)
from phystour.notebook.posterior import ConstrainedResult, ConstraintsResult, TensionResult
from phystour.notebook.progress_bar import computing
from phystour.outliers.result import Outliers
from phystour.posterior.constrained import Constrained
from phystour.posterior.constraints import Constraints
from phystour.posterior.tension.result import Tensions
from phystour.present.labelled_relations import labelled_laws, labelled_relations
from phystour.present.runs import analyses_of_runs
from phystour.present.sentences.finding import Finding
from phystour.present.stages import report_stage
from phystour.projection.views import Views
from phystour.settings.constraints import ContourSettings
from phystour.settings.report import ReportSettings
from phystour.settings.validation import validate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from phystour.notebook.widget.tour_widget import TourWidget


class Result:
    """One dataset's analysis. Each part is computed when it is first asked for, and then kept.

    A stage that is switched off gives an empty list, or None.
    """

    def __init__(
        self,
        analysis: Analysis,
        about: About,
        config: dict[str, Any],
        inputs: list[Path],
        folder: Path | None = None,
    ) -> None:
        """`config` is shown in the report. `folder` is where stored results were opened from."""
        self._analysis, self._about, self._config = analysis, about, config
        self._inputs, self._folder = inputs, folder
        self._source = Source(self._with, about)
        stored_runs = run_folders(folder) if folder else {}
        self._stored_runs = {name: opened(path) for name, path in stored_runs.items()}

    @cached_property
    def dataset(self) -> Dataset:
        """What was read, as `phystour.load` gives it. Changing this copy changes no result."""
        return deepcopy(self._analysis.dataset)

    @property
    def summary(self) -> dict[str, Any]:
        """Equal to the workflow's summary.json."""
        return deepcopy(self._with("summary").output("summary").result)

    @cached_property
    def findings(self) -> Listing[FindingResult]:
        """Ranked, the most surprising first."""
        found = self._with("findings").result("findings", list[Finding])
        return Listing((FindingResult(one, self._source) for one in found), "findings")

    @cached_property
    def views(self) -> Listing[ViewResult]:
        """Each index's views, best first, whether or not they pass their test."""
        found = self._with("views").optional("views", Views)
        views = found.views if found else []
        return Listing((ViewResult(one, self._source) for one in views), "views")

    @cached_property
    def relations(self) -> Listing[LawResult | RelationResult]:
        analysis = self._with("relations", "laws")
        found = labelled_relations(analysis)
        laws = [LawResult(one, self._source) for one in labelled_laws(analysis)]
        others = [RelationResult(one, self._source) for one in (found.relations if found else [])]
        return Listing([*laws, *others], "relations")

    @cached_property
    def clusters(self) -> ClustersResult | None:
        found = self._with("clusters").optional("clusters", Clusters)
        return ClustersResult(found, self._source) if found else None

    @cached_property
    def outliers(self) -> OutliersResult | None:
        found = self._with("outliers").optional("outliers", Outliers)
        return OutliersResult(found, self._source) if found else None

    @cached_property
    def mixtures(self) -> Mixtures:
        """By column."""
        found = self._with("density").optional("density", Densities)
        fits = found.mixtures if found else {}
        return Mixtures(
            {name: MixtureResult(one, self._source, name) for name, one in fits.items()}
        )

    @cached_property
    def constraints(self) -> ConstraintsResult | None:
        """Of a posterior: its `table` of intervals and limits, and the same as `latex`."""
        found = self._of_posterior("constraints", Constraints)
        return ConstraintsResult(found, self._source) if found else None

    @cached_property
    def constrained(self) -> ConstrainedResult | None:
        """What a posterior constrains beyond its prior."""
        found = self._of_posterior("constrained", Constrained)
        return ConstrainedResult(found, self._source) if found else None

    @cached_property
    def tension(self) -> TensionResult | None:
        """Between each pair of several posteriors."""
        found = self._of_posterior("tension", Tensions)
        return TensionResult(found, self._source) if found else None

    @cached_property
    def runs(self) -> "dict[str, Result]":
        """Each of several posteriors, analysed by itself."""
        if self._folder:
            return self._stored_runs
        if "runs" not in self._analysis.stages:
            return {}
        stages = self._analysis.stages["runs"].settings["stages"]
        analyses = analyses_of_runs(
            self._analysis, {key: Stage(**one) for key, one in stages.items()}
        )
        return {
            name: Result(
                one, About(**one.stages["contents"].settings["about"]), self._config, self._inputs
            )
            for name, one in analyses.items()
        }

    def contours(
        self, *columns: str, ax: "Axes | None" = None, label: str | None = None, **keys: Any
    ) -> "Figure | Axes":
        """The corner plot as a Figure; with `ax`, one panel of one or two columns in your axes.

        The keys are those of a config's `contours`: limits, levels, markers and dots. A second
        call with the same axes overlays the first, and `label` names it in the legend.
        """
        from matplotlib import pyplot

        from phystour.present.figures.overview import corner

        settings = validate(ContourSettings, {"columns": list(columns)} | keys)
        if ax is None:
            # A notebook learns to show figures only when pyplot makes its first.
            pyplot.close(pyplot.figure())
            choosing = ("tension", "relations") * (not settings.columns)
            shown = "sample", "clusters", "constraints", *choosing
            return corner.contour_figure(self._with(*shown), settings)
        if len(settings.columns) not in (1, 2):
            raise InputError("One panel needs one or two columns.")
        x, y = [*settings.columns, None][:2]
        corner.plot(ax, self._with("sample", "clusters"), str(x), y, settings, label)
        return ax

    def tour(self) -> "TourWidget":
        """The report's player. Its `selection` and `plane` can be read, set and observed."""
        from phystour.notebook.widget.api import tour_widget

        shown = "tours", "views", "embed", "clusters", "outliers"
        return tour_widget(self._with(*shown), self._about.name)

    def save(self, out: str | PathLike[str], name: str | None = None) -> Path:
        """Writes `out`/report.html and the dataset's folder, as a run does. Returns the report.

        `name` is for that folder, whose earlier results are replaced.
        """
        out = Path(out).expanduser().absolute()
        [name] = dataset_folders([name or self._about.name])
        folder, analysis = out / name, self._analysis
        check_ownership(out, [name], self._inputs)
        with locked(out):
            if self._folder:
                self._copy(self._folder, folder)
            else:
                claim(folder)
                with computing(list(analysis.stages)) as stages:
                    for stage in stages:
                        analysis.store(stage, folder)
            sources = {name: fingerprint(folder / "table.parquet")}
            libraries = [] if self._folder else libraries_of(analysis.stages.values())
            title = self._about.heading
            report = report_stage(ReportSettings(), title, sources, self._config, libraries)
            with computing(["report"]):
                Analysis({"report": report}).store("report", out)
        return out / "report.html"

    def _copy(self, stored: Path, folder: Path) -> None:
        """Opened results cannot be drawn again, so their files are copied, less the logs."""

        def holds_these(one: Path) -> bool:
            file = one / "summary.json"
            return file.is_file() and read_plain(file) == self.summary

        if not holds_these(stored):
            raise InputError(f"{stored} has changed since it was opened. Open it again.")
        if folder.resolve() == stored.resolve():
            return
        if stored.resolve() in folder.resolve().parents:
            raise InputError(f"{stored} cannot be copied into itself. Choose another folder.")
        if (folder / "summary.json").exists() and not holds_these(folder):
            raise InputError(f"{folder} holds other results. Choose another folder or name.")
        claim(folder)
        shutil.copytree(stored, folder, ignore=shutil.ignore_patterns("logs"), dirs_exist_ok=True)

    def _with(self, *names: str) -> Analysis:
        """The Analysis, once it has those of these stages that are switched on."""
        analysis = self._analysis
        with computing(analysis.still_to_compute(names)) as stages:
            for stage in stages:
                analysis.output(stage)
        return analysis

    def _of_posterior(self, name: str, kind: type[Stored]) -> Stored | None:
        is_posterior = self._analysis.dataset.kind == "posterior"
        return self._with(name).optional(name, kind) if is_posterior else None

    def _heading(self) -> str:
        dataset = self._analysis.dataset
        size = f"{dataset.account.rows_used:,} rows × {counted(len(dataset.columns), 'column')}"
        return f"{self._about.heading}: {size}{', simulated' * self._about.simulated}"

    def __repr__(self) -> str:
        return "\n".join(
            [self._heading(), *self._analysis.dataset.account.notes, repr(self.findings)]
        )

    def _repr_html_(self) -> str:
        return html.result(self._heading(), self._analysis.dataset.account.notes, self.findings)


def opened(folder: Path) -> Result:
    analysis, contents = open_folder(folder)
    return Result(analysis, contents.about, {"seed": contents.seed}, [], folder)
