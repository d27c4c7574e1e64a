"""The names of GWTC-1, LALInference, bilby and PESummary, and the combinations that the signal
of a merger measures best."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.core.dataset import ColumnMetadata
from phystour.core.wording import listed
from phystour.read.table import Table, is_numeric, numbers

_TELLING_NAME = re.compile(
    r"(cos_?)?(theta_jn|tilt_?[12])|phi_jl|phi_?12|chi_eff|chi_p|psi|luminosity_distance.*"
)
_MIN_TELLING_NAMES = 3
_ERROR_BAR = re.compile(r".*_(lower|upper|low|high|err|error|plus|minus)")
# A chirp mass that is this much narrower than the masses was measured as such.
_MIN_CHIRP_MASS_GAIN = 10

# In these names, {} stands for the number of the body.
DETECTOR_MASSES = ("mass_{}", "m{}_detector_frame_Msun", "m{}_detector_frame", "m{}_detector")
SOURCE_MASSES = ("mass_{}_source", "m{}_source_frame_Msun", "m{}_source_frame", "m{}_source")
ALIGNED_SPINS = ("spin_{}z", "chi_{}", "a{}z", "spin{}z")
SPINS = ("a_{}", "a{}", "spin{}")
TILTS = ("tilt_{}", "tilt{}")
COSINES_OF_TILTS = ("cos_tilt_{}", "costilt{}")
DEFORMABILITIES = ("lambda_{}", "lambda{}", "Lambda{}", "Lambda_{}")
CHIRP_MASS: tuple[str, ...] = ("chirp_mass", "mc", "mchirp", "chirpmass", "Mc")
SOURCE_CHIRP_MASS = ("chirp_mass_source", "mc_source", "mchirp_source")
MASS_RATIO = ("q", "mass_ratio")
EFFECTIVE_SPIN = ("chi_eff", "chieff")
EFFECTIVE_DEFORMABILITY = ("lambda_tilde", "lambdat", "lam_tilde", "LambdaTilde", "Lambda_tilde")


@dataclass(frozen=True)
class _Combination:
    names: tuple[str, ...]
    """It is added under the first, unless it is there under any."""
    formula: Callable[..., Floats]
    inputs: tuple[str, ...]
    metadata: ColumnMetadata


def has_gravitational_wave_names(names: Iterable[str]) -> bool:
    return sum(bool(_TELLING_NAME.fullmatch(name)) for name in names) >= _MIN_TELLING_NAMES


def describes_one_merger(table: Table) -> bool:
    """A catalogue of mergers has the same names, but error bars beside them."""
    if any(map(_ERROR_BAR.fullmatch, table.columns)):
        return False
    if has_gravitational_wave_names(table.columns):
        return True
    names = [name for name, column in table.columns.items() if is_numeric(column)]
    if not (masses := _pair(names, *DETECTOR_MASSES, *SOURCE_MASSES, "m{}")):
        return False
    first, second = (table.columns[name] for name in masses)
    with np.errstate(all="ignore"):
        chirp = pd.Series(_chirp_mass(numbers(first), numbers(second)))
        spreads = [one.std() / one.mean() for one in (chirp, first, second)]
    return bool(_MIN_CHIRP_MASS_GAIN * spreads[0] < min(spreads[1:]))


def with_combinations(
    table: Table, hidden: Collection[str], taken: Collection[str], wanted: Callable[[str], bool]
) -> Table:
    """Nothing is made from a `hidden` column, or made again if one of `taken` names it."""
    names = [name for name, one in table.columns.items() if is_numeric(one) and name not in hidden]
    added = []
    for one in _combinations(names, has_gravitational_wave_names(table.columns)):
        name = one.names[0]
        if {*table.columns, *taken}.isdisjoint(one.names) and wanted(name):
            with np.errstate(all="ignore"):
                values = one.formula(*(numbers(table.columns[part]) for part in one.inputs))
            table = replace(
                table.adding(name, values, "coordinate"),
                metadata=table.metadata | {name: one.metadata},
                parameter_roles=table.parameter_roles | {name: "derived"},
            )
            added.append(name)
    note = f"Derived from the masses, spins and tides: {listed(added)}."
    return table.noting(f"{note} 'columns.drop' leaves a column out.") if added else table


def _combinations(names: list[str], is_certain: bool) -> list[_Combination]:
    # Without the field's other names, m1 and mass_1 may be any masses.
    detector = _pair(names, *((*DETECTOR_MASSES, "m{}") if is_certain else DETECTOR_MASSES[1:]))
    source = _pair(names, *SOURCE_MASSES)
    if not (masses := detector or source):
        return []
    if detector:
        chirp, shown = CHIRP_MASS, ColumnMetadata(r"$\mathcal{M}$", r"$M_\odot$", lower=0.0)
    else:
        chirp = SOURCE_CHIRP_MASS
        shown = ColumnMetadata(r"$\mathcal{M}_\mathrm{source}$", r"$M_\odot$", lower=0.0)
    found = [
        _Combination(chirp, _chirp_mass, masses, shown),
        _Combination(MASS_RATIO, _mass_ratio, masses, ColumnMetadata("$q$", None, 0.0, 1.0)),
    ]
    shown = ColumnMetadata(r"$\chi_\mathrm{eff}$", None, -1.0, 1.0)
    spins = _pair(names, *SPINS)
    if aligned := _pair(names, *ALIGNED_SPINS):
        found.append(_Combination(EFFECTIVE_SPIN, _effective_spin, masses + aligned, shown))
    elif spins and (cosines := _pair(names, *COSINES_OF_TILTS)):
        found.append(_Combination(EFFECTIVE_SPIN, _by_cosines, masses + spins + cosines, shown))
    elif spins and (tilts := _pair(names, *TILTS)):
        found.append(_Combination(EFFECTIVE_SPIN, _by_tilts, masses + spins + tilts, shown))
    if tides := _pair(names, *DEFORMABILITIES):
        shown = ColumnMetadata(r"$\tilde\Lambda$", lower=0.0)
        found.append(_Combination(EFFECTIVE_DEFORMABILITY, _lambda_tilde, masses + tides, shown))
    return found


def _pair(names: Collection[str], *patterns: str) -> tuple[str, ...]:
    pairs = ((pattern.format(1), pattern.format(2)) for pattern in patterns)
    return next((pair for pair in pairs if all(name in names for name in pair)), ())


def _chirp_mass(m1: Floats, m2: Floats) -> Floats:
    return (m1 * m2) ** 0.6 / (m1 + m2) ** 0.2


def _mass_ratio(m1: Floats, m2: Floats) -> Floats:
    return np.minimum(m1, m2) / np.maximum(m1, m2)


def _effective_spin(m1: Floats, m2: Floats, z1: Floats, z2: Floats) -> Floats:
    return (m1 * z1 + m2 * z2) / (m1 + m2)


def _by_cosines(m1: Floats, m2: Floats, a1: Floats, a2: Floats, c1: Floats, c2: Floats) -> Floats:
    return _effective_spin(m1, m2, a1 * c1, a2 * c2)


def _by_tilts(m1: Floats, m2: Floats, a1: Floats, a2: Floats, t1: Floats, t2: Floats) -> Floats:
    return _by_cosines(m1, m2, a1, a2, np.cos(t1), np.cos(t2))


def _lambda_tilde(m1: Floats, m2: Floats, l1: Floats, l2: Floats) -> Floats:
    """Favata, arXiv:1310.8288."""
    return 16 / 13 * ((m1 + 12 * m2) * m1**4 * l1 + (m2 + 12 * m1) * m2**4 * l2) / (m1 + m2) ** 5
