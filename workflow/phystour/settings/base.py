"""What every group of settings shares."""

import ast
import inspect
import sys
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetJsonSchemaHandler,
    TypeAdapter,
    WrapSerializer,
    field_validator,
    model_validator,
)

from phystour.core.errors import suggest

_SPHERE = (
    "'sphere' has two meanings, so it has two names under 'prepare': 'unit_rows: true' scales "
    "each row to length 1, as in the PDFSense papers, and 'rescale: whiten' gives the columns "
    "unit covariance, as in tourr."
)


def _describe_fields(schema: dict[str, Any], model: type[Any]) -> None:
    """Pydantic's `use_attribute_docstrings` would read the source at every import instead."""
    for owner in reversed(model.__mro__[: model.__mro__.index(Settings)]):
        module = ast.parse(inspect.getsource(sys.modules[owner.__module__]))
        classes = {one.name: one.body for one in module.body if isinstance(one, ast.ClassDef)}
        for statements in pairwise(classes.get(owner.__name__, [])):
            match statements:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    key = model.model_fields[name].alias or name
                    schema["properties"][key]["description"] = inspect.cleandoc(text)


class Settings(BaseModel):
    """The docstring under each field is its entry in docs/settings.md and in the schema."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        json_schema_extra=_describe_fields,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key == "sphere":
                raise ValueError(_SPHERE)
            if key not in cls.model_fields:
                raise ValueError(f"Unknown key '{key}'. {suggest(str(key), cls.model_fields)}")
        return given

    @field_validator("*", mode="before")
    @classmethod
    def _keep_dates_as_text(cls, given: Any) -> Any:
        """YAML reads a title or a dataset's name such as 2024-01-05 as a date."""
        if isinstance(given, dict):
            return {str(key) if isinstance(key, date) else key: one for key, one in given.items()}
        return str(given) if isinstance(given, date) else given


class AlsoAccepts:
    """Tells the schema of a short form that a validator spells out."""

    def __init__(self, short_form: Any) -> None:
        self._short_form = short_form

    def __get_pydantic_json_schema__(self, core: Any, handler: GetJsonSchemaHandler) -> Any:
        return {"anyOf": [handler(core), TypeAdapter(self._short_form).json_schema()]}


def _read_switch(given: Any) -> Any:
    # A key with nothing after it is None in YAML, and asks for the stage.
    return None if given is False else {} if given is True or given is None else given


Stage = TypeVar("Stage")
Switchable = Annotated[
    Stage | None,
    BeforeValidator(_read_switch),
    WrapSerializer(lambda stage, write: False if stage is None else write(stage)),
    AlsoAccepts(bool),
]
"""Settings that `false` switches off. Off is None in Python."""
