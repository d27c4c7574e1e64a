"""Where things are: the workflow's own files, and a run's folders."""

import re
from collections.abc import Iterable
from pathlib import Path

from phystour.core.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
LAUNCHER = PACKAGE / "jobs" / "launch.py"
# A wheel carries the repository's files in `bundle`; in a clone they lie around the package.
PROJECT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
EXAMPLES = {
    "simulated": PROJECT / "config.yaml",
    "published": PROJECT / "examples" / "published.yaml",
    "lecture": PROJECT / "examples" / "lecture.yaml",
}

STATE = ".phystour"
RATING = "index-rating"
REPORT = "."
"""The report belongs to the output folder itself."""
_RESERVED = (RATING, "report.html", "logs", "receipts", "README.md")
_LONGEST_FOLDER_NAME = 60


def dataset_folders(names: Iterable[str]) -> dict[str, str]:
    """Folder → name. A folder is named like its dataset, less what paths cannot safely hold."""
    folders: dict[str, str] = {}
    for name in names:
        folder = re.sub(r"[^\w .+-]|^[ .-]|[ .]$", "_", name[:_LONGEST_FOLDER_NAME]) or "_"
        if folder.lower() in map(str.lower, _RESERVED):
            folder += "_"
        for other in folders:
            if other.lower() == folder.lower():
                raise InputError(
                    f"The datasets '{folders[other]}' and '{name}' would share a folder."
                )
        folders[folder] = name
    return folders
