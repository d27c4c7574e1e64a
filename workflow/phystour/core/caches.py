"""Somewhere for Snakemake, numba and matplotlib to keep their caches."""

import atexit
import os
import shutil
from pathlib import Path
from tempfile import mkdtemp

from platformdirs import user_cache_path


def use_writable_cache(spare: Path | None = None) -> None:
    """All three follow XDG_CACHE_HOME, and the first two fail if the home folder is read-only."""
    usual = user_cache_path()
    nearest = next(folder for folder in (usual, *usual.parents) if os.path.lexists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        if spare is None:
            atexit.register(shutil.rmtree, spare := Path(mkdtemp()), ignore_errors=True)
        os.environ["XDG_CACHE_HOME"] = str(spare)
        os.environ.setdefault("MPLCONFIGDIR", str(spare / "matplotlib"))
