"""What kind of table the sources hold. It decides which questions are asked of them."""

import re
from collections.abc import Collection

from phystour.core.names import TableKind
from phystour.read.columns.catalogues import measured
from phystour.read.columns.error_names import LATITUDE, LONGITUDE, named_errors
from phystour.read.columns.gravitational_waves import describes_one_merger
from phystour.read.columns.grids import grid_axes
from phystour.read.columns.guesses import CHAIN, WEIGHT, guess_roles, plain_name
from phystour.read.table import Table, is_numeric
from phystour.settings.reading import ReadSettings

# These also store samples that are neither chains nor nested.
_SAMPLERS_FORMATS = ("anesthetic", "CosmoSIS")
_ARCHIVES_FORMATS = ("FITS", "VOTable", "ECSV", "IPAC", "CDS", "VizieR", "SExtractor", "astropy")
# A likelihood or χ² alone may be a scan's, or that of each object in a catalogue.
_LOG_POSTERIOR = re.compile(r"(minus|neg)?_?(log|ln)_?(post|posterior|prior)|lp__")


def kind_of(tables: Collection[Table], settings: ReadSettings) -> TableKind:
    if settings.kind:
        return settings.kind
    declared = settings.prior or settings.chain or settings.burn_in
    if declared or settings.weight_kind == "chain" or any(map(_is_posterior, tables)):
        return "posterior"
    if "observable" in settings.columns.roles.values():
        return "scan"
    kinds = {_kind_of_rows(table, settings) for table in tables}
    if kinds == {"scan"}:
        return "scan"
    return "catalogue" if "catalogue" in kinds or settings.columns.errors else "table"


def _kind_of_rows(table: Table, settings: ReadSettings) -> TableKind:
    guesses = guess_roles(table)
    # Weights give the points of a grid a density.
    is_weighted = settings.weight or (settings.weight is None and WEIGHT in guesses.values())
    if not is_weighted and grid_axes(table.columns, guesses):
        return "scan"
    if table.format.startswith(_ARCHIVES_FORMATS) or named_errors(table, measured(guesses)).reasons:
        return "catalogue"
    names = list(map(plain_name, table.columns))
    is_on_sky = all(any(map(angle.fullmatch, names)) for angle in (LONGITUDE, LATITUDE))
    return "catalogue" if is_on_sky else "table"


def _is_posterior(table: Table) -> bool:
    if table.provenance != "table" or table.chain or table.format.startswith(_SAMPLERS_FORMATS):
        return True
    names = (plain_name(name) for name, column in table.columns.items() if is_numeric(column))
    sampled = any(CHAIN.fullmatch(name) or _LOG_POSTERIOR.fullmatch(name) for name in names)
    return sampled or describes_one_merger(table)
