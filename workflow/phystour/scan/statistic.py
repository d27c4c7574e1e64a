"""The column that says how well each point fits, as a χ²."""

import re
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset

_CHI_SQUARED = re.compile(r"chi\^?2|chisq|χ2|χ²|deviance")
_LOG = re.compile(
    r"(?:delta|d)?(?P<minus>-|minus|neg(?:ative)?|[mn])?(?P<twice>2|two)?(?:delta|d)?"
    r"(?:(?P<nll>nll)|(?:log|ln)(?:l|p)|lp$|ll$)"
)
_PLAIN = re.compile(r"like(lihood)?|posterior")
_WHOLE = re.compile(r"(delta|d)?(chi\^?2|chisq(r|uared?)?|χ2|χ²)|.*(tot(al)?|sum|all|global)")
_NO_FIT = re.compile(r"prior|birth|star|vol|err")
_REDUCED = re.compile(r"^red|red(uced)?$|dof|ndf|nu$")


@dataclass(frozen=True)
class Statistic:
    name: str
    chi2: Floats
    """Up to a constant; not finite where the point has none."""
    is_reduced: bool
    """Divided by an unknown number of degrees of freedom, so it only orders the points."""


def fit_statistics(dataset: Dataset) -> list[Statistic]:
    """The one to use, or several if none of them is known to be the whole."""
    found = [
        one
        for name in dataset.labels.select_dtypes("number")
        if dataset.account.roles.get(str(name)) == "statistic"
        and (one := _statistic(dataset, str(name)))
        and len(np.unique(one.chi2[np.isfinite(one.chi2)])) > 1
    ]
    found = [one for one in found if not one.is_reduced] or found
    found = [one for one in found if not re.search("post|prob", _plain(one.name))] or found
    if len(found) < 2:
        return found
    total = np.sum([one.chi2 for one in found], axis=0)
    wholes = (
        [one for one in found if found[2:] and _same(2 * one.chi2, total)]
        or [one for one in found if _WHOLE.fullmatch(_plain(one.name))]
        or found
    )
    return wholes[:1] if all(_same(one.chi2, wholes[0].chi2) for one in wholes) else wholes


def _plain(name: str) -> str:
    return re.sub(r"[\s_*()]", "", name.lower()).replace("−", "-").replace("δ", "delta")


def _statistic(dataset: Dataset, name: str) -> Statistic | None:
    values, plain = dataset.labels[name].to_numpy(np.float64, na_value=np.nan), _plain(name)
    if _CHI_SQUARED.search(plain):
        return Statistic(name, values, bool(_REDUCED.search(plain)))
    if _NO_FIT.search(plain):
        return None
    if log := _LOG.match(plain):
        sign = 1 if log["minus"] or log["nll"] else -1
        return Statistic(name, sign * (1 if log["twice"] else 2) * values, False)
    if _PLAIN.fullmatch(plain) and not (values < 0).any():
        with np.errstate(divide="ignore"):
            return Statistic(name, -2 * np.log(values), False)
    return None


def _same(one: Floats, other: Floats) -> bool:
    """Up to a constant and to rounding."""
    valid = np.isfinite(one) & np.isfinite(other)
    return bool(valid.any() and np.std(one[valid] - other[valid]) < 1e-3 * np.std(one[valid]))
