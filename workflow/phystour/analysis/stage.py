"""What a job is told of a stage. It stands alone, so that no job loads all the settings."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Stage:
    """The result of the stage `name` is stored as `name`.json."""

    function: str
    """`module:function`, within the package. `Analysis` fills in its parameters by name."""
    needs: tuple[str, ...] = ()
    """The stages whose results it is given, of those that are switched on."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Parameter → its value from the config, as JSON."""
    tables: tuple[str, ...] = ()
    """Those of its Parquet tables that later stages read."""
    imports: tuple[str, ...] = ()
    """The modules that its function loads by name."""

    @property
    def modules(self) -> list[str]:
        return list(filter(None, [self.function.partition(":")[0], *self.imports]))
