"""A user's own function as an index."""

import inspect
import pkgutil
from collections.abc import Callable

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.errors import InputError
from phystour.projection.indexes.index import Index

_MAX_COPIES = 100_000


def import_index(name: str) -> Index:
    """The function named as `module:function`."""
    try:
        function = pkgutil.resolve_name(name)
    except Exception as error:
        raise InputError(f"Cannot load the index '{name}': {error!r}") from None
    if not callable(function):
        raise InputError(f"The index '{name}' is not a function.")
    return custom_index(function, name)


def custom_index(function: Callable[..., float], name: str) -> Index:
    """Called as function(xy), with `weights=` and `groups=` if it names them. High is interesting.

    A function without `weights` is given rows resampled in proportion to their weights. One whose
    `groups` has no default is an index of groups, and only that kind gets them in a search.
    """
    parameters = inspect.signature(function).parameters

    def call(xy: Floats, weights: Floats, groups: Ints | None) -> float:
        rows = np.arange(len(xy)) if "weights" in parameters else _resampled(weights)
        offered = {"weights": weights[rows], "groups": None if groups is None else groups[rows]}
        try:
            taken = {key: value for key, value in offered.items() if key in parameters}
            value = float(function(xy[rows], **taken))
        except Exception as error:
            raise InputError(f"The index '{name}' failed: {error!r}") from error
        if not np.isfinite(value):
            raise InputError(f"The index '{name}' returned {value}; it must be a finite number.")
        return value

    needs_groups = (
        "groups" in parameters and parameters["groups"].default is inspect.Parameter.empty
    )
    return Index(
        name, call, needs_groups=needs_groups, bounded=False, cheapness=3, thread_safe=False
    )


def _resampled(weights: Floats) -> Ints:
    """Whole weights become copies; others are resampled systematically, the same way each time."""
    rows = len(weights)
    if (weights == np.rint(weights)).all() and weights.sum() <= max(rows, _MAX_COPIES):
        return np.repeat(np.arange(rows), weights.astype(np.int64))
    return np.searchsorted(
        np.cumsum(moments.normalised_weights(weights)), (np.arange(rows) + 0.5) / rows
    )
