"""The scalars and fixed arrays of ROOT's TTree and RNTuple, through uproot."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from phystour.core.errors import InputError
from phystour.core.wording import listed
from phystour.read.formats.arrays import from_arrays, skipped_note
from phystour.read.table import Request, Table, check_shapes, choose_table, optional_library


def read_root(request: Request) -> Table:
    uproot = optional_library("uproot", "root", request)
    fixed_size = uproot.interpretation.numerical.Numerical | uproot.AsStrings
    # An open file, since uproot reads a colon in a path as the start of an object's name.
    with request.path.open("rb") as stream, uproot.open(stream) as file:
        kinds = file.classnames(cycle=False)
        trees = [name for name, kind in kinds.items() if kind in ("TTree", "TNtuple", "TNtupleD")]
        chosen = choose_table(request, trees + [n for n, k in kinds.items() if "RNTuple" in k])
        tree = file[chosen]
        # A branch's sub-branches are read one by one, and so are the members of a record.
        fields = {name: field for name, field in tree.items() if not field.keys()}
        check_shapes(request, [(tree.num_entries, 1)])
        arrays, unreadable = dict[str, Any](), []
        for name, field in fields.items():
            try:
                if chosen in trees and not isinstance(field.interpretation, fixed_size):
                    arrays[name] = None
                else:
                    arrays |= _flattened(name, field.array(entry_stop=request.rows.stop))
            except MemoryError:
                raise
            except Exception:
                # uproot raises many kinds of error for the types that it does not know.
                unreadable.append(name)
            check_shapes(request, [(tree.num_entries, sum(a is not None for a in arrays.values()))])
    flat = {name: array for name, array in arrays.items() if array is not None}
    notes = skipped_note([name for name in arrays if name not in flat])
    if unreadable:
        notes.append(f"Not read, as they are damaged or unknown to uproot: {listed(unreadable)}.")
    if not flat:
        raise InputError(f"In {request.name}, {chosen} has no column to read. {' '.join(notes)}")
    return replace(from_arrays("ROOT tree", flat).noting(*notes), chosen=chosen)


def _flattened(name: str, array: Any) -> Iterator[tuple[str, Any]]:
    """A leaf list or a record becomes name.member; a list whose length varies becomes None."""
    for member in array.fields:
        yield from _flattened(f"{name}.{member}", array[member])
    if not array.fields:
        try:
            yield name, array.to_numpy()
        except (ValueError, TypeError):
            yield name, None
