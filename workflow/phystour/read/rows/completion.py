"""Makes the coordinates a complete table: inside their bounds, without gaps, none constant."""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.core.dataset import ColumnMetadata
from phystour.core.residues import largest_residue
from phystour.core.wording import counted, listed
from phystour.read.columns.roles import Roles
from phystour.read.columns.selection import expand
from phystour.read.rows.gaps import Ledger, gappiest, why_useless
from phystour.read.sources.origins import Sources
from phystour.read.table import numbers
from phystour.settings.columns import ColumnSettings


@dataclass(frozen=True)
class Completed:
    coordinates: list[str]
    lost: dict[str, str]
    """Would-be coordinate → why it is none."""
    before: Bools | None
    """The rows before gaps and the log domain were looked at, if those cost anything."""
    notes: list[str]
    sparse: list[str]
    """Those of `lost` that vary on the rows that have a value in them."""


def complete(
    sources: Sources,
    roles: Roles,
    metadata: dict[str, ColumnMetadata],
    given: ColumnSettings,
    ledger: Ledger,
) -> Completed:
    columns, notes = sources.table.columns, []
    for name in expand(given.bounds, columns):
        values, lower, upper = numbers(columns[name]), metadata[name].lower, metadata[name].upper
        outside = values < (-np.inf if lower is None else lower)
        outside |= values > (np.inf if upper is None else upper)
        if count := ledger.leave_out(f"outside the bounds of {name}", outside):
            notes.append(f"Left out: {counted(count, 'row')} outside the bounds of {name}.")
    before, everything = ledger.kept, bool(ledger.kept.all())
    lost, gaps = {}, {}
    for name in roles.having("coordinate"):
        values = numbers(columns[name])
        finite = np.isfinite(values)
        whole = finite.all()
        # Where each run is analysed by itself, the pooled rows need not give one up for a column.
        if name in sources.unshared and (name not in roles.asked or sources.kind == "posterior"):
            lost[name] = "not in every source"
        elif reason := why_useless(values if whole and everything else values[finite & before]):
            lost[name] = reason
        elif not whole and (before & ~finite).any():
            gaps[name] = before & ~finite
    names = [name for name in roles.having("coordinate") if name not in lost]
    wanted = {*roles.asked, *expand(given.bounds, columns), *expand(given.log, columns)}
    optional = [name for name in gaps if name not in wanted]
    varying = names
    # Rows that are missing from a posterior or a scan would bend its contours.
    rows_first = sources.kind not in ("catalogue", "table")
    if gappy := gappiest(gaps, before, optional, len(names), rows_first) if gaps else []:
        for name in gappy:
            lost[name] = f"no value in {counted(int(gaps.pop(name).sum()), 'row')}"
        notes.append(
            f"Left out for their gaps, so that more rows are complete: {listed(gappy)}. "
            "Listing a column in 'columns.use' keeps it."
        )
    if count := sum(ledger.leave_out(f"no value in {name}", rows) for name, rows in gaps.items()):
        by_column = listed(f"{name} ({rows.sum():,})" for name, rows in gaps.items())
        notes.append(f"Left out: {counted(count, 'row')} with no finite value in {by_column}.")
    names = [name for name in names if name not in lost]
    for name in names:
        if metadata.get(name, ColumnMetadata()).log:
            notes += _leave_out_of_log(name, numbers(columns[name]), ledger)
    shrunk = ledger.kept is not before
    if shrunk and ledger.kept.any():
        reasons = ((name, why_useless(numbers(columns[name])[ledger.kept])) for name in names)
        lost |= {name: reason for name, reason in reasons if reason}
    unshared = "Not in every source, so no coordinates: {}."
    if sources.kind == "posterior":
        unshared = (
            "Not matched across all runs, so analysed only in the runs that have them: {}. "
            "'rename' on a source matches a column."
        )
    for start, sentence in (("constant", "Set aside as constant: {}."), ("not in", unshared)):
        if named := [name for name, reason in lost.items() if reason.startswith(start)]:
            notes.append(sentence.format(listed(named)))
    names = [name for name in names if name not in lost]
    sparse = [name for name in varying if name in lost]
    return Completed(names, lost, before if shrunk or gappy else None, notes, sparse)


def _leave_out_of_log(name: str, values: Floats, ledger: Ledger) -> list[str]:
    residue = largest_residue(values[ledger.kept])
    causes = {
        f"{name} is not positive": values <= 0,
        f"{name} is a rounding residue of 0": values <= residue,
    }
    return [
        f"Left out of the logarithm: {counted(count, 'row')} where {cause}."
        for cause, rows in causes.items()
        if (count := ledger.leave_out(cause, rows))
    ]
