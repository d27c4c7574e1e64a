"""The five criteria of each rated index, as measured numbers with marks."""

import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import literal, new_figure
from phystour.projection.rating import marks
from phystour.projection.rating.results import Rating, Score, Speeds

# The column in the stored numbers, the heading, and the format.
CRITERIA = (
    ("roughness", "Smooth\n(jitter)", "{:.2%}"),
    ("squint_angle", "Squintable\n(seen from)", "{:.1f}°"),
    ("share_seen", "Flexible\n(shapes seen)", "{:.0%}"),
    ("rotation_change", "Rotation invariant\n(change)", "{:.1%}"),
    ("milliseconds", "Fast\n(one evaluation)", "{:,.2f} ms"),
)
SIGNS = {"good": "+", "fair": "○", "poor": "×"}
_COLOURS = {"good": palette.GROUP_COLOURS[0], "fair": palette.MUTED, "poor": palette.ACCENT}
_CAPTION = (
    "The five criteria of Laa and Cook (2020), measured on simulated shapes of {rows:,} rows: "
    "+ good, ○ fair, × poor. An index sees a shape when it lies {deviations} standard deviations "
    "from its mean on noise. Over the shapes that it sees, the table gives the median of: its "
    "jitter along a path of planes (good up to {jitter:.1%} of its contrast with noise); the angle "
    "from which it still sees the shape (good from {angle:g}°); and how much it changes when the "
    "picture is turned (good up to {change:.0%} of that contrast). The last column is a measured "
    "time, so it alone differs from run to run."
)


def scores_by_index(rating: Rating, speeds: Speeds) -> dict[str, list[Score]]:
    """In the order of CRITERIA."""
    return {
        one.index: [
            *(one.roughness, one.squint_angle, one.share_seen, one.rotation_change),
            speeds.milliseconds[one.index],
        ]
        for one in rating.indexes
    }


def rating_table(rating: Rating, speeds: Speeds) -> CaptionedFigure:
    table = scores_by_index(rating, speeds)
    figure, grid = new_figure(6.6 + 0.08 * max(map(len, table)), 0.55 + 0.28 * len(table))
    axes = grid[0, 0]
    for row, scores in enumerate(table.values()):
        for column, (score, (_, _, form)) in enumerate(zip(scores, CRITERIA, strict=True)):
            if score.mark is None:
                axes.text(column, row, "not rated", ha="center", va="center", color=palette.MUTED)
                continue
            sign, colour = SIGNS[score.mark], _COLOURS[score.mark]
            corner = (column - 0.48, row - 0.45)
            axes.add_patch(Rectangle(corner, 0.96, 0.9, facecolor=to_rgba(colour, 0.25)))
            axes.text(column - 0.36, row, sign, ha="center", va="center")
            axes.text(column + 0.4, row, form.format(score.value), ha="right", va="center")
    axes.set(xlim=(-0.5, len(CRITERIA) - 0.5), ylim=(len(table) - 0.5, -0.5), frame_on=False)
    axes.set_xticks(range(len(CRITERIA)), [heading for _, heading, _ in CRITERIA])
    axes.set_yticks(range(len(table)), list(map(literal, table)))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    numbers = pd.DataFrame(
        [
            (index, name, score.value, score.mark)
            for index, scores in table.items()
            for score, (name, _, _) in zip(scores, CRITERIA, strict=True)
        ],
        columns=["index", "measure", "value", "mark"],
    )
    caption = _CAPTION.format(
        rows=rating.rows,
        deviations=marks.NOISE_DEVIATIONS,
        jitter=marks.ROUGHNESS.good,
        angle=marks.SQUINT_ANGLE.good,
        change=marks.ROTATION_CHANGE.good,
    )
    return CaptionedFigure(Entry("rating", "views", "The rating table", caption), figure, numbers)
