"""What a run tells the terminal."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from phystour.core.errors import InputError
from phystour.core.wording import counted
from phystour.jobs.layout import REPORT, STATE, dataset_folders

ERROR, DONE = "error: ", "Done in "
_FINDINGS_SHOWN = 3


def say(text: str, stream: TextIO | None = None) -> None:
    """By default to the terminal, even while Snakemake's own output goes to its log."""
    stream = stream or sys.__stderr__ or sys.stderr
    # One write, so that the lines of two jobs never mix.
    stream.write(printable(text) + "\n")
    stream.flush()


def printable(text: str) -> str:
    """A column's name must not be able to send commands to the terminal."""
    return "".join(one if one.isprintable() or one in "\n\t" else repr(one)[1:-1] for one in text)


class Refusal(SystemExit):
    """Ends Snakemake without its traceback. The cause has been told."""


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        say(f"{ERROR}{error}")
        raise Refusal(1) from None


def tell_failures(out: Path, folders: Iterable[str], since: float) -> None:
    """From the jobs' logs, since a job may have run on another machine or have been killed."""
    logs = [
        log for folder in folders if folder != REPORT for log in (out / folder).glob("logs/*.log")
    ]
    told = set()
    for log in (*sorted(logs), *(out / STATE).glob("report.log")):
        text = "\n" + log.read_text("utf-8", "replace")
        if log.stat().st_mtime >= since and f"\n{DONE}" not in text:
            cause = text.partition(f"\n{ERROR}")[2].strip()
            cause = cause or "A job was stopped, perhaps for want of memory or time."
            if cause not in told:
                say(f"{ERROR}{cause}\nThe log is {log.resolve()}")
            told.add(cause)


def closing_lines(out: Path, names: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is a heading."""
    for folder, name in dataset_folders(names).items():
        summary = json.loads((out / folder / "summary.json").read_text(encoding="utf-8"))
        size = f"{summary['rows_used']:,} rows × {counted(len(summary['columns']), 'column')}"
        yield f"\n{name}: {size}", True
        sentences = [finding["sentence"] for finding in summary["findings"]]
        for number, sentence in enumerate(sentences[:_FINDINGS_SHOWN], start=1):
            yield f"  {number}. {sentence}", False
        if len(sentences) > _FINDINGS_SHOWN:
            yield f"  … and {len(sentences) - _FINDINGS_SHOWN} more in the report.", False
        if not sentences:
            yield "  No findings.", False
    yield f"\nThe report is {out / 'report.html'}", True
