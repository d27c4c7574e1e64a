"""Reads a config from YAML or JSON."""

import json
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from phystour.core.errors import InputError

_MAX_DEPTH, _MAX_VALUES = 30, 2_000_000
_MAX_CONFIG_BYTES = 1_000_000
_HEPDATA_KEY = re.compile(rb"^(in)?dependent_variables:", re.MULTILINE)
_TOO_DEEP = f"it is nested more than {_MAX_DEPTH} deep, or an anchor contains itself"


class _Loader(yaml.SafeLoader):
    """Refuses a key that is given twice, of which YAML would silently keep the last."""

    def construct_document(self, node: yaml.Node) -> Any:
        _check_extent(node)
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, value in node.value:
            if key.value == "datasets" and isinstance(value, yaml.MappingNode):
                self._check_names(value)
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def _check_names(self, datasets: yaml.MappingNode) -> None:
        """YAML reads 1.10 as 1.1, and one dataset would take another's place."""
        for key, _ in datasets.value:
            read = key.value if key.value == "<<" else self.construct_object(key)
            if isinstance(read, bool) or str(read) != key.value:
                problem = f"the name {key.value} needs quotes, or YAML reads it as {read!r}"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)


def is_config(source: Path) -> bool:
    """Tables come as YAML and JSON too, and Cobaya's YAML files stand for its run."""
    suffix, head = source.suffix.lower(), b""
    if suffix not in (".json", ".yaml", ".yml") or source.stem.endswith((".updated", ".input")):
        return False
    with suppress(OSError), source.open("rb") as file:
        head = file.read(_MAX_CONFIG_BYTES)
    if suffix == ".json":
        return len(head) < _MAX_CONFIG_BYTES and b'"datasets"' in head
    return not _HEPDATA_KEY.search(head)


def read_config_file(path: Path) -> dict[str, Any]:
    try:
        text = path.read_bytes()
        content = json.loads(text) if path.suffix == ".json" else yaml.load(text, _Loader)
        _check_extent(content)
    except RecursionError:
        raise InputError(f"{path.name} cannot be read: {_TOO_DEEP}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = " A backslash needs single quotes around it." * ("escape" in str(error.problem))
        raise InputError(f"{path.name}, line {line}: {error.problem}.{hint}") from None
    except yaml.YAMLError:
        raise InputError(f"{path.name} is not UTF-8 text.") from None
    except ValueError as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from None
    if not isinstance(content, dict) or not content:
        raise InputError(f"{path.name} is no config; 'phystour init FILE' prints one.")
    return content


def _check_extent(root: Any) -> None:
    """Level by level, counting what an anchor holds once for each place where it is used."""
    level, uses, total = [root], Counter([id(root)]), 0
    for _ in range(_MAX_DEPTH):
        inner, inner_uses = {}, Counter[int]()
        for outer in level:
            for part in _parts(outer):
                inner[id(part)] = part
                inner_uses[id(part)] += uses[id(outer)]
        level, uses, total = list(inner.values()), inner_uses, total + inner_uses.total()
        if not level and total > _MAX_VALUES:
            raise ValueError(f"with its anchors written out, it has over {_MAX_VALUES:,} values")
        if not level:
            return
    raise ValueError(_TOO_DEEP)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, yaml.MappingNode):
        return [node for pair in value.value for node in pair]
    if isinstance(value, yaml.SequenceNode):
        return value.value
    return [*value.values()] if isinstance(value, dict) else value if type(value) is list else []
