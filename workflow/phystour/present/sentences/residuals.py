from phystour.present.sentences.finding import Finding
from phystour.residuals.result import Residuals


def describe(result: Residuals) -> list[Finding]:
    return []
