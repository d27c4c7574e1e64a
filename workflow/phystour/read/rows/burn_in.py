"""Leaves out what a set of chains drew before, or instead of, settling on the posterior."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from phystour.chains import convergence
from phystour.core.arrays import Bools, Floats, Ints, rows_by_code
from phystour.core.autocorrelation import have_mixed
from phystour.core.errors import InputError
from phystour.core.series import runs_one_way
from phystour.core.wording import counted, listed
from phystour.read.rows.chains import Chains
from phystour.read.rows.draws import Draws
from phystour.settings.reading import ReadSettings

# In interquartile ranges: how far outside its later range an undeclared chain must start.
_CLEAR_MARGIN = 1
_MAX_ROWS_OF_A_CLOCK = 50_000


@dataclass(frozen=True)
class Settled:
    left_out: dict[str, Bools] = field(default_factory=dict)
    r_hat: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def settle(
    draws: Draws, coordinates: dict[str, Floats], likelihoods: list[Floats], settings: ReadSettings
) -> Settled:
    if draws.chains is None:
        if settings.burn_in:
            raise InputError(
                "'burn_in' is for Markov chains, and these rows are not known to be one. If they "
                "are, set 'chain' to true or to the column that numbers the chains."
            )
        return Settled()
    names, weights = draws.chains.names, draws.weights
    chains = rows_by_code(draws.chains.codes)
    longest = max(chains, key=len)[-_MAX_ROWS_OF_A_CLOCK:]
    coordinates = {key: one for key, one in coordinates.items() if not runs_one_way(one[longest])}
    columns, compared = list(coordinates.values()), bool(coordinates) and not draws.chains.apart
    strays = convergence.find_strays(columns, weights, chains) if compared else []
    sound = [chain for number, chain in enumerate(chains) if number not in strays]
    share, notes = _burn_in(columns + likelihoods, sound, draws.chains, settings.burn_in)
    # Rounded as GetDist rounds, so that the same share gives the same rows.
    cuts = [round(share * len(chain)) for chain in chains]
    early = [chain[:cut] for chain, cut in zip(chains, cuts, strict=True)]
    late = [chain[cut:] for chain, cut in zip(chains, cuts, strict=True)]
    left_out = {"burn-in": _mask(early, len(weights))}
    r_hat = _r_hats(coordinates, weights, late) if compared else {}
    if strays:
        one = len(strays) == 1
        worst = f" (R-hat {max(r_hat.values()):.2f} with all chains)" if r_hat else ""
        found = (
            f"{listed(names[number] for number in strays)} "
            f"{'is stuck or disagrees' if one else 'are stuck or disagree'} with the others{worst}"
        )
        if settings.keep_stray_chains or not draws.chains.certain:
            notes.append(f"Kept, though {found}. A cluster of such rows is no finding.")
        else:
            notes.append(
                f"Left out because {found}. If that is a real mode, the run has not converged; "
                "'keep_stray_chains: true' keeps every chain."
            )
            left_out["in a stray chain"] = _mask([late[number] for number in strays], len(weights))
            names = [name for number, name in enumerate(names) if number not in strays]
            late = [chain for number, chain in enumerate(late) if number not in strays]
            r_hat = _r_hats(coordinates, weights, late)
    if r_hat:
        notes.append(_agreement(r_hat, coordinates, dict(zip(names, late, strict=True))))
    return Settled(left_out, r_hat, notes)


def _burn_in(
    columns: list[Floats], chains: list[Ints], known: Chains, given: float | None
) -> tuple[float, list[str]]:
    if given is not None:
        removed = f"The first {given * 100:g}% of each chain's rows are" if given else "Nothing is"
        return given, [f"{removed} removed as burn-in, as 'burn_in' says."]
    if not known.raw:
        return 0.0, []
    if np.median([len(chain) for chain in chains]) < convergence.MIN_STEPS:
        return 0.0, [
            "The chains are too short to choose a burn-in, so none is removed. They are unlikely "
            "to describe the posterior."
        ]
    long = [chain for chain in chains if len(chain) >= convergence.MIN_STEPS]
    share = convergence.choose_burn_in(columns, long, 0 if known.certain else _CLEAR_MARGIN)
    # One series that does not settle may be no sampler's, and has no better part.
    if not known.certain and (not share or (len(long) == 1 and not have_mixed(columns, long))):
        return 0.0, []
    if not share:
        return 0.0, ["No burn-in is removed: every chain starts within the range it later covers."]
    rule = "twice what the slowest chain needs to cross its later median in every column"
    if share == convergence.MAX_BURN_IN:
        rule = (
            "the most that is removed unasked, since a chain drifts for over a quarter of its run"
        )
    return share, [
        f"The first {share:.0%} of each chain's rows are removed as burn-in: {rule}. "
        "'burn_in' overrides this."
    ]


def _r_hats(
    coordinates: dict[str, Floats], weights: Floats, chains: list[Ints]
) -> dict[str, float]:
    if len(chains) < 2:
        return {}
    found = {name: convergence.r_hat(one, weights, chains) for name, one in coordinates.items()}
    return {name: value for name, value in found.items() if np.isfinite(value)}


def _agreement(
    r_hat: dict[str, float], coordinates: dict[str, Floats], chains: dict[str, Ints]
) -> str:
    worst = max(r_hat, key=r_hat.__getitem__)
    summary = f"The largest R-hat across {counted(len(chains), 'chain')} is {r_hat[worst]:.3f}"
    if r_hat[worst] <= convergence.AGREEMENT:
        return f"{summary}, for {worst}."
    finite = {name: coordinates[worst][rows] for name, rows in chains.items()}
    medians = {n: np.median(v[np.isfinite(v)]) for n, v in finite.items() if np.isfinite(v).any()}
    lowest, highest = min(medians, key=medians.__getitem__), max(medians, key=medians.__getitem__)
    return (
        f"{summary}, for {worst}, where {lowest} and {highest} disagree most. The chains have not "
        "converged, so clusters and patterns may be the sampler's and not the posterior's."
    )


def _mask(parts: Sequence[Ints], rows: int) -> Bools:
    mask = np.zeros(rows, dtype=bool)
    mask[np.concatenate(parts)] = True
    return mask
