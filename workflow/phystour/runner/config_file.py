"""Reads a config from YAML or JSON."""

import json
from pathlib import Path
from typing import Any

import yaml

from phystour.errors import InputError


class _Loader(yaml.SafeLoader):
    """Refuses a key that is given twice, of which YAML would silently keep the last."""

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


def read_config_file(path: Path) -> dict[str, Any]:
    try:
        text = path.read_bytes()
        content = json.loads(text) if path.suffix == ".json" else yaml.load(text, _Loader)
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
