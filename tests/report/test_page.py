"""The page around the players."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from report.planted import NAME, PLANTED, TITLE
from report.reader import Reader

_BRIGHTNESS = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"


def test_users_text_shows_as_typed(open_page):
    page = open_page()
    reader = Reader(page)
    assert page.title() == page.locator("h1").inner_text() == TITLE
    assert NAME in page.locator(".chapter > h2").first.inner_text()
    assert PLANTED[0] in page.locator("#findings").text_content()
    assert reader.root.locator(".columns label").all_text_contents()[2:4] == PLANTED
    assert page.locator("u, i, img[src=x], b:text-is('x')").count() == 0


def test_findings_come_first_with_figures_and_every_link_leads_somewhere(open_page, planted):
    page = open_page()
    sections = page.locator("main > section > h2").all_inner_texts()
    assert (sections[0], sections[-1]) == ("Findings", "Provenance")
    expect(page.locator(".thumbnail img").first).not_to_have_js_property("naturalWidth", 0)
    assert "Λ" in page.locator("#findings math").first.text_content()
    assert page.locator("#findings").inner_text().count("found anything to report") == 2

    links = page.eval_on_selector_all("a", "links => links.map((a) => a.getAttribute('href'))")
    ids = page.eval_on_selector_all("[id]", "all => all.map((one) => one.id)")
    files = [unquote(link) for link in links if not link.startswith("#")]
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links if link[0] == "#" and "=" not in link} <= set(ids)
    assert {file[-3:] for file in files} == {"pdf", "png", "csv", "gif", "mp4"}
    assert all((planted.out / file).is_file() for file in files)


@pytest.mark.parametrize("width", [360, 1400])
def test_nothing_sticks_out_and_the_contents_lead_on(open_page, width):
    page = open_page(width=width)
    Reader(page)
    page.eval_on_selector_all("main details", "all => all.forEach((one) => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    scrolls = "all => all.filter((one) => one.scrollWidth > one.clientWidth).length"
    assert page.eval_on_selector_all("#provenance :is(dl, dt, dd)", scrolls) == 0
    if width < 1200:
        page.get_by_text("Contents", exact=True).click()
    link = page.locator("nav a[href='#provenance']")
    link.click()
    expect(page.locator("#provenance > h2")).to_be_in_viewport()
    expect(link).to_have_attribute("aria-current", "location")


def test_dark_light_and_print(open_page):
    page = open_page(color_scheme="dark")
    assert page.evaluate(_BRIGHTNESS) < 60
    page.get_by_text("Light or dark").click()
    assert page.evaluate(_BRIGHTNESS) > 240
    page.get_by_text("Light or dark").click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(_BRIGHTNESS) > 240
    assert page.locator("nav:visible, .player:visible, main details:not([open])").count() == 0
