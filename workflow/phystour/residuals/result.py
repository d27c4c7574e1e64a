from dataclasses import dataclass


@dataclass(frozen=True)
class Residuals:
    notes: list[str]
