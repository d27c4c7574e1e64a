"""The commented config that `phystour init` prints. It runs as printed."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import yaml

from phystour.core.dataset import Dataset
from phystour.core.names import TableKind
from phystour.core.wording import counted, listed
from phystour.read.loading import load_dataset
from phystour.read.sources.files import dataset_name
from phystour.read.table import SettingNeeded
from phystour.settings.reading import ReadSettings
from phystour.settings.validation import validate

_WIDTH = 100
_COMMENT_COLUMN = 44
_INDENT = "    "
_STAGES = [
    ("prepare: {scale: standard}", "standard, range or none; also components, rescale"),
    ("embed: {tsne: {perplexity: 30}, umap: {}}", "'embed: false' switches a stage off"),
    ("pursue: {indexes: [entropy, splines], views: 3}", ""),
]


def config_text(path: Path, tables: Sequence[str] = ()) -> str:
    dataset, choices = _load_with_first_choices({"source": path, "table": [*tables]})
    account, name = dataset.account, dataset_name(path)
    read = f"{account.format}; {account.rows_used:,} of {counted(account.rows_read, 'row')} used."
    body = [f"source: {_flow(str(path.absolute()))}", *_comment(read)]
    body += [f"table: {_flow([*tables])}"] * bool(tables)
    for choice in choices.values():
        body += _comment(f"CHECK THIS. {choice} {choice.assumption}")
        body += [f"{choice.key}: {_flow(choice.example)}"] * (choice.key != "columns")
    for note in account.notes:
        body += _comment(note)
    body.append(_option(f"kind: {dataset.kind}", f"as found; {' or '.join(get_args(TableKind))}"))
    if dataset.kind == "posterior":
        default = "in place of the file's" if dataset.prior else "to see what the data constrain"
        body.append(_option("prior: chains/prior", f"samples of the prior, {default}"))
    body.append("columns:")
    if "columns" in choices:
        body.append(f"  names: {_flow(choices['columns'].example['names'])}")
    body += [f"  {line}" for line in _column_lines(dataset)] + _row_lines(dataset)
    body += [_option(*stage) for stage in _STAGES]
    body.append(_option(f"density: {_flow(dataset.columns[:1])}", "densities and mixtures"))
    head = [
        "# Save this as config.yaml, then: phystour run config.yaml",
        "# Settings behind a # are examples. Relative paths start from this file's folder.",
        *(f"title: {_flow(name)}", "seed: 0", "datasets:", f"  {_flow(name)}:"),
    ]
    return "\n".join(head + [_INDENT + line for line in body]) + "\n"


def _load_with_first_choices(asked: dict[str, Any]) -> tuple[Dataset, dict[str, SettingNeeded]]:
    """Where the file needs a decision, the config makes one and says so."""
    choices: dict[str, SettingNeeded] = {}
    while True:
        given = {key: choice.example for key, choice in choices.items()}
        try:
            return load_dataset(validate(ReadSettings, asked | given)), choices
        except SettingNeeded as choice:
            if choice.key in choices:
                raise
            choices[choice.key] = choice


def _column_lines(dataset: Dataset) -> list[str]:
    first, last = dataset.columns[0], dataset.columns[-1]
    others = listed((f"{name} ({why})" for name, why in dataset.dropped.items()), most=30)
    return [
        *_comment(f"Coordinates: {listed(dataset.columns, most=60)}."),
        *(
            line
            for role in ("derived", "nuisance", "observable")
            for line in _role_comment(dataset, role)
        ),
        *_comment(f"Other columns: {others}.") * bool(others),
        _annotated("drop: []", "keep these out of every result"),
        _option(f"use: {_flow(dataset.columns[:3])}", "the coordinates; also X* and X1:X9"),
        _option(f"roles: {_flow({last: 'nuisance'})}", "or derived, observable, coordinate, label"),
        *_error_lines(dataset),
        _option("missing: [-999]", "the numbers that mean no value, or false"),
        _option(f"log: {_flow([first])}", "analyse the logarithm"),
        _option(f"periodic: {_flow({last: '2pi'})}"),
        _option(f"bounds: {_flow({first: [0, None]})}"),
        _option(f"labels: {_flow({first: '$x_1$'})}", "the names that figures show"),
    ]


def _error_lines(dataset: Dataset) -> list[str]:
    if dataset.kind == "posterior":
        return []
    found = dict(list(dataset.errors.items())[:1]) or {dataset.columns[-1]: [0.1]}
    return [_option(f"errors: {_flow(found)}", "a column, a constant, or lower and upper")]


def _role_comment(dataset: Dataset, role: str) -> list[str]:
    names = dataset.having_role(role)
    return _comment(f"Of those, {role}: {listed(names, most=60)}.") * bool(names)


def _row_lines(dataset: Dataset) -> list[str]:
    first, last = (_in_formula(dataset.columns[end]) for end in (0, -1))
    cut = f"{first} > {dataset.values.iloc[:, 0].median():.12g}"
    group = dataset.groups.title if dataset.groups else cut
    lines = [
        _option(f"derive: {_flow({'ratio': f'{last} / {first}'})}", "new columns"),
        _option(f"where: {_flow(cut)}", "keep only these rows"),
        _option(f"group: {_flow(group)}", "a column, a condition or false"),
        _option("weight: false", "or the column of weights"),
    ]
    if dataset.sampling.kind == "chain":
        return [*lines, _option("burn_in: 0.3", "the share to remove from each chain's start")]
    return [*lines, _option("chain: true", "if the rows are the steps of a Markov chain")]


def _in_formula(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"


def _option(setting: str, meaning: str = "") -> str:
    return _annotated(f"# {setting}", meaning)


def _annotated(setting: str, meaning: str) -> str:
    return f"{setting:<{_COMMENT_COLUMN}}  # {meaning}" if meaning else setting


def _comment(text: str) -> list[str]:
    """A line break in a column's name must not end the comment."""
    printable = "".join(one if one.isprintable() else " " for one in text)
    return [f"# {line}" for line in textwrap.wrap(printable, _WIDTH - len(_INDENT) - 4)]


def _flow(value: Any) -> str:
    """YAML on one line, with quotes wherever text could be read as something else."""
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_flow(key)}: {_flow(one)}' for key, one in value.items())}}}"
    plain = not isinstance(value, str) or re.fullmatch(r"[\w./-]+", value)
    style = None if plain else '"'
    text = yaml.safe_dump(value, default_style=style, allow_unicode=True, width=float("inf"))
    return text.partition("\n")[0]
