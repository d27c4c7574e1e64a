"""What the data constrain beyond the prior, in plain words."""

import math
from typing import Any

from phystour.core.wording import listed
from phystour.posterior.constrained import Constrained, Mode
from phystour.present.sentences.finding import Finding

FIGURE = "constrained"
_MAX_DOMINATED = 6


def describe(result: Constrained) -> list[Finding]:
    """Each of several runs has its findings in its own summary."""
    if not result.modes:
        return []
    first = result.modes[0]
    sentence = (
        f"The data best constrain {first.formula} = {first.measured} (mean ± standard "
        f"deviation), which is {narrowing(first)} times narrower than its prior. In all, they "
        f"constrain the equivalent of {count_text(result)}."
    )
    if dominated := [name for name in result.prior_dominated if name in result.columns]:
        verb = "are" if dominated[1:] else "is"
        sentence += f" Taken alone, {listed(dominated, _MAX_DOMINATED)} {verb} prior-dominated."
    # That one column is measured is plain from its histogram; a combination is not.
    strength = (1 - first.gain**-0.5) * (1 if len(first.terms) > 1 else 0.5)
    return [Finding("constrained", sentence, FIGURE, strength, columns=tuple(first.terms))]


def summary_entries(result: Constrained) -> dict[str, Any]:
    modes = [{"form": one.form, "terms": one.terms, "gain": one.gain} for one in result.modes]
    known = result.number is not None
    return {"constrained": {"number": result.number, "modes": modes} if known else None}


def count_text(result: Constrained) -> str:
    total = len(result.columns)
    which = "" if result.is_complete else " whose prior is known"
    return f"{result.number:.1f} of the {total} parameter{'s' * (total != 1)}{which}"


def narrowing(mode: Mode) -> str:
    """The ratio of the widths, to two digits."""
    ratio = float(f"{math.sqrt(mode.gain):.2g}")
    return f"{ratio:,.0f}" if 10 <= ratio < 1e7 else f"{ratio:.2g}"
