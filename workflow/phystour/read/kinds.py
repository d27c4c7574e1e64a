"""What kind of table the sources hold. It decides which questions are asked of them."""

import re
from collections.abc import Collection

from phystour.core.names import TableKind
from phystour.read.columns.catalogues import measured
from phystour.read.columns.error_names import LATITUDE, LONGITUDE, named_errors
from phystour.read.columns.gravitational_waves import describes_one_merger
from phystour.read.columns.grids import grid_axes
from phystour.read.columns.guesses import CHAIN, WEIGHT, Guess, guess_roles, plain_name
from phystour.read.columns.scans import curve_axis, random_axes
from phystour.read.columns.shifts import holds_shifts
from phystour.read.rows.rejections import has_rejected_steps
from phystour.read.table import Table, is_numeric
from phystour.settings.reading import ReadSettings

# These also store samples that are neither chains nor nested.
_SAMPLERS_FORMATS = ("anesthetic", "CosmoSIS")
_ARCHIVES_FORMATS = ("FITS", "VOTable", "ECSV", "IPAC", "CDS", "VizieR", "SExtractor", "astropy")
# A likelihood or χ² alone may be a scan's, or that of each object in a catalogue.
_LOG_POSTERIOR = re.compile(r"(minus|neg)?_?(log|ln)_?(post|posterior|prior)|lp__")
# emcee's name for the log-posterior.
_LOG_PROBABILITY = re.compile(r"(log|ln)_?prob(ability)?")


def kind_of(tables: Collection[Table], settings: ReadSettings) -> TableKind:
    if settings.kind:
        return settings.kind
    declared = settings.prior or settings.chain or settings.burn_in
    if declared or settings.weight_kind == "chain" or any(map(_is_from_a_sampler, tables)):
        return "posterior"
    kinds = {_kind_of_rows(table, settings) for table in tables}
    if "posterior" in kinds:
        return "posterior"
    if "observable" in settings.columns.roles.values() or kinds == {"scan"}:
        return "scan"
    if "catalogue" in kinds or settings.columns.errors:
        return "catalogue"
    return "residuals" if kinds == {"residuals"} else "table"


def _is_from_a_sampler(table: Table) -> bool:
    if table.provenance != "table" or table.chain or table.format.startswith(_SAMPLERS_FORMATS):
        return True
    return _has_number(table, CHAIN) or describes_one_merger(table)


def _kind_of_rows(table: Table, settings: ReadSettings) -> TableKind:
    """The surer signs come first."""
    columns, guesses = table.columns, guess_roles(table)
    # Weights give the points of a scan a density.
    is_weighted = settings.weight or (settings.weight is None and WEIGHT in guesses.values())
    if not is_weighted and (grid_axes(columns, guesses) or random_axes(columns, guesses)):
        return "scan"
    if _has_number(table, _LOG_POSTERIOR):
        return "posterior"
    may_be_samples = settings.chain is None and "observable" not in settings.columns.roles.values()
    if may_be_samples and has_rejected_steps(columns, guesses):
        return "posterior"
    if _is_catalogue(table, guesses):
        return "catalogue"
    if may_be_samples and _has_number(table, _LOG_PROBABILITY):
        return "posterior"
    if holds_shifts(columns, guesses):
        return "residuals"
    return "scan" if not is_weighted and curve_axis(columns, guesses) else "table"


def _is_catalogue(table: Table, guesses: dict[str, Guess]) -> bool:
    if table.format.startswith(_ARCHIVES_FORMATS) or named_errors(table, measured(guesses)).reasons:
        return True
    names = list(map(plain_name, table.columns))
    return all(any(map(angle.fullmatch, names)) for angle in (LONGITUDE, LATITUDE))


def _has_number(table: Table, named: re.Pattern[str]) -> bool:
    return any(
        named.fullmatch(plain_name(n)) and is_numeric(one) for n, one in table.columns.items()
    )
