"""The phystour command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from phystour import __version__
from phystour.errors import InputError, unknown_name
from phystour.runner.layout import EXAMPLES, PROJECT
from phystour.runner.messages import ERROR

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

File = Annotated[Path, typer.Argument(help="A table, or any file of a sampler's run.")]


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
    source: Annotated[Path, typer.Argument(help="A config, or a data file to run with defaults.")],
    snakemake_args: Annotated[
        list[str] | None, typer.Argument(help="After --, arguments for Snakemake.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Where to write.", show_default="results")
    ] = None,
    cores: Annotated[
        int | None, typer.Option(min=1, help="How many to use.", show_default="all")
    ] = None,
) -> None:
    """Analyse the data and write OUT/report.html. Only what is out of date runs."""
    from phystour.runner.closing import closing_lines
    from phystour.runner.run import run_workflow

    with _one_message():
        if snakemake_args and "--" not in sys.argv:
            raise InputError(
                "Give one config or one file; any file of a sampler's run stands for the whole "
                "run. To read several together, list them under 'source' in a config."
            )
        outcome = run_workflow(source, out, cores, snakemake_args or [], _show)
    if outcome.finished:
        for line, style in closing_lines(outcome.out, outcome.datasets):
            typer.secho(_printable(line), bold=style == "bold")
    raise typer.Exit(1 if outcome.status else 0)


@app.command()
def inspect(file: File) -> None:
    """Say what is read from a file: columns, roles, weights, and what is left out."""
    from phystour.read.describe import inspect_text

    with _one_message():
        typer.echo(_printable(inspect_text(file).rstrip("\n")))


@app.command()
def init(file: File) -> None:
    """Print a commented config for a file."""
    from phystour.read.template import config_text

    with _one_message():
        typer.echo(config_text(file).rstrip("\n"))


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


@contextmanager
def _one_message() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        _show(f"{ERROR}{error}")
        raise typer.Exit(1) from None


def _show(line: str) -> None:
    is_error = line.startswith(ERROR)
    typer.secho(_printable(line), err=is_error, fg="red" if is_error else None)


def _printable(text: str) -> str:
    """A column's name must not be able to send commands to the terminal."""
    return "".join(one if one.isprintable() or one in "\n\t" else repr(one)[1:-1] for one in text)
