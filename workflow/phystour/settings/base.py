"""What every group of settings shares."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from phystour.errors import suggest

_SPHERE = (
    "'sphere' has two meanings, so it has two names under 'prepare': 'unit_rows: true' scales "
    "each row to length 1, as in the PDFSense papers, and 'rescale: whiten' gives the columns "
    "unit covariance, as in tourr."
)


class Settings(BaseModel):
    """The docstring under each field is its entry in docs/settings.md and in the schema."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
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
