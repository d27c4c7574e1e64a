"""The player on a phone. The browser makes pointer events, or scrolling, of real touches."""

import numpy as np
import pytest
from playwright.sync_api import expect

from report.awkward import awkward_table
from report.reader import Reader

PHONE = {"width": 390, "height": 640}


@pytest.fixture
def phone(open_page, awkward, tab):
    """A reader, and a function that draws its finger through places in one of the plots."""
    session = tab.context.new_cdp_session(tab)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    reader = Reader(open_page(run=awkward, **PHONE))

    def touch(selector, *places):
        first, *others = corners = reader.on_screen(selector, places)
        # In short steps, as from a finger: it is their direction that starts a scroll.
        path = [
            place
            for start, end in zip(corners, others, strict=False)
            for place in np.linspace(start, end, 6)[1:].tolist()
        ]
        for kind, (x, y) in [("touchStart", first), *(("touchMove", place) for place in path)]:
            session.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        reader.page.wait_for_function("window.lifted && !(window.lifted = false)")

    reader.page.evaluate(
        """for (const kind of ["pointerup", "pointercancel"])
            addEventListener(kind, () => (window.lifted = true))"""
    )
    yield reader, touch
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
    session.detach()


def test_a_finger_drags_a_tip_all_the_way(phone):
    reader, touch = phone
    touch(".dial", reader.tip(1), (0.5 - 0.3 / 2.6, 0.5 + 0.6 / 2.6))
    assert reader.dial()[1] == pytest.approx([-0.3, -0.6], abs=0.02)


@pytest.mark.parametrize(("first", "last"), [(0.3, 0.7), (0.7, 0.3)])
def test_a_loop_may_start_downwards_or_upwards(phone, first, last):
    reader, touch = phone
    inside = {row for row, (x, y) in reader.places().items() if 0.55 < x < 0.9 and 0.3 < y < 0.7}
    touch(".tour", (0.55, first), (0.55, last), (0.9, last), (0.9, first))
    assert len(inside) > 50
    assert len(reader.selection() ^ inside) <= 2


def test_a_tap_reads_a_row_and_leaves_the_selection(phone):
    reader, touch = phone
    reader.root.get_by_label("Select first").click()
    selection, tooltip = reader.selection(), reader.root.get_by_role("tooltip")
    row = int(awkward_table()["a"].argmax())
    reader["zoom"].fill("-0.3")
    x, y = reader.places()[row]
    touch(".tour", (x + 0.03, y))
    expect(tooltip).to_be_in_viewport(ratio=1)
    assert float(reader.row_read()["a"]) == pytest.approx(awkward_table()["a"][row])
    touch(".tour", (0.05, 0.05))
    expect(tooltip).to_be_hidden()
    assert reader.selection() == selection
    expect(reader.root.get_by_text("Tap a point")).to_be_visible()


def test_explain_plays_on_the_screen(phone):
    reader, touch = phone
    touch(".parallel", (0.52, 0.02), (0.52, 0.4), (0.65, 0.4), (0.65, 0.02))
    reader["explain"].evaluate("button => button.scrollIntoView()")
    expect(reader.root.locator(".tour")).not_to_be_in_viewport()
    reader["explain"].click()
    expect(reader.root.locator(".explanation b")).to_have_count(1)
    expect(reader.root.locator(".tour")).to_be_in_viewport(ratio=0.99)


def test_touching_a_tip_changes_neither_the_view_nor_the_slice(phone):
    reader, touch = phone
    reader["at"].fill("0.3")
    reader["slice"].check()
    before = reader.places()
    touch(".dial", reader.tip(0))
    assert reader.places() == before
    assert reader.text(".readout") == "30%"
