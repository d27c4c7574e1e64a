"""Flat ROOT trees, through uproot."""

from dataclasses import replace

from phystour.read.formats.arrays import from_arrays, skipped_note
from phystour.read.table import Request, Table, check_shapes, choose_table, optional_library


def read_root(request: Request) -> Table:
    uproot = optional_library("uproot", "root", request)
    # An open file, since uproot reads a colon in a path as the start of an object's name.
    with request.path.open("rb") as stream, uproot.open(stream) as file:
        kinds = file.classnames(cycle=False)
        trees = [name for name, kind in kinds.items() if kind in ("TTree", "TNtuple", "TNtupleD")]
        chosen = choose_table(request, trees + [n for n, k in kinds.items() if "RNTuple" in k])
        tree = file[chosen]
        if chosen in trees:
            flat = {
                name: branch
                for name, branch in tree.items()
                if isinstance(branch.interpretation, uproot.AsDtype | uproot.AsStrings)
            }
            check_shapes(request, [(tree.num_entries, len(flat))])
            stop = request.rows.stop
            arrays = {name: one.array(library="np", entry_stop=stop) for name, one in flat.items()}
        else:
            check_shapes(request, [(tree.num_entries, len(tree.keys()))])
            arrays = tree.arrays(library="np", entry_stop=request.rows.stop)
        skipped = [name for name in tree.keys() if name not in arrays]  # noqa: SIM118
    table = from_arrays("ROOT tree", arrays)
    return replace(table, chosen=chosen, notes=table.notes + skipped_note(skipped))
