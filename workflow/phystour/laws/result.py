from dataclasses import dataclass


@dataclass(frozen=True)
class Laws:
    notes: list[str]
