"""A validated config as stages: the one object that the rules ask."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from phystour.analysis.stage import Stage
from phystour.jobs.code_digest import code_digest, libraries_of
from phystour.jobs.inputs import InputFiles, file_digest
from phystour.jobs.layout import RATING, REPORT, dataset_folders
from phystour.jobs.own_index import index_files
from phystour.jobs.ownership import check_ownership, claim
from phystour.jobs.requests import request_file, write_request
from phystour.jobs.shareable import shareable_config
from phystour.present.stages import all_stages, rating_stage, report_stage
from phystour.settings.config import Config
from phystour.settings.validation import validate


class Plan:
    def __init__(self, given: dict[str, Any], base: Path, *, upstream: bool = False) -> None:
        """Paths start from `base`. With `upstream`, other rules may yet make the input files."""
        self.config = config = validate(Config, given)
        self.base, self.out, self.upstream = base, Path(config.out).expanduser(), upstream
        self.names = dataset_folders(config.datasets)
        self.datasets = {
            folder: config.datasets[name].resolved(base) for folder, name in self.names.items()
        }
        self.inputs = {
            folder: InputFiles.find(self.names[folder], dataset, self.out, upstream)
            for folder, dataset in self.datasets.items()
        }
        self.stages = {
            folder: all_stages(self.names[folder], dataset)
            for folder, dataset in self.datasets.items()
        }
        if config.rating:
            self.stages[RATING] = {"rating": rating_stage(config.rating)}
        raw = [file for one in self.inputs.values() for file in one.local + one.downloads]
        check_ownership(self.out, self.stages, raw)
        used = [stage for stages in self.stages.values() for stage in stages.values()]
        sources = {
            folder: [one.path or one.url or one.simulate or one.example for one in dataset.source]
            for folder, dataset in self.datasets.items()
        }
        sources |= {RATING: []} if config.rating else {}
        shared = shareable_config(config, base)
        report = report_stage(config.report, config.title, sources, shared, libraries_of(used))
        self.stages[REPORT] = {"report": report}

    def files(self, folder: str, names: list[str] | tuple[str, ...]) -> list[str]:
        """Where these stages are stored, as far as later ones read them."""
        stages = self.stages[folder]
        files = [f"{name}.json" for name in names]
        files += [f"{table}.parquet" for name in names for table in stages[name].tables]
        return [str(self.out / folder / file) for file in files]

    def needs(self, folder: str, names: list[str]) -> list[str]:
        """All that a job which computes these stages reads, but for the raw files."""
        needed = (need for name in names for need in self.stages[folder][name].needs)
        earlier = [need for need in dict.fromkeys(needed) if need not in names]
        requests = [str(request_file(self.out, folder, name)) for name in names]
        return requests + self.files(folder, earlier)

    def results(self) -> list[str]:
        folders = (folder for folder in self.stages if folder != REPORT)
        return [file for folder in folders for file in self.files(folder, [*self.stages[folder]])]

    def write_requests(self) -> None:
        attempts: dict[tuple[str, str], int] = {}
        for folder, stages in self.stages.items():
            if folder != REPORT:
                claim(self.out / folder)
            for name, stage in stages.items():
                raw = self.inputs[folder].digests if name == "dataset" else {}
                read = attempts if folder == REPORT else [(folder, need) for need in stage.needs]
                request = self.request(folder, stage) | {"after": [attempts[key] for key in read]}
                attempts[folder, name] = write_request(self.out, folder, name, request, raw)

    def request(self, folder: str, stage: Stage) -> dict[str, Any]:
        """All that a stage's result depends on, beside its input files."""
        request = {"stage": asdict(stage), "seed": self.config.seed, "code": code_digest(stage)}
        indexes = self._indexes(folder, stage)
        if own := [
            file for name in indexes if ":" in name for file in index_files(name, self.base)
        ]:
            request["import_from"] = str(self.base)
            request["own_code"] = [file_digest(file, self.out) for file in own]
        return request

    def check_columns(self) -> None:
        """Downloads what is missing, and refuses a misspelt column before any job starts."""
        for folder, dataset in self.datasets.items():
            # Another rule may be about to give the file other columns.
            self.inputs[folder].check(self.names[folder], dataset, columns=not self.upstream)

    def _indexes(self, folder: str, stage: Stage) -> list[str]:
        if folder == RATING:
            return stage.settings["settings"]["indexes"]
        if stage.function.endswith(("state_views", "_runs")):
            stages = self.stages[folder].values()
            return [one.settings["index"] for one in stages if "index" in one.settings]
        return [stage.settings["index"]] if "index" in stage.settings else []
