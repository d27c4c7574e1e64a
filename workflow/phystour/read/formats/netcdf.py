"""netCDF's attributes on HDF5 datasets: gaps and packing (CF conventions, 2.5.1 and 8.1)."""

from typing import Any

import numpy as np

_GAP_CODES = ("_FillValue", "missing_value")


def is_bare_dimension(dataset: Any) -> bool:
    """netCDF stores a dimension without coordinates as a dataset of zeros."""
    return text_attribute(dataset, "NAME").startswith("This is a netCDF dimension but not")


def text_attribute(node: Any, key: str) -> str:
    value = node.attrs.get(key, "")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def decoded(dataset: Any, stored: Any) -> Any:
    """Gaps are marked by stored values, so they are found before any scaling."""
    if dataset.dtype.kind not in "iuf" or not dataset.ndim:
        return stored
    gaps = np.zeros(stored.shape, bool)
    codes = [code for key in _GAP_CODES for code in _numbers(dataset, key)]
    # Cells that were never written hold the library's default; bytes have none to spare.
    if "DIMENSION_LIST" in dataset.attrs and dataset.fillvalue and stored.itemsize > 1:
        codes.append(dataset.fillvalue)
    for code in codes:
        gaps |= stored == (stored.dtype.type(code) if stored.dtype.kind == "f" else code)
    valid = _numbers(dataset, "valid_range")
    lowest, highest = (_numbers(dataset, f"valid_{end}") for end in ("min", "max"))
    bounds = [*lowest, *valid[:1]], [*highest, *valid[1:]]
    if text_attribute(dataset, "_Unsigned").lower() == "true" and stored.dtype.kind == "i":
        stored = stored.astype(f"u{stored.itemsize}")
        bounds = tuple([int(one) % 256**stored.itemsize for one in end] for end in bounds)  # type: ignore[assignment]
    scale, offset = _numbers(dataset, "scale_factor"), _numbers(dataset, "add_offset")
    values = stored
    if scale or offset:
        values = stored * np.float64(*scale or [1]) + np.float64(*offset or [0])
    for outside, limits in zip((np.less, np.greater), bounds, strict=True):
        for limit in limits:
            # Against the conventions, some files state the range of the unpacked values.
            gaps |= outside(values if isinstance(limit, np.floating) else stored, limit)
    if not gaps.any():
        return values
    if values.dtype.kind == "f":
        return np.where(gaps, np.nan, values)
    return np.ma.array(values, mask=gaps)


def _numbers(dataset: Any, key: str) -> list[Any]:
    values = np.ravel(dataset.attrs.get(key, []))
    return list(values) if values.dtype.kind in "iuf" else []
