"""The config's labels and units → what figures show. Apart from reading, so no search reruns."""

from phystour.read.captions import captioned
from phystour.steps.dataset_files import Description
from phystour.steps.job import Job
from phystour.storage import read_result, write_result


def run(job: Job, labels: dict[str, str], units: dict[str, str]) -> None:
    read = read_result(job.folder / "dataset.json", Description)
    facts = captioned(read.facts, read.account.header, labels, units)
    kept = {name: one for name, one in facts.items() if name in read.account.roles}
    write_result(job.folder / "captions.json", kept)
