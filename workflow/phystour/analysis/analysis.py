"""One dataset's results, each computed when it is first asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from phystour.analysis.dataset_files import read_dataset, write_dataset
from phystour.analysis.stage import Stage
from phystour.core.arrays import Floats
from phystour.core.dataset import ColumnMetadata, Dataset, Groups
from phystour.core.periods import Cut, periodic_cuts
from phystour.core.storage import (
    Result,
    WithTables,
    from_plain,
    read_plain,
    read_table,
    to_plain,
    write_result,
    write_table_in_parts,
)
from phystour.core.subsample import Subsample
from phystour.prepare.preparation import Preparation


@dataclass(frozen=True)
class Analysis:
    stages: Mapping[str, Stage]
    """Any other stage counts as switched off."""
    seed: int = 0
    threads: int = 1
    outputs: dict[str, Any] = field(default_factory=dict)
    """What is known so far: the Dataset, and each other stage's `WithTables`. Results are held
    in the form in which they are stored, so that a stage sees the same in memory as in a job."""

    def optional(self, name: str, kind: type[Result]) -> Result | None:
        """A stage's result, or None when it is switched off."""
        return self.result(name, kind) if name in self.stages else None

    def result(self, name: str, kind: type[Result]) -> Result:
        return from_plain(self.output(name).result, kind)

    def table(self, name: str, table: str) -> pd.DataFrame:
        """One of a stage's tables, such as the `embeddings` of `embed`."""
        return pd.concat(self.output(name).parts(table))

    def still_to_compute(self, names: Iterable[str]) -> list[str]:
        """For these stages and all that they need, in order."""
        wanted = set(names)
        for name, stage in reversed([*self.stages.items()]):
            if name in wanted and name not in self.outputs:
                wanted.update(stage.needs)
        return [name for name in self.stages if name in wanted and name not in self.outputs]

    def output(self, name: str) -> Any:
        if name not in self.outputs:
            self.outputs[name] = self._compute(name)
        return self.outputs[name]

    def store(self, name: str, folder: Path) -> None:
        """A stage that takes `folder` writes further files itself, and so runs for each folder."""
        stage = self.stages[name]
        if stage.function and "folder" in get_type_hints(function_of(stage)):
            self.outputs[name] = self._compute(name, folder=folder)
        output = self.output(name)
        if isinstance(output, Dataset):
            write_dataset(folder, output)
            return
        for table in output.tables:
            write_table_in_parts(folder / f"{table}.parquet", output.parts(table))
        if output.result is not None:
            write_result(folder / f"{name}.json", output.result)

    def __getstate__(self) -> dict[str, Any]:
        """A table that is made when it is needed cannot be pickled, so it is made now."""
        outputs = dict(self.outputs)
        for name, output in outputs.items():
            if isinstance(output, WithTables):
                outputs[name] = with_tables_held(output, output.tables)
        return vars(self) | {"outputs": outputs}

    def _compute(self, name: str, **given: Any) -> Dataset | WithTables[Any]:
        stage = self.stages[name]
        for need in stage.needs:
            self.output(need)
        earlier = replace(self, stages={need: self.stages[need] for need in stage.needs})
        function = function_of(stage)
        for parameter, kind in get_type_hints(function).items():
            if parameter in stage.settings:
                given[parameter] = TypeAdapter(kind).validate_python(stage.settings[parameter])
            elif parameter not in (*given, "return"):
                given[parameter] = earlier._argument(parameter, kind)
        output = function(**given)
        if isinstance(output, Dataset):
            return output
        output = output if isinstance(output, WithTables) else WithTables(output, {})
        return replace(output, result=to_plain(output.result))

    def _argument(self, parameter: str, kind: Any) -> Any:
        """The Analysis itself, an attribute of it, a stage's result, or a family of results."""
        if parameter == "analysis":
            return self
        if hasattr(Analysis, parameter):
            return getattr(self, parameter)
        if family := [name for name in self.stages if name.startswith(f"{parameter}/")]:
            return {name.partition("/")[2]: self.result(name, get_args(kind)[1]) for name in family}
        return self.optional(parameter, kind)

    @cached_property
    def dataset(self) -> Dataset:
        captions = self.optional("captions", dict[str, ColumnMetadata])
        dataset = self.output("dataset")
        return dataset if captions is None else replace(dataset, metadata=captions)

    @cached_property
    def preparation(self) -> Preparation:
        return self.result("preparation", Preparation)

    @cached_property
    def cuts(self) -> dict[str, Cut]:
        """Where each periodic column is cut, for stages that do not depend on the preparation."""
        return periodic_cuts(self.dataset)

    @cached_property
    def sample(self) -> Subsample:
        """The rows that are embedded and drawn: all of them, unless the table is large."""
        table = self.table("sample", "sample")
        return Subsample(table["position"].to_numpy(), table["weight"].to_numpy())

    @cached_property
    def sample_prepared(self) -> Floats:
        return self.preparation.apply(self.dataset.values.to_numpy()[self.sample.rows])

    @cached_property
    def cluster_groups(self) -> Groups | None:
        if "clusters" not in self.stages:
            return None
        codes = self.table("clusters", "clusters")["cluster"].to_numpy(dtype=np.int64) - 1
        names = [f"cluster {number + 1}" for number in range(codes.max() + 1)]
        stored = self.output("clusters").result["clusters"]
        if len(stored) > 1 and stored[1].get("significance") is not None:
            names[0] = "field"
        return Groups("cluster", names, codes, derived=True) if len(names) > 1 else None

    @cached_property
    def groups(self) -> Groups | None:
        """What colours the plots and what group indexes compare: the user's, or else clusters."""
        return self.dataset.groups or self.cluster_groups


def with_tables_held(output: WithTables[Any], names: Iterable[str]) -> WithTables[Any]:
    """With these tables in memory, and no others."""
    tables = {name: pd.concat(output.parts(name), ignore_index=True) for name in names}
    return replace(output, tables=tables)


def function_of(stage: Stage) -> Callable[..., Any]:
    module, _, name = stage.function.partition(":")
    return getattr(import_module(f"phystour.{module}"), name)


def stored_analysis(folder: Path, stored: Iterable[str], seed: int, threads: int = 1) -> Analysis:
    """Of these stages, as they lie in a dataset's folder."""
    outputs = {name: _read(folder, name) for name in stored}
    return Analysis(dict.fromkeys(outputs, Stage("")), seed, threads, outputs)


def _read(folder: Path, name: str) -> Dataset | WithTables[Any]:
    if name == "dataset":
        return read_dataset(folder)
    tables = {path.stem: partial(_read_table, path) for path in folder.glob("*.parquet")}
    return WithTables(read_plain(folder / f"{name}.json"), tables)


def _read_table(path: Path) -> list[pd.DataFrame]:
    return [read_table(path)]
