"""Names that settings and science share. Free of imports, so a Snakemake parse stays quick."""

from typing import Literal

TableKind = Literal["posterior", "catalogue", "scan", "residuals", "table"]
WeightKind = Literal["counts", "importance", "chain"]
SubsampleMethod = Literal["uniform", "stratified", "space_filling"]
TourKind = Literal["grand", "guided", "little", "local", "radial", "planned"]

SCAGNOSTICS = (
    *("outlying", "skewed", "clumpy", "sparse", "striated"),
    *("convex", "skinny", "stringy", "monotonic"),
)
GROUP_INDEXES = ("lda", "pda", "overlap")
INDEXES = (
    "entropy",
    "holes",
    "cmass",
    *GROUP_INDEXES,
    "splines",
    "dcor",
    "mic",
    "tic",
    *SCAGNOSTICS,
)
# Section pursuit scores a slice through the table, so it can be searched but is no 2-D index.
SECTION = "section"

SIMULATIONS = (
    *("fit_residuals", "neutron_stars", "excess_noise", "hidden_spiral", "equal_statistics"),
    *("cube_3", "cube_4", "cube_7", "hollow_sphere", "full_sphere"),
)
EXAMPLE_TABLES = ("iris", "digits")
