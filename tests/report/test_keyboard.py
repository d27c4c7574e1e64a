"""The player with no pointer at all."""

import numpy as np
from playwright.sync_api import expect

from report.reader import Reader


def press(reader, *keys):
    for key in keys:
        reader.page.keyboard.press(key)
        reader.settle()


def test_keys_read_rows_and_select_a_box(open_page, awkward):
    reader = Reader(open_page(run=awkward))
    places = reader.places()
    radii = np.linalg.norm(np.array([places[row] for row in sorted(places)]) - 0.5, axis=1)
    reader.root.locator(".tour").focus()
    press(reader, "Enter")
    assert int(reader.row_read()["input_row"]) == radii.argmin() + 1
    press(reader, "Enter", *["ArrowRight"] * 5, *["ArrowUp"] * 4, "Shift+ArrowUp", "Enter")
    inside = {row for row, (x, y) in places.items() if 0.5 < x < 0.7 and 0.335 < y < 0.5}
    assert reader.selection() == inside != set()
    assert reader.ask("player => player.motion.at") == 0

    outermost = sorted(inside, key=radii.__getitem__, reverse=True)
    for key, turn in [("n", 0), ("n", 1), ("n", 2), ("p", 1)]:
        press(reader, key)
        assert int(reader.row_read()["input_row"]) == outermost[turn] + 1
    press(reader, "Enter", "Enter")
    assert reader.selection() == {outermost[1]}
    expect(reader.root.get_by_role("tooltip")).to_be_hidden()
    press(reader, "Control+z", "Enter", "Escape")
    assert reader.selection() == inside
    press(reader, "Escape")
    assert not reader.selection()


def test_tab_reaches_every_plot_and_a_box_selects_there(open_page):
    reader = Reader(open_page())
    reader.root.locator(".category button").last.focus()
    for plot in ['[data-embedding="0"]', '[data-embedding="1"]', ".parallel"]:
        press(reader, "Tab")
        expect(reader.root.locator(plot)).to_be_focused()
    press(reader, "Enter", "ArrowLeft", "Enter", "ArrowRight", "ArrowRight", "ArrowUp", "Enter")
    assert 0 < len(reader.selection()) < len(reader.places()) / 2


def test_jump_to_steps_through_its_entries(open_page):
    reader = Reader(open_page(reduced_motion="no-preference"))
    reader["play"].click()
    reader.ask(
        """({ payload: { views }, root }) => {
            views.push({ ...views[0], name: "last" });
            root.querySelector("[name=view]").append(new Option("Last", "last"));
        }"""
    )
    menu = reader["view"]
    menu.focus()
    for name in reader.ask("player => player.payload.views.map(({ name }) => name)"):
        press(reader, "ArrowDown")
        assert menu.input_value() == name
    reader.until("player => !player.motion.moving")
    assert reader["view"].input_value() == "last"
    reader["at"].fill("0.5")
    assert reader["view"].input_value() == ""
