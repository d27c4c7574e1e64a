"""From the sources' table to a Dataset."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from phystour.core.arrays import Floats, Ints
from phystour.core.autocorrelation import MIN_MIXED_ROWS
from phystour.core.dataset import Account, Dataset, Margins
from phystour.core.errors import InputError
from phystour.core.sampling import Sampling
from phystour.core.wording import counted, listed
from phystour.read.columns import formulas
from phystour.read.columns.gravitational_waves import has_gravitational_wave_names
from phystour.read.columns.grids import grid_axes
from phystour.read.columns.groups import find_groups, find_origins
from phystour.read.columns.guesses import LIKELIHOOD
from phystour.read.columns.lookup import looked_up
from phystour.read.columns.metadata import column_metadata, convention_notes
from phystour.read.columns.parameters import parameter_roles
from phystour.read.columns.propagation import with_propagated_errors
from phystour.read.columns.roles import Roles, assign_roles
from phystour.read.columns.scans import curve_axis, random_axes
from phystour.read.own_settings import settings_within
from phystour.read.rows.burn_in import settle
from phystour.read.rows.completion import complete
from phystour.read.rows.draws import find_draws
from phystour.read.rows.gaps import Ledger
from phystour.read.rows.pooling import Points, Pool
from phystour.read.sources.origins import Sources
from phystour.read.table import Columns, Table, is_numeric, numbers
from phystour.settings.reading import ReadSettings
from phystour.settings.syntax import parse

_MIN_ROWS = 3


class NoRowsLeft(InputError):
    pass


def assemble(sources: Sources, settings: ReadSettings) -> Dataset:
    """Empties `sources`, so that a large table is held once."""
    sources = _as_released_posterior(sources)
    table = sources.table
    may_be_chain = settings.chain or settings.burn_in or settings.weight_kind == "chain"
    if sources.kind in ("scan", "residuals") and table.provenance == "table" and not may_be_chain:
        # Their rows are in order, but no start of them is a burn-in.
        settings = settings.model_copy(update={"chain": False})
    for name, names in settings.lookup.items():
        table.columns[name], table.roles[name] = looked_up(names, table.columns), "label"
    for name, formula in settings.derive.items():
        table.columns[name] = formulas.evaluate(formula, table.columns)
        is_partial = not set(parse(formula).columns).isdisjoint(sources.unshared)
        if sources.kind == "posterior" and is_partial and table.columns[name].isna().any():
            sources = replace(sources, unshared=(*sources.unshared, name))
    roles = assign_roles(table, settings, sources.kind)
    roles = with_propagated_errors(table.columns, roles, settings.derive)
    if not roles.having("coordinate"):
        raise _no_coordinates({name: guess.reason or "dropped" for name, guess in roles.of.items()})
    metadata, assumed_periodic = column_metadata(table, settings.columns)
    cut_lines = sum(origin.about.cut_lines for origin in sources.origins)
    unread = {"warm-up": table.warm_up_rows, "line cut short": cut_lines}
    ledger = Ledger(np.ones(table.rows, bool), dict(unread))
    pool, r_hat, notes = sift_draws(sources, roles, settings, ledger)
    _check_rows(ledger)
    done = complete(sources, roles, metadata, settings.columns, ledger)
    _check_rows(ledger)
    coordinates = set(done.coordinates)
    dropped = {
        name: "in 'columns.drop'" if name in roles.dropped else done.lost.get(name, guess.reason)
        for name, guess in roles.of.items()
        if name not in coordinates
    }
    if not done.coordinates:
        raise _no_coordinates(dropped)
    points = pool.points(ledger.kept)
    header = list(table.columns)
    shown = [name for name in header if name not in roles.dropped]
    labels = {name: _take(table.columns[name], points) for name in shown if name in dropped}
    groups, group_notes = find_groups(sources, labels, points.rows, roles, settings)
    margins = None
    if done.before is not None:
        margins = _margins(table, shown, pool.points(done.before))
    is_posterior, axes = sources.kind == "posterior", _axes(sources, roles, settings)
    parameters = parameter_roles(table, settings, done.coordinates, is_posterior, axes)
    values = _gather(table.columns, done.coordinates, points)
    sampling = pool.sampling(points, values)
    used = int(ledger.kept.sum())
    role_of = {name: "label" if name in done.lost else roles.of[name].role for name in shown}
    fact_notes = convention_notes([name for name in assumed_periodic if name in coordinates])
    account = Account(
        table.format,
        len(ledger.kept) + sum(unread.values()),
        used,
        header=header,
        rows_left_out={reason: count for reason, count in ledger.left_out.items() if count},
        dropped=dropped,
        roles=role_of | parameters,
        r_hat={name: r_hat[name] for name in done.coordinates if name in r_hat},
        notes=[
            *(*table.notes, *notes, *done.notes, *fact_notes, *group_notes),
            *size_notes(pool, sampling, used),
        ],
        errors={name: parts for name, parts in roles.errors.items() if name in role_of},
        error_correlations=roles.correlations,
        sparse=done.sparse,
    )
    index = pd.Index(table.row_numbers(points.rows))
    if (merged := pool.merged(ledger.kept)) is not None:
        into, away = (table.row_numbers(one.to_numpy() - 1) for one in (merged, merged.index))
        merged = pd.Series(into, away)
    return Dataset(
        pd.DataFrame(values, index, done.coordinates, copy=False),
        sampling,
        pd.DataFrame({name: column.array for name, column in labels.items()}, index, copy=False),
        account,
        {name: metadata[name] for name in shown if name in metadata},
        groups,
        margins,
        find_origins(sources, points.rows),
        merged,
        sources.kind,
    )


def _axes(sources: Sources, roles: Roles, settings: ReadSettings) -> list[str]:
    """Several sources may be parts of one grid, or each hold all of it."""
    if sources.kind != "scan":
        return []
    read = {name: guess for name, guess in roles.found.items() if name not in settings.derive}
    first = {name: one.iloc[sources.origins[0].rows] for name, one in sources.table.columns.items()}
    axes = grid_axes(sources.table.columns, read) or grid_axes(first, read)
    if axes or "observable" in settings.columns.roles.values():
        return axes
    return random_axes(sources.table.columns, read) or curve_axis(first, read)


def _as_released_posterior(sources: Sources) -> Sources:
    """LALInference's posterior_samples.dat keeps `chain` and `cycle`, but is thinned and pooled."""
    table = sources.table
    if table.provenance != "table" or "logl" not in table.columns:
        return sources
    if not has_gravitational_wave_names(table.columns):
        return sources
    changed: Table = replace(table, format="LALInference posterior", provenance="posterior")
    origins = [replace(o, about=replace(o.about, provenance="posterior")) for o in sources.origins]
    return replace(sources, table=changed, origins=origins)


def sift_draws(
    sources: Sources, roles: Roles, settings: ReadSettings, ledger: Ledger
) -> tuple[Pool, dict[str, float], list[str]]:
    columns = sources.table.columns
    wanted = np.array(
        formulas.condition(settings.where, columns) if settings.where else ledger.kept
    )
    found, r_hat, notes = [], dict[str, float](), []
    some_are_chains = any(origin.about.chain for origin in sources.origins)
    for origin in sources.origins:
        own = {name: column.iloc[origin.rows] for name, column in columns.items()}
        applied = settings
        if origin.lacks:
            read = (name for name in columns if name not in (*settings.derive, *settings.lookup))
            applied = settings_within(settings, (name for name in read if name not in origin.lacks))
            wanted[origin.rows] |= applied.where is None
        draws = find_draws(own, origin.about, roles, applied, wanted[origin.rows])
        found.append(draws)
        own_notes = list(draws.notes)
        if draws.chains or not some_are_chains:
            coordinates, likelihoods = {}, []
            if draws.chains:
                coordinates = {name: numbers(own[name]) for name in roles.having("coordinate")}
                likelihoods = [
                    numbers(own[name]) for name in own if roles.found[name] is LIKELIHOOD
                ]
            settled = settle(draws, coordinates, likelihoods, settings)
            for reason, rows in settled.left_out.items():
                everywhere = np.zeros(len(wanted), dtype=bool)
                everywhere[origin.rows] = rows
                ledger.leave_out(reason, everywhere)
            r_hat |= {name: max(one, r_hat.get(name, 0)) for name, one in settled.r_hat.items()}
            own_notes += settled.notes
        notes += [f"{origin.name}: {note}" if sources.origin_column else note for note in own_notes]
    ledger.leave_out(f"fail the condition {settings.where}", ~wanted)
    ledger.leave_out("weight 0", np.concatenate([draws.weights for draws in found]) == 0)
    return Pool(sources.origins, found, settings.weight_kind != "counts"), r_hat, notes


def _check_rows(ledger: Ledger) -> None:
    if (count := int(ledger.kept.sum())) < _MIN_ROWS:
        causes = [f"{rows:,} ({reason})" for reason, rows in ledger.left_out.items() if rows]
        raise NoRowsLeft(
            f"The table has {counted(count, 'usable row')}, and at least {_MIN_ROWS} are needed."
            + f" Left out: {listed(causes)}." * bool(causes)
        )


def _no_coordinates(reasons: dict[str, str]) -> InputError:
    causes = listed(f"{name} ({reason})" for name, reason in reasons.items())
    return InputError(
        f"There are no numeric columns to analyse. The columns are {causes}. "
        + (
            "'rename' on a source gives its columns the names that another has."
            if "not in every source" in reasons.values()
            else "'columns.use' makes a numeric column a coordinate."
        )
    )


def _take(column: pd.Series, points: Points) -> pd.Series:
    return column if _is_every_row(points.rows, len(column)) else column.take(points.rows)


def _is_every_row(rows: Ints, count: int) -> bool:
    return len(rows) == count and bool(np.all(rows[1:] > rows[:-1]))


def _margins(table: Table, names: list[str], points: Points) -> Margins:
    columns = {name: table.columns[name] for name in names}
    floats = {name: numbers(_take(one, points)) for name, one in columns.items() if is_numeric(one)}
    frame = pd.DataFrame(floats, pd.Index(table.row_numbers(points.rows)), copy=False)
    others = {name: _take(one, points).array for name, one in columns.items() if name not in floats}
    return Margins(frame, points.weights, points.chains, pd.DataFrame(others, frame.index))


def _gather(columns: Columns, names: list[str], points: Points) -> Floats:
    values = np.empty((len(points.rows), len(names)), order="F")
    everything = _is_every_row(points.rows, len(columns[names[0]]))
    for position, name in enumerate(names):
        column = numbers(columns.pop(name))
        values[:, position] = column if everything else column[points.rows]
        if column.nbytes > 2**22:
            pa.default_memory_pool().release_unused()
    return values


def size_notes(pool: Pool, sampling: Sampling, used: int) -> list[str]:
    notes = []
    if merged := used - len(sampling.weights):
        notes.append(f"Merged into weights: {counted(merged, 'row')} that copy another.")
    weighted = list(dict.fromkeys(filter(None, (draws.weight_column for draws in pool.draws))))
    copied = sampling.copies is not None
    if sampling.copies is not None:
        rows = counted(len(sampling.weights) - len(np.unique(sampling.copies)), "row")
        notes.append(f"Kept, but not counted twice: {rows} that copy another in every coordinate.")
    if weighted or copied or sampling.kind != "counts":
        rule = {
            "counts": "allowing for those copies" if copied else "the sum of the weights",
            "importance": "by Kish's formula",
            "chain": "from the autocorrelation of the slowest column",
        }[sampling.kind]
        by = f"Rows are weighted by the column {listed(weighted)}. " * bool(weighted)
        notes.append(f"{by}The effective sample size is {sampling.effective_rows:,.0f}, {rule}.")
    if sampling.kind == "chain" and sampling.effective_rows < MIN_MIXED_ROWS:
        notes.append(
            "The chain is too short to have mixed. Its clumps and curves trace the path that it "
            "happened to take, and its means and widths are unreliable."
        )
    return notes
