"""The quantity that a parameter's name stands for, where samplers spell it differently."""

import re
from collections import Counter

from phystour.core.dataset import ColumnMetadata
from phystour.read.columns import gravitational_waves as waves
from phystour.read.samplers.chain_names import name_from_label
from phystour.read.table import Table, is_numeric

_COSMOSIS = "cosmological_parameters--"
_HUBBLE, _REDUCED_HUBBLE = "cosmology: H0", "cosmology: h"

# As CosmoMC, CAMB and CLASS spell each, where case matters; then CosmoSIS, where it does not.
# CLASS's omega_x is Omega_x h², and CosmoSIS's is Omega_x.
_TELLING_COSMOLOGY = (
    ("omegabh2 ombh2 Omega_bh2 Omega_b_h2", "ombh2 omega_b_h2"),
    ("omegach2 omch2 omega_cdm Omega_ch2 Omega_c_h2", "omch2 omega_c_h2"),
    ("omegamh2 ommh2 Omega_mh2 Omega_m_h2", "ommh2 omega_m_h2"),
    ("omegam Omega_m Omegam Omega_M OmegaM Om0", "omega_m"),
    ("omegab Omega_b Omegab Ob0", "omega_b"),
    ("omegac Omega_c Omega_cdm", "omega_c"),
    ("omegal Omega_Lambda Omega_L", "omega_lambda"),
    ("omegak omk Omega_k Omega_K", "omega_k"),
    ("sigma8 sigma_8", "sigma_8"),
    ("S8 S_8", "s_8 s8"),
    ("H0 H_0", "hubble"),
    ("ns n_s", "n_s"),
    ("logA ln10^{10}A_s ln10^10A_s ln_A_s_1e10", "log1e10as"),
)
_COSMOLOGY = (
    *_TELLING_COSMOLOGY,
    ("h", "h0"),
    ("As A_s", "a_s"),
    ("tau tau_reio", "tau"),
    ("zrei zre z_reio", ""),
    ("theta_MC_100", ""),
    ("100*theta_s 100theta_s theta_s_100", ""),
    ("yhe YHe", "yhe"),
    ("nnu N_eff Neff", "nnu"),
    ("mnu", "mnu"),
    ("nrun alpha_s", "n_run"),
    ("w w0 w_0 w0_fld", "w"),
    ("wa w_a wa_fld", "wa"),
)
_BODIES = (
    *(waves.DETECTOR_MASSES, waves.SOURCE_MASSES, waves.ALIGNED_SPINS, waves.SPINS),
    *(waves.TILTS, waves.COSINES_OF_TILTS, waves.DEFORMABILITIES),
)
_MERGER = (
    *(tuple(name.format(body) for name in names) for names in _BODIES for body in (1, 2)),
    *(waves.CHIRP_MASS, waves.SOURCE_CHIRP_MASS, waves.MASS_RATIO),
    *(waves.EFFECTIVE_SPIN, waves.EFFECTIVE_DEFORMABILITY),
    ("luminosity_distance", "luminosity_distance_Mpc", "distance", "dist"),
    ("symmetric_mass_ratio", "eta"),
    ("total_mass", "mtotal"),
    ("total_mass_source", "mtotal_source"),
    ("ra", "right_ascension"),
    ("dec", "declination"),
)


def quantities(table: Table) -> dict[str, str]:
    """Column → a key that it shares only with other tables' columns of the same quantity."""
    names = [
        name
        for name, column in table.columns.items()
        if is_numeric(column) and table.roles.get(name, "coordinate") == "coordinate"
    ]
    # Underscores mean nothing, except in omegam and omega_m.
    keys = {name: name if name.startswith("omega") else name.replace("_", "") for name in names}
    if any(_cosmological(name, _TELLING_COSMOLOGY) for name in names):
        keys |= {name: key for name in names if (key := _in_cosmology(name, table))}
    if waves.describes_one_merger(table):
        keys |= {name: key for name in names if (key := _in_merger(name, table))}
    if _HUBBLE not in keys.values():
        keys |= {name: _HUBBLE for name, key in keys.items() if key == _REDUCED_HUBBLE}
    keys |= table.meanings
    counts = Counter(keys.values())
    return {name: key for name, key in keys.items() if counts[key] == 1}


def stored_scale(table: Table, name: str) -> float:
    """The column over its quantity: h is H0 / 100, and MontePython's labels start with a factor."""
    if name in table.rescaled:
        return table.rescaled[name][1]
    unit = 0.01 if _cosmological(name, _COSMOLOGY) == _REDUCED_HUBBLE else 1.0
    label = table.metadata.get(name, ColumnMetadata()).label or ""
    found = re.match(r"\$(?:10\^\{[-+]?(\d{1,2})\}|(10+)~)", label)
    if not (found and table.format.startswith("MontePython")):
        return unit
    return unit * (10.0 ** int(found[1]) if found[1] else float(found[2]))


def _cosmological(name: str, spellings: tuple[tuple[str, str], ...]) -> str | None:
    is_cosmosis = name.lower().startswith(_COSMOSIS)
    plain = name.lower().removeprefix(_COSMOSIS) if is_cosmosis else name
    found = (one[0].split()[0] for one in spellings if plain in one[is_cosmosis].split())
    return next((f"cosmology: {first}" for first in found), None)


def _in_cosmology(name: str, table: Table) -> str | None:
    label = table.metadata.get(name, ColumnMetadata()).label or ""
    if name == "theta" and "MC" in label:
        name = "theta_MC_100"
    if table.format.startswith("MontePython") and (meant := name_from_label(name, label)):
        name = re.sub(r"^10\^\d+ ", "", meant).replace(" ", "")
    # Alone, these may be CLASS's or a lower-case Omega; CLASS's omega_cdm beside them decides.
    is_class = "omega_cdm" in table.columns or table.format.startswith("MontePython")
    if is_class and name in ("omega_b", "omega_m"):
        name = f"{name.replace('_', '')}h2"
    return _cosmological(name, _COSMOLOGY)


def _in_merger(name: str, table: Table) -> str | None:
    # LALInference's m1 is in the detector's frame, but other tables' m1 may be in the source's.
    if name in ("m1", "m2") and {"logl", f"{name}_source"} & table.columns.keys():
        name = f"mass_{name[1]}"
    if name in waves.MASS_RATIO and table.columns[name].max() > 1:
        return None
    return next((f"merger: {names[0]}" for names in _MERGER if name in names), None)
