"""What the file holds, and what it must not."""

import json
import re
import zlib
from base64 import b64decode
from html import unescape
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from phystour.core.storage import write_result
from phystour.jobs.layout import RATING
from phystour.present.figures.parts.captioned import Entry, Section
from phystour.present.report import mathml
from phystour.present.report.material import gather
from phystour.present.report.player_columns import compact, label
from phystour.settings.report import ReportSettings
from report.planted import COLUMNS, NAME, ROWS, SECRET, Run


def payloads(page):
    """Each player's JSON, without its arrays."""
    for packed in re.findall(r'octet-stream">([^<]*)<', page):
        content = zlib.decompress(b64decode(packed))
        yield json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])


def test_the_page_holds_what_it_says_and_no_more(planted):
    page = planted.page()
    full, reduced = payloads(page)
    held = [column["name"] for column in full["coordinates"] + full["labels"]]
    assert held == [*COLUMNS, "source_id", "weight"]
    assert f"{ROWS} of {ROWS} rows, with {', '.join(held)}, kind</dd>" in unescape(page)
    assert reduced["rowNumbers"]["shape"] == [1000]
    assert page.count("shows a subsample") == page.count("subsample: 1,000 of 1,500 rows") == 1
    everything = page + json.dumps(full)
    assert "planted.parquet" in everything
    assert SECRET not in everything
    assert planted.out.parent.name not in everything
    assert str(planted.out.parents[1]) not in everything


OFF = dict.fromkeys(
    ["embed", "pursue", "outliers", "clusters", "density", "overview", "animate"], False
)


def words_of_report(table, folder, **keys):
    table.to_csv(folder / "table.csv", index=False)
    page = Run({"datasets": {"one": OFF | {"source": "table.csv"} | keys}}, folder).everything()
    markup = re.sub(r"<(script|style).*?</\1>", "", page.page(), flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())


@pytest.mark.parametrize("gaps", [0, 240])
def test_a_law_beyond_the_players_columns_is_neither_linked_nor_denied(tmp_path, gaps):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.lognormal(size=(300, 4)), columns=["period", "mass", "age", "size"])
    table["orbit"] = table.period ** (2 / 3) * rng.lognormal(0, 0.02, 300)
    table.loc[table.index < gaps, "orbit"] = np.nan
    words = words_of_report(table, tmp_path, kind="catalogue")
    assert ("The player has no axis for orbit." in words) == bool(gaps)
    assert ("Open in the player" in words) == (not gaps)
    assert "ties columns together was found." not in words
    assert "Scaling laws are the exception" in words


@pytest.mark.parametrize(("worth", "ending"), [(1.2, ""), (2.2, "s")])
def test_one_effective_row_is_not_plural(rerun, worth, ending):
    run = rerun()
    path = run.out / run.folder() / "dataset.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"effective_rows": worth}))
    run.job(run.folder(), "contents")
    run.job(".", "report")
    for noun in ("row", "one"):
        assert f"worth {worth:.0f} independent {noun}{ending}." in run.page()
    assert "Scaling laws are" not in run.page()


def test_every_note_is_shown(rerun):
    run = rerun()
    folder = run.out / run.folder()
    stages = "preparation sample embed clusters views tours animate relations outliers density"
    for stage in stages.split():
        stored = json.loads((folder / f"{stage}.json").read_text()) | {"notes": [f"On {stage}."]}
        (folder / f"{stage}.json").write_text(json.dumps(stored))
    run.job(run.folder(), "contents")
    run.job(".", "report")
    assert [run.page().count(f"<li>On {stage}.</li>") for stage in stages.split()] == [1] * 10


def test_the_rating_is_a_chapter_of_figures(rerun):
    run = rerun(rating=True)
    folder = run.out / RATING
    write_result(folder / "rating.json", {"notes": ["On rating."]})
    write_result(folder / "figures/rating.json", [Entry("smooth", "views", "Smoothness", "Read.")])
    Image.new("RGB", (3200, 100)).save(folder / "figures/smooth.png")
    run.job(".", "report")
    chapter = run.page().partition('<section class="chapter" id="dataset-index-rating">')[2]
    assert "<li>On rating.</li>" in chapter
    assert "<b>Figure 4.1. Smoothness.</b> Read." in chapter
    assert 'width="1120"' in chapter


def test_every_kind_of_figure_has_its_section(planted):
    material = gather(planted.results(), None, ReportSettings(rows=0))
    assert [name for name in material.outcomes if name != "tours"] == list(get_args(Section))


@pytest.mark.parametrize(
    ("settings", "rows", "has_gifs"),
    [({"rows": 0}, [], True), ({"values": 1800, "megabytes": 0}, [180, 66], False)],
)
def test_settings_bound_the_size(rerun, settings, rows, has_gifs):
    run = rerun(report=settings)
    run.job(".", "report")
    assert [payload["rowNumbers"]["shape"][0] for payload in payloads(run.page())] == rows
    assert ("data:image/gif" in run.page()) == has_gifs
    assert "animations/grand.gif" in run.page()


def test_the_same_results_give_the_same_page(planted, rerun):
    run = rerun()
    run.job(".", "report")
    assert run.page() == planted.page()
    assert NAME in unescape(run.page())


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([0.1, 0.7, np.nan], np.float32),
        ([1e-27, 3e-20], np.float32),
        ([1.187e9 + 0.01, 1.187e9 + 0.02], np.float64),
        ([1e-66, 1.0], np.float64),
        ([1e60, 1.5], np.float64),
        ([0.0, 2.0**24 + 1], np.float64),
    ],
)
def test_single_precision_only_where_it_loses_nothing_of_note(values, kind):
    assert compact(np.array(values)).dtype == kind


def test_labels_keep_their_gaps_and_digits():
    text = label(pd.Series(["b", None, "a", "a"]))
    assert (text["names"], text["codes"].tolist()) == (["a", "b"], [1, -1, 0, 0])
    identifiers = label(pd.Series([2**62 + 1, None], dtype="Int64"))
    assert identifiers["names"] == [str(2**62 + 1)]


def test_latex_is_typeset_but_cannot_bring_markup():
    assert '<msub><mi mathvariant="normal">Λ</mi><mn>1</mn>' in mathml.label(r"$\Lambda_1$ in km")
    for hostile in (
        r"$\text{<script>}$",
        r"$\href{javascript:x}{y}$",
        r"$\style{color:red}{y}$ <b>",
    ):
        assert not re.search(r"<script|<b>|<[^>]* (href|style)=", mathml.label(hostile))
    assert '<mi mathvariant="normal">ours</mi><mi>x</mi>' in mathml.label(r"$\ours x$")
    assert mathml.label("$x^$") == "x^"
    assert mathml.label("costs $5 < 6") == "costs $5 &lt; 6"
