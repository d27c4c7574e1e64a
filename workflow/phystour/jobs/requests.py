"""What is asked of each stage, as a file among its rule's inputs.

The file is written only when its content changes, so Snakemake's own triggers decide what is stale.
What Snakemake cannot see is a result that was cut short, a figure that was taken away, or a stale
result with a copy's new time. A job therefore notes what it was asked, and what it wrote.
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
) -> int:
    """`raw` has the digests of the raw files, which must be those that were read.

    Returns the attempt, a number that is new unless the stored result answers this request.
    """
    path = request_file(out, folder, stage)
    done = _read(path.with_suffix(".written"))
    answered = done.get("request", {})
    request = json.loads(json.dumps(request | {"attempt": answered.get("attempt")}))
    if not (
        request == answered
        and _is_whole(out / folder, done["files"])
        and (not raw or _read(out / folder / "dataset.json")["account"]["files"] == raw)
    ):
        # This file is then newer than the result, whatever a copy has done to their times.
        request["attempt"] = time.time_ns()
    if request != _read(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(request, indent=1), encoding="utf-8")
    return request["attempt"]


def note_written(
    out: Path, folder: str, stage: str, request: dict[str, Any], files: Iterable[Path]
) -> None:
    path = request_file(out, folder, stage).with_suffix(".written")
    if stage == "dataset":
        # Another rule may have made the raw files anew, after the requests were written.
        for other in path.parent.rglob("*.written"):
            other.unlink()
    names = {str(file.relative_to(out / folder)): fingerprint(file) for file in files}
    path.write_text(json.dumps({"request": request, "files": names}), encoding="utf-8")


def _is_whole(folder: Path, written: dict[str, str]) -> bool:
    return bool(written) and all(fingerprint(folder / name) == one for name, one in written.items())


def _read(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
