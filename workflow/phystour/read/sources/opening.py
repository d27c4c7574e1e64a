"""From a file to a Table: unpack it, tell its format from its first bytes, and call the reader."""

import bz2
import gzip
import lzma
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from phystour.core.errors import InputError
from phystour.read import limits
from phystour.read.formats import arrays, arrow, astro, astro_text
from phystour.read.formats.fits import read_fits
from phystour.read.formats.hdf5 import read_hdf5
from phystour.read.formats.hepdata import read_hepdata
from phystour.read.formats.json_tables import read_json
from phystour.read.formats.npz import read_npz
from phystour.read.formats.r_data import read_r
from phystour.read.formats.root import read_root
from phystour.read.formats.text.reader import read_text
from phystour.read.formats.vizier import read_vizier
from phystour.read.samplers import nested
from phystour.read.samplers.anesthetic import read_anesthetic
from phystour.read.samplers.chain_files import read_getdist, read_lone_chain
from phystour.read.samplers.cmdstan import read_cmdstan
from phystour.read.samplers.cosmosis import read_cosmosis
from phystour.read.samplers.dead_points import with_dead_points_weighted
from phystour.read.sources.runs import COSMOSIS_HEADER, Run
from phystour.read.table import Request, Table

Reader = Callable[[Request], Table]

_PACKED: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_READERS: dict[bytes, Reader] = {
    rb"PAR1[\x00-\x1f]": arrow.read_parquet,
    rb"ARROW1\0": arrow.read_feather,
    rb"\x89HDF": read_hdf5,
    rb"SIMPLE  =": read_fits,
    rb"\x93NUMPY": arrays.read_npy,
    rb"PK\x03\x04": read_npz,
    rb"root\0": read_root,
    rb"RD[XA]\d\n|X\n\0": read_r,
    rb"# %ECSV": astro.read_ecsv,
    rb"(?s)\s*<.*VOTABLE": astro.read_votable,
    rb'\s*(\{\s*("|\})|\[\s*[\[{\]])': read_json,
    rb"(#.*\n)*# stan_version": lambda request: read_cmdstan([request]),
    rb"#\s*weight\s+minuslogpost\s": read_lone_chain,
    COSMOSIS_HEADER: lambda request: read_cosmosis([request]),
    rb",,.*\n(labels,,.*\n)?,weights,,": read_anesthetic,
}
# Text that the general reader takes if the user says where its names are.
_DIALECTS: dict[bytes, Reader] = {
    astro_text.IPAC_HEADER: astro_text.read_ipac,
    astro_text.CDS_HEADER: astro_text.read_cds,
    astro_text.SEXTRACTOR_HEADER: astro_text.read_sextractor,
    rb"(?:#.*\n|\n)*?#(RESOURCE=|Table\t)": read_vizier,
    rb"#: ": read_hepdata,
}
_REFUSALS = {
    rb"\x80[\x02-\x05]|\([dl]p0\n|c\w+(\.\w+)*\n\w+\np0\n": (
        "is a Python pickle, which can run code and is never loaded. Save the samples as "
        "Parquet, CSV, HDF5 or JSON"
    ),
    rb"CDF[\x01\x02\x05]": "is classic netCDF. Save it as netCDF-4",
    rb"\xd0\xcf\x11\xe0": "is a spreadsheet. Save it as CSV",
    rb"(?i)\s*<(!doctype )?html": "is a web page, not a table. Download the raw file",
    rb"version https://git-lfs": "is a Git LFS pointer. Fetch the data with 'git lfs pull'",
}
_READ_WHOLE = (
    read_json,
    read_r,
    astro.read_ecsv,
    astro.read_votable,
    read_npz,
    *_DIALECTS.values(),
)
_HEAD_BYTES = 2**17
_QUICK_BYTES = 20_000_000


def read_run(run: Run, asked: Request) -> Table:
    with ExitStack() as stack, _as_input_errors(asked.name):
        requests = [
            replace(asked, path=stack.enter_context(_unpacked(path)), name=path.name)
            for path in run.tables
        ]
        if run.kind == "getdist":
            table = read_getdist(run, requests)
        elif run.kind == "polychord":
            table = nested.read_polychord(run, requests)
        elif run.kind == "multinest":
            table = nested.read_multinest(run, requests)
        elif run.kind == "cmdstan":
            table = read_cmdstan(requests)
        elif run.kind == "cosmosis":
            table = read_cosmosis(requests)
        elif "ReadMe" in run.extras and asked.header is None and asked.names is None:
            table = astro_text.read_cds(requests[0], run.extras["ReadMe"])
        else:
            table = _reader_for(requests[0])(requests[0])
        table = with_dead_points_weighted(_with_masks_applied(table))
    if asked.table is not None and table.chosen is None:
        raise InputError(f"'table' is set, but {asked.name} holds just one table.")
    limits.check_shape(asked.name, table.rows, len(table.columns))
    if not table.rows:
        raise InputError(f"{asked.name} has no rows.")
    return table


def _with_masks_applied(table: Table) -> Table:
    """In HDF5 and Parquet, astropy marks the gaps of a column x in a second one, x.mask."""
    columns = dict(table.columns)
    for name, column in table.columns.items():
        if (mask := columns.get(f"{name}.mask")) is not None and mask.dtype.kind == "b":
            # Through floats, a 64-bit identifier would lose digits.
            nullable = column.convert_dtypes() if column.dtype.kind in "biu" else column
            columns[name] = nullable.mask(columns.pop(f"{name}.mask"))
    return replace(table, columns=columns)


def has_quick_head(run: Run) -> bool:
    """Whether the names of the columns can be had in about a second."""
    path = run.tables[0]
    with _as_input_errors(path.name):
        if path.stat().st_size < _QUICK_BYTES:
            return True
        reader = _matching(_READERS | _DIALECTS, path)
        return not _matching(_PACKED, path) and reader not in _READ_WHOLE


def _reader_for(request: Request) -> Reader:
    if not request.path.stat().st_size:
        raise InputError(f"{request.name} is empty.")
    if refusal := _matching(_REFUSALS, request.path):
        raise InputError(f"{request.name} {refusal}.")
    readers = _READERS | _DIALECTS if request.header is None else _READERS
    return _matching(readers, request.path) or read_text


def _matching(by_pattern: dict[bytes, Any], path: Path) -> Any:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")
    head = re.sub(rb"\r\n?", b"\n", head)
    return next((value for pattern, value in by_pattern.items() if re.match(pattern, head)), None)


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    size = path.stat().st_size
    limits.check_bytes(path.name, size)
    if (opener := _matching(_PACKED, path)) is None:
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "unpacked"
        with path.open("rb") as raw, opener(raw) as packed, copy.open("wb") as plain:
            while block := packed.read(2**24):
                plain.write(block)
                limits.check_unpacking(path.name, size, raw.tell(), plain.tell())
        yield copy


@contextmanager
def _as_input_errors(name: str) -> Iterator[None]:
    """A damaged file can make a format's library raise anything, and warn of much."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(
            f"{name} is neither UTF-8 text nor in a format that phystour reads. "
            "If it is text, save it as UTF-8."
        ) from None
    except MemoryError:
        raise InputError(f"{name} is too large for this machine's memory.") from None
    except PermissionError:
        raise InputError(f"Cannot open {name}: permission denied.") from None
    except Exception as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        raise InputError(
            f"Cannot read {name}; it may be damaged or cut short ({cause})."
        ) from error
