"""The whole analysis from Python: the same stages as the workflow's, in this process."""

import os
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from phystour.analysis.analysis import Analysis
from phystour.analysis.contents import About
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.core.wording import listed
from phystour.jobs.shareable import shareable_config
from phystour.notebook.inputs import settings_for
from phystour.notebook.progress_bar import computing
from phystour.notebook.result import Result, opened
from phystour.present.stages import all_stages
from phystour.read.loading import load_dataset
from phystour.read.preflight import check_stage_columns
from phystour.read.sources.files import dataset_name, input_files
from phystour.read.stage import with_digests
from phystour.settings.config import Config, DatasetSettings
from phystour.settings.reading import ReadSettings
from phystour.settings.validation import validate

_MAX_THREADS = 8


def load(data: Any = None, *, path: Any = None, **dataset_keys: Any) -> Dataset:
    """Reads a file, a sampler's run, an object in memory, or {run name: any of those}.

    The keys are a dataset's in a config. Those of later stages are checked and have no effect.
    `path` is another name for `data`.

    >>> data = load("chains/run", burn_in=0.3, columns={"drop": ["As"]})  # doctest: +SKIP
    """
    data = path if data is None else data
    settings, objects = settings_for(data, dataset_keys)
    if isinstance(data, Dataset):
        return _as_it_is(data, dataset_keys)
    with computing(["dataset"]):
        return load_dataset(settings, objects=objects)


def analyse(data: Any, seed: int = 0, **dataset_keys: Any) -> Result:
    """What `phystour run` does, for anything that `load` takes and with a dataset's keys.

    The data is read at once. Each later stage is computed when its result is first asked for.

    >>> analyse(frame, columns={"log": ["L1", "L2"]}).findings  # doctest: +SKIP
    """
    settings, objects = settings_for(data, dataset_keys)
    settings, name = settings.resolved(Path()), _name(settings, objects)
    config = validate(Config, {"seed": seed, "datasets": {name: settings}})
    stages = all_stages(name, settings)
    if isinstance(data, Dataset):
        dataset = _as_it_is(data, dataset_keys)
    else:
        reading = validate(ReadSettings, stages["dataset"].settings["settings"])
        with computing(["dataset"]):
            dataset = with_digests(reading, config.seed, objects)
    check_stage_columns(settings, dataset)
    analysis = Analysis(stages, config.seed, _threads(), {"dataset": dataset})
    # A misnamed column among the labels or the planes is refused here too.
    for stage in {"captions", "planes"} & stages.keys():
        with computing(analysis.still_to_compute([stage])):
            analysis.output(stage)
    about = About(**stages["contents"].settings["about"])
    inputs = [file.absolute() for file in input_files(settings, objects)]
    return Result(analysis, about, shareable_config(config), inputs)


def open(folder: str | os.PathLike[str]) -> Result:
    """The results that a run or `save` stored in one dataset's folder. Nothing is recomputed."""
    path = Path(folder).expanduser().absolute()
    if not (path / "summary.json").exists() and len(inner := [*path.glob("*/summary.json")]) == 1:
        path = inner[0].parent
    return opened(path)


def _as_it_is(dataset: Dataset, keys: dict[str, Any]) -> Dataset:
    if given := sorted(keys.keys() & ReadSettings.model_fields.keys()):
        raise InputError(f"A Dataset has been read already, so give {listed(given)} to 'load'.")
    return deepcopy(replace(dataset))


def _name(settings: DatasetSettings, objects: dict[str, Any]) -> str:
    source, *others = settings.source
    if others:
        return "runs"
    if source.path and source.path not in objects:
        return dataset_name(Path(source.path))
    return source.simulate or source.example or "data"


def _threads() -> int:
    return min(os.cpu_count() or 1, _MAX_THREADS)
