"""Bias and coverage of the laws' slopes on simulated catalogues, and how many laws are false.

python benchmarks/laws.py [--tables 200]
"""

import argparse

import numpy as np
import pandas as pd

import phystour
from phystour.laws.result import Law, Laws

SLOPES = np.array([1.5, -0.8])


def catalogue(rng: np.random.Generator, orthogonal: bool, rows: int = 1500) -> pd.DataFrame:
    """Errors on all axes, intrinsic scatter, 5% bad rows, and gaps in 40% of the rows."""
    terms = rng.normal(size=(rows, 2)) * [0.2, 0.3] + [2.2, 3.0]
    values = np.column_stack([terms, terms @ SLOPES + 0.3])
    normal = np.r_[-SLOPES, 1]
    direction = normal / (normal @ normal) if orthogonal else np.array([0, 0, 1])
    values += rng.normal(0, 0.08, (rows, 1)) * direction
    errors = rng.uniform(0.5, 1.5, (rows, 3)) * [0.05, 0.07, 0.04]
    values += errors * rng.normal(size=(rows, 3))
    bad = np.flatnonzero(rng.random(rows) < 0.05)
    values[bad, rng.integers(3, size=len(bad))] += rng.normal(0, 1.5, len(bad))
    gaps = np.flatnonzero(rng.random(rows) < 0.4)
    values[gaps, rng.integers(3, size=len(gaps))] = np.nan
    names = ["logV", "logI", "logR"] if orthogonal else ["x", "y", "z"]
    return pd.DataFrame(np.c_[values, errors], columns=names + [f"{x}_err" for x in names])


def independent(rng: np.random.Generator) -> pd.DataFrame:
    rows = int(rng.choice([40, 200, 1500]))
    draws = rng.normal, rng.lognormal, rng.uniform, rng.exponential, rng.standard_cauchy
    frame = pd.DataFrame({f"c{at}": draws[at % 5](size=rows) for at in range(10)})
    return frame.mask(rng.random(frame.shape) < 0.05).assign(field=rng.choice([*"abcd"], rows))


def laws_of(frame: pd.DataFrame) -> list[Law]:
    return phystour.analyse(frame, kind="catalogue")._with("laws").result("laws", Laws).laws


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    tables, rng = parser.parse_args().tables, np.random.default_rng(0)
    print("| Scatter | Found | Slope | Mean | Spread | 95% interval covers |\n" + "|---" * 6 + "|")
    for orthogonal in (True, False):
        fits = []
        for _ in range(tables):
            frame = catalogue(rng, orthogonal)
            fits += [
                [[*law.terms.values()], [*law.errors.values()]]
                for law in laws_of(frame)
                if law.columns == tuple(frame.columns[[2, 0, 1]]) and law.form == "linear"
            ]
        for truth, slopes, errors in zip(SLOPES, *np.transpose(fits, (1, 2, 0)), strict=True):
            covered = np.mean(np.abs(slopes - truth) < 1.96 * errors)
            print(
                f"| {'across the plane' if orthogonal else 'in the target'} "
                f"| {len(fits)} of {tables} | {truth} "
                f"| {slopes.mean():.4f} ± {slopes.std() / len(fits) ** 0.5:.4f} "
                f"| {slopes.std():.3f} | {covered:.1%} |"
            )
    false = sum(bool(laws_of(independent(rng))) for _ in range(tables))
    print(f"\nTables of ten independent columns with a law: {false} of {tables}")


if __name__ == "__main__":
    main()
