"""The planes that the player writes. Each is a key of its own, so that it can be pasted at the end
of any config, whatever its indentation and whatever planes it has already."""

from typing import Any

from phystour.core.errors import InputError, unknown_name
from phystour.settings.base import Settings
from phystour.settings.tours import Plane
from phystour.settings.validation import validate

PREFIX = "plane "


class PastedPlane(Settings):
    dataset: str
    """The dataset whose `planes` it joins."""
    columns: Plane
    """`{column: [a, b]}`."""


def with_pasted_planes(config: dict[Any, Any]) -> dict[Any, Any]:
    """With each of them among its dataset's `planes`. One pasted under a dataset counts too."""
    if not isinstance(config.get("datasets"), dict):
        return config
    pasted: dict[str, Any] = {}
    config = _moving_planes(config, pasted)
    datasets = {key: _moving_planes(one, pasted) for key, one in config["datasets"].items()}
    keys = {str(key): key for key in datasets}
    for name, given in pasted.items():
        try:
            plane = validate(PastedPlane, given)
        except InputError:
            raise ValueError(
                f"'{PREFIX}{name}' needs a 'dataset', and two numbers for each of its 'columns'."
            ) from None
        if plane.dataset not in keys:
            raise ValueError(str(unknown_name("dataset", plane.dataset, list(keys))))
        dataset = datasets[keys[plane.dataset]]
        dataset = dataset if isinstance(dataset, dict) else {"source": dataset}
        if isinstance(planes := dataset.get("planes", {}), dict):
            if name in planes:
                raise ValueError(f"The dataset {plane.dataset} has two planes called '{name}'.")
            datasets[keys[plane.dataset]] = dataset | {"planes": planes | {name: plane.columns}}
    return config | {"datasets": datasets}


def _moving_planes(given: Any, pasted: dict[str, Any]) -> Any:
    """What is left of it."""
    if not isinstance(given, dict):
        return given
    found = [key for key in given if str(key).startswith(PREFIX)]
    pasted |= {key.removeprefix(PREFIX): given[key] for key in found}
    return {key: one for key, one in given.items() if key not in found}
