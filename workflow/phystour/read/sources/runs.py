"""Which files belong to one run of a sampler. Standard library only: every parse calls this."""

import re
import zlib
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from phystour.core.errors import InputError, suggest

RunKind = Literal["file", "getdist", "polychord", "multinest", "cmdstan", "cosmosis"]

# A header of some hundred long names comes before the settings that tell a format.
_HEAD_BYTES = 2**16
_GETDIST_EXTRAS = (".paramnames", ".ranges", ".updated.yaml", ".input.yaml", ".properties.ini")
_MULTINEST_FILES = ("ev.dat", "phys_live.points", "post_equal_weights.dat", "stats.dat")
_ENDINGS = (
    *_GETDIST_EXTRAS,
    *_MULTINEST_FILES,
    *("_dead-birth.txt", "_phys_live-birth.txt", "dead-birth.txt", "phys_live-birth.txt"),
    *("_dead.txt", "_phys_live.txt", "_equal_weights.txt", ".stats"),
)
CHAIN_ENDING = r"[._](\d+)\.txt(?:\.gz)?"
# CmdStanR puts six random hexadecimal digits after the chain's number.
_STAN_ENDING = r"[_-]?(\d{1,3})(?:-[0-9a-f]{6})?\.csv"
_COBAYA_HEADER = re.compile(rb"^[#\s]*weight\s+minuslogpost\s", re.MULTILINE)
COSMOSIS_HEADER = rb"#[\w.]+--\S+\t"
# Only these samplers write a file for each process; other numbered files are separate runs.
_COSMOSIS_MPI = re.compile(rb"^#sampler=(metropolis|pymc)\s", re.MULTILINE)
# Files are chains of one run only if they fit the same model to the same data in the same way.
_STAN_FIT = re.compile(rb"^# (?:model = |method = |data\s+#\s+file = ).*", re.MULTILINE)

_CDS_DESCRIPTION = re.compile(
    r"^Byte-by-byte Description of file:(.*)\n(?>(?:.*\n)*?-{20,}\s*\n){3}", re.I | re.M
)


@dataclass(frozen=True)
class Run:
    kind: RunKind
    root: Path
    tables: tuple[Path, ...]
    extras: dict[str, Path] = field(default_factory=dict, compare=False)
    """Ending → a file of names, bounds or metadata."""

    @property
    def files(self) -> list[Path]:
        return [*self.tables, *self.extras.values()]

    def only(self, path: Path) -> "Run":
        """One chain of several."""
        chosen = self.kind in ("getdist", "cmdstan", "cosmosis") and path in self.tables
        return replace(self, root=path, tables=(path,)) if chosen else self


def find_run(path: Path) -> Run:
    """`path` is a file of any format, or a run's root, one of its files or its folder."""
    try:
        if run := _sampler_run(path):
            return run
        if path.is_dir():
            return _only_run_in(path)
        if path.is_file():
            return Run("file", path, (path,), _projector_metadata(path) or _cds_readme(path))
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    hint = suggest(path.name, beside)
    raise InputError(f"There is no file {path}. {hint if hint.endswith('?') else ''}".strip())


def _sampler_run(path: Path) -> Run | None:
    name = path.name
    if not path.is_file():
        roots = [name, f"{name}_", f"{name}-"] if path.parent.is_dir() and name else []
    elif _STAN_FIT.search(head := _head(path)) and b"stan_version" in head:
        return _stan_run(path)
    elif re.match(COSMOSIS_HEADER, head):
        run = _cosmosis_run(path.parent, re.sub(f"{CHAIN_ENDING}$", "", name), numbered=True)
        return run if run and path in run.tables else Run("cosmosis", path, (path,))
    else:
        roots = [name.removesuffix(ending) for ending in _ENDINGS if name.endswith(ending)]
        if name.endswith((".txt", ".txt.gz")):
            stem = re.sub(r"\.txt(\.gz)?$", "", name)
            if not _existing(path.parent, stem, _GETDIST_EXTRAS):
                roots.append(re.sub(f"{CHAIN_ENDING}$", "", name))
            roots.append(stem)
    for root in roots:
        run = _cosmosis_run(path.parent, root) or _nested_run(path.parent, root)
        if run := run or _getdist_run(path.parent, root):
            # A table that only shares a run's root is not one of its chains.
            if name.endswith(_ENDINGS) or path in run.tables or not path.is_file():
                return run
            if run.kind == "polychord" and name == f"{root}.txt":
                return run
    if not path.exists() and roots and (chains := _numbered(path.parent, name, _STAN_ENDING)):
        return _sampler_run(chains[0])
    return None


def _nested_run(folder: Path, root: str) -> Run | None:
    def present(*endings: str) -> tuple[Path, ...]:
        return tuple(_existing(folder, root, endings).values())

    names = _existing(folder, root, (".paramnames", ".ranges"))
    if present(*_MULTINEST_FILES):
        points = present("ev.dat", "phys_live.points")
        tables = present(".txt") or (points if len(points) == 2 else ())
        tables = tables or present("post_equal_weights.dat")
        return Run("multinest", folder / (root or "multinest"), tables, names) if tables else None
    if present("_dead-birth.txt") and not _existing(folder, f"{root}_", _MULTINEST_FILES):
        tables = present("_dead-birth.txt", "_phys_live-birth.txt")
        return Run("polychord", folder / root, tables, names)
    return None


def _getdist_run(folder: Path, root: str) -> Run | None:
    chains = _numbered_chains(folder, root)
    chains = chains or tuple(_existing(folder, root, (".txt", ".txt.gz")).values())[:1]
    extras = _existing(folder, root, _GETDIST_EXTRAS)
    if not chains or not (extras or _COBAYA_HEADER.search(_head(chains[0]))):
        return None
    if root.endswith("_"):
        extras |= _existing(folder, "", ("log.param",))
    extras |= _existing(folder, root, (".inputparams", ".ini"))
    return Run("getdist", folder / root, chains, extras)


def _cosmosis_run(folder: Path, root: str, numbered: bool = False) -> Run | None:
    for path in () if numbered else _existing(folder, root, (".txt", ".txt.gz")).values():
        if re.match(COSMOSIS_HEADER, _head(path)):
            return Run("cosmosis", path, (path,))
    heads = {path: _head(path) for path in _numbered_chains(folder, root)}
    chains = [path for path, head in heads.items() if _COSMOSIS_MPI.search(head)]
    # Files with other columns are from other runs.
    if len({heads[path].splitlines()[0] for path in chains}) != 1:
        return None
    unstarted = [path for path, head in heads.items() if not head]
    return Run("cosmosis", folder / root, (*chains, *unstarted))


def _stan_run(path: Path) -> Run:
    root = re.sub(rf"(?<!\d){_STAN_ENDING}$", "", path.name)
    fit = _STAN_FIT.findall(_head(path))
    siblings = _numbered(path.parent, root, _STAN_ENDING)
    chains = tuple(one for one in siblings if _STAN_FIT.findall(_head(one)) == fit)
    return Run("cmdstan", path.parent / root, chains or (path,))


def _only_run_in(folder: Path) -> Run:
    files = (path for path in sorted(folder.iterdir()) if path.is_file())
    runs = list(dict.fromkeys(filter(None, map(_sampler_run, files))))
    if len(runs) != 1:
        held = f" It holds the runs {', '.join(run.root.name for run in runs)}." if runs else ""
        raise InputError(f"{folder} is a folder; give a file in it as the source.{held}")
    return runs[0]


def _projector_metadata(path: Path) -> dict[str, Path]:
    """The Embedding Projector's vectors have no header; their labels are in a second file."""
    first_line = _head(path).split(b"\n")[0].lower() if path.suffix == ".tsv" else b""
    if b"\t" not in first_line or re.search(rb"[a-df-z]", re.sub(rb"nan|inf", b"", first_line)):
        return {}
    stem = path.stem
    candidates = [
        *(re.sub("vectors?|vecs?|tensors?", word, stem) for word in ("metadata", "meta")),
        *(f"{stem}_metadata", f"metadata_{stem}", f"metadata_{stem.rpartition('_')[2]}"),
        "metadata",
    ]
    beside = (path.with_name(f"{name}.tsv") for name in candidates if name != stem)
    return next(({"metadata": file} for file in beside if file.is_file()), {})


def _cds_readme(path: Path) -> dict[str, Path]:
    """The CDS describes the fixed columns of a catalogue's files in its ReadMe."""
    readme = path.with_name("ReadMe")
    if path == readme or not readme.is_file():
        return {}
    described = cds_description(readme.read_text(errors="replace"), path.name)
    return {"ReadMe": readme} if described else {}


def cds_description(readme: str, name: str) -> str | None:
    """The part that describes this file: a title, then the columns between three rules."""
    for part in _CDS_DESCRIPTION.finditer(readme):
        if any(fnmatch(name.removesuffix(".gz"), one) for one in re.findall(r"[^\s,]+", part[1])):
            return part[0]
    return None


def _numbered_chains(folder: Path, root: str) -> tuple[Path, ...]:
    chains = _numbered(folder, root, CHAIN_ENDING)
    # A packed copy beside a chain is no second chain.
    return tuple(one for one in chains if one.with_suffix("") not in chains)


def _existing(folder: Path, root: str, endings: tuple[str, ...]) -> dict[str, Path]:
    return {end: folder / (root + end) for end in endings if (folder / (root + end)).is_file()}


def _numbered(folder: Path, root: str, ending: str) -> tuple[Path, ...]:
    pattern = re.compile(re.escape(root) + ending)
    matches = filter(None, (pattern.fullmatch(path.name) for path in folder.iterdir()))
    return tuple(folder / match[0] for match in sorted(matches, key=lambda m: (int(m[1]), m[0])))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"\x1f\x8b"):
        # A damaged file is for its reader to report.
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    return head.removeprefix(BOM_UTF8)
