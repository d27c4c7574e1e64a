"""Colours that figures, animations and the page share, so a group looks the same everywhere."""

# Okabe and Ito's (2008) colour-blind-safe set, then Tol's (2021) muted set.
GROUP_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#332288", "#999933", "#882255", "#44aa99", "#ddcc77", "#aa4499"),
)
POINTS = GROUP_COLOURS[0]
ACCENT = "#d55e00"
INK = "#22262b"
MUTED = "#8a9099"


def group_colour(code: int) -> str:
    """Groups past the palette share grey: a repeated colour would claim a kinship."""
    return GROUP_COLOURS[code] if code < len(GROUP_COLOURS) else MUTED
