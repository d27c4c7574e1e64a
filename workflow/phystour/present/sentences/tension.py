from typing import Any

from phystour.posterior.tension import Tensions
from phystour.present.sentences.finding import Finding


def describe(result: Tensions) -> list[Finding]:
    return []


def summary_entries(result: Tensions) -> dict[str, Any]:
    return {}
