"""Every table that a config can name as its source without a file."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from phystour.simulate import physics, teaching

_DEFAULT_ROWS = 2_000

Simulation = Callable[[int, np.random.Generator], pd.DataFrame]

SIMULATIONS: dict[str, Simulation] = {
    "fit_residuals": physics.fit_residuals,
    "neutron_stars": physics.neutron_stars,
    "excess_noise": physics.excess_noise,
    "hidden_spiral": teaching.hidden_spiral,
    "equal_statistics": teaching.equal_statistics,
    "cube_3": lambda rows, rng: teaching.cube(3),
    "cube_4": lambda rows, rng: teaching.cube(4),
    "cube_7": lambda rows, rng: teaching.cube(7),
    "hollow_sphere": partial(teaching.sphere, hollow=True),
    "full_sphere": partial(teaching.sphere, hollow=False),
}


def bundled_table(
    simulation: str | None, example: str | None, rows: int | None, seed: int
) -> pd.DataFrame:
    if simulation:
        return SIMULATIONS[simulation](rows or _DEFAULT_ROWS, np.random.default_rng(seed))
    return classic_table(str(example))


def classic_table(name: str) -> pd.DataFrame:
    """Real data from scikit-learn: iris (Fisher, 1936), digits (Alpaydin and Kaynak, 1998)."""
    from sklearn import datasets

    loaded = {"iris": datasets.load_iris, "digits": datasets.load_digits}[name](as_frame=True)
    table = loaded.data.rename(
        columns=lambda column: column.removesuffix(" (cm)").replace(" ", "_")
    )
    label = "species" if name == "iris" else "digit"
    return table.assign(**{label: loaded.target_names[loaded.target].astype(str)})
