"""Users' names and labels in figures, and in the text around them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from PIL import Image

import phystour
from phystour.analysis.dataset_files import description_of
from phystour.core.dataset import ColumnMetadata
from phystour.present.figures.draw import save_figures
from phystour.present.figures.parts import glyphs
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import column_label, new_figure, typeset
from phystour.present.naming import named, with_marks
from phystour.present.overview_text import doubts, kind_and_size
from phystour.present.report.typesetter import Typesetter


@pytest.fixture(params=["installed fonts", "no further font"])
def fonts(request, monkeypatch):
    if request.param == "no further font":
        own = [one for one in font_manager.fontManager.ttflist if "mpl-data" in one.fname]
        monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    yield
    for cached in (glyphs._font_with, typeset):
        cached.cache_clear()


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.usefixtures("fonts")
@pytest.mark.parametrize("label", [None, "{} $m_1$", r"$m_\text{{{}}}$"])
def test_chinese_names_differ_in_a_figure(tmp_path, caplog, label):
    def figures():
        for number, name in enumerate(["质量", "半径"]):
            figure, [[axes]] = new_figure(2, 1)
            axes.set_xticks(
                [0.5], [column_label(name, ColumnMetadata(label and label.format(name)))]
            )
            yield CaptionedFigure(Entry(str(number), "other", "", ""), figure, pd.DataFrame())

    save_figures(figures(), tmp_path, "names")
    first, second = (np.asarray(Image.open(tmp_path / f"figures/{n}.png")) for n in range(2))
    assert (first != second).any()
    assert "dummy symbol" not in caplog.text


@pytest.mark.parametrize(
    ("label", "drawn"),
    [
        (r"$\ourchi_1/\hat\Omega$", r"${\mathrm{ourchi}}_1/\hat\Omega$"),
        (r"$\left(m_\mbox{tot}\right)$", r"$\left(m_\mathrm{tot}\right)$"),
        (r"$\chi_1$", r"$\chi_1$"),
        ("$x^$", r"\$x^\$"),
    ],
)
def test_an_unknown_macro_spoils_only_itself(label, drawn):
    assert typeset(label) == drawn


def test_only_names_are_marked():
    @dataclass(frozen=True)
    class Result:
        form: Literal["power"]
        terms: dict[str, float]
        formula: str

    marked = with_marks(Result("power", {"power": 1}, "m1 + m12 + 1.e5"), ["power", "m1", "e5"])
    assert marked == Result("power", {named("power"): 1}, f"{named('m1')} + m12 + 1.e5")


def test_labels_replace_names_without_changing_a_formula():
    show = Typesetter({"theta": "100 t", "a": "<b>"}, {"a^2": "x^"})
    assert show.terms("0.4 theta + a").striptags() == "0.4 (100 t) + <b>"
    assert show.text(f"a curve in {named('theta')}").striptags() == "a curve in 100 t"
    # LaTeX that cannot be typeset gives way to the plain formula.
    assert show.text(f"Then {named('a')}^2 holds").striptags() == "Then <b>^2 holds"


@pytest.mark.parametrize("apart", [0, 2])
def test_chains_that_disagree_are_a_doubt_and_routine_notes_are_not(apart):
    table = pd.DataFrame(np.random.default_rng(0).standard_normal((2000, 2)), columns=["a", "b"])
    table["chain"] = np.repeat([1, 2], 1000)
    table["a"] += apart * table["chain"]
    description = description_of(phystour.load(table))
    assert kind_and_size(description, 2).startswith("A posterior: 2,000 samples, in 2 parameters.")
    assert description.account.notes
    assert ("have not converged" in " ".join(doubts(description))) == bool(apart)
    assert apart or not doubts(description)
