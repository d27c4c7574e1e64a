"""Figures and animations, small enough to lie inside the page."""

from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL import Image

from phystour.present.figures.parts.captioned import Entry

_WIDEST, _TALLEST = 1_600, 4_000
_QUALITY = 78
_THREADS = 2


@dataclass(frozen=True)
class Picture:
    entry: Entry
    source: str
    width: int
    height: int


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def embed_figures(folder: Path, entries: list[Entry]) -> dict[str, Picture]:
    """By name. The report is a run's last job, so other cores are idle."""
    with ThreadPoolExecutor(_THREADS) as pool:
        return {one.entry.name: one for one in pool.map(partial(embed_figure, folder), entries)}


def embed_figure(folder: Path, entry: Entry) -> Picture:
    """The full-quality PNG and PDF stay beside the report."""
    with Image.open(folder / f"{entry.name}.png") as stored:
        image = stored.convert("RGB")
    image.thumbnail((_WIDEST, _TALLEST), Image.Resampling.LANCZOS)
    encoded = BytesIO()
    image.save(encoded, "webp", quality=_QUALITY, method=2)
    return Picture(entry, data_url("image/webp", encoded.getvalue()), *image.size)


def embed_animations(files: list[list[Path]], room: float) -> dict[Path, str]:
    """As many as fit into `room` characters. Every dataset gets its first before any its second."""
    in_turn = sorted((turn, path) for paths in files for turn, path in enumerate(paths))
    embedded = {}
    for _, path in in_turn:
        source = data_url("image/gif", path.read_bytes())
        if len(source) <= room:
            embedded[path] = source
            room -= len(source)
    return embedded
