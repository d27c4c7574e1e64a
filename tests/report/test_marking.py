"""Hiding, undoing, naming and explaining, on awkward tables."""

import re

import numpy as np
import pandas as pd
import pytest

from phystour.present.animation.panel import Dial
from phystour.present.report.plain_label import plain_label
from report.awkward import LONG, OUTLIER, ROWS, awkward_table
from report.reader import Reader

EVERYWHERE = [(0.005, 0.005), (0.995, 0.005), (0.995, 0.995), (0.005, 0.995)]


def rows_where(mask):
    return set(np.flatnonzero(mask))


def test_hidden_groups_stay_hidden(open_page, awkward):
    reader, table = Reader(open_page(run=awkward)), awkward_table()
    reader.root.get_by_role("checkbox", name="first").uncheck()
    reader["colour"].select_option(label="survey")
    reader.root.get_by_role("checkbox", name="north").uncheck()
    left = rows_where((table["kind"] == "second") & (table["survey"] != "north"))
    assert set(reader.places()) == left
    assert "(kind: first; survey: north)" in reader.text(".status")

    reader["view"].select_option(f"row-{OUTLIER + 1}")
    assert (set(reader.places()), reader.selection()) == (left | {OUTLIER}, {OUTLIER})
    reader["clear"].click()
    reader.drag(".parallel", EVERYWHERE)
    assert reader.selection() == left

    reader["zoom"].fill("-1")
    reader.page.wait_for_url("**zoom=*")
    other = Reader(open_page("#" + reader.page.url.partition("#")[2], run=awkward))
    assert set(other.places()) == other.selection() == left
    other["unhide"].click()
    assert len(other.places()) == ROWS


def test_a_link_colours_and_marks_rows(open_page, awkward):
    link = "#dataset=awkward&at=0&colour=column:survey&pick=south&rows=2_3_9999"
    reader = Reader(open_page(link, run=awkward))
    assert reader.selection() == rows_where(awkward_table()["survey"] == "south") | {1, 2}
    assert reader["colour"].input_value() == "column:survey"


@pytest.mark.parametrize("column", ["survey", "depth"])
def test_rows_without_a_value_are_in_the_legend(open_page, awkward, column):
    reader, missing = Reader(open_page(run=awkward)), rows_where(awkward_table()[column].isna())
    assert "no value" not in reader.text(".legend")
    reader["colour"].select_option(label=column)
    reader.root.get_by_label("Select (no value)").click()
    assert reader.selection() == missing
    reader.root.get_by_role("checkbox", name="(no value)").uncheck()
    assert set(reader.places()) == set(range(ROWS)) - missing


def test_a_miss_keeps_the_selection_and_changes_can_be_undone(open_page, awkward):
    reader = Reader(open_page(run=awkward))
    reader.root.get_by_label("Select first").click()
    group = reader.selection()
    reader.drag(".tour", [(0.05, 0.05)])
    reader.drag(".parallel", [(0.5, 0.5)])
    assert reader.selection() == group
    reader.drag(".tour", [(0.5, 0.5)])
    [clicked] = reader.selection()
    reader["clear"].click()
    for earlier in ({clicked}, group, set()):
        reader["undo"].click()
        assert reader.selection() == earlier
    assert reader["undo"].is_disabled()


def test_each_tip_at_the_centre_can_be_grabbed_and_long_names_differ(open_page, awkward):
    reader, named = Reader(open_page(run=awkward)), []
    for axis in (2, 3, 4, 5):
        reader.root.locator(".tour").press("Home")
        assert not reader.dial()[axis].any()
        reader.drag(".dial", [reader.tip(axis), (0.5 - 0.5 / 2.6, 0.5 + 0.5 / 2.6)])
        assert reader.dial()[axis] == pytest.approx([-0.5, -0.5], abs=0.02)
        named.append(reader.root.locator(".dial text").nth(axis).text_content())
    below = reader.root.locator(".axis-names span").all_inner_texts()[2:4]
    for names in (named[:2], below):
        assert [re.findall(r"\d", name) for name in names] == [["1"], ["2"]]
        assert max(map(len, names)) < len(LONG[0]) / 2


def test_long_names_differ_on_a_films_dial():
    first, second = (Dial(200, names, 12).draw(np.eye(2)) for names in (LONG, LONG[::-1]))
    assert (first != second).any()


def test_names_that_part_in_several_places_stay_distinct(open_page):
    names = [
        f"calibration_{site}_spline_{kind}_at_the_node_number_{node}"
        for site in ("H1", "L1")
        for kind in ("amplitude", "phase")
        for node in (1, 2, 10)
    ] + ["short", "𝔪" * 30, "𝔪" * 31]
    short = open_page().evaluate(
        "async (names) => (await import('player/names.js')).distinctlyShortened(names, 16)", names
    )
    assert len(set(short[:-1])) == len(names) - 1
    assert max(map(len, short)) == 16
    assert "short" in short


def test_a_loop_on_one_axis_is_explained_by_that_column_under_its_label(open_page, awkward):
    reader = Reader(open_page(run=awkward), 1)
    below = reader.root.locator(".axis-names span").all_inner_texts()
    assert below[:4] == ["m₁", "m2", "R1", "ln Λ₁"]
    for bottom in (0.15, 0.3, 0.5):
        reader.drag(".parallel", [(0.41, 0.005), (0.46, 0.005), (0.46, bottom), (0.41, bottom)])
        reader["explain"].click()
        assert reader.root.locator(".explanation b").all_inner_texts() == ["ln Λ₁"]
    saved = pd.read_csv(reader.download("csv"))
    cut = re.search(r"Λ₁ ≥ (\S+) keeps 100% of the selection and 0%", reader.text(".explanation"))
    assert float(cut[1]) == pytest.approx(saved["L1"].min(), rel=0.005)
    assert reader.root.locator(".dial text").nth(3).text_content() == "ln Λ₁"
    assert "Λ₁" in reader["colour"].locator("option").all_inner_texts()
    reader.root.locator(".tour").press("n")
    assert reader.row_read()["m₁"].endswith(" M☉")


def test_a_selection_in_a_subsample_says_so(open_page, awkward):
    reader = Reader(open_page(run=awkward), 1)
    reader.drag(".parallel", [(0.41, 0.005), (0.46, 0.005), (0.46, 0.4), (0.41, 0.4)])
    with reader.page.expect_download() as waiting:
        reader.root.get_by_role("button", name="CSV of the subsample").click()
    assert waiting.value.suggested_filename == "stars-selection-in-subsample.csv"
    saved, whole = pd.read_csv(waiting.value.path()), awkward.results("stars").dataset.values
    pattern = r"(\d+) rows selected in a subsample of 1,000\. .* (\d+)% of the table's 1,200 rows"
    count, share = map(int, re.match(pattern, reader.text(".selected")).groups())
    assert count == len(saved)
    assert share == pytest.approx(100 * (whole["L1"] >= saved["L1"].min()).mean(), abs=2.5)


@pytest.mark.parametrize(
    ("label", "plain"),
    [
        (r"$\Omega_b h^2$", "Ω_b h²"),
        (r"$\chi_{\rm eff}$", "χ_eff"),
        (r"$\chi^2_{\rm CMB}$", "χ²_CMB"),
        (r"$\log_{10} L$ in km s$^{-1}$", "log₁₀L in km s⁻¹"),
        (r"$\frac{a+b}{C_7'}$", "(a+b)/C₇′"),
        (r"$\mymacro_1$", "mymacro₁"),
        ("price in $", "price in $"),
        ("$x^$", "$x^$"),
    ],
)
def test_labels_as_plain_text(label, plain):
    assert plain_label(label) == plain
