from phystour.skew.stage import Skew

from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import new_figure


def draw(analysis):
    figure, [[axes]] = new_figure(4, 3)
    plot(axes, analysis)
    entry = Entry("skew", "other", "The most skewed column", "Its weighted histogram.")
    yield CaptionedFigure(
        entry, figure, analysis.dataset.values[[analysis.result("skew", Skew).column]]
    )


def plot(axes, analysis):
    dataset = analysis.dataset
    axes.hist(dataset.values[analysis.result("skew", Skew).column], weights=dataset.weights)
