"""Writes docs/settings.md and the JSON schema from the settings' own descriptions."""

import json
from collections.abc import Iterator
from typing import Any

from phystour.jobs.layout import PROJECT
from phystour.settings.config import Config
from phystour.settings.pasted_planes import PREFIX, PastedPlane

Schema = dict[str, Any]

_OPENING = """\
# Settings

A config is a YAML file. Only a dataset's `source` is required, and relative paths start from the
config's folder. `phystour init FILE` prints a config to start from.

```yaml
title: GW170817
datasets:
  gw170817:
    source: samples.csv
    columns: {drop: [m2], log: [L1, L2]}
    pursue: {indexes: [entropy, splines], views: 3}
    density: {L1: {}}
    embed: false
```

`make generated` writes this page, and [a schema](../workflow/schemas/config.schema.json) for
editors, from `workflow/phystour/settings/`.
"""
_TYPE_NAMES = {"string": "text", "integer": "whole number", "boolean": "true or false"}
_TYPE_NAMES |= {"number": "number", "array": "list", "object": "mapping"}


def generated_files() -> dict[str, str]:
    """Path in the repository → content."""
    schema = Config.model_json_schema()
    schema["patternProperties"] = {f"^{PREFIX}": PastedPlane.model_json_schema()}
    return {
        "docs/settings.md": "\n".join([_OPENING, *_sections(schema, schema["$defs"], "", {})]),
        "workflow/schemas/config.schema.json": json.dumps(schema, indent=1) + "\n",
    }


def _sections(model: Schema, models: Schema, path: str, seen: dict[str, str]) -> Iterator[str]:
    """A table for `model`, then for each group of settings under it that has none yet."""
    below = []
    lines = [f"## {f'`{path}`' if path else 'Top level'}", ""]
    if description := model.get("description"):
        lines += [description, ""]
    lines += ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    for key, field in model["properties"].items():
        for name in _models_in(field):
            if name not in seen:
                # A dataset's keys are nearly all there are, so their headings go without a prefix.
                seen[name] = key if path in ("", "datasets") else f"{path}.{key}"
                below.append(name)
        kinds = " · ".join(dict.fromkeys(_kinds(field, seen)))
        meaning = " ".join(field.get("description", "").split()).replace("|", r"\|")
        lines.append(f"| `{key}` | {kinds} | {_default(key, field, model)} | {meaning} |")
    yield "\n".join(lines) + "\n"
    for name in below:
        yield from _sections(models[name], models, seen[name], seen)


def _models_in(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        if "$ref" in schema:
            yield schema["$ref"].rpartition("/")[2]
        schema = list(schema.values())
    for inner in schema if isinstance(schema, list) else ():
        yield from _models_in(inner)


def _kinds(field: Schema, seen: dict[str, str]) -> Iterator[str]:
    for option in field.get("anyOf", [field]):
        if "anyOf" in option:
            yield from _kinds(option, seen)
        elif values := option.get("enum", [option["const"]] if "const" in option else []):
            yield from (f"`{_as_yaml(value)}`" for value in values)
        elif name := next(_models_in(option), None):
            keys = f"[keys](#{seen[name].replace('.', '')})"
            yield keys if "$ref" in option else f"{_TYPE_NAMES[option['type']]} of {keys}"
        elif option.get("type") in _TYPE_NAMES:
            yield _TYPE_NAMES[option["type"]]


def _default(key: str, field: Schema, model: Schema) -> str:
    if key in model.get("required", ()):
        return "required"
    default = field.get("default")
    return "" if default in (None, []) or isinstance(default, dict) else f"`{_as_yaml(default)}`"


def _as_yaml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace('"', "")


if __name__ == "__main__":
    for path, content in generated_files().items():
        (PROJECT / path).write_text(content, encoding="utf-8")
