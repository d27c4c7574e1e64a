from phystour.present.sentences.finding import Finding
from phystour.scan.result import Scan


def describe(result: Scan) -> list[Finding]:
    return []
