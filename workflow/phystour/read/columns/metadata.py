"""Labels, units, bounds and periods: the file's, a field's conventions, and the user's."""

import math
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.core.wording import listed
from phystour.read.columns.captions import captioned
from phystour.read.columns.gravitational_waves import has_gravitational_wave_names
from phystour.read.columns.guesses import is_whole
from phystour.read.columns.selection import expand, expand_keys
from phystour.read.samplers.chain_names import as_bound
from phystour.read.table import Table, is_numeric, numbers
from phystour.settings.columns import ColumnSettings

_TURN = 2 * math.pi
_DEGREES = ("deg", "degree", "degrees", "°")
_LONGITUDE = re.compile(r"(.*\.)?(ra|radeg|_?raj2000|ra_icrs|l|_?glon|ecl_lon)", re.IGNORECASE)
_ANGLE = re.compile(
    r".*(phi|φ|ϕ|phase|azim|angle).*"
    r"|(.*[._ ])?(ra|l|[eg]?lon|long|longitude|az|pa|theta|psi|omega|node|varpi)([._ \d].*)?",
    re.IGNORECASE,
)

# The names and ranges that LALInference, bilby and PESummary share.
_GRAVITATIONAL_WAVE_FACTS = {
    "ra|right_ascension|phi_jl|phi_?12|phase|phi_orb": ColumnMetadata(period=_TURN),
    "psi": ColumnMetadata(period=math.pi),
    "dec|declination": ColumnMetadata(lower=-math.pi / 2, upper=math.pi / 2),
    "theta_jn|iota|tilt_?[12]": ColumnMetadata(lower=0.0, upper=math.pi),
    "cos_?(theta_jn|iota|tilt_?[12])|chi_eff": ColumnMetadata(lower=-1.0, upper=1.0),
    "a_?[12]|spin[12]|chi_p|q|mass_ratio": ColumnMetadata(lower=0.0, upper=1.0),
    "eta|symmetric_mass_ratio": ColumnMetadata(lower=0.0, upper=0.25),
    "lambda_?[12]|lambda_tilde": ColumnMetadata(lower=0.0),
}


def column_metadata(
    table: Table, given: ColumnSettings
) -> tuple[dict[str, ColumnMetadata], list[str]]:
    """And the columns whose period is only a convention."""
    names = list(table.columns)
    metadata = {
        name: _as_far_as_true(table, name, one)
        for name, one in table.metadata.items()
        if name in table.columns
    }
    bounds, periods = expand_keys(given.bounds, names), expand_keys(given.periodic, names)
    logs = expand(given.log, names)
    for name in (*bounds, *periods, *logs):
        if not is_numeric(table.columns[name]):
            raise InputError(f"The column {name} is text, so it has no log, bounds or period.")
    assumed = []
    for name, usual in _conventions(table).items():
        known = metadata.get(name, ColumnMetadata())
        stated = (known.lower, known.upper, known.period) != (None, None, None)
        free = not stated and name not in (*bounds, *periods, *logs)
        if free and _as_far_as_true(table, name, usual) == usual:
            metadata[name] = replace(usual, label=known.label, unit=known.unit)
            assumed += [name] * bool(usual.period)
    for name, (lower, upper) in _support_of_prior(table).items():
        known = metadata.get(name, ColumnMetadata())
        if (known.lower, known.upper, known.period) == (None, None, None):
            metadata[name] = _as_far_as_true(table, name, replace(known, lower=lower, upper=upper))

    metadata = captioned(metadata, names, given.display_names, given.units)

    def update(name: str, **changes: object) -> None:
        metadata[name] = replace(metadata.get(name, ColumnMetadata()), **changes)  # type: ignore[arg-type]

    for name, (lower, upper) in bounds.items():
        update(name, lower=lower, upper=upper, period=None)
    for name in logs:
        update(name, log=True, period=None)
    for name, period in periods.items():
        if name in logs:
            raise InputError(f"The column {name} cannot be both periodic and a logarithm.")
        update(name, lower=None, upper=None, period=period or _full_turn(table, name, metadata))
    return metadata, assumed


def convention_notes(periodic: list[str]) -> list[str]:
    note = (
        f"Taken to be periodic, as is usual for these names: {listed(periodic)}. "
        "Giving a column bounds switches that off."
    )
    return [note] * bool(periodic)


def _support_of_prior(table: Table) -> dict[str, tuple[float | None, float | None]]:
    """A prior that is stated as a distribution bounds its parameter."""
    support = {}
    for own, quantile in table.prior.marginals.items() if table.prior else ():
        name = table.prior.names.get(own, own) if table.prior else own
        if callable(quantile) and name in table.columns and name not in table.rescaled:
            with suppress(TypeError, ValueError, ArithmeticError), np.errstate(all="ignore"):
                lower, upper = map(as_bound, quantile(np.array([0.0, 1.0])))
                support[name] = lower, upper
    return {name: ends for name, ends in support.items() if ends != (None, None)}


def _conventions(table: Table) -> dict[str, ColumnMetadata]:
    usual = {}
    waves = has_gravitational_wave_names(table.columns)
    for name in filter(lambda name: is_numeric(table.columns[name]), table.columns):
        if (
            _LONGITUDE.fullmatch(name)
            and table.metadata.get(name, ColumnMetadata()).unit in _DEGREES
        ):
            # A field that spans less than half the sky cannot straddle the seam.
            if table.columns[name].max() - table.columns[name].min() > 180:
                usual[name] = ColumnMetadata(period=360.0)
        elif waves:
            for pattern, metadata in _GRAVITATIONAL_WAVE_FACTS.items():
                if re.fullmatch(pattern, name):
                    usual[name] = metadata
        may_wrap = name not in usual and (_ANGLE.fullmatch(name) or _LONGITUDE.fullmatch(name))
        if may_wrap and (period := _turn_cut_through_a_peak(name, numbers(table.columns[name]))):
            usual[name] = ColumnMetadata(period=period)
    return usual


def _turn_cut_through_a_peak(name: str, values: Floats) -> float | None:
    """The period of an angle whose two ends are one turn apart and both crowded, and so would
    pass for two modes."""
    values = values[np.isfinite(values)]
    if not values.size or (np.ptp(values) <= 1 and is_whole(values)):
        return None
    low, high = float(values.min()), float(values.max())
    for turn in (_TURN, 360.0, *[1.0] * ("phase" in name.lower())):
        starts_a_turn = min(abs(low), abs(low + turn / 2)) < 0.02 * turn
        if starts_a_turn and 0.98 * turn < high - low < 1.0001 * turn:
            counts = np.histogram(values, 10)[0]
            ends, emptiest = min(counts[0], counts[-1]), counts.min()
            return turn if ends - emptiest > 3 * math.sqrt(ends + emptiest) else None
    return None


def _as_far_as_true(table: Table, name: str, metadata: ColumnMetadata) -> ColumnMetadata:
    """A bound or period that the rows contradict is forgotten; the rows are not."""
    limited = (metadata.lower, metadata.upper, metadata.period) != (None, None, None)
    if not limited or not is_numeric(table.columns[name]):
        return ColumnMetadata(metadata.label, metadata.unit)
    values = numbers(table.columns[name])
    finite = values[np.isfinite(values)]
    low, high = float(finite.min(initial=np.inf)), float(finite.max(initial=-np.inf))
    # Text files round their values, and so can step just past a bound.
    slack = 1e-4 * (high - low)
    lower, upper, period = metadata.lower, metadata.upper, metadata.period
    return replace(
        metadata,
        lower=min(lower, low) if lower is not None and low >= lower - slack else None,
        upper=max(upper, high) if upper is not None and high <= upper + slack else None,
        period=period if period and high - low <= period + slack else None,
    )


def _full_turn(table: Table, name: str, metadata: dict[str, ColumnMetadata]) -> float:
    if metadata.get(name, ColumnMetadata()).unit in _DEGREES:
        return 360.0
    if table.columns[name].abs().max() > 2 * _TURN:
        raise InputError(
            f"The values of {name} do not look like radians. Give its period, as in "
            f"'periodic: {{{name}: 360}}'."
        )
    return _TURN
