"""A view in the user's own columns: its two formulas, and the columns that matter."""

import math

import numpy as np

from phystour.arrays import Floats
from phystour.prepare.preparation import Transforms

_MOST_TERMS = 8
_MOST_DRIVERS, _SHARE_DRIVEN = 6, 0.995


def term_names(transforms: Transforms) -> list[str]:
    return list(map(transforms.term, transforms.columns))


def describe_transforms(transforms: Transforms, basis: Floats) -> list[str]:
    """What must be done to the columns before the basis multiplies them."""
    used = {name for name, row in zip(transforms.columns, basis, strict=True) if row.any()}
    used = set(transforms.columns) if transforms.unit_rows else used
    described = [
        f"{name} is wrapped into [{cut.start:.9g}, {cut.start + cut.period:.9g})"
        for name, cut in transforms.cuts.items()
        if name in used
    ]
    described += [f"{name} is its natural logarithm" for name in transforms.logged if name in used]
    if transforms.unit_rows:
        described.append("each centred, scaled row is divided by its length (unit rows)")
    return described


def formula(names: list[str], direction: Floats, covariance: Floats) -> str:
    """Largest terms first. Terms that cancel get the digits that their difference needs."""
    sizes = np.abs(direction) * np.sqrt(np.diag(covariance))
    spread = math.sqrt(max(direction @ covariance @ direction, 1e-30 * sizes.max() ** 2))
    order = [at for at in np.argsort(-sizes, kind="stable") if sizes[at] > 0.005 * spread]
    text = ""
    for at in order[:_MOST_TERMS]:
        digits = max(2, 3 + math.floor(math.log10(sizes[at] / spread) + 0.5))
        size = f"{abs(direction[at]):.{digits}g}"
        text += f" {'−' if direction[at] < 0 else '+'} {size} {names[at]}"
    if len(order) > _MOST_TERMS:
        text += f" + {len(order) - _MOST_TERMS} smaller terms"
    return text.removeprefix(" + ").replace(" − ", "−", 1 if text.startswith(" − ") else 0)


def drivers(names: list[str], basis: Floats, covariance: Floats) -> dict[str, float]:
    """Each column's share of the squared loadings, once all columns have unit spread."""
    shares = np.square(basis).sum(axis=1) * np.diag(covariance)
    shares /= shares.sum()
    order = np.argsort(-shares, kind="stable")
    count = np.clip(np.searchsorted(np.cumsum(shares[order]), _SHARE_DRIVEN) + 1, 2, _MOST_DRIVERS)
    return {names[at]: float(shares[at]) for at in order[:count]}
