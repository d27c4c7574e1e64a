"""One dataset's stored results, gathered for the page."""

from dataclasses import dataclass
from typing import Any

from phystour.analysis.analysis import Analysis
from phystour.analysis.dataset_files import Description, description_of
from phystour.clusters.result import Clusters
from phystour.density.results import Densities
from phystour.embed.results import Embeddings
from phystour.laws.result import Laws
from phystour.outliers.result import Outliers
from phystour.posterior.constrained import Constrained
from phystour.posterior.constraints import Constraints
from phystour.posterior.tension import Tensions
from phystour.prepare.preparation import Preparation
from phystour.prepare.shown_rows import Notes
from phystour.present.animation.files import Animations
from phystour.present.constraint_table import ConstraintTable, constraint_table
from phystour.present.labelled_relations import labelled_relations
from phystour.present.report.player_data import PlayerData, player_data
from phystour.present.sentences.finding import Finding
from phystour.projection.tours.tour import Tours
from phystour.projection.views import Views
from phystour.relations.relation import Relations
from phystour.residuals.result import Residuals
from phystour.scan.result import Scan
from phystour.settings.report import ReportSettings


@dataclass(frozen=True)
class Material:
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
    constraints: Constraints | None
    constraint_table: ConstraintTable | None
    constrained: Constrained | None
    tension: Tensions | None
    laws: Laws | None
    scan: Scan | None
    residuals: Residuals | None

    @property
    def outcomes(self) -> dict[str, tuple[bool, list[str]]]:
        """Section → whether it has results, and the notes of its stages."""
        several_columns = len(self.preparation.transforms.columns) > 1
        clustered = self.clusters and (several_columns or len(self.clusters.clusters) > 1)
        densities = self.densities and (self.densities.estimates or self.densities.modes)
        stages: dict[str, tuple[object, list[Any]]] = {
            "constraints": (self.constraint_table, [self.constraints]),
            "tension": (self.tension and self.tension.pairs, [self.tension]),
            "laws": (False, [self.laws]),
            "scan": (False, [self.scan]),
            "residuals": (False, [self.residuals]),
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
            "other": (False, []),
        }
        return {
            name: (bool(results), [note for stage in stored if stage for note in stage.notes])
            for name, (results, stored) in stages.items()
        }


def gather(analysis: Analysis, animations: Animations | None, settings: ReportSettings) -> Material:
    return Material(
        description_of(analysis.dataset),
        analysis.preparation,
        analysis.result("sample", Notes),
        analysis.result("findings", list[Finding]),
        analysis.optional("embed", Embeddings),
        analysis.optional("clusters", Clusters),
        analysis.optional("views", Views),
        analysis.optional("tours", Tours),
        animations,
        labelled_relations(analysis),
        analysis.optional("outliers", Outliers),
        analysis.optional("density", Densities),
        player_data(analysis, settings),
        analysis.optional("constraints", Constraints),
        constraint_table(analysis),
        analysis.optional("constrained", Constrained),
        analysis.optional("tension", Tensions),
        analysis.optional("laws", Laws),
        analysis.optional("scan", Scan),
        analysis.optional("residuals", Residuals),
    )
