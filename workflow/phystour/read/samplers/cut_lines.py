"""The last line of a chain whose sampler is still running, or was killed while writing."""

import os
import re
from collections.abc import Callable
from dataclasses import replace

from phystour.read.formats.text.lines import is_comment, numbered_lines, rewritten
from phystour.read.table import Request, Table

_TAIL_BYTES = 2**18
_LINES_COMPARED = 20


def read_finished_lines(request: Request, read: Callable[[Request], Table]) -> Table:
    if request.head or not _ends_in_a_cut_line(request):
        return read(request)
    last = max(number for number, _ in numbered_lines(request))
    with rewritten(request, (one for one in numbered_lines(request) if one[0] < last)) as finished:
        table = read(finished)
    note = f"Line {last:,} of {request.name} is left out: the sampler did not finish writing it."
    return replace(table.noting(note), cut_lines=1)


def _ends_in_a_cut_line(request: Request) -> bool:
    with request.path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        tail = file.read().decode(errors="replace")
    lines = [line for line in tail.splitlines()[1:] if line.strip()][-_LINES_COMPARED:]
    rows = [line.replace(",", " ").split() for line in lines if not is_comment(line)]
    if len(rows) < 2 or is_comment(lines[-1]):
        return False
    if len(rows[-1]) != len(rows[-2]):
        return len(rows[-1]) < len(rows[-2])
    # Without its line break, 4.09 may be the start of 4.09e-11, unless the format is fixed.
    endings = {re.sub(r"[-+\d]", "0", row[-1].lstrip("-+0123456789")) for row in rows if row}
    return not tail[-1].isspace() and len(endings) > 1
