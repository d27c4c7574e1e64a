from pathlib import Path

from phystour.analysis.analysis import Analysis


def write_constraint_table(analysis: Analysis, folder: Path) -> list[str]:
    return []
