"""Validation whose errors read as one plain message."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from phystour.core.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], given: Any) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InputError(_explain(error, given)) from None


def _explain(error: ValidationError, given: Any) -> str:
    """Names the key that went deepest. The value is left out: a URL may hold a password."""
    problems = [(_keys(problem["loc"], given), problem) for problem in error.errors()]
    keys, problem = max(problems, key=lambda pair: len(pair[0]))
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        message = f"The key '{problem['loc'][-1]}' is required."
    elif problem["type"] in ("model_type", "dict_type"):
        message = "This must be a mapping of keys to values."
    return f"In {'.'.join(keys) or 'the config'}: {message.rstrip('.')}.".replace("?.", "?")


def _keys(location: tuple[int | str, ...], given: Any) -> list[str]:
    """The part of pydantic's location that the user typed, without its names for unions."""
    keys = []
    for key in location:
        in_list = isinstance(given, list) and isinstance(key, int) and key < len(given)
        if in_list or (isinstance(given, dict) and key in given):
            keys.append(str(key))
            given = given[key]
    return keys
