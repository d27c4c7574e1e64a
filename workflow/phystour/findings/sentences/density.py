"""Modes and mixtures as sentences."""

import math

from phystour.density.results import Component, Densities, Mixture, Modes
from phystour.findings.finding import Finding
from phystour.storage import file_stem

MODES_FIGURE = "modes"
MOST_MODES_DRAWN = 12
_MOST_MODES_STATED = 4
_MOST_PEAKS_STATED = 5
_LARGEST_DIP = 0.25


def mixture_figure(column: str) -> str:
    return f"mixture-{file_stem(column)}"


def describe(result: Densities) -> list[Finding]:
    findings = list(map(_modes, result.modes[:_MOST_MODES_STATED]))
    if rest := result.modes[_MOST_MODES_STATED:]:
        names = [modes.column for modes in rest[: MOST_MODES_DRAWN - _MOST_MODES_STATED]]
        if unnamed := len(rest) - len(names):
            names.append(f"{unnamed:,} more")
        sentence = f"More than one mode is also found in {_listed(names)}."
        findings.append(Finding("modes", sentence, MODES_FIGURE, rest[0].dip / _LARGEST_DIP))
    several = {name: one for name, one in result.mixtures.items() if len(one.components) > 1}
    return findings + [_mixture(name, mixture) for name, mixture in several.items()]


def p_value_text(modes: Modes) -> str:
    return f"p {'<' if modes.p_is_bound else '='} {modes.p_value:.2g}"


def number_text(value: float, resolution: float) -> str:
    """With enough digits to show a change of `resolution`, even at 1.18e9 ± 0.01."""
    digits = math.log10(abs(value) / resolution) + 1 if value and resolution > 0 else 0
    return f"{value:.{min(max(math.ceil(digits), 3), 16)}g}"


def component_text(component: Component) -> str:
    mean = number_text(component.mean, component.sd)
    if component.family == "normal":
        return f"normal, μ = {mean}, σ = {component.sd:.3g}"
    return f"log-normal, μ = {mean}, σ = {component.sd:.3g} in the log"


def _modes(modes: Modes) -> Finding:
    sentence = f"{modes.column} has more than one mode"
    if modes.measure == "ln x":
        sentence += " in its logarithm"
    if len(modes.peaks) > _MOST_PEAKS_STATED:
        sentence += f", with {len(modes.peaks)} peaks"
    elif len(modes.peaks) > 1:
        gap = min(high - low for low, high in zip(modes.peaks, modes.peaks[1:], strict=False))
        peaks = [
            number_text(peak, max(gap, abs(peak) * (modes.measure == "ln x")))
            for peak in modes.peaks
        ]
        shares = [_percent(share) for share in modes.shares]
        sentence += f": peaks near {_listed(peaks)} hold {_listed(shares)} of the weight"
    sentence += f" (dip test, {p_value_text(modes)})."
    return Finding("modes", sentence, MODES_FIGURE, modes.dip / _LARGEST_DIP)


def _mixture(column: str, mixture: Mixture) -> Finding:
    how = "is described best, by BIC, as" if len(mixture.candidates) > 1 else "was fitted as"
    parts = [f"{_percent(one.weight)} {component_text(one)}" for one in mixture.components]
    sentence = f"{column} {how} a mixture of {len(parts)} components: {'; '.join(parts)}."
    if mixture.excluded:
        sentence += f" Rows left out: {mixture.excluded:,}."
    strength = 1 - max(one.weight for one in mixture.components)
    return Finding("mixture", sentence, mixture_figure(column), strength)


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.2%}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
