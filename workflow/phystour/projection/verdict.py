"""What a view's test says, as a sentence."""

from phystour.core.wording import p_value_text
from phystour.projection.significance.p_values import Significance
from phystour.projection.views import BEYOND, SIGNIFICANCE_LEVEL

_FEW_TEST_ROWS = 60
_NOT_FOUND = {
    "correlations": f"The test finds nothing {BEYOND}",
    "elliptical": "The test finds nothing beyond an elliptical cloud, whose views are all alike",
    "alike": "This index cannot tell the groups apart",
}


def verdict(test: Significance | None, repeats_sources: bool) -> str:
    if test is None:
        return "These groups come from the columns themselves and must differ, so there is no test."
    if repeats_sources:
        return "It owes its score to the differences between the sources, so it is no finding."
    if not test.rows:
        return "There are too few independent rows to test this view; it may well be chance."
    evidence = f"({p_value_text(test.p_value, test.is_bound)}, from {test.rows:,} held-out rows)"
    if test.p_value <= SIGNIFICANCE_LEVEL:
        if test.null == "alike":
            return f"The groups differ in this view {evidence}."
        return f"It holds structure {BEYOND} {evidence}."
    weak = " So few rows can confirm only a strong pattern." if test.rows < _FEW_TEST_ROWS else ""
    return f"{_NOT_FOUND[test.null]} {evidence}.{weak}"
