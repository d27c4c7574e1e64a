from typing import Any

from phystour.posterior.constrained import Constrained
from phystour.present.sentences.finding import Finding


def describe(result: Constrained) -> list[Finding]:
    return []


def summary_entries(result: Constrained) -> dict[str, Any]:
    return {}
