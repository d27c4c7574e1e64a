"""What `phystour inspect` prints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from phystour.core import moments
from phystour.core.dataset import ColumnMetadata, Dataset
from phystour.core.errors import InputError
from phystour.core.wording import counted, listed
from phystour.read.loading import load_dataset
from phystour.read.sources.files import input_files
from phystour.settings.config import Config
from phystour.settings.reading import ReadSettings
from phystour.settings.validation import validate


def inspect_text(path: Path, tables: Sequence[str] = ()) -> str:
    return _description(validate(ReadSettings, {"source": path, "table": [*tables]}))


def inspect_config(given: dict[str, Any], base: Path) -> str:
    """Each dataset as a run would read it. Paths start from `base`."""
    config, texts = validate(Config, given), []
    for name, settings in config.datasets.items():
        try:
            texts.append(f"[{name}]\n{_description(settings.resolved(base), config.seed)}")
        except InputError as error:
            raise InputError(f"[{name}] {error}") from None
    return "\n".join(texts)


def _description(settings: ReadSettings, seed: int = 0) -> str:
    dataset = load_dataset(settings, seed)
    files = listed(file.name for file in input_files(settings))
    summary = [("Files", files)] * bool(files) + _summary(dataset)
    others = [(name, dataset.account.roles[name], why) for name, why in dataset.dropped.items()]
    blocks = [
        _aligned(summary),
        _aligned(_coordinates(dataset)),
        _aligned([("Other column", "Role", "Why it is no coordinate"), *others]) * bool(others),
        dataset.account.notes,
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _summary(dataset: Dataset) -> list[tuple[str, str]]:
    account, sampling, groups = dataset.account, dataset.sampling, dataset.groups
    left_out = (f"{count:,} ({reason})" for reason, count in account.rows_left_out.items())
    weights = sampling.weights
    spread = f"from {weights.min():.3g} to {weights.max():.3g}" if np.ptp(weights) else "all equal"
    lines = {
        "Format": account.format,
        "Kind": f"{dataset.kind} ('kind' changes it)",
        "Rows": f"{account.rows_read:,} read, {account.rows_used:,} used",
        "Left out": listed(left_out),
        "Weights": f"{spread}; kind: {sampling.kind}",
        "Sample size": counted(round(sampling.effective_rows), "effective row"),
        "Derived": _having_role(dataset, "derived"),
        "Nuisance": _having_role(dataset, "nuisance"),
        "Parameters": _having_role(dataset, "coordinate") * (dataset.kind == "scan"),
        "Observables": _having_role(dataset, "observable"),
        "Errors": _errors(dataset),
        "Prior": _prior(dataset),
        "Groups": f"by {groups.title}: {listed(groups.names)}" if groups else "",
    }
    return [(title, text) for title, text in lines.items() if text]


def _having_role(dataset: Dataset, role: str) -> str:
    names = dataset.having_role(role)
    return f"{listed(names, most=30)} ('columns.roles' changes this)" * bool(names)


def _errors(dataset: Dataset) -> str:
    pairs = (f"{name} ± {' / '.join(map(str, parts))}" for name, parts in dataset.errors.items())
    return f"{listed(pairs, most=30)} ('columns.errors' changes this)" * bool(dataset.errors)


def _prior(dataset: Dataset) -> str:
    if dataset.prior:
        return f"known for {listed(dataset.prior.columns, most=30)}"
    return "unknown ('prior' gives samples of it)" * (dataset.kind == "posterior")


def _coordinates(dataset: Dataset) -> list[tuple[str, ...]]:
    values, r_hat = dataset.values.to_numpy(), dataset.account.r_hat
    means = moments.mean(values, dataset.weights)
    spreads = moments.standard_deviation(values, dataset.weights)
    rows = [("Coordinate", "Mean", "Std. dev.", "R-hat", "Step", "Unit", "Range", "Label")]
    for name, mean, spread in zip(dataset.columns, means, spreads, strict=True):
        metadata = dataset.metadata_of(name)
        # Enough digits to show the spread of a column such as a GPS time.
        digits = 4 + int(np.log10(abs(mean) / spread)) if 0 < 100 * spread < abs(mean) else 6
        agreement = f"{r_hat[name]:.3f}" if name in r_hat else ""
        ties = dataset.ties.get(name)
        step = "" if ties is None else f"{ties.step:.6g}" if ties.step else "uneven"
        known = step, metadata.unit or "", _range(metadata), metadata.label or ""
        rows.append((name, f"{mean:.{digits}g}", f"{spread:.3g}", agreement, *known))
    filled = (column for column in zip(*rows, strict=True) if any(column[1:]))
    return list(zip(*filled, strict=True))


def _range(metadata: ColumnMetadata) -> str:
    if metadata.period:
        return f"period {metadata.period:.6g}"
    ends = (("from", metadata.lower), ("to", metadata.upper))
    return " ".join(f"{word} {end:.6g}" for word, end in ends if end is not None)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
