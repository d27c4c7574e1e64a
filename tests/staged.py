"""A table taken through one stage."""

from importlib import import_module

import pandas as pd

import phystour

KEYS = {name: name for name in ("embed", "relations", "outliers", "clusters", "density")}
KEYS["views"] = "pursue"


def run_stage(stage, settings, source, preparation=None, **options):
    """The Analysis, with no other optional stage switched on."""
    keys = dict.fromkeys(KEYS.values(), False) | {KEYS[stage]: settings}
    return phystour.analyse(source, prepare=preparation or {}, **keys | options)._with(stage)


def drawn_figures(analysis, stage):
    """The stage's figures, each laid out so that a label that cannot be drawn fails."""
    figures = list(import_module(f"phystour.present.figures.{stage}").draw(analysis))
    for captioned in figures:
        captioned.figure.draw_without_rendering()
    return figures


def table(values):
    return pd.DataFrame(values).add_prefix("v")
