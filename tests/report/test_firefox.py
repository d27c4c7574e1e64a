"""The formulas, the player and printing in a second browser."""

import shutil
import subprocess
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from phystour.present import palette
from report.firefox import firefox
from report.reader import count_near

_PLAYER = """import("player/main.js").then(async ({ playerIn }) => {
    window.player = await playerIn(document.querySelector(".player[data-name=blobs]")) })"""


@pytest.fixture(scope="module")
def running(require, tmp_path_factory, patience_ms):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "firefox-esr on the PATH")
    with firefox(program, tmp_path_factory.mktemp("firefox"), patience_ms / 1000) as tab:
        yield tab


@pytest.fixture
def report(running, sent):
    address = (sent.out / "report.html").as_uri()
    running.do("browsingContext.setViewport", viewport={"width": 390, "height": 900})
    running.do("browsingContext.navigate", url=address, wait="complete")
    yield running
    assert not running.errors


def test_a_formula_is_typeset_and_wraps(report):
    paragraph, powers = report.ask(
        """((p) => [p.getBoundingClientRect(), [...p.querySelectorAll("msup")].map((power) =>
            [...power.children].map((part) => part.getBoundingClientRect()))]
        )(document.querySelector(".finding p"))"""
    )
    assert len(powers) >= 4
    for base, exponent in powers:
        assert exponent["bottom"] < base["bottom"]
        assert paragraph["left"] <= base["left"] < exponent["right"] <= paragraph["right"]
    assert np.ptp([base["top"] for base, _ in powers]) > 10


def test_the_player_draws_selects_explains_and_plays(report):
    root = ".player[data-name=blobs]"
    report.ask(_PLAYER)
    report.ask("player.root.scrollIntoView()")
    report.until("!player.stale")
    drawn = report.ask("player.plot.renderer.canvas.toDataURL()").partition(",")[2]
    pixels = np.asarray(Image.open(BytesIO(b64decode(drawn))).convert("RGB"), dtype=int)
    assert all(count_near(pixels, colour) > 200 for colour in palette.GROUP_COLOURS[:2])

    report.drag(f"{root} .parallel", (0.75, 0.02), (0.9, 0.02), (0.9, 0.5), (0.75, 0.5))
    report.until("player.marking.selection.size && !player.stale")
    assert sorted(report.ask("[...player.marking.selection]")) == list(range(150))
    report.drag(f"{root} [name=explain]", (0.5, 0.5))
    report.until("player.root.querySelector('.explanation b')")
    assert report.ask("player.root.querySelector('.explanation b').textContent") == "c"
    report.drag(f"{root} [name=play]", (0.5, 0.5))
    report.until("player.motion.at > 0.01")


def test_printing_keeps_the_figures_and_unfolds_the_details(report, require, tmp_path):
    require(shutil.which("pdftotext"), "pdftotext")
    pictures = report.ask("document.querySelectorAll('main img').length")
    assert report.ask("document.querySelectorAll('main details:not([open])').length")
    pdf = tmp_path / "report.pdf"
    pdf.write_bytes(b64decode(report.do("browsingContext.print")["data"]))
    text = subprocess.check_output(["pdftotext", pdf, "-"], text=True)
    assert "Exponent" in text.partition("alternatives and")[2]
    assert "law.csv" in text
    assert "with every default" not in text
    assert "Colour by" not in text
    listed = subprocess.check_output(["pdfimages", "-list", pdf], text=True)
    assert listed.count(" image ") >= pictures > 0
