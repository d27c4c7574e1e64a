"""Frames as GIF and MP4 files, and the record of what was written."""

from dataclasses import dataclass
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from PIL import Image

from phystour.core.storage import replacing
from phystour.present.animation.dots import PALETTE, Pixels

_SECONDS_ON_LAST_FRAME = 1.5
H264_OPTIONS = (
    *("-preset", "ultrafast", "-crf", "24", "-threads", "1"),
    *("-filter_threads", "1", "-movflags", "+faststart"),
)


@dataclass(frozen=True)
class Animation:
    """Paths start from the dataset's folder."""

    tour: str
    frames: int
    files: list[str]
    preview: str


@dataclass(frozen=True)
class Animations:
    animations: list[Animation]
    notes: list[str]


def write_gif(path: Path, frames: list[Pixels], frames_per_second: int) -> None:
    images = [Image.fromarray(frame) for frame in frames]
    for image in images:
        image.putpalette(PALETTE.tobytes())
    milliseconds = [1000 / frames_per_second] * (len(frames) - 1) + [1000 * _SECONDS_ON_LAST_FRAME]
    with replacing(path) as scratch:
        images[0].save(
            scratch,
            save_all=True,
            append_images=images[1:],
            duration=milliseconds,
            loop=0,
            optimize=False,
        )


def write_mp4(path: Path, frames: list[Pixels], frames_per_second: int) -> None:
    # FFmpeg's pal8 frame is followed by 256 colours, each a native 32-bit ARGB number.
    colours = np.zeros(256, np.uint32)
    colours[: len(PALETTE)] = 0xFF000000 + PALETTE @ np.array([1 << 16, 1 << 8, 1])
    with replacing(path) as scratch:
        encoder = imageio_ffmpeg.write_frames(
            scratch.absolute(),
            frames[0].shape[::-1],
            pix_fmt_in="pal8",
            fps=frames_per_second,
            codec="libx264",
            quality=None,
            macro_block_size=2,
            ffmpeg_log_level="error",
            output_params=[*H264_OPTIONS],
        )
        encoder.send(None)
        for frame in frames:
            encoder.send(frame.tobytes() + colours.tobytes())
        encoder.close()
