"""Modes and mixtures as sentences."""

from itertools import pairwise

from phystour.core.numbers import number_text, percent
from phystour.core.storage import file_stem
from phystour.core.wording import counted, listed, p_value_text
from phystour.density.domain import describe_exclusions
from phystour.density.results import Component, Densities, Mixture, Modes
from phystour.present.sentences.finding import Finding

MODES_FIGURE = "modes"
MAX_MODES_DRAWN = 12
_MAX_MODES_STATED = 4
_MAX_PEAKS_LISTED = 6
_LARGEST_DIP = 0.25


def mixture_figure(column: str) -> str:
    return f"mixture-{file_stem(column)}"


def describe(result: Densities) -> list[Finding]:
    findings = list(map(_modes, result.modes[:_MAX_MODES_STATED]))
    if rest := result.modes[_MAX_MODES_STATED:]:
        names = [modes.column for modes in rest[: MAX_MODES_DRAWN - _MAX_MODES_STATED]]
        columns, strength = tuple(names), rest[0].dip / _LARGEST_DIP
        if unnamed := len(rest) - len(names):
            names.append(f"{unnamed:,} more")
        sentence = f"More than one mode is also found in {listed(names)}."
        findings.append(Finding("modes", sentence, MODES_FIGURE, strength, None, columns))
    return findings + [
        _mixture(name, mixture)
        for name, mixture in result.mixtures.items()
        if len(mixture.components) > 1 and not mixture.only_a_fit
    ]


def _component(component: Component) -> str:
    mean = number_text(component.mean, component.sd / 3).replace("-", "−")
    of_logarithm = " in its logarithm" * (component.family == "lognormal")
    return f"{component.name} (μ = {mean}, σ = {component.sd:.3g}{of_logarithm})"


def _modes(modes: Modes) -> Finding:
    sentence = f"{modes.column} has more than one mode"
    if modes.measure == "ln x":
        sentence += " in its logarithm"
    sentence += f" ({p_value_text(modes.p_value, modes.p_is_bound)} for a single peak)."
    if len(modes.peaks) > 1:
        gap = min(high - low for low, high in pairwise(modes.peaks))
        logged = modes.measure == "ln x"
        peaks = [
            number_text(peak, peak if logged else gap / 10).replace("-", "−")
            for peak in modes.peaks
        ]
        shares = listed(map(percent, modes.shares))
        if len(peaks) > _MAX_PEAKS_LISTED:
            sentence += f" It has many peaks, from near {peaks[0]} to near {peaks[-1]}."
        else:
            sentence += f" The main peaks, near {listed(peaks)}, hold {shares} of the sample."
    if modes.excluded:
        sentence += f" The test leaves out {counted(modes.excluded, 'row')}."
    return Finding("modes", sentence, MODES_FIGURE, modes.dip / _LARGEST_DIP, None, (modes.column,))


def _mixture(column: str, mixture: Mixture) -> Finding:
    others = [one.bic for one in mixture.candidates if one.bic > mixture.bic]
    how = "is described best as" if len(mixture.candidates) > 1 else "was fitted as"
    parts = [f"{percent(one.weight)} {_component(one)}" for one in mixture.components]
    sentence = f"{column} {how} a mixture of {listed(parts)}."
    if others:
        sentence += f" The next best model is worse by ΔBIC = {min(others) - mixture.bic:,.1f}."
    if mixture.excluded:
        sentence += f" Values left out: {describe_exclusions(mixture.excluded_by_reason)}."
    strength = 1 - max(one.weight for one in mixture.components)
    sentence = " ".join([sentence, *mixture.notes])
    return Finding("mixture", sentence, mixture_figure(column), strength, None, (column,))
