from typing import Any

from phystour.posterior.constraints import Constraints
from phystour.present.sentences.finding import Finding


def describe(result: Constraints) -> list[Finding]:
    return []


def summary_entries(result: Constraints) -> dict[str, Any]:
    return {}
