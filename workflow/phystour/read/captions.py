"""The names and units that the user wants to see. No number depends on them."""

from collections.abc import Mapping
from dataclasses import replace

from phystour.dataset import ColumnFacts
from phystour.read.selection import expand_keys


def captioned(
    facts: Mapping[str, ColumnFacts],
    header: list[str],
    labels: Mapping[str, str],
    units: Mapping[str, str],
) -> dict[str, ColumnFacts]:
    shown = dict(facts)
    for name, label in expand_keys(labels, header).items():
        shown[name] = replace(shown.get(name, ColumnFacts()), label=label)
    for name, unit in expand_keys(units, header).items():
        shown[name] = replace(shown.get(name, ColumnFacts()), unit=unit)
    return shown
