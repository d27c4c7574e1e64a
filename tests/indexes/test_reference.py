"""Every index that R has, against R."""

import pandas as pd
import pytest

import phystour
from phystour.core.names import SCAGNOSTICS

TOLERANCES = {
    **dict.fromkeys(("holes", "cmass", "lda", "pda", "dcor", "mic", "tic"), 1e-6),
    "splines": 0.01,
}


def scores(views, index):
    return pd.Series(
        {name: phystour.score(xy, index, groups=groups) for name, (xy, groups) in views.items()}
    )


def test_no_reference_column_goes_unchecked(reference_values):
    assert set(reference_values) == {*TOLERANCES, *SCAGNOSTICS}


@pytest.mark.parametrize("index", TOLERANCES)
def test_values_match(index, reference_views, reference_values):
    errors = scores(reference_views, index) - reference_values[index]
    assert errors.abs().max(skipna=False) < TOLERANCES[index]


@pytest.mark.parametrize("index", SCAGNOSTICS)
def test_scagnostics_match_up_to_the_jitter_that_binostics_adds(
    index, reference_views, reference_values
):
    found = scores(reference_views, index)
    correlations = reference_values[list(SCAGNOSTICS)].corrwith(found, method="spearman")
    assert correlations[index] > 0.9
    assert correlations.idxmax() == index
    assert (found - reference_values[index]).abs().max() < 0.08
