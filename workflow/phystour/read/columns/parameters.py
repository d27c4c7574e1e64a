"""Which coordinates are derived from others, nuisance parameters, or a scan's observables."""

import re
from collections.abc import Collection
from itertools import dropwhile

from phystour.read.columns.selection import expand_keys
from phystour.read.table import Table
from phystour.settings.reading import ReadSettings
from phystour.settings.syntax import parse

_NUISANCE = re.compile(
    "|".join(
        (
            # Planck, as CosmoMC spells it and as MontePython and Cobaya do.
            r"calPlanck|cal[012]|cal[TE]E|acib\d+|ncib|xi_sz_cib|asz\d+|aksz|aps\d+(?:_?\d+)?",
            r"kgal\d+|galf[TE]E\w*|A_planck|A_cib_\d+|cib_index|A_sz|ksz_norm|ps_A_\d+_\d+",
            r"gal545_A_\w+|galf_[TE]E_\w+|calib_\d+[TP]|A_pol|A_(?:cnoise|sbpx)_\w+",
            # DES, and the supernovae of JLA.
            r"DES_(?:Dz[LS]\d|[bm]\d|AIA|alphaIA|z0(?:IA|AI))|(?:alpha|beta)_(?:JLA|jla)",
            # CosmoSIS's sections for systematics.
            r"(?i:\w*(?:bias|calibration|photoz|nz_shift|intrinsic_alignment|nuisance)\w*--.+)",
            r"(?i:(?:planck|mag_alpha_lens|supernova_params|ia_parameters)--.+)",
            # A gravitational-wave detector's calibration, in bilby and LALInference.
            r"recalib_\w+|\w+_spcal_\w+|time_jitter",
        )
    )
)
_CLASS_OUTPUT = re.compile(
    r"[Oo]mega\w+|(z|tau|rs|da|ra)_\w+|H0|h|YHe|A_s|sigma8|S8|age|100.?theta_\w+"
)


def parameter_roles(
    table: Table,
    settings: ReadSettings,
    coordinates: Collection[str],
    is_posterior: bool,
    axes: Collection[str] = (),
) -> dict[str, str]:
    """`coordinate`, `derived`, `nuisance` or `observable` for each of the coordinates. Beside
    the `axes` of a grid, every column is an observable."""
    found: dict[str, str] = {}
    if is_posterior:
        found = {name: "nuisance" for name in coordinates if _NUISANCE.fullmatch(name)}
        # CosmoMC's name for the correlation of two of Planck's foregrounds.
        found |= {"xi": "nuisance"} if "acib217" in found else {}
        if table.format.startswith("MontePython") and not table.parameter_roles:
            # It writes the model's parameters, then the likelihoods', then the derived ones.
            later = dropwhile(lambda name: name not in found, table.columns)
            found = dict.fromkeys(filter(_CLASS_OUTPUT.fullmatch, later), "derived") | found
        found = table.parameter_roles | found
    stated = expand_keys(settings.columns.roles, table.columns)
    if axes:
        found = {name: "observable" for name in table.columns if name not in axes}
    for name, formula in settings.derive.items():
        found.pop(name, None)
        if any((found | stated).get(one) == "observable" for one in parse(formula).columns):
            found[name] = "observable"
        # One that stands in for a column that is left out is as free as that was.
        elif all(one in coordinates for one in parse(formula).columns):
            found[name] = "derived"
    found |= stated
    return {
        name: found[name]
        if found.get(name) in ("derived", "nuisance", "observable")
        else "coordinate"
        for name in coordinates
    }
