"""Intervals and limits beside GetDist's, on the same rows, weights and declared bounds.

python benchmarks/constraints.py PATH/TO/shared [--all]        (needs getdist)

--all lists every column that disagrees.
"""

import logging
import sys
from collections import Counter
from pathlib import Path

import getdist
import numpy as np

import phystour
from phystour.posterior.constraints import constraint_on

LEVELS, TOLERANCE, MIN_ROWS = [0.68, 0.95], 0.05, 50
KINDS = {"two": "both", ">": "upper", "<": "lower", "none": "none"}
SOURCES = [
    *(f"known/chains/{root}" for root in ("DES", "Planck18TTTEEE", "prior")),
    *(
        f"data/formats/{name}"
        for name in (
            "arviz/centered_eight.nc",
            "bilby/GRB070809_result.json",
            "bilby/cwinpy_pe_H1L1V1_J0737-3039A_result.hdf5",
            "cmdstan",
            "cobaya/DES_shear",
            "emcee/mcmc_backend.h5",
            "montepython",
            "multinest/1-.txt",
            "numpy/H0_vp_posSamples_NRTv2.npz",
            "numpy/chain.npy",
            "pesummary/posterior_samples.h5",
            "polychord/pc",
            "text/Parametrized-EoS_maxmass_posterior_samples.dat",
        )
    ),
    *(
        f"cases/{name}"
        for name in (
            "cosmosis_mpi",
            "cosmosis_paramnames/chain.txt",
            "cosmosis_two_log_weights.txt",
            "dynesty.npz",
            "equal_weighted_post.txt",
            "exact_digits.csv",
            "ultranest_points.hdf5",
            "zeus.h5",
        )
    ),
]


GWTC = "data/formats/gwtc/GW170817_GWTC-1.hdf5"
TABLES = [f"IMRPhenomPv2NRT_{spin}Spin_posterior" for spin in ("high", "low")]


def getdist_limits(values, weights, bounds):
    samples = getdist.MCSamples(
        samples=values[:, None],
        weights=weights,
        names=["x"],
        ranges={"x": bounds},
        settings={"contours": LEVELS},
    )
    return samples.getMargeStats().parWithName("x").limits


def disagreement(ours, theirs):
    """Infinite if the kinds of limit differ at 95%."""
    return largest_shift(ours, theirs) if ours.limit == KINDS[theirs[-1].limitTag()] else np.inf


def largest_shift(ours, theirs):
    """Of any end, in standard deviations."""
    shifts = [
        abs(getattr(one, end) - getattr(other, end))
        for one, other in zip(ours.intervals, theirs, strict=True)
        for end in ("lower", "upper")
        if one.limit != "none" or KINDS[other.limitTag()] != "none"
    ]
    return max(shifts, default=0) / ours.standard_deviation


def compare(dataset, name):
    """The disagreement in standard deviations, its cause, and both sets of limits."""
    ours, metadata = constraint_on(dataset, name, LEVELS), dataset.metadata_of(name)
    values, weights = dataset.values[name].to_numpy(), dataset.weights
    theirs = getdist_limits(values, weights, (metadata.lower, metadata.upper))
    if (size := disagreement(ours, theirs)) <= TOLERANCE:
        return size, "agrees", ours, theirs
    return size, cause(dataset, name, ours, theirs), ours, theirs


def cause(dataset, name, ours, theirs):
    metadata = dataset.metadata_of(name)
    if metadata.period:
        return "periodic"
    values, weights = dataset.values[name].to_numpy(), dataset.weights
    declared = metadata.lower, metadata.upper
    widest = ours.intervals[-1]
    lower = widest.lower if widest.lower <= values.min() else metadata.lower
    upper = widest.upper if widest.upper >= values.max() else metadata.upper
    if (lower, upper) != declared:
        # The samples stop at an edge of which GetDist was not told, and which it smoothed across.
        theirs = getdist_limits(values, weights, (lower, upper))
        if largest_shift(ours, theirs) <= TOLERANCE:
            return "undeclared edge"
    if dataset.sampling.effective_rows < MIN_ROWS:
        return "too few samples"
    # GetDist against itself, on the two halves of the samples.
    first = dataset.sampling.split(values[:, None], 0.5, np.random.default_rng(0))
    halves = [
        getdist_limits(values[rows], weights[rows], (lower, upper)) for rows in (first, ~first)
    ]
    own = max(
        abs(getattr(one, end) - getattr(other, end))
        for one, other in zip(*halves, strict=True)
        for end in ("lower", "upper")
    )
    flips = len({limits[-1].limitTag() for limits in (*halves, theirs)}) > 1
    is_noise = flips or largest_shift(ours, theirs) <= own / ours.standard_deviation
    if is_noise:
        return "sampling noise"
    return (
        "borderline at 68%" if ours.intervals[0].limit != KINDS[theirs[0].limitTag()] else "other"
    )


def main(shared, every):
    getdist.chains.print_load_details = False
    logging.disable(logging.WARNING)
    print("| Source | Effective rows | Columns | Same kind | Within 0.05 sd | Exceptions |")
    print("|---|--:|--:|--:|--:|---|")
    lines, total = [], Counter()
    for source, table in [*((one, None) for one in SOURCES), *((GWTC, one) for one in TABLES)]:
        try:
            whole = phystour.load(shared / source, **({"table": table} if table else {}))
        except phystour.InputError as error:
            print(f"| {source} | | | | | not read: {error} |")
            continue
        for run, dataset in (whole.runs or {"": whole}).items():
            found = {name: compare(dataset, name) for name in dataset.columns}
            causes = Counter(one[1] for one in found.values())
            same = sum(bool(one[0] < np.inf) for one in found.values())
            total += causes + Counter(columns=len(found), same_kind=same)
            agreeing = causes.pop("agrees", 0)
            exceptions = ", ".join(f"{count} {why}" for why, count in causes.items())
            print(
                f"| {Path(source).name} {table or run} | {dataset.sampling.effective_rows:,.0f} "
                f"| {len(found)} | {same} | {agreeing} | {exceptions} |"
            )
            for name, (size, why, ours, theirs) in found.items():
                if why != "agrees":
                    a = [f"{one.limit} {one.lower:.4g} {one.upper:.4g}" for one in ours.intervals]
                    b = [
                        f"{KINDS[one.limitTag()]} {one.lower:.4g} {one.upper:.4g}" for one in theirs
                    ]
                    lines.append(f"{Path(source).name} {name}: {size:.2f} sd, {why}: {a}, {b}")
    print(dict(total), *lines * every, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--all" in sys.argv)
