"""Which column holds an origin's weights, and whether they can be used."""

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.errors import InputError
from phystour.core.wording import listed
from phystour.read.columns.guesses import WEIGHT, is_log_weight, plain_name
from phystour.read.columns.roles import Roles
from phystour.read.samplers.dead_points import check_are_no_dead_points
from phystour.read.table import Columns, SettingNeeded, Table, is_numeric, numbers
from phystour.settings.reading import ReadSettings


def weight_column(
    columns: Columns, about: Table, roles: Roles, settings: ReadSettings
) -> str | None:
    if settings.weight is not None:
        return settings.weight or None
    if about.weight:
        return about.weight
    named = [
        name
        for name in roles.having("weight")
        if roles.found[name] is WEIGHT and columns[name].notna().any()
    ]
    exact = [name for name in named if plain_name(name) in ("weight", "weights")]
    if len(exact or named) > 1:
        raise SettingNeeded(
            f"The weights could be {listed(exact or named)}. Pick one with the setting 'weight', "
            "or set it to false.",
            "weight",
            named[0],
        )
    dropped = any(roles.found[name] is WEIGHT for name in roles.dropped)
    weight = next(iter(exact or named), None)
    weighted = weight is not None and columns[weight].nunique() > 1
    if not (weighted or dropped or about.chain or settings.chain):
        parameters = sum(guess.role == "coordinate" for guess in roles.found.values())
        check_are_no_dead_points(columns, parameters)
    return weight


def read_weights(columns: Columns, name: str) -> Floats:
    if not is_numeric(columns[name]):
        raise InputError(f"The weights in the column {name} are not all numbers.")
    weights = numbers(columns[name])
    if is_log_weight(name):
        weights = np.exp(weights - np.max(weights[np.isfinite(weights)], initial=-np.inf))
    return weights


def check_weights(weights: Floats, rows: np.ndarray, name: str) -> None:
    """Only the rows that are analysed need sound weights, so `where` can remove the others."""
    for cause, bad in (("not finite", ~np.isfinite(weights)), ("negative", weights < 0)):
        if (found := np.flatnonzero(bad & rows)).size:
            raise InputError(
                f"{found.size:,} of the weights in the column {name} are {cause}; the first is "
                f"{weights[found[0]]:g}, in row {found[0] + 1}. Weights must be finite and not "
                "negative. Name another column in 'weight', or set it to false."
            )
    if rows.any() and not np.any(weights[rows] > 0):
        raise InputError(f"Every weight in the column {name} is zero.")
