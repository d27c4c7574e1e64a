"""Writes the simulated tables that the manual works on into the current folder.

python -m phystour.simulate.practice
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.simulate.physics import fit_residuals
from phystour.simulate.planted import planted

_PRIOR = {"omegam": (0.1, 0.6), "sigma8": (0.4, 1.4), "H0": (55, 90), "mnu": (0, 1)}


def samples(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """A ring hides in the columns a to e, and radius = 2 mass^0.8 with a scatter of 2%."""
    table = pd.DataFrame(planted("pipe", rows, 5, rng)[0], columns=list("abcde"))
    mass = rng.lognormal(3, 0.5, rows)
    radius = 2 * mass**0.8 * rng.lognormal(0, 0.02, rows)
    return table.assign(mass=mass, radius=radius, loglike=-(table["a"] ** 2 + table["b"] ** 2) / 2)


def prior(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame({name: rng.uniform(*ends, rows) for name, ends in _PRIOR.items()})


def lensing(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """It measures σ8 (Ωm/0.3)^0.5 = 0.76 ± 0.02, limits the neutrino mass and ignores H0."""
    omegam = rng.lognormal(np.log(0.3), 0.15, rows)
    sigma8 = rng.normal(0.76, 0.02, rows) * (omegam / 0.3) ** -0.5
    return _posterior(omegam, sigma8, rng.uniform(*_PRIOR["H0"], rows), 0.2, rng)


def cmb(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """The same combination is 0.84 ± 0.012 here, 3.4 standard deviations away."""
    omegam = rng.normal(0.315, 0.008, rows)
    sigma8 = rng.normal(0.84, 0.012, rows) * (omegam / 0.3) ** -0.5
    hubble = rng.normal(67.4, 0.1, rows) * (omegam / 0.315) ** (-1 / 3)
    return _posterior(omegam, sigma8, hubble, 0.06, rng)


def _posterior(
    omegam: Floats, sigma8: Floats, hubble: Floats, mnu_width: float, rng: np.random.Generator
) -> pd.DataFrame:
    masses = np.abs(rng.normal(0, mnu_width, len(omegam)))
    return pd.DataFrame({"omegam": omegam, "sigma8": sigma8, "H0": hubble, "mnu": masses})


def galaxies(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """A plane with slopes 1.5 and -0.9, a scatter of 0.03 across it, and errors on every axis."""
    speed, light = rng.normal(2.25, 0.12, rows), rng.normal(3.2, 0.25, rows)
    normal = np.array([-1.5, 0.9, 1]) / np.linalg.norm([1.5, 0.9, 1])
    true = np.column_stack([speed, light, 1.5 * speed - 0.9 * light])
    true += rng.normal(0, 0.03, (rows, 1)) * normal
    table: dict[str, Floats] = {}
    for name, values in zip(("logsigma", "logIe", "logRe"), true.T, strict=True):
        errors = rng.uniform(0.01, 0.04, rows)
        table |= {name: rng.normal(values, errors), f"{name}_err": errors}
    return pd.DataFrame(table).assign(field=rng.choice(["north", "south"], rows))


def stars(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """150 of them share a proper motion of (-0.8, -0.6) and a parallax of 1."""
    field = rng.normal([-1.5, 0.5, 0.8], [3, 3, 0.3], (rows - 150, 3))
    members = rng.normal([-0.8, -0.6, 1.0], [0.12, 0.12, 0.03], (150, 3))
    values = rng.permutation(np.vstack([field, members]))
    table = pd.DataFrame(values, columns=["pmra", "pmdec", "parallax"])
    return table.assign(source_id=1000 + 7 * np.arange(rows), g_mag=rng.normal(16, 1.2, rows))


def scan() -> pd.DataFrame:
    """Three observables on a grid, measured at C9 = -0.8, C10 = 0.2 to within 0.1, 0.2 and 0.5."""
    c9, c10 = (axis.ravel() for axis in np.mgrid[-1.5:0.5:41j, -1:1:41j].round(2))
    pulls = (c9 + 0.8) - (c10 - 0.2), (c9 + 0.8) + (c10 - 0.2), (c9 + 0.8) * c10
    chi2 = sum((pull / error) ** 2 for pull, error in zip(pulls, (0.1, 0.2, 0.5), strict=True))
    observables = {f"O{number}": 1 + pull for number, pull in enumerate(pulls, 1)}
    return pd.DataFrame({"C9": c9, "C10": c10, **observables, "chi2": chi2})


def write_tables(folder: Path) -> list[str]:
    """Returns the names of the new files. One that is there already is left as it is."""
    rng = np.random.default_rng(0)
    tables = {
        "lensing.csv": lensing(3000, rng),
        "prior.csv": prior(3000, rng),
        "cmb.csv": cmb(3000, rng),
        "galaxies.csv": galaxies(1000, rng),
        "stars.csv": stars(3000, rng),
        "scan.csv": scan(),
        "shifts.csv": fit_residuals(900, rng),
        "samples.csv": samples(1000, rng),
    }
    new = [name for name in tables if not (folder / name).exists()]
    for name in new:
        tables[name].to_csv(folder / name, index=False)
    return new


if __name__ == "__main__":
    sys.stdout.write(f"Simulated tables written: {', '.join(write_tables(Path())) or 'none'}\n")
