"""Limits and unconstrained parameters. Ordinary intervals are in the table, and are no news."""

from typing import Any

from phystour.core.wording import listed
from phystour.posterior.constraints import JUDGED_LEVEL, QUOTED_LEVEL, Constraints
from phystour.present.constraint_text import level_text, limit_text
from phystour.present.sentences.finding import Finding

_MAX_NAMES = 4


def describe(result: Constraints) -> list[Finding]:
    """Each of several runs has findings of its own."""
    shown = {name: one for name, one in result.runs.get("", {}).items() if not one.nuisance}
    limited = [
        name
        for name, one in shown.items()
        if one.limit in ("upper", "lower") and not one.prior_dominated
    ]
    free = [name for name, one in shown.items() if one.limit == "none" and not one.derived]
    clauses = []
    if limited:
        limits = listed((f"{name} {limit_text(shown[name])}" for name in limited), _MAX_NAMES)
        what = "one-sided limits" if len(limited) > 1 else "a one-sided limit"
        clauses.append(f"sets {what} ({limits} at {level_text(JUDGED_LEVEL)})")
    if free:
        clauses.append(f"leaves {listed(free, _MAX_NAMES)} unconstrained")
    if not clauses:
        return []
    sentence = f"The posterior {' and '.join(clauses)}."
    named = (*_named(limited), *_named(free))
    return [Finding("constraints", sentence, "corner", 0.5 if limited else 0.2, columns=named)]


def _named(names: list[str]) -> list[str]:
    return names if len(names) <= _MAX_NAMES + 1 else names[:_MAX_NAMES]


def summary_entries(result: Constraints) -> dict[str, Any]:
    """Empty for several runs, whose own summaries hold them."""
    return {
        "constraints": {
            name: {
                "median": one.median,
                "lower": one.at(QUOTED_LEVEL).lower,
                "upper": one.at(QUOTED_LEVEL).upper,
                "limit": one.limit,
            }
            for name, one in result.runs.get("", {}).items()
        }
    }
