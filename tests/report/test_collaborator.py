"""The report as a collaborator gets it: by itself, on a phone and on paper."""

import re
import shutil
import subprocess
from urllib.parse import parse_qs

import numpy as np
import pytest
from playwright.sync_api import expect

from phystour.present.report import mathml
from phystour.present.report.finding_links import player_state
from phystour.present.report.player_data import player_data
from phystour.present.sentences.finding import Finding
from phystour.settings.report import ReportSettings
from report.reader import Reader
from staged import analysed

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
# Everything typeset that reaches beyond the paragraph that holds it.
_STICKING_OUT = """() => [...document.querySelectorAll("p math")].filter((math) =>
    math.getBoundingClientRect().right > math.closest("p").getBoundingClientRect().right + 1
).length"""


@pytest.fixture(scope="module")
def phone(browser, patience_ms):
    context = browser.new_context(offline=True, has_touch=True, reduced_motion="reduce")
    context.set_default_timeout(patience_ms)
    yield context
    context.close()


@pytest.fixture
def opened(phone, sent):
    page = phone.new_page()

    def open_(size, report=sent.out / "report.html"):
        page.set_viewport_size(size)
        page.goto(report.as_uri())
        return page

    yield open_
    page.close()


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_the_first_screen_is_the_answer(opened, size):
    page = opened(size)
    about, doubts = page.locator(".about").first, page.locator(".doubts")
    expect(about).to_contain_text("A table: 595 rows of the 600 read, in 5 columns.")
    expect(doubts).to_have_text(["Left out: 5 rows with no finite value in L1 (5)."])
    picture = page.locator(".finding img").first
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    for part in (about, doubts, page.locator(".finding p").first, picture):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.evaluate(_STICKING_OUT) == 0


def test_a_finding_calls_a_parameter_by_its_label_alone(opened, sent):
    page = opened(DESKTOP)
    finding = page.locator(".finding p").first
    for part in (finding, page.locator("#dataset-law figure:has(.files) figcaption").first):
        text = part.text_content()
        assert all(symbol in text for symbol in ("Λ1", "Fν", "ζ", "ourchi1"))
        assert not re.search(r"L1|flux|\bchi|\\", text)
    # Our own word is no name, and files keep the names that configs use.
    assert re.search(r"scatter (of )?0\.\d+%", finding.text_content())
    assert "L1" in sent.results("law").result("summary", dict)["findings"][0]["sentence"]


def test_a_formula_is_whole_on_paper(opened, sent, require, tmp_path):
    require(shutil.which("pdftotext"), "pdftotext")
    opened(DESKTOP).pdf(path=tmp_path / "report.pdf", format="A5", page_ranges="1")
    text = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], text=True)
    [relation] = sent.results("law").result("summary", dict)["relations"]
    exponents = re.findall(r"\^-?([\d.]+)", relation["formula"])
    assert len(exponents) == 4
    assert all(exponent in text for exponent in exponents)


def test_long_formulas_of_every_form_wrap(opened):
    terms = " + ".join(rf"0.25\,\Omega_{{{number}}}\,h^{{-2}}" for number in range(9))
    page = opened(PHONE)

    def sticking_out(typeset):
        page.set_content(f'<p style="width: 300px">{typeset}</p>')
        assert page.locator("p").text_content().count("0.25") % 9 == 0
        return page.evaluate(_STICKING_OUT)

    forms = ["{0}", r"f\left({0}\right)", r"{{\left({0}\right)}}^{{0.5}}", r"\sqrt{{{0}}}"]
    forms += [r"\frac{{{0}}}{{{0}}}", "10^{{{0}}}"]
    for latex in (*(form.format(terms) for form in forms), terms.replace(" + ", r"\,")):
        assert sticking_out(mathml.formula(latex))
        assert not sticking_out(mathml.wrapping_formula(latex))


@pytest.mark.parametrize("where", [".finding", "figure"])
def test_a_tap_makes_a_figure_legible(opened, where):
    page = opened(PHONE)
    small, large = page.locator(f"{where} img").first, page.locator("dialog img")
    assert small.bounding_box()["width"] < 390
    small.tap()
    expect(large).not_to_have_js_property("naturalWidth", 0)
    # Figures have 150 pixels to the inch, and their smallest lettering is of 6.5 points.
    assert large.evaluate("image => image.width / image.naturalWidth") * 150 * 6.5 / 72 > 9
    assert page.locator("dialog").evaluate("viewer => viewer.scrollLeft") > 0
    page.get_by_role("button", name="Close").tap()
    expect(large).to_be_hidden()


@pytest.mark.parametrize("alone", [True, False])
def test_captions_link_only_to_what_is_there(opened, sent, tmp_path, alone):
    report = sent.out / "report.html"
    if alone:
        report = tmp_path / shutil.copy(report, tmp_path)
    page = opened(DESKTOP, report)
    for figure in page.locator("figure:has(.files)").all():
        figure.scroll_into_view_if_needed()
        expect(figure.locator(".files a:visible")).to_have_text(
            ["Save"] if alone else ["PDF", "PNG", "CSV"]
        )
    links = page.eval_on_selector_all("a", "all => all.map((a) => a.getAttribute('href'))")
    files = [link for link in links if not link.startswith(("#", "data:"))]
    assert len(files) == (0 if alone else 6)
    assert all((report.parent / file).is_file() for file in files)


def test_a_direction_of_a_fit_opens_beside_another_and_not_its_own_other_end():
    source = {"simulate": "fit_residuals", "rows": 600}
    analysis = analysed(source, kind="residuals", group="kind", columns={"labels": ["x"]})
    player = player_data(analysis, ReportSettings())
    state = player_state(analysis.result("findings", list[Finding])[0], analysis, player)
    frame = np.array(state["frame"].split("_")[1:], float).reshape(-1, 2)
    basis = player.contents["toColumns"] @ frame
    xy = analysis.preparation.project(analysis.dataset.values.to_numpy(), basis)
    assert abs(np.corrcoef(xy.T)[0, 1]) < 0.85


def test_every_finding_opens_in_the_player_as_it_is_told(opened):
    page = opened(DESKTOP)
    links = page.locator(".finding").get_by_text("Open in the player")
    assert links.count() == page.locator(".finding").count() == 2

    def shown(number):
        frame = parse_qs(links.nth(number).get_attribute("href"))["frame"][0]
        links.nth(number).click()
        reader = Reader(page, number)
        reader.until(f"player => player.shot.reach === {frame.partition('_')[0]}")
        return reader, reader.projection()

    _, law = shown(0)
    assert np.corrcoef(law.T)[0, 1] > 0.98
    reader, blobs = shown(1)
    assert blobs[:150, 0].min() > blobs[150:, 0].max()
    assert reader.ask("player => player.marking.colourKey") == "groups:0"
