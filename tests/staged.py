"""A table taken through one stage."""

from importlib import import_module

import pandas as pd

import phystour

KEYS = {name: name for name in ("embed", "relations", "outliers", "clusters", "density")}
KEYS["views"] = "pursue"


def analysed(source, **keys):
    """The Analysis, with only those optional stages switched on that the keys name."""
    return phystour.analyse(source, **dict.fromkeys(KEYS.values(), False) | keys)._with()


def run_stage(stage, settings, source, preparation=None, **keys):
    analysis = analysed(source, prepare=preparation or {}, **{KEYS[stage]: settings}, **keys)
    analysis.output(stage)
    return analysis


def drawn_figures(analysis, stage):
    """The stage's figures, each laid out so that a label that cannot be drawn fails."""
    figures = list(import_module(f"phystour.present.figures.{stage}").draw(analysis))
    for captioned in figures:
        captioned.figure.draw_without_rendering()
    return figures


def table(values):
    return pd.DataFrame(values).add_prefix("v")
