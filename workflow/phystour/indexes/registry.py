"""Every index by name. Each is imported when asked for, so a job loads only its own kernels."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from phystour.arrays import Floats, Ints
from phystour.errors import unknown_name
from phystour.indexes.custom import custom_index, import_index
from phystour.indexes.index import Function, Index, Slopes, SlopesFor
from phystour.names import INDEXES, SCAGNOSTICS, SECTION

IndexLike = str | Index | Callable[..., float]


def get_index(index: IndexLike) -> Index:
    """A built-in index by name, or a user's as `module:function` or as the function itself."""
    if isinstance(index, Index):
        return index
    if callable(index):
        return custom_index(index, getattr(index, "__name__", type(index).__name__))
    name = str(index)
    return import_index(name) if ":" in name else _built_in(name)


@cache
def _built_in(name: str) -> Index:
    if name not in _BUILDERS:
        raise unknown_name("index", name, (*INDEXES, SECTION))
    return _BUILDERS[name](name)


def _entropy(name: str) -> Index:
    from phystour.indexes.entropy import entropy, entropy_slopes

    return Index(
        name,
        entropy,
        rotation_invariant=True,
        whitens=True,
        trims=True,
        is_scout=True,
        bounded=False,
        slopes=(entropy_slopes,),
        search_rows=10_000,
        polish_rows=100_000,
    )


def _radial(name: str) -> Index:
    from phystour.indexes.holes import cmass, cmass_slopes, holes, holes_slopes

    function, slopes = (holes, holes_slopes) if name == "holes" else (cmass, cmass_slopes)
    return Index(
        name,
        function,
        rotation_invariant=True,
        slopes=(slopes,),
        cheapness=4,
        search_rows=4_000,
        polish_rows=100_000,
    )


def _discriminant(name: str) -> Index:
    from phystour.indexes.discriminant import PDA_PENALTY, best_plane, discriminant

    penalty = PDA_PENALTY if name == "pda" else 0.0
    return Index(
        name,
        partial(discriminant, penalty=penalty),
        needs_groups=True,
        rotation_invariant=True,
        solve=partial(best_plane, penalty=penalty),
        polish_rows=100_000,
    )


def _overlap(name: str) -> Index:
    from phystour.indexes.overlap import BANDWIDTH, overlap, overlap_slopes

    return Index(
        name,
        overlap,
        needs_groups=True,
        rotation_invariant=True,
        whitens=True,
        trims=True,
        slopes=(partial(overlap_slopes, bandwidth=2 * BANDWIDTH), overlap_slopes),
        cheapness=4,
        search_rows=4_000,
        polish_rows=100_000,
        for_few_rows=lambda rows: partial(overlap, bandwidth=max(BANDWIDTH, 1.5 * rows**-0.25)),
    )


def _splines(name: str) -> Index:
    from phystour.indexes.splines import splines, splines_gradient

    return Index(name, _ungrouped(splines), slopes=(_each(splines_gradient),), polish_rows=100_000)


def _dcor(name: str) -> Index:
    from phystour.indexes.dcor import dcor, dcor_gradient

    return Index(name, _ungrouped(dcor), slopes=(_each(dcor_gradient),), search_rows=1_000)


def _information(name: str) -> Index:
    from phystour.indexes.mic import mic, tic

    function = _ungrouped(mic if name == "mic" else tic)
    return Index(name, function, cheapness=0.5, search_rows=700, polish_rows=2_000)


def _scagnostic(name: str) -> Index:
    from phystour.indexes.scagnostics.measures import scagnostics

    position = SCAGNOSTICS.index(name)
    function = _ungrouped(lambda xy, weights: scagnostics(xy, weights)[position])
    return Index(name, function, sign=-1 if name == "convex" else 1, search_rows=5_000)


def _section(name: str) -> Index:
    from phystour.indexes.section import section

    return Index(
        name, None, rotation_invariant=True, of_table=section, cheapness=2, search_rows=5_000
    )


def _ungrouped(function: Callable[[Floats, Floats], float]) -> Function:
    return lambda xy, weights, groups: function(xy, weights)


def _each(gradient: Callable[[Floats, Floats], tuple[float, Floats]]) -> SlopesFor:
    """Slopes from a function that takes one view at a time."""

    def bind(weights: Floats, groups: Ints | None) -> Slopes:
        def slopes(views: Floats) -> Floats:
            values = np.empty(len(views))
            for number, view in enumerate(views):
                values[number], by_row = gradient(np.ascontiguousarray(view.T), weights)
                view[:] = by_row.T
            return values

        return slopes

    return bind


_BUILDERS: dict[str, Callable[[str], Index]] = {
    "entropy": _entropy,
    "overlap": _overlap,
    "splines": _splines,
    "dcor": _dcor,
    SECTION: _section,
    **dict.fromkeys(("holes", "cmass"), _radial),
    **dict.fromkeys(("lda", "pda"), _discriminant),
    **dict.fromkeys(("mic", "tic"), _information),
    **dict.fromkeys(SCAGNOSTICS, _scagnostic),
}
