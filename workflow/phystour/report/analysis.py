"""One dataset's stored results, gathered for the page."""

from dataclasses import dataclass, replace
from typing import Any

from phystour.density.results import Densities
from phystour.embed.results import Embeddings
from phystour.figures.animation_files import Animations
from phystour.findings.clusters.result import Clusters
from phystour.findings.finding import Finding
from phystour.findings.outliers.result import Outliers
from phystour.findings.relations.relation import Relations
from phystour.findings.views import Views
from phystour.prepare.preparation import Preparation
from phystour.report.player_data import PlayerData, player_data
from phystour.settings.report import ReportSettings
from phystour.steps.dataset_files import Description
from phystour.steps.labelled_relations import labelled_relations
from phystour.steps.results import Results
from phystour.storage import read_result
from phystour.tour.tour import Tours


@dataclass(frozen=True)
class Notes:
    notes: list[str]


@dataclass(frozen=True)
class Analysis:
    """A stage that is switched off is None."""

    description: Description
    preparation: Preparation
    sample: Notes
    findings: list[Finding]
    embeddings: Embeddings | None
    clusters: Clusters | None
    views: Views | None
    tours: Tours | None
    animations: Animations | None
    relations: Relations | None
    outliers: Outliers | None
    densities: Densities | None
    player: PlayerData | None

    @property
    def outcomes(self) -> dict[str, tuple[bool, list[str]]]:
        """Section → whether it has results, and the notes of its stages."""
        several_columns = len(self.preparation.transforms.columns) > 1
        clustered = self.clusters and (several_columns or len(self.clusters.clusters) > 1)
        densities = self.densities and (self.densities.estimates or self.densities.modes)
        stages: dict[str, tuple[object, list[Any]]] = {
            "data": (True, [self.description.account, self.sample]),
            "pca": (self.preparation.reduced or clustered, [self.preparation, self.clusters]),
            "embeddings": (self.embeddings and self.embeddings.embeddings, [self.embeddings]),
            "tours": (
                self.player or (self.tours and self.tours.tours),
                [self.tours, self.animations],
            ),
            "views": (self.views and self.views.views, [self.views]),
            "relations": (self.relations and several_columns, [self.relations]),
            "outliers": (self.outliers and self.outliers.rankings, [self.outliers]),
            "densities": (densities, [self.densities]),
        }
        return {
            name: (bool(results), [note for stage in stored if stage for note in stage.notes])
            for name, (results, stored) in stages.items()
        }


def read_analysis(results: Results, settings: ReportSettings) -> Analysis:
    folder = results.job.folder
    return Analysis(
        replace(read_result(folder / "dataset.json", Description), facts=results.dataset.facts),
        results.preparation,
        read_result(folder / "sample.json", Notes),
        read_result(folder / "findings.json", list[Finding]),
        results.optional("embed", Embeddings),
        results.optional("clusters", Clusters),
        results.optional("views", Views),
        results.optional("tours", Tours),
        results.optional("animate", Animations),
        labelled_relations(results),
        results.optional("outliers", Outliers),
        results.optional("density", Densities),
        player_data(results, settings),
    )
