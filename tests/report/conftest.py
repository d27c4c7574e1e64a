import re
import shutil
from itertools import count

import numpy as np
import pandas as pd
import pytest
import yaml

from report.awkward import CONFIG, awkward_table
from report.planted import Run, planted_config

_LOADS = count()
FACTORS = {"L1": 1.5, "primary_mass": -2.5, "scatter": 0.75, "chi": 3.25}
LABELS = {"flux": r"$F_\nu$", "L1": r"$\Lambda_1$", "scatter": r"$\zeta$", "chi": r"$\ourchi_1$"}


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder")
    return Run(planted_config(folder), folder).everything()


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    awkward_table().to_parquet(folder / "awkward.parquet")
    return Run(yaml.safe_load(CONFIG), folder).everything()


@pytest.fixture(scope="session")
def sent(tmp_path_factory):
    """Simulated: a law of four factors with a gap in five rows, and a table with two clusters."""
    folder, rng = tmp_path_factory.mktemp("sent"), np.random.default_rng(0)
    law = pd.DataFrame(7 * rng.lognormal(0, 0.05, (600, 4)), columns=list(FACTORS))
    law.insert(0, "flux", (law ** pd.Series(FACTORS)).prod(axis=1) * rng.lognormal(0, 0.002, 600))
    law.loc[:4, "L1"] = np.nan
    law.to_csv(folder / "law.csv", index=False)
    blobs = pd.DataFrame(rng.standard_normal((400, 3)), columns=["a", "b", "c"])
    blobs.loc[:149, "c"] += 9
    blobs.to_csv(folder / "blobs.csv", index=False)
    off = dict.fromkeys(["embed", "pursue", "outliers", "density", "overview", "animate"], False)
    datasets = {
        "law": off | {"source": "law.csv", "columns": {"labels": LABELS}, "clusters": False},
        "blobs": off | {"source": "blobs.csv", "relations": False},
    }
    return Run({"datasets": datasets}, folder).everything()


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
