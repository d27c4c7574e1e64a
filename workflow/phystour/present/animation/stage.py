"""Each tour as a GIF and an MP4 with its axes dial, and as a small GIF for the report."""

from pathlib import Path

import numpy as np

from phystour.analysis.analysis import Analysis
from phystour.core.progress import progress
from phystour.present.animation.files import Animation, Animations, write_gif, write_mp4
from phystour.present.animation.film import film, natural_frame_count, preview
from phystour.present.animation.scene import set_scene
from phystour.projection.tours.tour import Tours
from phystour.settings.report import AnimateSettings

_WRITERS = {"gif": write_gif, "mp4": write_mp4}
_PREVIEW_FRAMES_PER_SECOND = 10


def animate_tours(analysis: Analysis, folder: Path, settings: AnimateSettings | None) -> Animations:
    tours = analysis.result("tours", Tours).tours if settings else []
    _clear_last_run(folder / "animations", [tour.name for tour in tours])
    if settings is None:
        return Animations([], [])
    dataset, sample = analysis.dataset, analysis.sample
    scene = set_scene(analysis.preparation, dataset.values.to_numpy()[sample.rows], sample.weights)
    groups = analysis.groups and analysis.groups.take(sample.rows)
    animations = []
    for tour in tours:
        progress(f"Animating {tour.title}")
        count = settings.frames or natural_frame_count(tour)
        frames = film(scene, groups, tour, count, settings.size)
        files = {suffix: f"animations/{tour.name}.{suffix}" for suffix in settings.formats}
        for suffix, name in files.items():
            _WRITERS[suffix](folder / name, frames, settings.frames_per_second)
        small = f"animations/previews/{tour.name}.gif"
        glimpse = preview(scene, groups, tour, np.random.default_rng(analysis.seed))
        write_gif(folder / small, glimpse, _PREVIEW_FRAMES_PER_SECOND)
        animations.append(Animation(tour.name, count, list(files.values()), small))
    notes = []
    if animations and len(sample.rows) < len(dataset.values):
        notes.append(f"The animations show {len(sample.rows):,} of {len(dataset.values):,} rows.")
    return Animations(animations, notes)


def _clear_last_run(folder: Path, tours: list[str]) -> None:
    """Which tours there are depends on the data, so Snakemake cannot do it. Users' files stay."""
    listing = folder / ".tours"
    for name in listing.read_text().split() if listing.exists() else ():
        for stale in (f"{name}.gif", f"{name}.mp4", f"previews/{name}.gif"):
            (folder / stale).unlink(missing_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    listing.write_text("\n".join(tours))
