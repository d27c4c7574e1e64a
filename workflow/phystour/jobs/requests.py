"""What is asked of each stage, as a file among its rule's inputs.

The file is written only when its content changes, so Snakemake's own triggers decide what is stale.
What Snakemake cannot see is a result that was cut short, or a figure that was taken away: which
figures there are depends on the data. A job therefore lists what it wrote.
"""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from phystour.core.fingerprints import fingerprint
from phystour.jobs.layout import STATE


def request_file(out: Path, folder: str, stage: str) -> Path:
    return out / STATE / "requests" / folder / f"{stage}.json"


def write_request(
    out: Path, folder: str, stage: str, request: dict[str, Any], raw: dict[str, str]
) -> None:
    """`raw` has the digests of the raw files, which must be those that were read."""
    path = request_file(out, folder, stage)
    earlier = _read(path)
    is_whole = _is_whole(out / folder, _read(path.with_suffix(".written")))
    if is_whole and raw:
        is_whole = _read(out / folder / "dataset.json")["account"]["files"] == raw
    # Snakemake passes over a newer input whose content is the same.
    request = request | {"attempt": earlier.get("attempt") if is_whole else time.time_ns()}
    if json.loads(text := json.dumps(request, indent=1)) != earlier:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def note_written(out: Path, folder: str, stage: str, files: Iterable[Path]) -> None:
    path = request_file(out, folder, stage).with_suffix(".written")
    if stage == "dataset":
        # The other results are of older data now, whatever a later copy does to their times.
        for other in path.parent.rglob("*.written"):
            other.unlink()
    names = {str(file.relative_to(out / folder)): fingerprint(file) for file in files}
    path.write_text(json.dumps(names), encoding="utf-8")


def _is_whole(folder: Path, written: dict[str, str]) -> bool:
    return bool(written) and all(fingerprint(folder / name) == one for name, one in written.items())


def _read(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
