"""A dataset's stored results, each read when first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from phystour.arrays import Floats
from phystour.dataset import ColumnFacts, Dataset, Groups
from phystour.prepare.periodic import periodic_cuts
from phystour.prepare.preparation import Cut, Preparation
from phystour.steps.dataset_files import read_dataset
from phystour.steps.job import Job
from phystour.storage import Result, read_result
from phystour.subsample import Subsample


@dataclass(frozen=True)
class Results:
    job: Job

    def optional(self, stage: str, kind: type[Result]) -> Result | None:
        """<stage>.json, or None when that stage is switched off."""
        if stage not in self.job.stages:
            return None
        return read_result(self.job.folder / f"{stage}.json", kind)

    @cached_property
    def dataset(self) -> Dataset:
        dataset = read_dataset(self.job.folder)
        captions = self.optional("captions", dict[str, ColumnFacts])
        return dataset if captions is None else replace(dataset, facts=captions)

    @cached_property
    def preparation(self) -> Preparation:
        return read_result(self.job.folder / "preparation.json", Preparation)

    @cached_property
    def cuts(self) -> dict[str, Cut]:
        """Where each periodic column is cut, for steps that do not depend on the preparation."""
        return periodic_cuts(self.dataset)

    @cached_property
    def prepared(self) -> Floats:
        """All rows × `preparation.axes`, centred."""
        return self.preparation.apply(self.dataset.values.to_numpy(), self.job.threads)

    @cached_property
    def sample(self) -> Subsample:
        """The rows that are embedded and drawn: all of them, unless the table is large."""
        table = pd.read_parquet(self.job.folder / "sample.parquet")
        return Subsample(table["position"].to_numpy(), table["weight"].to_numpy())

    @cached_property
    def sample_prepared(self) -> Floats:
        return self.preparation.apply(self.dataset.values.to_numpy()[self.sample.rows])

    @cached_property
    def clusters(self) -> Groups | None:
        if "clusters" not in self.job.stages:
            return None
        table = pd.read_parquet(self.job.folder / "clusters.parquet", columns=["cluster"])
        codes = table["cluster"].to_numpy(dtype=np.int64) - 1
        names = [f"cluster {number + 1}" for number in range(codes.max() + 1)]
        return Groups("cluster", names, codes, derived=True) if len(names) > 1 else None

    @cached_property
    def groups(self) -> Groups | None:
        """What colours the plots and what group indexes compare: the user's, or else clusters."""
        return self.dataset.groups or self.clusters
