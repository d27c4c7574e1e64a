from dataclasses import dataclass


@dataclass(frozen=True)
class Scan:
    notes: list[str]
