"""A part of the report: its figures and results, and where they stand in the page."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args
from urllib.parse import quote, urlencode

from phystour.analysis.contents import About, open_folder
from phystour.core.storage import file_stem, read_result
from phystour.prepare.shown_rows import Notes
from phystour.present.animation.files import Animations
from phystour.present.figures.parts.captioned import Entry, Section
from phystour.present.report.material import Material, gather
from phystour.present.report.pictures import Picture, data_url, embed_figures
from phystour.present.report.typesetter import Typesetter
from phystour.present.sentences.finding import Finding
from phystour.present.stages import TOPICS
from phystour.settings.report import ReportSettings


@dataclass(frozen=True)
class Chapter:
    number: int
    about: About
    stages: list[str]
    folder: Path
    pictures: dict[str, Picture]
    """By name, in the order of the page."""
    analysis: Material | None
    """None for the rating, which has only figures and notes."""
    notes: list[str]
    within: str = ""
    """The path from the report to the folder's parent, with its last slash."""

    def anchor(self, *within: str) -> str:
        return "--".join([f"dataset-{file_stem(self.about.name)}", *within])

    def link(self, file: str) -> str:
        """To a file beside the report."""
        return quote(f"{self.within}{self.folder.name}/{file}")

    def player_link(self, **state: str) -> str:
        return "#" + urlencode({"dataset": self.about.name} | state)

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
        outcomes = self.analysis.outcomes if self.analysis else {}
        return [name for name, (ran, _) in outcomes.items() if ran or self.pictures_in(name)]

    @property
    def skipped(self) -> list[str]:
        """The notes of the sections that have nothing else to show."""
        outcomes = self.analysis.outcomes if self.analysis else {}
        return [
            note
            for name, (_, notes) in outcomes.items()
            if name not in self.sections
            for note in notes
        ]

    @property
    def show(self) -> Typesetter:
        return self.analysis.typesetter if self.analysis else Typesetter({}, {})

    def finding_link(self, finding: Finding) -> str | None:
        """To the player, if it holds what the finding is about."""
        state = self.analysis.player_states[finding] if self.analysis else None
        return None if state is None else self.player_link(**state)

    def embedded(self, file: str) -> str | None:
        """A small text file of the results, as a link that works without them."""
        path = self.folder / file
        return data_url("text/plain;charset=utf-8", path.read_bytes()) if path.exists() else None

    @property
    def previews(self) -> list[Path]:
        stored = self.analysis.animations if self.analysis else None
        return [self.folder / one.preview for one in stored.animations] if stored else []


def read_chapter(folder: Path, number: int, settings: ReportSettings) -> Chapter:
    is_rating = (folder / "rating.json").exists()
    topics = ["rating"] if is_rating else TOPICS
    indexes = filter(Path.exists, (folder / "figures" / f"{topic}.json" for topic in topics))
    entries = [entry for index in indexes for entry in read_result(index, list[Entry])]
    entries.sort(key=lambda entry: get_args(Section).index(entry.section))
    pictures = embed_figures(folder / "figures", entries)
    if is_rating:
        about = About(folder.name, "Rating of the indexes", simulated=True)
        notes = read_result(folder / "rating.json", Notes).notes
        return Chapter(number, about, ["rating"], folder, pictures, None, notes)
    analysis, contents = open_folder(folder)
    films = folder / "animate.json"
    animations = read_result(films, Animations) if films.exists() else None
    return Chapter(
        number,
        contents.about,
        contents.stages,
        folder,
        pictures,
        gather(analysis, animations, settings),
        [],
    )
