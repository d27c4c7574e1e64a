"""Whether published results are found again, and how far up among the findings.

    python benchmarks/rediscovery.py [--shared ../shared] [NAME ...]

To add a result, give its table an entry in `tables` and the result one in `RESULTS`.
"""

import argparse
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

import phystour
from phystour.jobs.layout import EXAMPLES

Summary = dict[str, Any]


@dataclass(frozen=True)
class Result:
    table: str
    title: str
    published: str
    found: Callable[[Summary], str]
    kind: str | None = None
    """Of the finding that should tell it. Without one, it is only a number in summary.json."""
    columns: tuple[str, ...] = ()
    """That finding names them all."""


def tables(shared: Path) -> dict[str, dict[str, Any]]:
    """The keys of each dataset. Those of the published example are as it states them."""
    chains, formats = shared / "known/chains", shared / "data/formats"
    des, planck = str(chains / "DES_1.txt"), str(chains / "Planck18TTTEEE_1.txt")
    gwtc = str(formats / "gwtc/GW170817_GWTC-1.hdf5")
    spins = [f"IMRPhenomPv2NRT_{spin}Spin_posterior" for spin in ("low", "high")]
    return yaml.safe_load(Path(EXAMPLES["published"]).read_text())["datasets"] | {
        "des_and_planck": {"source": {"DES": des, "Planck": planck}},
        "des": {"source": des, "prior": str(chains / "prior_1.txt")},
        "planck": {"source": planck},
        "des_shear": {"source": str(formats / "cobaya/DES_shear.1.txt")},
        "montepython": {"source": str(formats / "montepython/2019-01-24_200000__1.txt")},
        "spin_priors": {"source": gwtc, "table": spins},
        "high_spin": {"source": gwtc, "table": spins[1]},
        "6dfgs": {"source": str(shared / "known/FP6dFGS.txt")},
        "exoplanets": {"source": str(shared / "known/open_exoplanet_catalogue.txt")},
        "cepheids": {
            "source": str(shared / "known/R22_orig19_NIR.out"),
            "derive": {"W": "H - 0.386 * `V-I`", "logP": "log10(period)"},
        },
        "ngc2323": {"source": str(shared / "data/published/ngc2323_data.fits")},
        "pollen": {
            "source": str(shared / "known/Pollen.csv"),
            "columns": {"roles": {"weight": "coordinate"}},
        },
        "bsll": {"source": str(shared / "known/scan/bsll.csv")},
    }


def law(target: str, *terms: str) -> Callable[[Summary], str]:
    def found(summary: Summary) -> str:
        leads = [one for one in summary["relations"] if not one["definition"]]
        for one in leads + [other for lead in leads for other in lead["alternatives"]]:
            if one["target"] == target and {*terms} <= {*one["terms"]}:
                if degeneracy := one["degeneracy"]:
                    return f"{degeneracy['formula']}, r = {degeneracy['correlation']:.2f}"
                return one["formula"]
        raise LookupError

    return found


def product(terms: dict[str, float]) -> str:
    return " ".join(f"{name}^{power:.3g}" for name, power in terms.items())


def interval(column: str) -> Callable[[Summary], str]:
    def found(summary: Summary) -> str:
        return next(
            (
                one["sentence"]
                for one in summary["findings"]
                if one["kind"] == "constraints" and column in one["columns"]
            ),
            f"limit: {summary['constraints'][column]['limit']}",
        )

    return found


def index_of(name: str) -> Callable[[Summary], str]:
    return lambda summary: next(
        f"{view['value']:.4f}" for view in summary["views"] if view["index"] == name
    )


def six_components(summary: Summary) -> str:
    return f"{sum(summary['pca']['explained'][:6]):.4f}"


def change_in_q(summary: Summary) -> str:
    shift = summary["tension"][0]["shifts"]["q"]
    return f"shift {shift['shift']:.2f} widths, ratio of widths {shift['width_ratio']:.2f}"


def families(summary: Summary) -> str:
    (mixture,) = summary["mixtures"].values()
    return ", ".join(sorted(one["family"] for one in mixture["components"]))


def overdensity(summary: Summary) -> str:
    one = next(one for one in summary["clusters"] if one["significance"])
    centre = ", ".join(f"{name} {value:.3g}" for name, value in one["centre"].items())
    return f"{one['rows']} rows at {centre}"


def profile(column: str) -> Callable[[Summary], str]:
    return lambda summary: "{best:.2f}, from {lower:.2f} to {upper:.2f}".format(
        **summary["constraints"][column]
    )


# fmt: off
RESULTS = [
    Result("des_and_planck", "Tension", "2.93σ",
           lambda summary: f"{summary['tension'][0]['sigma']:.2f}σ", "tension"),
    Result("des_and_planck", "Its direction", "σ8 and Ωm",
           lambda summary: product(summary["tension"][0]["terms"]),
           "tension", ("sigma8", "omegam")),
    Result("des", "Constrained parameters", "3.3",
           lambda summary: f"{summary['constrained']['number']:.2f}", "constrained"),
    Result("des", "Best-constrained mode", "σ8 Ωm^0.79, or σ8 Ωm^0.67 in those two",
           lambda summary: product(summary["constrained"]["modes"][0]["terms"]),
           "constrained", ("sigma8", "omegam")),
    Result("des", "Limits at 95%", "H0 > 60.2; none on tau or ns",
           interval("H0"), "constraints", ("H0", "tau", "ns")),
    Result("planck", "Acoustic scale", "Ωm h³ = 0.0964 ± 0.0003; exponent 2.94",
           law("omegam", "H0"), "relation", ("omegam", "H0")),
    Result("des_shear", "Lensing degeneracy", "σ8 ∝ Ωm^-0.54",
           law("sigma8", "omegam"), "relation", ("sigma8", "omegam")),
    Result("des_shear", "Unmeasured parameters", "Ωb and H0",
           interval("H0"), "constraints", ("omegab", "H0")),
    Result("montepython", "Amplitude and optical depth", "As exp(-2τ) is constant",
           law("tau_reio"), "relation", ("tau_reio", "A_s")),
    Result("spin_priors", "Change in q", "its 5% limit moves from 0.71 to 0.51",
           change_in_q, "shift", ("q",)),
    Result("high_spin", "Mass ratio and spin", "r = -0.86",
           law("chi_eff", "q"), "relation", ("chi_eff", "q")),
    Result("6dfgs", "Fundamental plane", "log Re = 1.52 log σ − 0.89 log Ie",
           law("logRe_J", "logsigma", "logIe_J"), "relation", ("logRe_J", "logsigma", "logIe_J")),
    Result("exoplanets", "Kepler's third law", "P ∝ a^1.5 M^-0.5",
           law("period", "semimajoraxis", "hoststar_mass"),
           "relation", ("period", "semimajoraxis", "hoststar_mass")),
    Result("cepheids", "Leavitt law", "slope -3.30", law("W", "logP"), "relation", ("W", "logP")),
    Result("ngc2323", "Open cluster", "600 to 750 stars at pmra -0.78, pmdec -0.61, parallax 1.005",
           overdensity, "clusters", ("pmra", "pmdec", "parallax")),
    Result("pollen", "Central clump", "about 99 rows", overdensity, "clusters"),
    Result("bsll", "C9", "-0.80, from -1.00 to -0.55", profile("C9"), "scan"),
    Result("bsll", "C10", "0.10, from -0.10 to 0.30", profile("C10"), "scan"),
    Result("bsll", "Most sensitive observable", "O13",
           lambda summary: summary["scan"]["likely_most_sensitive"]["observable"],
           "scan", ("O13",)),
    Result("gw170817", "Chirp mass", "m2 ∝ m1^-0.965", law("m2", "m1"), "relation", ("m2", "m1")),
    Result("gw170817", "First tidal law", "L1 ∝ R1^7.29 m1^-6.41",
           law("L1", "R1", "m1"), "relation", ("L1", "R1")),
    Result("gw170817", "Second tidal law", "L2 ∝ R2^6.49 m2^-6.20",
           law("L2", "R2", "m2"), "relation", ("L2", "R2")),
    Result("bbh", "Sky position and time", "one curve",
           law("time", "ra"), "relation", ("time", "ra", "dec")),
    Result("bbh", "Distance and inclination", "an arch",
           law("distance", "theta_jn"), "relation", ("distance", "theta_jn")),
    Result("pdfsense", "Variance in six components", "0.5542", six_components),
    Result("pdfsense_unit_rows", "Variance in six components", "0.6011", six_components),
    Result("pdfsense", "Types differ in direction (overlap index)", "seen by eye",
           index_of("overlap"), "groups"),
    Result("pdfsense_jets", "Experiments differ (overlap index)", "seen by eye",
           index_of("overlap"), "groups"),
    Result("gaia", "Excess noise", "a normal and two log-normals", families, "mixture"),
    Result("b_anomalies", "Mean of C9", "-1.003", lambda summary: f"{summary['means']['C9']:.3f}"),
    Result("paper_gw170817_L1", "Splines index", "0.9868", index_of("splines"), "view"),
    Result("paper_gw170817_L2", "Splines index", "0.9843", index_of("splines"), "view"),
    Result("paper_bbh_sky", "Splines index", "0.9725", index_of("splines"), "view"),
    Result("paper_bbh_spins", "Splines index", "0.7947", index_of("splines"), "view"),
]
# fmt: on


def rank_of(result: Result, summary: Summary) -> str:
    ranks = (
        str(rank)
        for rank, finding in enumerate(summary["findings"], 1)
        if finding["kind"] == result.kind and {*result.columns} <= {*finding["columns"]}
    )
    return next(ranks, "no finding") if result.kind else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("names", nargs="*", help="only these tables")
    arguments = parser.parse_args()
    os.environ.setdefault("PHYSTOUR_DATA", str(arguments.shared / "data/published"))
    datasets = tables(arguments.shared)

    @cache
    def summary_of(name: str) -> Summary:
        keys = dict(datasets[name])
        return phystour.analyse(keys.pop("source"), **keys).summary

    print("| Table | Result | Published | Found | Rank |\n|---|---|---|---|---|")
    for result in RESULTS:
        if not arguments.names or result.table in arguments.names:
            summary = summary_of(result.table)
            try:
                found = result.found(summary)
            except (LookupError, StopIteration):
                found = "not found"
            cells = result.table, result.title, result.published, found, rank_of(result, summary)
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
