"""Every index by name. Each is imported when asked for, so a job loads only its own kernels."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.core.errors import unknown_name
from phystour.core.names import INDEXES, SCAGNOSTICS, SECTION
from phystour.projection.indexes.custom import custom_index, import_index
from phystour.projection.indexes.index import Function, Gradients, GradientsFor, Index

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
    from phystour.projection.indexes.entropy import entropy, entropy_gradients

    return Index(
        name,
        entropy,
        rotation_invariant=True,
        whitens=True,
        trims=True,
        is_initial=True,
        bounded=False,
        gradients=(entropy_gradients,),
        search_rows=10_000,
        polish_rows=100_000,
    )


def _radial(name: str) -> Index:
    from phystour.projection.indexes.holes import cmass, cmass_gradients, holes, holes_gradients

    function, gradients = (holes, holes_gradients) if name == "holes" else (cmass, cmass_gradients)
    return Index(
        name,
        function,
        rotation_invariant=True,
        gradients=(gradients,),
        cheapness=4,
        search_rows=4_000,
        polish_rows=100_000,
    )


def _discriminant(name: str) -> Index:
    from phystour.projection.indexes.discriminant import PDA_PENALTY, best_plane, discriminant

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
    from phystour.projection.indexes.overlap import BANDWIDTH, overlap, overlap_gradients

    return Index(
        name,
        overlap,
        needs_groups=True,
        rotation_invariant=True,
        whitens=True,
        trims=True,
        gradients=(partial(overlap_gradients, bandwidth=2 * BANDWIDTH), overlap_gradients),
        cheapness=4,
        search_rows=4_000,
        polish_rows=100_000,
        for_few_rows=lambda rows: partial(overlap, bandwidth=max(BANDWIDTH, 1.5 * rows**-0.25)),
    )


def _splines(name: str) -> Index:
    from phystour.projection.indexes.splines import splines, splines_gradient

    return Index(
        name, _ungrouped(splines), gradients=(_each(splines_gradient),), polish_rows=100_000
    )


def _dcor(name: str) -> Index:
    from phystour.projection.indexes.dcor import dcor, dcor_gradient

    return Index(name, _ungrouped(dcor), gradients=(_each(dcor_gradient),), search_rows=1_000)


def _information(name: str) -> Index:
    from phystour.projection.indexes.mic import mic, tic

    function = _ungrouped(mic if name == "mic" else tic)
    return Index(name, function, cheapness=0.5, search_rows=700, polish_rows=2_000)


def _scagnostic(name: str) -> Index:
    from phystour.projection.indexes.scagnostics.measures import scagnostics

    position = SCAGNOSTICS.index(name)
    function = _ungrouped(lambda xy, weights: scagnostics(xy, weights)[position])
    return Index(name, function, sign=-1 if name == "convex" else 1, search_rows=5_000)


def _section(name: str) -> Index:
    from phystour.projection.indexes.section import section

    return Index(
        name, None, rotation_invariant=True, of_table=section, cheapness=2, search_rows=5_000
    )


def _ungrouped(function: Callable[[Floats, Floats], float]) -> Function:
    return lambda xy, weights, groups: function(xy, weights)


def _each(gradient: Callable[[Floats, Floats], tuple[float, Floats]]) -> GradientsFor:
    """Gradients from a function that takes one view at a time."""

    def bind(weights: Floats, groups: Ints | None) -> Gradients:
        def gradients(views: Floats) -> Floats:
            values = np.empty(len(views))
            for number, view in enumerate(views):
                values[number], by_row = gradient(np.ascontiguousarray(view.T), weights)
                view[:] = by_row.T
            return values

        return gradients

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
