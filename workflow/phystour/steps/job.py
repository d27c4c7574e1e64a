"""What every step is told, beside its own settings."""

import logging
from dataclasses import dataclass
from pathlib import Path

progress = logging.getLogger("phystour").info
"""Tells the person who waits what a long step is doing."""


@dataclass(frozen=True)
class Job:
    folder: Path
    """DIR/<dataset>, or DIR itself for the report."""
    seed: int = 0
    threads: int = 1
    stages: frozenset[str] = frozenset()
    """The optional stages whose results this job is given. Older files may lie beside them."""
