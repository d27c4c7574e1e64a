import shutil

import pytest

from report.planted import Run, planted_config


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder")
    return Run(planted_config(folder), folder).everything()


@pytest.fixture
def rerun(planted, tmp_path):
    """A copy of the results under a changed config, for running single jobs again."""

    def copy(**changes):
        shutil.copytree(planted.out, tmp_path / "out", dirs_exist_ok=True)
        return Run(planted.config | changes, tmp_path)

    return copy


@pytest.fixture(scope="package")
def browser(require):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "chromium on the PATH")
    from playwright.sync_api import sync_playwright

    # WebGL 2 runs in software, but the page itself need not be composed by it.
    flags = ["--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser, planted):
    """With the network off. Any error, dialog or request for another file fails the test."""
    faults, contexts = [], []

    def watch(page, address):
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        own = (address, "data:", "blob:")
        page.on("request", lambda one: one.url.startswith(own) or faults.append(one.url))

    def open_(fragment="", script=None, **options):
        defaults = {"viewport": {"width": 900, "height": 900}, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(offline=True, **defaults | options))
        page, address = contexts[-1].new_page(), (planted.out / "report.html").as_uri()
        watch(page, address)
        if script:
            page.add_init_script(script)
        page.goto(address + fragment)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(params=["webgl", "canvas"])
def open_player(request, open_page):
    from report.reader import Reader

    def open_(number=0, **options):
        reader = Reader(open_page(**options), number)
        reader.unfold()
        reader["renderer"].select_option(request.param)
        reader.root.evaluate("root => root.scrollIntoView()")
        assert reader.ask("player => player.plot.renderer.kind") == request.param
        return reader

    return open_
