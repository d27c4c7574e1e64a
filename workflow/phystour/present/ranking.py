"""The order of findings: first what the reader is least likely to know."""

from phystour.core.names import TableKind
from phystour.present.sentences.finding import Finding

# What a corner plot cannot show counts for most; what any histogram shows, for least.
_WORTH: dict[str, float] = {
    "scan": 2.0,
    "residuals": 2.0,
    "view": 1.0,
    "groups": 0.95,
    "constrained": 0.95,
    "relation": 0.9,
    "clusters": 0.8,
    "constraints": 0.7,
    "mixture": 0.6,
    "modes": 0.5,
    "tails": 0.5,
    "outliers": 0.45,
}
_USUAL_WORTH = 0.7
# A degeneracy is a posterior's result, and its views mostly show the bend of one.
_WORTH_IN_A_POSTERIOR = _WORTH | {"relation": 1.0, "view": 0.85}
_MIN_STRENGTH_OF_A_TENSION = 0.5
_MIN_STRENGTH_OF_A_CLUSTER = 0.8
_MAX_LEADING_LAWS = 2


def is_law(finding: Finding) -> bool:
    return finding.kind == "relation" and str(finding.figure).startswith("law-")


def ranked(findings: list[Finding], kind: TableKind, nuisance: list[str]) -> list[Finding]:
    """A tension, or a catalogue's best laws; then other comparisons of runs, or its clearest
    clusters; then the rest; and nuisance parameters last."""
    leading = [one for one in findings if is_law(one)][:_MAX_LEADING_LAWS]
    worth = _WORTH_IN_A_POSTERIOR if kind == "posterior" else _WORTH

    def tier(finding: Finding) -> int:
        if kind == "catalogue" and finding.kind == "clusters":
            return 1 if finding.strength >= _MIN_STRENGTH_OF_A_CLUSTER else 2
        if finding.kind == "tension":
            return 0 if finding.strength >= _MIN_STRENGTH_OF_A_TENSION else 1
        if 0 < len(finding.columns) <= 2 * sum(name in nuisance for name in finding.columns):
            return 3
        return 1 if finding.kind == "shift" else 2

    return leading + sorted(
        (one for one in findings if one not in leading),
        key=lambda one: (tier(one), -worth.get(one.kind, _USUAL_WORTH) * (1 + one.strength)),
    )
