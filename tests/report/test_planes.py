"""From the player's snippet, through the config, to a figure."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from playwright.sync_api import expect

from phystour import InputError
from phystour.jobs.config_file import read_config_file
from phystour.present.figures import planes
from phystour.settings.config import Config
from phystour.settings.validation import validate
from report.awkward import CONFIG
from report.planted import NAME, Run
from report.reader import Reader


def shape(xy):
    """How many times as long as wide."""
    return np.sqrt(np.linalg.cond(np.cov(xy.T)))


def test_two_snippets_pasted_as_given_draw_what_the_player_showed(open_page, awkward, tmp_path):
    reader = Reader(open_page("#dataset=awkward&columns=0_1&tour=chosen-columns&at=0", run=awkward))
    text, shown = CONFIG, []
    # The line of a and b comes to lie level, and then aslant.
    for x, y in [(0.7, 0.7), (0.5, 0.85)]:
        reader.drag(".dial", [reader.tip(0), (0.5 + x / 2.6, 0.5 + y / 2.6)])
        expect(reader.root.locator(".snippet")).to_be_hidden()
        text += reader.copy("config")
        expect(reader.root.locator(".snippet")).to_be_visible()
        shown.append(reader.projection())
    assert shape(shown[0]) > 30

    shutil.copytree(awkward.out.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "config.yaml").write_text(text)
    run = Run(read_config_file(tmp_path / "config.yaml"), tmp_path)
    for job in ("planes", "contents"):
        run.job("awkward", job)
    _, *figures = planes.draw(run.results("awkward"))
    for drawn, xy in zip(figures, shown, strict=True):
        assert drawn.numbers[["u", "v"]].to_numpy() == pytest.approx(xy, abs=1e-4)
        drawn.figure.draw_without_rendering()
        assert shape(drawn.figure.axes[0].transData.transform(xy)) == pytest.approx(shape(xy), 0.01)


def test_axes_that_share_no_column_keep_their_own_scales(awkward):
    analysis = awkward.results("awkward")
    [drawn] = planes.draw(analysis)
    drawn.figure.draw_without_rendering()
    xy = drawn.numbers[["u", "v"]].to_numpy()
    assert xy[:, 0].std() > 1e20 * xy[:, 1].std()
    assert shape(drawn.figure.axes[0].transData.transform(xy)) < 1.5


@pytest.mark.parametrize(("number", "name"), [(0, NAME), (1, "reduced")])
def test_the_copied_plane_is_redrawn_by_the_workflow(open_page, rerun, planted, number, name):
    reader = Reader(open_page(), number)
    reader["at"].fill("0.6")
    reader.root.locator(".handle").nth(2).press("ArrowLeft")
    snippet = yaml.safe_load(reader.copy("config"))
    datasets = planted.config["datasets"]
    changes = {"pursue": False, "relations": False, "outliers": False}
    run = rerun(datasets=datasets | {name: datasets[name] | changes}, **snippet)
    for job in ("planes", "figures/findings"):
        run.job(run.folder(name), job)
    [figure] = (run.out / run.folder(name) / "figures").glob("plane-view-*.csv")
    rows = np.array(reader.ask("player => [...player.payload.rowNumbers]")) - 1
    drawn = pd.read_csv(figure)[["u", "v"]].to_numpy()[rows]
    assert reader.projection() == pytest.approx(drawn, abs=1e-4)


COLUMNS = {"x": (1, 0), "y": (0, 1)}
PASTED = {"plane new": {"dataset": "one", "columns": COLUMNS}}


@pytest.mark.parametrize(
    ("config", "names"),
    [
        ({"datasets": {"one": "x.csv", "two": "x.csv"}} | PASTED, ["new"]),
        ({"datasets": {"one": {"source": "x.csv"} | PASTED, "two": "x.csv"}}, ["new"]),
        (
            {"datasets": {"one": {"source": "x.csv", "planes": {"old": COLUMNS}}, "two": "x.csv"}}
            | PASTED,
            ["old", "new"],
        ),
    ],
)
def test_a_pasted_plane_joins_its_dataset(config, names):
    one, two = validate(Config, config).datasets.values()
    assert (one.planes, two.planes) == (dict.fromkeys(names, COLUMNS), {})


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"datasets": {"once": "x.csv"}} | PASTED, "Did you mean 'once'"),
        ({"datasets": {"one": "x.csv"}, "plane new": None}, "'plane new' needs a 'dataset'"),
        ({"datasets": {"one": {"source": "x", "planes": {"new": COLUMNS}}}} | PASTED, "two planes"),
    ],
)
def test_a_wrongly_pasted_plane_is_refused(config, message):
    with pytest.raises(InputError, match=message):
        validate(Config, config)
