"""A dataset's settings, as far as they apply to one table that lacks some of the columns."""

from collections.abc import Iterable
from typing import Any

from phystour.read.columns.selection import matches_any
from phystour.settings.reading import ReadSettings
from phystour.settings.syntax import parse


def settings_within(settings: ReadSettings, columns: Iterable[str]) -> ReadSettings:
    names = list(columns)

    def can_evaluate(formula: str | None) -> bool:
        return not formula or all(name in names for name in parse(formula).columns)

    def present(given: Any) -> Any:
        kept = [pattern for pattern in given if matches_any(pattern, names)]
        return {pattern: given[pattern] for pattern in kept} if isinstance(given, dict) else kept

    lookup = {name: one for name, one in settings.lookup.items() if one.key in (None, *names)}
    names += lookup
    derive = {}
    for name, formula in settings.derive.items():
        if name not in names and can_evaluate(formula):
            derive[name] = formula
            names.append(name)
    given, group = settings.columns, settings.group
    keys = ["drop", "log", "periodic", "bounds", "labels", "units", "roles"]
    own = {key: present(getattr(given, key)) for key in keys + ["use"] * (given.use is not None)}
    own["errors"] = {
        pattern: parts
        for pattern, parts in present(given.errors).items()
        if all(part in names for part in parts if isinstance(part, str))
    }
    changes: dict[str, Any] = {"lookup": lookup, "derive": derive}
    changes["columns"] = given.model_copy(update=own | {"names": None})
    for key in ("weight", "chain"):
        if isinstance(column := getattr(settings, key), str) and column not in names:
            changes[key] = None
    if not can_evaluate(settings.where):
        changes["where"] = None
    if group and not (group.column in (None, *names) and can_evaluate(group.where)):
        changes["group"] = None
    return settings.model_copy(update=changes)
