"""R's .rda and .rds files, through rdata, which parses them without running R."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from phystour.read.formats.arrays import from_array
from phystour.read.formats.arrow import from_arrow
from phystour.read.table import Request, Table, choose_table, optional_library


def read_r(request: Request) -> Table:
    rdata = optional_library("rdata", "r", request)
    content = request.path.read_bytes()
    workspace = content.startswith(b"RD")
    parsed = rdata.parser.parse_data(content, extension=".rda" if workspace else ".rds")
    converted = rdata.conversion.convert(parsed)
    objects = converted if isinstance(converted, dict) else {"data": converted}
    tables = {str(name): one for name, one in objects.items() if getattr(one, "ndim", 0) == 2}
    chosen = choose_table(request, tables)
    return replace(_from_r(tables[chosen]), chosen=chosen)


def _from_r(table: Any) -> Table:
    if isinstance(table, np.ndarray):
        return from_array("R data", table)
    if not isinstance(table, pd.DataFrame):
        # A matrix with dimnames arrives as an xarray.
        table = table.to_pandas()
        if isinstance(table.columns, pd.RangeIndex):
            return from_array("R data", table.to_numpy())
    named_rows = table.index.dtype.kind not in "iu"
    frame = table.rename(columns=str).rename_axis("row name" if named_rows else None)
    return from_arrow("R data", [pa.Table.from_pandas(frame, preserve_index=named_rows)])
