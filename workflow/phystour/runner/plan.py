"""A validated config as jobs: the one object that the rules ask."""

import json
from pathlib import Path
from typing import Any

from phystour.runner.code_digest import code_digest, library_versions, versions_here
from phystour.runner.file_digests import file_digest
from phystour.runner.inputs import InputFiles
from phystour.runner.layout import RATING, dataset_folders
from phystour.runner.own_index import index_files
from phystour.runner.ownership import check_ownership
from phystour.runner.receipts import is_outdated, job_digest
from phystour.runner.shareable import shareable_config
from phystour.runner.tasks import Task, dataset_tasks, stages_of
from phystour.settings.config import Config
from phystour.settings.validation import validate

REPORT = "."
"""The report's job belongs to the output folder itself."""


class Plan:
    def __init__(self, given: dict[str, Any], base: Path, *, upstream: bool = False) -> None:
        """Paths start from `base`. With `upstream`, other rules may yet make the input files."""
        self.config = validate(Config, given)
        self.base, self.out, self._upstream = base, Path(self.config.out).expanduser(), upstream
        self.names = dataset_folders(self.config.datasets)
        self.datasets = {
            folder: self.config.datasets[name].resolved(base) for folder, name in self.names.items()
        }
        self.inputs = {
            folder: InputFiles.find(self.names[folder], dataset, self.out, upstream)
            for folder, dataset in self.datasets.items()
        }
        self.tasks = {
            folder: _by_name(*dataset_tasks(dataset)) for folder, dataset in self.datasets.items()
        }
        if self.config.rating:
            self.tasks[RATING] = self._rating_tasks()
        self.tasks[REPORT] = _by_name(self._report_task())
        inputs = [file for one in self.inputs.values() for file in one.local + one.downloads]
        check_ownership(self.out, self.tasks.keys() - {REPORT}, inputs)
        self._jobs: dict[tuple[str, str], str] = {}
        for folder, tasks in self.tasks.items():
            for name, task in tasks.items():
                self._jobs[folder, name] = self._describe(folder, task)

    def job(self, folder: str, name: str) -> str:
        """All that a job's result depends on, as JSON."""
        return self._jobs[folder, name]

    def items(self, folder: str, step: str) -> list[str | None]:
        return [task.item for task in self.tasks[folder].values() if task.step == step]

    def receipts(self) -> list[str]:
        return [str(self._receipt(*key)) for key in self._jobs]

    def is_done(self) -> bool:
        receipts = {self._receipt(*key): job for key, job in self._jobs.items()}
        return all(path.is_file() and not is_outdated(path, job) for path, job in receipts.items())

    def forget_outdated(self) -> None:
        """Makes Snakemake redo the jobs whose receipts are for other settings, code or input.

        Its own record of them is lost when results are moved, and wrong when two runs share them.
        """
        for key, job in self._jobs.items():
            receipt = self._receipt(*key)
            if receipt.is_file() and is_outdated(receipt, job):
                receipt.unlink()
        for folder in self.datasets if self._upstream else ():
            stored = self.out / folder / "dataset.json"
            read = json.loads(stored.read_bytes())["account"]["files"] if stored.is_file() else {}
            if self.inputs[folder].digests not in ({}, read):
                self._receipt(folder, "read").unlink(missing_ok=True)

    def check_columns(self) -> None:
        """Downloads what is missing, and refuses a misspelt column before any job starts."""
        for folder, dataset in self.datasets.items():
            # Another rule may be about to give the file other columns.
            self.inputs[folder].check(self.names[folder], dataset, columns=not self._upstream)

    def _receipt(self, folder: str, name: str) -> Path:
        return self.out / folder / "receipts" / name

    def _describe(self, folder: str, task: Task) -> str:
        earlier = (
            self._jobs.values()
            if folder == REPORT
            else [self._jobs.get((folder, name), "") for name in task.follows]
        )
        job = {
            "step": task.step,
            "dataset": self.names.get(folder),
            "arguments": task.arguments,
            "stages": task.stages,
            "seed": self.config.seed if task.random else 0,
            "code": code_digest(f"phystour.steps.{task.step}", *task.modules),
            # File times alone would let a result of older data pass, once a folder is copied.
            "after": job_digest("".join(earlier))[:16],
        }
        # A file that another rule makes has no digest yet, so `forget_outdated` watches those.
        if task.step == "read" and not self._upstream:
            job["files"] = self.inputs[folder].digests
        if task.step in ("search", "views", "rating") and (own := self._own_code(folder, task)):
            job |= {"import_from": str(self.base), "own_code": own}
        return json.dumps(job)

    def _own_code(self, folder: str, task: Task) -> list[str]:
        """Digests of the modules of the user's own indexes."""
        indexes = task.arguments.get("rating", {}).get("indexes", [task.arguments.get("index", "")])
        if task.step == "views":
            tasks = self.tasks[folder].values()
            indexes = [one.arguments["index"] for one in tasks if one.step == "search"]
        files = (file for name in indexes if ":" in name for file in index_files(name, self.base))
        return [file_digest(file, self.out) for file in files]

    def _rating_tasks(self) -> dict[str, Task]:
        assert self.config.rating is not None
        modules = ["phystour.figures.rating"]
        return _by_name(
            Task("rating", {"rating": self.config.rating.model_dump(mode="json")}),
            Task(
                "draw", {"topic": "rating", "modules": modules}, ["rating"], "rating", True, modules
            ),
        )

    def _report_task(self) -> Task:
        parts: list[dict[str, Any]] = [
            {
                "name": self.names[folder],
                "folder": folder,
                "stages": stages_of(dataset),
                "topics": self.items(folder, "draw"),
                "title": dataset.title,
                "description": dataset.description,
                "simulated": dataset.source[0].simulate is not None,
            }
            for folder, dataset in self.datasets.items()
        ]
        if self.config.rating:
            only_figures = {"stages": ["rating"], "topics": ["rating"], "simulated": True}
            heading = {"title": "Rating of the indexes", "description": None}
            parts.append({"name": RATING, "folder": RATING} | only_figures | heading)
        tasks = [task for tasks in self.tasks.values() for task in tasks.values()]
        modules = {
            name for task in tasks for name in (f"phystour.steps.{task.step}", *task.modules)
        }
        versions = versions_here(["phystour", "Python"])
        arguments = {
            "report": self.config.report.model_dump(mode="json"),
            "title": self.config.title,
            "datasets": parts,
            "config": shareable_config(self.config),
            "versions": versions | library_versions("snakemake", *sorted(modules)),
        }
        return Task("report", arguments)


def _by_name(*tasks: Task) -> dict[str, Task]:
    return {task.name: task for task in tasks}
