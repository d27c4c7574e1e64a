"""Simulated stand-ins for three kinds of physics table. Their true parameters are stated here."""

import numpy as np
import pandas as pd

CHIRP_MASS = 1.188
"""In solar masses; it ties m2 to m1."""
TIDAL_EXPONENT = 6
"""Tidal deformability goes as compactness to minus this power (De et al., 2018)."""
NOISE_WEIGHTS = (0.6, 0.4)
NOISE_LOG_NORMAL = (2.0, 1.3)
"""Mean and standard deviation of ln x for sources with real excess noise."""

_SOLAR_MASS_IN_KM = 1.4766
_EIGENVECTORS = 12
_EXPERIMENTS = {"deep inelastic": 4, "vector boson": 3, "jets": 2}


def fit_residuals(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """How far each data point's residual moves along ± each Hessian eigenvector of a fit.

    Each kind of experiment is sensitive to two parameter combinations of its own, and a
    point's sensitivity changes smoothly with its momentum fraction x (Wang et al., 2018).
    """
    directions = np.linalg.qr(rng.standard_normal((_EIGENVECTORS, 2 * len(_EXPERIMENTS))))[0].T
    planes = dict(zip(_EXPERIMENTS, directions.reshape(-1, 2, _EIGENVECTORS), strict=True))
    experiments = [(kind, at + 1) for kind, count in _EXPERIMENTS.items() for at in range(count)]
    parts = []
    for (kind, number), members in zip(
        experiments, np.array_split(np.arange(rows), len(experiments)), strict=True
    ):
        position = np.linspace(0, 1, len(members))
        phase = rng.uniform(0, 2 * np.pi) + rng.uniform(2, 4) * position
        reach = rng.uniform(0.5, 1.2) * (0.2 + position) * rng.lognormal(0, 0.15, len(members))
        slope = reach[:, None] * np.column_stack([np.cos(phase), np.sin(phase)]) @ planes[kind]
        slope += rng.normal(0, 0.025, slope.shape)
        # The two ends of an eigenvector differ where the prediction is not quite linear.
        curvature = 0.1 * slope**2 + rng.normal(0, 0.01, slope.shape)
        shifts = np.stack([curvature + slope, curvature - slope], axis=2).reshape(len(members), -1)
        names = [
            f"e{vector + 1}_{end}" for vector in range(_EIGENVECTORS) for end in ("up", "down")
        ]
        labels = {"kind": kind, "experiment": f"{kind} {number}", "x": 10 ** (3.5 * position - 3.7)}
        parts.append(pd.DataFrame(shifts, columns=names).assign(**labels))
    return pd.concat(parts, ignore_index=True)


def neutron_stars(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """A posterior for a binary merger: masses, radii, tidal deformabilities and distance."""
    chirp = rng.normal(CHIRP_MASS, 5e-4, rows)
    ratio = 1 - 0.35 * rng.beta(1.2, 2.2, rows)
    heavy = chirp * (1 + ratio) ** 0.2 / ratio**0.6
    masses = {"1": heavy, "2": ratio * heavy}
    common_radius = rng.normal(11.8, 0.8, rows)
    table = {f"m{star}": mass for star, mass in masses.items()}
    for star, mass in masses.items():
        radius = common_radius - 0.5 * (mass - 1.4) + rng.normal(0, 0.25, rows)
        compactness = _SOLAR_MASS_IN_KM * mass / radius
        table[f"R{star}"] = radius
        table[f"L{star}"] = 0.0093 * compactness**-TIDAL_EXPONENT * rng.lognormal(0, 0.04, rows)
    # Detectors measure an amplitude, which a nearer, more inclined binary gives as well.
    cosine = rng.choice([-1, 1], rows) * rng.beta(2.5, 1, rows)
    amplitude = np.sqrt(((1 + cosine**2) / 2) ** 2 + cosine**2) / np.sqrt(2)
    table["distance"] = 46 * amplitude * rng.lognormal(0, 0.1, rows)
    table["inclination"] = np.arccos(cosine)
    return pd.DataFrame(table)


def excess_noise(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """The significance of astrometric excess noise: N(0, 1) cut at zero, or a real excess."""
    quiet, noisy = NOISE_WEIGHTS
    # Half of the quiet sources fall below zero and are recorded as zero.
    has_excess = rng.random(rows) < noisy / (noisy + 2 * quiet)
    significance = np.where(
        has_excess, rng.lognormal(*NOISE_LOG_NORMAL, rows), rng.standard_normal(rows).clip(min=0)
    )
    return pd.DataFrame({"excess_noise_sig": significance})
