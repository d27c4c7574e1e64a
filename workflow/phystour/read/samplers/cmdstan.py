"""CmdStan's CSV files, one per chain, with the run's settings in comments."""

import re
from dataclasses import replace
from itertools import takewhile

from phystour.read.columns.guesses import parameters_named_like_weights
from phystour.read.formats.text.lines import is_comment, numbered_lines
from phystour.read.formats.text.reader import read_text
from phystour.read.samplers.chain_files import stack_chains
from phystour.read.table import Provenance, Request, Table


def read_cmdstan(requests: list[Request]) -> Table:
    table = stack_chains(requests, _read_chain)
    return table if table.provenance == "chains" else replace(table, chain=None)


def _read_chain(request: Request) -> Table:
    comments = takewhile(is_comment, (line for _, line in numbered_lines(request)))
    settings = dict(re.findall(r"(\w+) ?= ?(\S+)", "\n".join(comments)))
    table = read_text(Request(request.path, request.name, head=request.head))
    method = settings.get("method", "sample")
    # Variational output starts with the approximation's mean, which is no draw.
    skipped = int(method == "variational")
    # A model without parameters has no warm-up, whatever its settings say, and no step size.
    warmed = "stepsize__" in table.columns and settings.get("save_warmup") in ("1", "true")
    if method == "sample" and warmed and not request.head:
        steps = settings.get("num_warmup") or settings["warmup"]  # RStan's name for it
        skipped = -(-int(steps) // int(settings.get("thin", 1)))
    provenance: Provenance = "chains" if method == "sample" else "posterior"
    roles = parameters_named_like_weights(table.columns)
    return Table("CmdStan CSV", table.columns, provenance, roles=roles).without_warm_up(skipped)
