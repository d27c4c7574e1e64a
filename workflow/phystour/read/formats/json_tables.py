"""JSON: bilby and PESummary results, lists of records, and columns by name."""

import json
import re
from dataclasses import replace
from typing import Any

import pyarrow as pa

from phystour.core.errors import InputError
from phystour.read import limits
from phystour.read.formats.arrays import skipped_note
from phystour.read.formats.arrow import from_arrow
from phystour.read.formats.text.cells import typed
from phystour.read.priors.bilby import bilby_prior
from phystour.read.priors.stated import StatedPrior, from_samples
from phystour.read.samplers.bilby import as_bilby_result
from phystour.read.samplers.sample_arrays import companions
from phystour.read.table import Request, Table, choose_table, default_names

_WHOLE_FILE = "columns"
_DEEPEST = 3
_ONE_RECORD_A_LINE = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")


def read_json(request: Request) -> Table:
    limits.check_bytes(request.name, request.path.stat().st_size, limits.MAX_JSON_BYTES)
    text = request.path.read_text(encoding="utf-8-sig")
    if _ONE_RECORD_A_LINE.match(text):
        content: Any = [json.loads(line) for line in text.split("\n") if line.strip()]
    else:
        content = json.loads(text)
    del text
    if isinstance(content, dict) and "posterior" in content and "search_parameter_keys" in content:
        frames = {name: _columns(content.get(name)) for name in ("posterior", "nested_samples")}
        chosen = choose_table(request, filter(frames.get, frames), "posterior")
        sampled = content["search_parameter_keys"] or []
        table = as_bilby_result(_table(frames[chosen] or {}), content.get("priors"), sampled)
        provenance = "posterior" if chosen == "posterior" else "nested"
        return replace(table, chosen=chosen, provenance=provenance)  # type: ignore[arg-type]
    tables = _find_tables(content, [])
    analyses = {
        "/".join(part for part in name.split("/") if part != "posterior_samples") or name: columns
        for name, columns in tables.items()
        if "posterior_samples" in name.split("/")
    }
    chosen = choose_table(request, analyses or tables)
    table = replace(_table((analyses or tables)[chosen]), chosen=chosen)
    if not analyses:
        return table
    prior = _pesummary_prior(content.get(chosen))
    return replace(table, format="PESummary result", provenance="posterior", prior=prior)


def _pesummary_prior(analysis: Any) -> StatedPrior | None:
    if not isinstance(analysis, dict) or not isinstance(priors := analysis.get("priors"), dict):
        return None
    samples = _columns(priors.get("samples"))
    if samples and len(set(map(len, samples.values()))) == 1:
        return from_samples(_table(samples).columns)
    return bilby_prior(priors.get("analytic"))


def _find_tables(node: Any, path: list[str]) -> dict[str, dict[str, list[Any]]]:
    if columns := _columns(node):
        return {"/".join(path) or _WHOLE_FILE: columns}
    found: dict[str, dict[str, list[Any]]] = {}
    for name, child in node.items() if isinstance(node, dict) and len(path) < _DEEPEST else ():
        found |= _find_tables(child, [*path, name])
        if isinstance(child, list) and (columns := found.get("/".join([*path, name]))):
            # A matrix of samples keeps the weights that are saved beside it.
            shapes = {key: _shape(one) for key, one in node.items()}
            columns |= {key: node[key] for key in companions(name, shapes)}
    return found


def _shape(node: Any) -> tuple[int, ...]:
    return (len(node), *_shape(node[0])) if isinstance(node, list) and node else ()


def _columns(node: Any) -> dict[str, list[Any]] | None:
    if isinstance(node, list) and node and all(isinstance(row, dict) for row in node):
        names = dict.fromkeys(name for row in node for name in row)
        limits.check_shape("The table", len(node), len(names))
        return {name: [row.get(name) for row in node] for name in names}
    if isinstance(node, list) and node and all(isinstance(row, list) for row in node):
        return _by_name(default_names(len(node[0])), node)
    if not isinstance(node, dict) or not node:
        return None
    if node.get("__dataframe__"):
        return _columns(node.get("content"))
    for names_key, rows_key in (("parameter_names", "samples"), ("columns", "data")):
        if isinstance(node.get(names_key), list) and isinstance(node.get(rows_key), list):
            return _by_name(node[names_key], node[rows_key])
    values = list(node.values())
    if all(isinstance(one, dict) and one and all(map(str.isdigit, one)) for one in values):
        # pandas' default: column → row number → value.
        return {name: [column.get(row) for row in values[0]] for name, column in node.items()}
    flat = all(isinstance(one, list) and one and not isinstance(one[0], list) for one in values)
    return node if flat and any(not isinstance(one[0], dict) for one in values) else None


def _by_name(names: list[Any], rows: list[list[Any]]) -> dict[str, list[Any]]:
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            raise InputError(f"Row {number} has {len(row)} values for {len(names)} columns.")
    return {str(name): [row[at] for row in rows] for at, name in enumerate(names)}


def _table(columns: dict[str, list[Any]]) -> Table:
    arrays, skipped = {}, []
    for name, values in columns.items():
        if any(isinstance(value, dict) for value in values):
            skipped.append(name)
            continue
        try:
            arrays[name] = pa.array(values)
        except (pa.ArrowException, OverflowError):
            # Mixed types: the check for text among numbers will point to the cell.
            arrays[name] = pa.array([None if value is None else str(value) for value in values])
        if pa.types.is_string(arrays[name].type):
            # JSON has no NaN and no long integers, so programs write them as text.
            arrays[name] = typed(pa.chunked_array(arrays[name]), ".", grouped=False)
    table = from_arrow("JSON", [pa.table(arrays)])
    return replace(table, notes=table.notes + skipped_note(skipped))
