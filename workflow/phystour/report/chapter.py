"""One dataset's stored results, gathered for the page."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args
from urllib.parse import quote, urlencode

from phystour.density.results import Densities
from phystour.embed.results import Embeddings
from phystour.figures.animation_files import Animations
from phystour.figures.plate import Entry, Section
from phystour.findings.clusters.result import Clusters
from phystour.findings.finding import Finding
from phystour.findings.outliers.result import Outliers
from phystour.findings.relations.relation import Relations
from phystour.findings.views import Views
from phystour.prepare.preparation import Preparation
from phystour.report.part import Part
from phystour.report.pictures import Picture, embed_figure
from phystour.report.player_data import PlayerData, player_data
from phystour.settings.report import ReportSettings
from phystour.steps.dataset_files import Description
from phystour.steps.job import Job
from phystour.steps.results import Results
from phystour.storage import file_stem, read_result
from phystour.tour.tour import Tours


@dataclass(frozen=True)
class _Notes:
    notes: list[str]


@dataclass(frozen=True)
class Analysis:
    """A stage that is switched off is None."""

    description: Description
    preparation: Preparation
    sample_notes: list[str]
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


@dataclass(frozen=True)
class Chapter:
    number: int
    part: Part
    folder: Path
    pictures: dict[str, Picture]
    """By name, in the order of the page."""
    analysis: Analysis | None
    """None for a part that has only figures."""

    def anchor(self, *within: str) -> str:
        return "--".join([f"dataset-{file_stem(self.part.name)}", *within])

    def link(self, file: str) -> str:
        """To a file beside the report."""
        return quote(f"{self.part.folder}/{file}")

    def player_link(self, **state: str) -> str:
        return "#" + urlencode({"dataset": self.part.name} | state)

    def figure_number(self, name: str) -> str:
        return f"{self.number}.{list(self.pictures).index(name) + 1}"

    def pictures_in(self, section: str) -> list[Picture]:
        return [one for one in self.pictures.values() if one.entry.section == section]

    @property
    def illustrated_findings(self) -> list[tuple[Picture | None, list[Finding]]]:
        """In rank order. Findings that share a figure stand together."""
        findings = self.analysis.findings if self.analysis else []
        together: dict[str | int, list[Finding]] = {}
        for rank, finding in enumerate(findings):
            together.setdefault(finding.figure or rank, []).append(finding)
        return [(self.pictures.get(some[0].figure or ""), some) for some in together.values()]

    @property
    def sections(self) -> list[str]:
        """Those that have something to show, in the order of the page."""
        if (analysis := self.analysis) is None:
            return []
        present = {
            "data": True,
            "pca": len(analysis.preparation.transforms.columns) > 1 or analysis.clusters,
            "embeddings": analysis.embeddings,
            "tours": analysis.player or analysis.tours,
            "views": analysis.views,
            "relations": analysis.relations,
            "outliers": analysis.outliers,
            "densities": analysis.densities and any(vars(analysis.densities).values()),
        }
        return [name for name, results in present.items() if results or self.pictures_in(name)]

    def plain_formula(self, finding: Finding) -> str | None:
        """The part of its sentence that its LaTeX can stand for."""
        stored = self.analysis and self.analysis.relations
        for relation in stored.relations if stored else ():
            if relation.latex == finding.latex and relation.formula in finding.sentence:
                return relation.formula
        return None

    def view_link(self, picture: Picture) -> str | None:
        """To the player, if it can show what the figure shows."""
        view, player = (
            picture.entry.name.removeprefix("view-"),
            self.analysis and self.analysis.player,
        )
        return self.player_link(view=view) if player and view in player.destinations else None

    @property
    def previews(self) -> list[Path]:
        stored = self.analysis.animations if self.analysis else None
        return [self.folder / one.preview for one in stored.animations] if stored else []


def read_chapter(job: Job, number: int, part: Part, settings: ReportSettings) -> Chapter:
    folder = job.folder / part.folder
    entries = [
        entry
        for topic in part.topics
        for entry in read_result(folder / "figures" / f"{topic}.json", list[Entry])
    ]
    entries.sort(key=lambda entry: get_args(Section).index(entry.section))
    pictures = {entry.name: embed_figure(folder / "figures", entry) for entry in entries}
    results = Results(Job(folder, job.seed, stages=frozenset(part.stages)))
    analysis = _read_analysis(results, settings) if part.has_table else None
    return Chapter(number, part, folder, pictures, analysis)


def _read_analysis(results: Results, settings: ReportSettings) -> Analysis:
    folder = results.job.folder
    return Analysis(
        read_result(folder / "dataset.json", Description),
        results.preparation,
        read_result(folder / "sample.json", _Notes).notes,
        read_result(folder / "findings.json", list[Finding]),
        results.optional("embed", Embeddings),
        results.optional("clusters", Clusters),
        results.optional("views", Views),
        results.optional("tours", Tours),
        results.optional("animate", Animations),
        results.optional("relations", Relations),
        results.optional("outliers", Outliers),
        results.optional("density", Densities),
        player_data(results, settings),
    )
