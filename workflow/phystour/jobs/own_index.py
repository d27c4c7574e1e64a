"""The source files of a user's own index."""

import sys
from importlib.util import find_spec
from pathlib import Path

from phystour.core.errors import InputError
from phystour.jobs.code_digest import imports


def index_files(index: str, base: Path) -> list[Path]:
    """Its module, and those in `base`, the config's folder, that it imports in turn."""
    sys.path.append(str(base))
    try:
        spec = find_spec(index.partition(":")[0])
    except (ImportError, ValueError):
        spec = None
    finally:
        sys.path.pop()
    if spec is None or not spec.has_location:
        raise InputError(f"The module of the index '{index}' is not in {base.resolve()}.")
    files = [Path(str(spec.origin))]
    for file in files:
        for module in sorted(imports(file)) if file.suffix == ".py" else ():
            stem = (file.parent if module.startswith(".") else base).joinpath(*module.split("."))
            found = (Path(f"{stem}.py"), stem / "__init__.py")
            files += [path for path in found if path.is_file() and path not in files]
    return files
