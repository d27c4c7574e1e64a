"""The columns that say how well, and how, objects were measured."""

import re
from collections.abc import Collection

from phystour.core.names import TableKind
from phystour.read.columns.error_names import NamedErrors, named_errors, unclear_errors
from phystour.read.columns.guesses import BY_ROLE, COORDINATE, Guess, plain_name
from phystour.read.table import Table

_BOOKKEEPING = re.compile(
    "|".join(
        (
            r".*flags?|(.*_)?(qual|quality|snr|s_?n_ratio|gof|ndof|dof|exptime|airmass|seeing)(_.*)?",
            r"(.*_)?(n|nb|num)_?(good_|bad_)?(obs|epochs?|transits|visits|exp|det)(_.*)?",
            r"(ref_)?epoch|disc(overy)?_?year|plate|fiber|camcol|rerun|healpix\d*|htm\d*",
            # Gaia's diagnostics of its fits. The excess noise is also a star's own wobble.
            r"astrometric_(?!excess_noise).*|(ipd|rv_template|mean_varpi)_.*",
            r"ruwe|.*_over_error|.*_excess_factor",
            r"(.*_)?matched_(observations|transits)|(.*_)?visibility_periods_used|.*_transits",
            # Error ellipses, and the statistics of detection and association.
            r"conf_\d+_.*|err_?(maj|min|pa|ang)|signif(_.*)?|(sqrt_)?ts_.*|npred|(assoc|hep)_prob.*",
        )
    )
)


def measured(guesses: dict[str, Guess]) -> list[str]:
    return [name for name, one in guesses.items() if one.role in ("coordinate", "error")]


def measurement_roles(
    table: Table, guesses: dict[str, Guess], kind: TableKind, derived: Collection[str]
) -> tuple[dict[str, Guess], NamedErrors]:
    """The roles that replace `coordinate`. Posteriors and plain tables have none."""
    if kind in ("posterior", "table"):
        return {}, NamedErrors()
    errors = named_errors(table, measured(guesses))
    roles = {name: Guess("error", reason, firm=False) for name, reason in errors.reasons.items()}
    rest = [n for n, guess in guesses.items() if guess is COORDINATE and n not in roles]
    if kind == "catalogue":
        read = [name for name in rest if name not in derived and name not in errors.of]
        aside = {name: BY_ROLE["error"] for name in unclear_errors(rest) if name in read}
        records = (name for name in read if _BOOKKEEPING.fullmatch(plain_name(name)))
        aside |= dict.fromkeys(records, BY_ROLE["bookkeeping"])
        # A table of nothing else is about them.
        roles |= aside if len(aside) < len(rest) else {}
    return roles, errors
