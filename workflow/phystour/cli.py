"""The phystour command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from phystour import __version__
from phystour.core.errors import InputError, unknown_name
from phystour.jobs.config_file import is_config, read_config_file
from phystour.jobs.layout import EXAMPLES, PROJECT
from phystour.jobs.messages import ERROR, closing_lines, printable

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

File = Annotated[Path, typer.Argument(help="A table, or any file of a sampler's run.")]
Source = Annotated[Path, typer.Argument(help="A config, or a data file to read with defaults.")]
Tables = Annotated[
    list[str] | None,
    typer.Option(
        "--table", help="Which of the file's tables to read. Repeat it to compare several."
    ),
]


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(__version__)
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find, test and explain the views of a physics table that its corner plot misses."""


@app.command()
def run(
    source: Source,
    snakemake_args: Annotated[
        list[str] | None, typer.Argument(help="After --, arguments for Snakemake.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Where to write.", show_default="results")
    ] = None,
    cores: Annotated[
        int | None, typer.Option(min=1, help="How many to use.", show_default="all")
    ] = None,
    tables: Tables = None,
) -> None:
    """Analyse the data and write OUT/report.html. Only what is out of date runs."""
    from phystour.jobs.run import run_workflow

    with _one_message():
        if snakemake_args and "--" not in sys.argv:
            raise InputError(
                "Give one config or one file; any file of a sampler's run stands for the whole "
                "run. To read several together, list them under 'source' in a config."
            )
        _check_tables(source, tables)
        outcome = run_workflow(source, out, cores, snakemake_args or [], tables or [])
    if outcome.finished:
        for line, is_heading in closing_lines(outcome.out, outcome.datasets):
            typer.secho(printable(line), bold=is_heading)
    raise typer.Exit(int(outcome.failed))


@app.command()
def inspect(source: Source, tables: Tables = None) -> None:
    """Say what is read from a file or config: columns, roles, weights, and what is left out."""
    from phystour.read.describe import inspect_config, inspect_text

    with _one_message():
        _check_tables(source, tables)
        if is_config(source):
            text = inspect_config(read_config_file(source), source.absolute().parent.resolve())
        else:
            text = inspect_text(source, tables or [])
    typer.echo(printable(text.rstrip("\n")))


@app.command()
def init(file: File, tables: Tables = None) -> None:
    """Print a commented config for a file."""
    from phystour.read.template import config_text

    with _one_message():
        if is_config(file):
            raise InputError(f"{file.name} is a config already. Give 'init' a table.")
        typer.echo(config_text(file, tables or []).rstrip("\n"))


@app.command()
def example(name: Annotated[str, typer.Argument(help=", ".join(EXAMPLES))]) -> None:
    """Print a bundled config."""
    with _one_message():
        if name not in EXAMPLES:
            raise unknown_name("example", name, EXAMPLES)
    typer.echo(EXAMPLES[name].read_text(encoding="utf-8"), nl=False)


@app.command()
def profile() -> None:
    """Print the folder of the bundled Slurm profile, for Snakemake's --profile."""
    typer.echo(PROJECT / "workflow" / "profiles" / "slurm")


def _check_tables(source: Path, tables: list[str] | None) -> None:
    if tables and is_config(source):
        raise InputError("--table is for a data file. In a config, set the dataset's 'table'.")


@contextmanager
def _one_message() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        typer.secho(printable(f"{ERROR}{error}"), err=True, fg="red")
        raise typer.Exit(1) from None
