"""`phystour.score`."""

from numpy.typing import ArrayLike

from phystour.core.arrays import as_codes, as_table, as_weights
from phystour.core.errors import InputError
from phystour.projection.indexes.registry import IndexLike, get_index


def score(
    xy: ArrayLike,
    index: IndexLike,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> float:
    """The value of an index for a view of shape (rows, 2).

    `index` is a built-in name, `module:function`, or a function of the view. The view is taken
    as given, except that `entropy` and `overlap` whiten it. `groups` has a label per row.
    """
    chosen = get_index(index)
    view = as_table(xy, "The view")
    rows, columns = view.shape
    if columns != 2:
        raise InputError(f"The view must have two columns; its shape is {view.shape}.")
    checked = as_weights(weights, rows)
    codes = None if groups is None else as_codes(groups, rows, "groups")
    used = slice(None) if weights is None or checked.all() else checked > 0
    return chosen.score(view[used], checked[used], None if codes is None else codes[used])
