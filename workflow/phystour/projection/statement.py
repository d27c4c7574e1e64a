"""A view in the user's own columns: its two formulas."""

import math

import numpy as np

from phystour.core.arrays import Floats
from phystour.prepare.preparation import Transforms

_MAX_TERMS = 8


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
    for at in order[:_MAX_TERMS]:
        digits = max(2, 3 + math.floor(math.log10(sizes[at] / spread) + 0.5))
        size = f"{abs(direction[at]):.{digits}g}"
        text += f" {'−' if direction[at] < 0 else '+'} {size} {names[at]}"
    if len(order) > _MAX_TERMS:
        text += f" + {len(order) - _MAX_TERMS} smaller terms"
    return text.removeprefix(" + ").replace(" − ", "−", 1 if text.startswith(" − ") else 0)
