"""Each tour as a GIF and an MP4 with its axes dial, and as a small GIF for the report."""

from pathlib import Path

import numpy as np

from phystour.figures.animation import film, natural_frame_count, preview
from phystour.figures.animation_files import Animation, Animations, write_gif, write_mp4
from phystour.figures.animation_scene import set_scene
from phystour.settings.report import AnimateSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import read_result, write_result
from phystour.tour.tour import Tours

_WRITERS = {"gif": write_gif, "mp4": write_mp4}
_PREVIEW_FRAMES_PER_SECOND = 10


def run(job: Job, animate: AnimateSettings) -> None:
    results = Results(job)
    dataset, sample = results.dataset, results.sample
    scene = set_scene(results.preparation, dataset.values.to_numpy()[sample.rows], sample.weights)
    groups = results.groups and results.groups.take(sample.rows)
    tours = read_result(job.folder / "tours.json", Tours).tours
    _clear_last_run(job.folder / "animations", [tour.name for tour in tours])
    animations = []
    for tour in tours:
        progress(f"Animating {tour.title}")
        count = animate.frames or natural_frame_count(tour)
        frames = film(scene, groups, tour, count, animate.size)
        files = {suffix: f"animations/{tour.name}.{suffix}" for suffix in animate.formats}
        for suffix, name in files.items():
            _WRITERS[suffix](job.folder / name, frames, animate.frames_per_second)
        small = f"animations/previews/{tour.name}.gif"
        glimpse = preview(scene, groups, tour, np.random.default_rng(job.seed))
        write_gif(job.folder / small, glimpse, _PREVIEW_FRAMES_PER_SECOND)
        animations.append(Animation(tour.name, count, list(files.values()), small))
    notes = []
    if animations and len(sample.rows) < len(dataset.values):
        notes.append(f"The animations show {len(sample.rows):,} of {len(dataset.values):,} rows.")
    write_result(job.folder / "animate.json", Animations(animations, notes))


def _clear_last_run(folder: Path, tours: list[str]) -> None:
    """Which tours there are depends on the data, so Snakemake cannot do it. Users' files stay."""
    listing = folder / ".tours"
    for name in listing.read_text().split() if listing.exists() else ():
        for stale in (f"{name}.gif", f"{name}.mp4", f"previews/{name}.gif"):
            (folder / stale).unlink(missing_ok=True)
    folder.mkdir(exist_ok=True)
    listing.write_text("\n".join(tours))
