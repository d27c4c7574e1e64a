"""Settings of the search for relations between columns."""

from typing import TYPE_CHECKING, Self

from pydantic import Field, create_model, model_validator

from phystour.settings.base import Settings


class _Question(Settings):
    target: str
    """The column to describe."""
    offsets: str | None = None
    """A label, each of whose values gets its own offset, such as the host galaxy of a star."""

    @property
    def terms(self) -> list[str]:
        return list(getattr(self, "from"))

    @model_validator(mode="after")
    def _refuse_repeats(self) -> Self:
        if len({self.target, *self.terms}) <= len(self.terms):
            raise ValueError("A column appears twice in 'target' and 'from'.")
        if self.offsets and (not self.terms or self.offsets in (self.target, *self.terms)):
            raise ValueError("'offsets' needs columns in 'from', and cannot be one of the fit's.")
        return self

    def is_for_a_law(self, in_a_catalogue: bool) -> bool:
        return bool(self.offsets or (in_a_catalogue and self.terms))


if TYPE_CHECKING:
    Question = _Question
else:
    # A class body cannot hold a field named after a Python keyword.
    _terms = Field([], description="The columns to use, all of them. Empty: the best few.")
    Question = create_model("Question", __base__=_Question, **{"from": (list[str], _terms)})


class RelationsSettings(Settings):
    ask: list[Question] = Field(default=[])
    """Relations to fit however weak they are, such as `[{target: sigma8, from: [omegam]}]`."""
    min_r2: float = Field(default=0.9, gt=0, le=0.97)
    """The held-out R² from which a linear or power law is reported without being asked for."""
    most: int = Field(default=6, ge=0)
    """How many approximate formulas, and how many curves, to report; half as many near copies of
    a column, and at least 20 exact laws. It has no effect on what is set aside."""

    def columns_named(self) -> list[str]:
        return [name for question in self.ask for name in (question.target, *question.terms)]
