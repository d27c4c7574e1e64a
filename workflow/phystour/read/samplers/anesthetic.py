"""anesthetic's CSV, with labels and the weights' name on lines of their own (arXiv:1905.04768)."""

from dataclasses import replace
from itertools import islice

from phystour.core.dataset import ColumnMetadata
from phystour.read.formats.text.lines import numbered_lines, split
from phystour.read.formats.text.reader import read_text
from phystour.read.table import Request, Table


def read_anesthetic(request: Request) -> Table:
    first, second = (split(line, ",") for _, line in islice(numbered_lines(request), 2))
    names = request.names or ["row", "weights", *first[2:]]
    table = read_text(replace(request, names=names, separator=",", decimal="."))
    labels = zip(names[2:], second[2:], strict=False)
    return replace(
        table,
        format="anesthetic CSV",
        provenance="nested" if "nlive" in names else "table",
        roles=dict.fromkeys({"logP"} & table.columns.keys(), "statistic"),
        metadata={name: ColumnMetadata(label=label) for name, label in labels if label},
    )
