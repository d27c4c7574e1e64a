"""The names and units that the user wants to see. No number depends on them."""

from collections.abc import Mapping
from dataclasses import replace

from phystour.core.dataset import ColumnMetadata, Dataset
from phystour.read.columns.selection import expand_keys


def caption_columns(
    dataset: Dataset, labels: dict[str, str], units: dict[str, str]
) -> dict[str, ColumnMetadata]:
    metadata = captioned(dataset.metadata, dataset.account.header, labels, units)
    return {name: one for name, one in metadata.items() if name in dataset.account.roles}


def captioned(
    metadata: Mapping[str, ColumnMetadata],
    header: list[str],
    labels: Mapping[str, str],
    units: Mapping[str, str],
) -> dict[str, ColumnMetadata]:
    shown = dict(metadata)
    for name, label in expand_keys(labels, header).items():
        shown[name] = replace(shown.get(name, ColumnMetadata()), label=label)
    for name, unit in expand_keys(units, header).items():
        shown[name] = replace(shown.get(name, ColumnMetadata()), unit=unit)
    return shown
