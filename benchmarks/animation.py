"""200 frames of 10,000 points as a film, beside matplotlib's FuncAnimation with a scatter plot.

Both make pictures of the same size. Only phystour's have an axes dial.
"""

import os
import tempfile
from functools import partial
from pathlib import Path

import imageio_ffmpeg
import matplotlib as mpl
import numpy as np
from matplotlib.animation import AbstractMovieWriter, FFMpegWriter, FuncAnimation, PillowWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from phystour.present.animation.files import H264_OPTIONS, write_gif, write_mp4
from phystour.present.animation.film import film
from phystour.present.animation.scene import Scene
from phystour.projection.tours import paths
from phystour.projection.tours.geodesic import interpolate
from phystour.projection.tours.tour import Tour
from timing import best_seconds

ROWS, COLUMNS, FRAMES, RATE = 10_000, 10, 200, 20
WIDTH, HEIGHT = 592, 400


def with_phystour(table: np.ndarray, planes: np.ndarray, path: Path | None) -> None:
    axes = np.eye(COLUMNS)
    scene = Scene([f"x{number}" for number in range(COLUMNS)], table, np.ones(ROWS), axes, axes)
    frames = film(scene, None, Tour("grand", "grand", "Grand tour", axes, planes), FRAMES, HEIGHT)
    assert frames[0].shape == (HEIGHT, WIDTH)
    if path:
        (write_gif if path.suffix == ".gif" else write_mp4)(path, frames, RATE)


def with_matplotlib(
    table: np.ndarray, planes: np.ndarray, path: Path | None, writer: AbstractMovieWriter
) -> None:
    figure = Figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, HEIGHT / WIDTH, 1), xlim=(-4, 4), ylim=(-4, 4))
    axes.set_axis_off()
    dots = axes.scatter(*table[:, :2].T, s=2, alpha=0.4, linewidths=0)
    animation = FuncAnimation(
        figure, lambda plane: dots.set_offsets(table @ plane), list(interpolate(planes, FRAMES))
    )
    animation.save(path or os.devnull, writer)


class FramesOnly(PillowWriter):
    def finish(self) -> None:
        """The frames stay in memory."""


def cpu_with_encoder() -> float:
    return sum(os.times()[:4])


def main() -> None:
    mpl.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
    rng = np.random.default_rng(0)
    data = rng.standard_normal((ROWS, COLUMNS)), paths.grand(COLUMNS, 6, rng)
    print("| Output | phystour, CPU s | FuncAnimation, CPU s | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        gif, mp4 = Path(folder) / "tour.gif", Path(folder) / "tour.mp4"
        like_ours = FFMpegWriter(RATE, extra_args=[*H264_OPTIONS, "-pix_fmt", "yuv420p"])
        for output, path, writer in (
            ("Frames in memory", None, FramesOnly(RATE)),
            ("GIF", gif, PillowWriter(RATE)),
            ("MP4, each with its own encoder settings", mp4, FFMpegWriter(RATE)),
            ("MP4, both with phystour's", mp4, like_ours),
        ):
            ours = best_seconds(partial(with_phystour, *data, path), 2, cpu_with_encoder)
            theirs = best_seconds(
                partial(with_matplotlib, *data, path, writer), 2, cpu_with_encoder
            )
            print(f"| {output} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
