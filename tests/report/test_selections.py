"""Colours, linked selections and what a reader takes away, on both renderers."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from phystour.present import palette
from phystour.projection.views import Views
from report.planted import CLUSTER, COLUMNS, KINDS, PLANTED, ROWS, planted_table, prepared
from report.reader import Reader, count_near

PLOTS = [".tour", '[data-embedding="0"]', '[data-embedding="1"]', ".parallel"]
THE_CLUSTER = set(range(CLUSTER))


def lasso_the_cluster(reader, selector, plot):
    """Returns the rows in the loop. An embedding may misplace a few."""
    places = reader.places(plot)
    low, high = np.quantile([places[row] for row in THE_CLUSTER], [0.05, 0.95], axis=0)
    low, high = np.clip([1.3 * low - 0.3 * high, 1.3 * high - 0.3 * low], 0.01, 0.99)
    reader.drag(selector, [low, (low[0], high[1]), high, (high[0], low[1])])
    return {row for row, place in places.items() if ((low < place) & (place < high)).all()}


def test_colours_and_hiding(open_player, planted):
    reader, groups = open_player(), planted.results().dataset.groups
    assert reader.root.locator(".category span").all_inner_texts() == groups.names == KINDS
    assert all(count_near(reader.pixels(), colour) > 200 for colour in palette.GROUP_COLOURS[:2])
    reader.root.locator(".category input").first.uncheck()
    assert count_near(reader.pixels(), palette.GROUP_COLOURS[0]) == 0
    assert sorted(reader.places()) == np.flatnonzero(groups.codes == 1).tolist()
    reader["colour"].select_option(label="cluster")
    assert len(reader.places()) == (groups.codes == 1).sum()
    reader["unhide"].click()
    reader.root.get_by_label("Select cluster 2").click()
    assert reader.selection() == THE_CLUSTER
    reader["clear"].click()

    reader["colour"].select_option(label="time")
    green = np.array(reader.ask("player => [...player.marking.style.colours]"))[1::4]
    assert (np.diff(green[np.argsort(planted_table()["time"])]) >= 0).all()
    assert count_near(reader.pixels(), palette.GROUP_COLOURS[1]) == 0
    assert len(set(reader.root.locator(".scale span").all_inner_texts())) == 3


def test_a_lasso_in_any_plot_marks_the_rows_in_all(open_player):
    reader = open_player()
    reader["colour"].select_option("none")
    # This shows the planted columns. A view that was found may be turned any way.
    for axis in (0, 1):
        reader.root.locator(".columns input").nth(axis).uncheck()
    assert count_near(reader.pixels(".stage"), palette.ACCENT) == 0
    for selector, plot in zip(PLOTS, ["plot", "embeddings[0]", "embeddings[1]"], strict=False):
        enclosed = lasso_the_cluster(reader, selector, plot)
        assert reader.selection() == enclosed
        assert len(enclosed ^ THE_CLUSTER) < 0.15 * CLUSTER
        assert reader.text(".selected") == f"{len(enclosed)} rows selected"
        reader["clear"].click()
    left, right = 0.3 / (len(COLUMNS) - 2), 0.7 / (len(COLUMNS) - 2)
    reader.drag(".parallel", [(left, 0.01), (right, 0.01), (right, 0.48), (left, 0.48)])
    assert len(reader.selection() ^ THE_CLUSTER) < 0.05 * CLUSTER
    assert all(count_near(reader.pixels(plot), palette.ACCENT) > 30 for plot in PLOTS)


def test_a_cluster_in_tsne_is_explained_by_the_planted_columns(open_player):
    reader = open_player(reduced_motion="no-preference")
    reader["play"].click()
    lasso_the_cluster(reader, PLOTS[1], "embeddings[0]")
    reader["explain"].click()
    assert set(reader.root.locator(".explanation b").all_inner_texts()) <= set(PLANTED)
    assert all(name in reader.text(".explanation") for name in PLANTED)
    reader.until("player => !player.motion.moving")
    across = reader.projection()[:, 0]
    across *= np.sign(across[0])
    assert across[:CLUSTER].min() > across[CLUSTER:].max()

    reader.root.get_by_label(f"Select {KINDS[0]}").click()
    reader["explain"].click()
    assert reader.text(".explanation").startswith("No column")


def test_hovering_shows_the_row_as_typed(open_player):
    reader, table = open_player(), planted_table()
    row = int(table["amplitude"].argmin())
    reader["zoom"].fill("-0.5")
    reader.point(".tour", reader.places()[row])
    shown = reader.row_read()
    assert (shown["input_row"], shown["kind"]) == (str(row + 1), table["kind"][row])
    assert shown["source_id"] == str(2**62 + row)
    assert float(shown["time"]) == table["time"][row]
    assert float(shown[PLANTED[0]]) == pytest.approx(table[PLANTED[0]][row])
    reader.point(".tour", (0.01, 0.01))
    expect(reader.root.get_by_role("tooltip")).to_be_hidden()


def test_the_selection_and_the_frame_download(open_player):
    reader = open_player()
    reader.root.get_by_label(f"Select {KINDS[1]}").click()
    saved = pd.read_csv(reader.download("csv"))
    expected = planted_table().query("kind == @KINDS[1]")
    assert saved["input_row"].tolist() == (expected.index + 1).tolist()
    assert set(saved["kind"]) == {"'" + KINDS[1]}
    assert saved["source_id"].tolist() == expected["source_id"].tolist()
    assert not {"password", "unlisted"} & set(saved)
    numbers = saved.rename(columns={"'" + PLANTED[1]: PLANTED[1]})[COLUMNS].to_numpy()
    np.testing.assert_allclose(numbers, expected[COLUMNS], rtol=2e-7)
    assert saved["time"].tolist() == expected["time"].tolist()

    picture = np.asarray(Image.open(reader.download("png")).convert("RGB"), dtype=int)
    plot, panel = picture[:, : len(picture)], picture[:, len(picture) :]
    assert count_near(plot, palette.GROUP_COLOURS[1]) > 1000
    assert count_near(plot, palette.GROUP_COLOURS[0]) == 0
    assert count_near(panel, palette.GROUP_COLOURS[0]) > 100


def test_the_address_keeps_the_view(open_player, open_page):
    reader = open_player()
    reader.root.locator(".columns input").first.uncheck()
    reader["at"].fill("0.3")
    reader.root.get_by_label("Steer noise").press("ArrowDown")
    reader.root.locator(".category input").last.uncheck()
    reader["colour"].select_option(label=PLANTED[1])
    reader["slice"].check()
    reader["zoom"].fill("0.5")
    reader.page.wait_for_url("**zoom=*")
    settings = "p => [p.chosen, p.marking.colourKey, p.zoom.toFixed(5), p.motion.playing]"
    rows, projection, state = set(reader.places()), reader.projection(), reader.ask(settings)
    other = Reader(open_page("#" + reader.page.url.partition("#")[2]))
    assert 0 < len(rows) < ROWS / 4
    assert (set(other.places()), other.ask(settings)) == (rows, state)
    assert other.projection() == pytest.approx(projection, abs=1e-5)


def test_the_address_follows_a_playing_tour(open_page):
    reader = Reader(open_page())
    reader["play"].click()
    reader.page.wait_for_url("**at=*")
    reader.page.wait_for_url(lambda url, first=reader.page.url: url != first)
    leaving = """({ motion }) => { dispatchEvent(new Event("blur"));
        return [motion.playing, motion.at - new URLSearchParams(location.hash).get("at")] }"""
    assert reader.ask(leaving) == [True, pytest.approx(0, abs=1e-7)]


def test_a_stale_link_shows_a_plain_view(open_page):
    reader = Reader(open_page("#dataset=reduced&tour=gone&at=x&frame=1_0_0&columns=99&colour=z"), 1)
    assert np.isfinite(reader.projection()).all()
    assert len(reader.places()) == 1000


def test_a_link_wins_over_an_address_that_is_about_to_be_written(open_page, planted):
    reader, results = Reader(open_page()), planted.results()
    [view] = results.optional("views", Views).views
    reader["at"].fill("0.3")
    reader.page.wait_for_url("**at=0.3")
    # The browser may run a frame and a timer after the click, before it announces the new address.
    reader.ask(
        """(player) => {
            const original = setTimeout;
            document.querySelector(".view a.live").click();
            window.setTimeout = (write) => void write();
            player.dispatchEvent(new Event("change"));
            window.setTimeout = original;
        }"""
    )
    reader.until("player => player.motion.at === 1")
    assert reader.projection() == pytest.approx(prepared(results) @ view.prepared_basis, abs=1e-4)
    assert reader.page.url.endswith(f"view={view.name}")


def test_the_download_gives_every_column_a_name_of_its_own(open_page):
    users = ["group", "row", "weight", "input_row", "sample_weight", "cluster"]
    names = open_page().evaluate(
        """async (users) => {
            const { allColumns } = await import("player/columns.js");
            return allColumns({
                rowNumbers: [1],
                groupings: [{ name: "group" }, { name: "cluster" }],
                labels: [],
                coordinates: users.map((name) => ({ name })),
                weights: [0.5],
            }).map(({ name }) => name);
        }""",
        users,
    )
    assert names == ["input_row_", "group_", "cluster_", *users, "sample_weight_"]
