"""One dataset's stored results, gathered for the page."""

import re
from dataclasses import dataclass, replace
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
from phystour.present.labelled_relations import column_labels, labelled_laws, shown_relations
from phystour.present.report.finding_links import State, player_state
from phystour.present.report.player_data import PlayerData, player_data
from phystour.present.report.typesetter import Typesetter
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
    typesetter: Typesetter
    player_states: dict[Finding, State | None]

    @property
    def outcomes(self) -> dict[str, tuple[bool, list[str]]]:
        """Section → whether it has results, and the notes of its stages."""
        several_columns = len(self.preparation.transforms.columns) > 1
        has_clusters = bool(self.clusters and self.clusters.clusters[1:])
        densities = self.densities and (self.densities.estimates or self.densities.modes)
        stages: dict[str, tuple[object, list[Any]]] = {
            "constraints": (self.constraint_table, [self.constraints]),
            "tension": (self.tension and self.tension.pairs, [self.tension]),
            "laws": (False, [self.laws]),
            "scan": (False, [self.scan]),
            "residuals": (False, [self.residuals]),
            "clusters": (has_clusters, [self.clusters] * has_clusters),
            "data": (True, [self.description.account, self.sample]),
            "pca": (
                self.preparation.reduced or (self.clusters and several_columns),
                [self.preparation, None if has_clusters else self.clusters],
            ),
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
    findings, player = analysis.result("findings", list[Finding]), player_data(analysis, settings)
    relations, laws = shown_relations(analysis), analysis.optional("laws", Laws)
    laws = laws and replace(laws, laws=labelled_laws(analysis))
    return Material(
        description_of(analysis.dataset),
        analysis.preparation,
        analysis.result("sample", Notes),
        findings,
        analysis.optional("embed", Embeddings),
        analysis.optional("clusters", Clusters),
        analysis.optional("views", Views),
        analysis.optional("tours", Tours),
        animations,
        relations,
        analysis.optional("outliers", Outliers),
        analysis.optional("density", Densities),
        player,
        analysis.optional("constraints", Constraints),
        constraint_table(analysis),
        analysis.optional("constrained", Constrained),
        analysis.optional("tension", Tensions),
        laws,
        analysis.optional("scan", Scan),
        analysis.optional("residuals", Residuals),
        Typesetter(column_labels(analysis.dataset), _formulas(findings, relations, laws)),
        {one: player_state(one, analysis, player) if player else None for one in findings},
    )


def _formulas(
    findings: list[Finding], relations: Relations | None, laws: Laws | None
) -> dict[str, str]:
    found = relations.relations if relations else []
    found = [*found, *(other for one in found for other in one.alternatives)]
    written: list[Any] = [*findings, *found, *(one.degeneracy for one in found)]
    written += laws.laws if laws else []
    formulas = {one.formula: one.latex for one in written if one and one.formula and one.latex}
    for one in found:
        # A sentence gives only the combination of which a curve is a function.
        plain = re.search(r" ≈ f\((.+)\)$", one.formula)
        latex = re.search(r" f\\left\((.+)\\right\)$", one.latex)
        if plain and latex and len(one.terms) > 1:
            formulas[plain[1]] = latex[1]
    return formulas
