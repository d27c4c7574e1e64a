from phystour.laws.result import Laws
from phystour.present.sentences.finding import Finding


def describe(result: Laws) -> list[Finding]:
    return []
