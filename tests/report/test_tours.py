"""Moving through the data, on both renderers."""

import numpy as np
import pytest

from phystour.projection.tours.geodesic import interpolate
from phystour.projection.tours.tour import Tours
from phystour.projection.views import Views
from report.planted import COLUMNS, NAME, ROWS, prepared
from report.reader import Reader

# By the page, in three frames. A new observer reports no sooner than the player's own.
_FRAMES_REQUESTED = """async ({ root }) => {
    const request = requestAnimationFrame;
    const observer = await new Promise((done) =>
        new IntersectionObserver((_, self) => done(self)).observe(root));
    observer.disconnect();
    await new Promise(request);
    let requested = 0;
    window.requestAnimationFrame = (draw) => (requested++, request(draw));
    for (let frame = 0; frame < 3; frame++) await new Promise(request);
    window.requestAnimationFrame = request;
    return requested;
}"""


def tours_of(results):
    return {tour.name: tour for tour in results.optional("tours", Tours).tours}


@pytest.mark.parametrize(("number", "name"), [(0, NAME), (1, "reduced")])
def test_the_projection_is_that_of_python(open_player, planted, number, name):
    reader, results = open_player(number), planted.results(name)
    rows = results.dataset.values.index.get_indexer(reader.ask("p => [...p.payload.rowNumbers]"))
    for tour in tours_of(results).values():
        reader["tour"].select_option(tour.name)
        expected = prepared(results)[rows] @ tour.space @ interpolate(tour.planes, 101)
        for percent in (37, 100):
            reader["at"].fill(f"{percent / 100:g}")
            assert np.abs(reader.projection() - expected[percent]).max() < 1e-4 * expected.std()
        assert np.abs(reader.projection() - expected[37]).max() > 0.01


def test_rows_are_drawn_where_they_project_and_weight_shows(open_player, planted):
    reader = open_player()
    reader["edges"].uncheck()
    reader["colour"].select_option("none")
    xy = reader.projection() / reader.ask("player => player.shot.reach")
    darkness = 255 - reader.pixels()[..., 0]
    inside = np.abs(xy).max(axis=1) < 0.95
    across, down = ((1 + xy[inside] * (1, -1)) / 2 * len(darkness)).astype(int).T
    light = planted.results().dataset.weights[inside] < 1
    assert darkness[down, across].min() > 20
    assert darkness[across, down].min() == 0
    assert np.median(darkness[down, across][light]) < 0.8 * np.median(
        darkness[down, across][~light]
    )
    reader["zoom"].fill("-1")
    assert np.ptp(np.nonzero(reader.pixels()[3:-3, 3:-3, 0] < 200)[0]) < 0.55 * len(darkness)


def test_the_tour_plays_pauses_and_rests_off_the_screen(open_player):
    reader = open_player(reduced_motion="no-preference")
    reader["at"].fill("0")
    first = reader.pixels()
    reader["play"].click()
    reader.until("player => player.motion.at > 0.01")
    reader["play"].click()
    assert reader["play"].inner_text() == "Play"
    assert (reader.pixels() != first).any()
    assert reader.ask(_FRAMES_REQUESTED) == 0

    reader["play"].click()
    reader.settle()
    reader.page.evaluate("scrollTo(0, 0)")
    assert reader.ask(_FRAMES_REQUESTED) == 0
    assert reader.page.locator(".player").nth(1).locator("canvas").count() == 0
    reader.scroll_here()
    assert reader.ask(_FRAMES_REQUESTED) == 3


def test_speed_and_keys(open_player):
    reader = open_player()
    step = """({motion}) => { motion.seek(0); motion.play(); motion.advance(0.1); motion.pause();
        return motion.at }"""
    usual = reader.ask(step)
    reader["speed"].fill("1")
    assert reader.ask(step) == pytest.approx(2 * usual)
    for key in ("End", "ArrowLeft", "[", "[", "+", "+", "s"):
        reader.root.locator(".tour").press(key)
    state = "p => [p.motion.at, p.motion.speed, p.zoom, p.thickness > 0, p.motion.playing]"
    assert reader.ask(state) == [0.99, 1, 2, True, False]
    reader.root.locator(".tour").press("Home")
    reader.root.locator(".tour").press("Space")
    reader.until("player => player.motion.at > 0")


def test_a_finding_leads_to_its_view_and_the_timeline_follows_the_index(open_player, planted):
    reader, results = open_player(reduced_motion="no-preference"), planted.results()
    [view] = results.optional("views", Views).views
    reader.page.locator(".view").get_by_text("Open in the player").click()
    reader.until("player => !player.motion.moving")
    assert reader.projection() == pytest.approx(prepared(results) @ view.prepared_basis, abs=1e-4)
    values = tours_of(results)["guided-entropy-1"].index_values
    assert float(reader.text(".readout").removeprefix("entropy ")) == float(f"{view.value:.3g}")
    reader["at"].fill("0")
    assert len(reader.root.locator("polyline").get_attribute("points").split()) == len(values)
    reader["view"].select_option(view.name)
    reader.until("player => !player.motion.moving && player.motion.at === 1")


def test_an_axis_follows_the_pointer_and_the_keys(open_player):
    reader = open_player()
    # The first frame shows this axis alone across the picture, which is the awkward case.
    handle = reader.root.get_by_label("Steer time")
    reader.drag(".dial", [(0.5 + 1 / 2.6, 0.5), (0.5 - 0.3 / 2.6, 0.5 - 0.4 / 2.6)])
    frame = reader.frame()
    assert frame[0] / np.linalg.norm(frame, 2) == pytest.approx([-0.3, 0.4], abs=0.02)
    assert np.linalg.cond(frame) == pytest.approx(1)
    handle.press("ArrowUp")
    moved = reader.frame()
    change = moved[0] / np.linalg.norm(moved, 2) - frame[0] / np.linalg.norm(frame, 2)
    assert change == pytest.approx([0, 0.05], abs=1e-6)
    assert reader.text(".readout") == "off the tour"
    # Two keys within one frame are two steps.
    handle.evaluate(
        """(tip) => ["ArrowUp", "ArrowDown"].forEach((key) =>
            tip.dispatchEvent(new KeyboardEvent("keydown", { key })))"""
    )
    assert reader.frame() == pytest.approx(moved, abs=1e-3)


def test_only_the_chosen_columns_are_toured(open_player):
    reader = open_player()
    boxes = reader.root.locator(".columns input")
    for axis in (0, 4):
        boxes.nth(axis).uncheck()
    reader["at"].fill("0.4")
    assert reader.frame().any(axis=1).tolist() == [False, True, True, True, False, True, True]
    assert reader.root.locator(".axis-names span").count() == len(COLUMNS) - 2
    for axis in (1, 2, 3, 5):
        boxes.nth(axis).click()
        reader.settle()
    assert reader.ask("player => player.chosen") == [5, 6]
    reader["tour"].select_option("grand")
    assert len(reader.ask("player => player.chosen")) == len(COLUMNS)


def test_slices_and_edges(open_player, planted):
    reader, results = open_player(), planted.results()
    whole = reader.pixels()
    reader["edges"].uncheck()
    changed = np.argwhere((reader.pixels() != whole).any(axis=2))[:, ::-1] / len(whole)
    places = reader.places()
    middle = np.mean([places[0], places[399]], axis=0)
    assert np.linalg.norm(changed - middle, axis=1).min() < 0.005

    tour = tours_of(results)["slice"]
    reader["tour"].select_option("slice")
    table = prepared(results)
    squares = np.square(table).sum(1) - np.square(table @ tour.planes[0]).sum(1)
    near = np.flatnonzero(squares <= tour.slice_thickness**2)
    assert sorted(reader.places()) == near.tolist()
    assert f"{len(near)} in the slice" in reader.text(".status")
    assert (reader.pixels().min(axis=2) < 150).sum() < 0.6 * (whole.min(axis=2) < 150).sum()
    reader["thickness"].fill("1.2")
    assert len(near) < len(reader.places()) < ROWS
    reader["slice"].uncheck()
    assert len(reader.places()) == ROWS


def test_a_slice_stays_the_same_when_a_guided_tour_is_left(open_player):
    reader = open_player()
    reader["view"].select_option(index=1)
    reader["slice"].check()
    near, pixels = set(reader.places()), reader.pixels()
    reader.root.get_by_label("Steer noise").focus()
    for key in ("ArrowUp", "ArrowDown"):
        reader.page.keyboard.press(key)
    assert reader.text(".readout") == "off the tour"
    assert len(set(reader.places()) ^ near) < 0.03 * len(near)
    assert (np.abs(reader.pixels() - pixels).max(axis=2) > 100).mean() < 0.002


def test_the_canvas_takes_over_from_a_missing_or_lost_webgl(open_page):
    no_webgl = """() => { const original = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, options) {
            return kind === "webgl2" && !window.allowed ? null : original.call(this, kind, options);
        } }"""
    reader = Reader(open_page())
    reader.ask(no_webgl)
    reader.unfold()
    kind = "player => player.plot.renderer.kind"
    reader["renderer"].select_option("webgl")
    assert reader.ask(kind) == "canvas"
    reader.page.evaluate("window.allowed = true")
    reader["renderer"].select_option("webgl")
    reader.ask("p => p.plot.renderer.gl.getExtension('WEBGL_lose_context').loseContext()")
    reader.until(f"{kind} === 'canvas'")
    assert (reader.pixels() < 128).any()
