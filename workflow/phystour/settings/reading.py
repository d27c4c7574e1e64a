"""The settings that turn a file into a Dataset."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from phystour.core.names import TableKind, WeightKind
from phystour.settings.base import Settings
from phystour.settings.columns import ColumnSettings, Names
from phystour.settings.sources import OneSource, Sources
from phystour.settings.syntax import is_condition, parse

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " "}
_SEPARATOR_NAMES |= {"comma": ",", "semicolon": ";"}

_Formula = Annotated[str, AfterValidator(lambda text: parse(text).text)]


class NameTable(Settings):
    """A second table that gives a name for each code. A source alone is enough."""

    source: OneSource
    """The table's path, or `{url, sha256}`."""
    key: str | None = None
    """Its column of codes. Default: the one that the dataset has too, or else the first."""
    name: str | None = None
    """Its column of names. Default: the first other column of text."""

    def resolved(self, base: Path) -> Self:
        return self.model_copy(update={"source": self.source.resolved(base)})


def _as_name_table(given: Any) -> Any:
    if isinstance(given, dict) and "source" not in given:
        columns = {key: given[key] for key in ("key", "name") if key in given}
        return columns | {"source": {k: v for k, v in given.items() if k not in columns}}
    return {"source": given} if isinstance(given, str | Path) else given


_NameTable = Annotated[
    NameTable,
    BeforeValidator(_as_name_table, json_schema_input_type=str | dict[str, Any] | NameTable),
]


class GroupSettings(Settings):
    """A bare string is a column or a condition."""

    column: str | None = None
    """The column whose values are the groups."""
    where: _Formula | None = None
    """A condition that splits the rows in two, such as `chi2 < min(chi2) + 7.04`."""
    names: dict[str, str] = Field(default_factory=dict)
    """Code → name, such as `{1: DIS, 5: jets}`; for a condition, the codes are true and false."""
    names_from: _NameTable | None = None
    """A table in which to look the names up."""
    title: str | None = None
    """The legend's title. Default: the column or the condition."""

    @field_validator("names", mode="before")
    @classmethod
    def _spell_truth_values(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {str(k).lower() if isinstance(k, bool) else k: name for k, name in given.items()}

    @model_validator(mode="after")
    def _has_at_most_one_rule(self) -> Self:
        if self.column and self.where:
            raise ValueError("A group has either 'column' or 'where', not both.")
        if not (self.column or self.where) and (self.names or self.names_from or self.title):
            raise ValueError("A group needs 'column' or 'where'.")
        return self


def _as_group(given: Any) -> Any:
    if isinstance(given, str):
        return {"where" if is_condition(given) else "column": given}
    return {} if given is False else given


class ReadSettings(Settings):
    source: Sources
    """A path, `{url, sha256}`, `{simulate, rows}` or `{example}`. A list, or name → source, reads
    several files as one table with a column `origin`."""
    table: Names = Field(default_factory=list)
    """Which table to read from a file that has several. A list reads each, labelled by origin."""
    kind: TableKind | None = None
    """What the rows are. Default: `posterior` for a sampler's output, declared chains and samples
    of a merger's parameters; `scan` for a grid, random points with a χ², or a smooth curve;
    `catalogue` for an archive's format, or a table with errors or sky positions; `residuals` for
    pairs of opposite columns; otherwise `table`."""
    prior: OneSource | None = None
    """Samples of a posterior's prior, as any source. Default: what the sampler's files hold."""
    metadata: OneSource | None = None
    """An Embedding Projector metadata file, one line per row. Default: the one beside a TSV."""
    separator: str | None = Field(None, min_length=1, max_length=1)
    """Between the fields of a text file: a character, `tab` or `space`. Default: detected."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of a text file. Default: detected."""
    header: Annotated[int, Field(ge=0)] | Literal[False] | None = None
    """The line of a text file that has the names, from 1; `false` for none. Default: detected."""
    columns: ColumnSettings = Field(default_factory=ColumnSettings)
    """Which columns to use, and what is known about them."""
    lookup: dict[str, _NameTable] = Field(default_factory=dict)
    """New label → a table of names, such as `experiment: {path: names.dat, key: ID}`. `key` is a
    column of both tables."""
    derive: dict[str, _Formula] = Field(default_factory=dict)
    """New column → formula, such as `q: m2 / m1`. A formula can use the ones before it."""
    where: _Formula | None = None
    """Keep the rows that meet this condition, such as `Type == 5 and mu > 10`."""
    weight: str | Literal[False] | None = None
    """The column of weights; `false` for none. Default: the sampler's, or one named `weight`."""
    weight_kind: WeightKind | None = None
    """What the weights mean, which decides the sample size. Default: from the file."""
    chain: str | bool | None = None
    """The column that numbers Markov chains; `true` if the table is one chain, `false` if its rows
    are independent. Default: from the file, or else from the order of the rows."""
    burn_in: float | None = Field(None, ge=0, lt=1)
    """The share of each chain's rows to remove from its start. Default: chosen from the chains,
    unless their format says that it is gone."""
    keep_stray_chains: bool = False
    """Keep chains that are stuck, or far from all the others. They are named either way."""
    group: Annotated[
        GroupSettings | None,
        BeforeValidator(
            _as_group, json_schema_input_type=str | Literal[False] | GroupSettings | None
        ),
    ] = None
    """What colours the rows: a column, a condition, or `false` for nothing. Default: the origin,
    or else a label with a few classes."""

    @field_validator("separator", mode="before")
    @classmethod
    def _accept_separator_names(cls, given: Any) -> Any:
        return _SEPARATOR_NAMES.get(given, given) if isinstance(given, str) else given

    @field_validator("burn_in", mode="before")
    @classmethod
    def _accept_auto(cls, given: Any) -> Any:
        return None if given == "auto" else given

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.chain and self.weight_kind not in (None, "chain"):
            raise ValueError(f"'chain' contradicts 'weight_kind: {self.weight_kind}'.")
        if self.chain is False and self.weight_kind == "chain":
            raise ValueError("'chain: false' contradicts 'weight_kind: chain'.")
        if len(self.source) > 1 and (self.metadata or any(one.is_bundled for one in self.source)):
            raise ValueError("'metadata', 'simulate' and 'example' need a single source.")
        if self.prior and self.kind not in (None, "posterior"):
            raise ValueError(f"'prior' is for a posterior, and contradicts 'kind: {self.kind}'.")
        return self

    @property
    def has_several_sources(self) -> bool:
        return len(self.source) > 1 or len(self.table) > 1

    def mentioned_columns(self) -> list[str]:
        """Every name, pattern and range that must match a column, read or derived."""
        group = self.group or GroupSettings()
        formulas = [*self.derive.values(), self.where, group.where]
        named = [
            *self.columns.mentioned_columns(),
            *(self.weight, self.chain, group.column),
            *(table.key for table in self.lookup.values()),
            *(column for formula in formulas if formula for column in parse(formula).columns),
        ]
        return list(dict.fromkeys(name for name in named if isinstance(name, str)))

    def resolved(self, base: Path) -> Self:
        """A copy whose relative paths start from `base`."""
        changes: dict[str, Any] = {"source": [one.resolved(base) for one in self.source]}
        for key, source in (("metadata", self.metadata), ("prior", self.prior)):
            changes[key] = source and source.resolved(base)
        if self.group and (table := self.group.names_from):
            changes["group"] = self.group.model_copy(update={"names_from": table.resolved(base)})
        changes["lookup"] = {name: table.resolved(base) for name, table in self.lookup.items()}
        return self.model_copy(update=changes)
