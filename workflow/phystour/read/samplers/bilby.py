"""Labels and bounds from bilby's priors. The modules and classes that they name are ignored."""

import json
import re
from dataclasses import replace
from typing import Any

from phystour.core.dataset import ColumnMetadata
from phystour.read.priors.bilby import bilby_prior
from phystour.read.samplers.chain_names import ranged
from phystour.read.table import Table, is_numeric

_KEYWORD = re.compile(r"(\w+)=(?:'([^']*)'|([^,()]+))")


def as_bilby_result(table: Table, priors: Any, sampled: list[str]) -> Table:
    """`priors` is a dict of dicts or of reprs, or the same as JSON text."""
    if isinstance(priors, str | bytes):
        priors = json.loads(priors) if priors[:1] in ("{", b"{") else {}
    metadata = {
        name: _metadata(prior)
        for name, prior in (priors.items() if isinstance(priors, dict) else ())
        if name in table.columns
    }
    roles = {
        name: "coordinate"
        for name, column in table.columns.items()
        if name in sampled and is_numeric(column)
    }
    derived = {name: "derived" for name in table.columns if sampled and name not in sampled}
    table = replace(table, parameter_roles=derived, prior=bilby_prior(priors))
    return replace(
        table, format="bilby result", provenance="posterior", metadata=metadata, roles=roles
    )


def _metadata(prior: Any) -> ColumnMetadata:
    if isinstance(prior, dict):
        keywords = prior.get("kwargs", {})
    else:
        found = _KEYWORD.findall(str(prior).replace("\\\\", "\\"))
        keywords = {key: quoted or bare for key, quoted, bare in found if bare != "None"}
    label, unit = (keywords.get(key) for key in ("latex_label", "unit"))
    metadata = ColumnMetadata(str(label) if label else None, str(unit) if unit else None)
    periodic = keywords.get("boundary") == "periodic"
    return ranged(metadata, keywords.get("minimum"), keywords.get("maximum"), periodic)
