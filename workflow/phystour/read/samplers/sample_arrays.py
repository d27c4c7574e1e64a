"""Samples that are saved as named arrays: walkers' steps, or a matrix beside its weights."""

import re
from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from phystour.core.wording import counted
from phystour.read.columns.guesses import is_weight, log_likelihood_sign, plain_name
from phystour.read.formats.arrays import from_array
from phystour.read.table import Request, SettingNeeded, Table

Shapes = Mapping[str, tuple[int, ...]]

_SAMPLES = re.compile(r"(.*[/_])?(chains?|samples|points|draws|positions)")
_SHORT_NAMES = re.compile(r"((log|ln)_?)?(w|ws|wts?)|(log|ln)_?ps?")
_TEMPERATURES = re.compile(r"(.*/)?(betas?|temps|temperatures)")
_STEPS_COMPARED = 200


def holds_samples(name: str) -> bool:
    return _SAMPLES.fullmatch(name.lower()) is not None


def companions(name: str, shapes: Shapes) -> list[str]:
    """The arrays beside one of samples that hold a weight or a likelihood for each."""
    folder = name.rpartition("/")[0]
    return [
        other
        for other, shape in shapes.items()
        if shape
        and shape == shapes[name][:-1]
        and other.rpartition("/")[0] == folder
        and _describes_a_sample(other.rpartition("/")[2])
    ]


def _describes_a_sample(name: str) -> bool:
    short = _SHORT_NAMES.fullmatch(plain_name(name))
    return bool(short or is_weight(name) or log_likelihood_sign(name, ()))


def find_walkers(shapes: Shapes) -> list[str]:
    """Three axes, the last for the parameters; unless another may be for temperatures."""
    if any(map(_TEMPERATURES.fullmatch, shapes)):
        return []
    largest = max(map(prod, shapes.values()), default=0)
    return [
        name
        for name, shape in shapes.items()
        if len(shape) == 3
        and (companions(name, shapes) or (holds_samples(name) and prod(shape) == largest))
    ]


def from_walkers(format_name: str, chain: Any, statistics: Mapping[str, Any]) -> Table:
    """`chain` is steps × walkers × parameters, and each statistic steps × walkers."""
    steps, walkers, parameters = chain.shape
    table = from_array(format_name, chain.reshape(steps * walkers, parameters))
    for name, values in statistics.items():
        role = "weight" if is_weight(name) else "statistic"
        table = table.adding(name, values.reshape(steps * walkers).astype(np.float64), role)
    table = table.adding("walker", np.tile(np.arange(walkers), steps), "chain")
    return replace(table, provenance="raw_chains")


def from_saved_walkers(format_name: str, chain: Any, statistics: Mapping[str, Any]) -> Table:
    """Samplers differ in whether the steps or the walkers come first."""
    if _has_walkers_first(chain):
        chain = chain.swapaxes(0, 1)
        statistics = {name: values.T for name, values in statistics.items()}
    # Room that was allocated for later steps is still zero.
    steps = len(np.trim_zeros(chain.any(axis=(1, 2)), "b"))
    taken = {name: values[:steps] for name, values in statistics.items()}
    walkers, parameters = counted(chain.shape[1], "walker"), counted(chain.shape[2], "parameter")
    shape = f"{counted(steps, 'step')} of {walkers} in {parameters}"
    return from_walkers(format_name, chain[:steps], taken).noting(f"The array is read as {shape}.")


def _has_walkers_first(chain: Any) -> bool:
    """A walker's next step is nearer than the next walker. Failing that, steps are the many."""
    part = np.asarray(chain[:_STEPS_COMPARED, :_STEPS_COMPARED], np.float64)
    part = np.where(part.any(axis=2, keepdims=True), part, np.nan)
    first, second = (np.nanmean(abs(np.diff(part, axis=axis)), axis=(0, 1)) for axis in (0, 1))
    ratio = np.nanmedian(second / first)
    return bool(ratio < 0.8 or (not ratio > 1.25 and chain.shape[0] < chain.shape[1]))


def check_nothing_larger(request: Request, table: Table, shapes: Shapes) -> None:
    """Beside an array of three or more axes, a small table is likely its likelihoods or counters.

    A catalogue with an image for each row is none of those.
    """
    cells = table.rows * len(table.columns)
    for name, shape in shapes.items():
        per_row = shape[:1] == (table.rows,) and table.chosen not in shapes
        if request.table is None and len(shape) > 2 and prod(shape) > cells and not per_row:
            raise SettingNeeded(
                f"Most of {request.name} is {name}, an array of shape {shape}, which may be a "
                "sampler's chains. Save those as steps × walkers × parameters under the name "
                f"chain, or as rows × columns. To read the table {table.chosen} instead, name it "
                "in the setting 'table'.",
                "table",
                table.chosen,
            )
