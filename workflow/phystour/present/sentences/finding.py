"""One thing worth telling the user."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str
    """Plain text, in the user's column names."""
    figure: str | None
    """The name of the figure that shows it."""
    strength: float
    """From 0 to 1; ranks findings of one kind."""
    latex: str | None = None
    columns: tuple[str, ...] = ()
    """The columns that the finding names."""


# What a corner plot cannot show counts for most; what any histogram shows, for least.
_WORTH: dict[str, float] = {
    "view": 1.0,
    "groups": 0.95,
    "relation": 0.9,
    "clusters": 0.8,
    "mixture": 0.6,
    "modes": 0.5,
    "tails": 0.5,
    "outliers": 0.45,
}
_USUAL_WORTH = 0.7


def ranked(findings: list[Finding]) -> list[Finding]:
    return sorted(
        findings,
        key=lambda finding: -_WORTH.get(finding.kind, _USUAL_WORTH) * (1 + finding.strength),
    )
