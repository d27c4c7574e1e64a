import re
import shutil
from itertools import count

import pytest
import yaml

from report.awkward import CONFIG, awkward_table
from report.planted import Run, planted_config

_LOADS = count()


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder")
    return Run(planted_config(folder), folder).everything()


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    awkward_table().to_parquet(folder / "awkward.parquet")
    return Run(yaml.safe_load(CONFIG), folder).everything()


@pytest.fixture
def rerun(planted, tmp_path):
    """A copy of the results under a changed config, for running single jobs again."""

    def copy(**changes):
        shutil.copytree(planted.out, tmp_path / "out")
        return Run(planted.config | changes, tmp_path)

    return copy


@pytest.fixture(scope="package")
def tab(browser, patience_ms):
    """Shared, because a new one costs more than most tests. The network is off."""
    permissions = ["clipboard-read", "clipboard-write"]
    context = browser.new_context(offline=True, permissions=permissions)
    context.set_default_timeout(patience_ms)
    return context.new_page()


@pytest.fixture
def open_page(tab, planted):
    """Any error, dialog or request for a file other than its own pictures fails the test."""
    faults, own = [], ("data:", "blob:")

    def is_own(url):
        return url.startswith(own) or re.fullmatch(r"file:.*/(figures|animations)/[^/]*", url)

    watchers = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog), dialog.dismiss()),
        "console": lambda line: line.type == "error" and faults.append(line.text),
        "request": lambda request: is_own(request.url) or faults.append(request.url),
    }

    def open_(fragment="", width=900, height=900, run=planted, **media):
        nonlocal own
        address = (run.out / "report.html").as_uri()
        own += (address,)
        tab.set_viewport_size({"width": width, "height": height})
        defaults = {"media": "screen", "color_scheme": "light", "reduced_motion": "reduce"}
        tab.emulate_media(**defaults | media)
        # A new query makes the browser load the page afresh.
        tab.goto(f"{address}?{next(_LOADS)}{fragment}")
        return tab

    for event, watcher in watchers.items():
        tab.on(event, watcher)
    yield open_
    tab.evaluate("scrollTo(0, 0)")
    for event, watcher in watchers.items():
        tab.remove_listener(event, watcher)
    assert not faults


@pytest.fixture(params=["webgl", "canvas"])
def open_player(request, open_page):
    from report.reader import Reader

    def open_(number=0, **options):
        reader = Reader(open_page(**options), number)
        reader.unfold()
        reader["renderer"].select_option(request.param)
        reader.scroll_here()
        assert reader.ask("player => player.plot.renderer.kind") == request.param
        return reader

    return open_
