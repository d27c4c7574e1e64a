"""What kind of table the sources hold. It decides which questions are asked of them."""

import re
from collections.abc import Collection

from phystour.core.names import TableKind
from phystour.read.columns.gravitational_waves import describes_one_merger
from phystour.read.columns.guesses import CHAIN, plain_name
from phystour.read.table import Table, is_numeric
from phystour.settings.reading import ReadSettings

# These also store samples that are neither chains nor nested.
_SAMPLERS_FORMATS = ("anesthetic", "CosmoSIS")
# A likelihood or χ² alone may be a scan's, or that of each object in a catalogue.
_LOG_POSTERIOR = re.compile(r"(minus|neg)?_?(log|ln)_?(post|posterior|prior)|lp__")


def kind_of(tables: Collection[Table], settings: ReadSettings) -> TableKind:
    if settings.kind:
        return settings.kind
    declared = settings.prior or settings.chain or settings.burn_in
    if declared or settings.weight_kind == "chain" or any(map(_is_posterior, tables)):
        return "posterior"
    return "table"


def _is_posterior(table: Table) -> bool:
    if table.provenance != "table" or table.chain or table.format.startswith(_SAMPLERS_FORMATS):
        return True
    names = (plain_name(name) for name, column in table.columns.items() if is_numeric(column))
    sampled = any(CHAIN.fullmatch(name) or _LOG_POSTERIOR.fullmatch(name) for name in names)
    return sampled or describes_one_merger(table)
