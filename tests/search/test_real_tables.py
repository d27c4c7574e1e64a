"""The default search on what real tables have: margins, many columns, rare and fine structure."""

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.prepare.screening import dependent_columns
from phystour.projection.indexes.contrast import contrast_index
from phystour.projection.indexes.index import as_batch
from phystour.simulate.planted import SHAPES, beside_margins, in_a_pair, planted, stream


def congruential_triples(rows, multiplier, modulus):
    numbers = [1]
    for _ in range(3 * rows):
        numbers.append(numbers[-1] * multiplier % modulus)
    return np.reshape(numbers[1:], (rows, 3)) / modulus


def screened(table):
    found = dependent_columns(table, np.ones(len(table)), len(table), np.random.default_rng(0))
    return set(found.tolist())


def test_fluxes_flags_and_counts_do_not_take_the_view(rng, degrees_between):
    table, truth = beside_margins("eight", 1_500, 12, rng)
    [view] = phystour.pursue(table)
    assert degrees_between(view.basis, truth) < 3
    assert view.value < phystour.score(table[:, [7, 10]], "entropy")
    assert view.p_value < 1e-6
    assert phystour.pursue(table[:, 6:])[0].p_value > 0.02


def test_flags_that_only_correlate_with_a_column_do_not_take_it_either(rng, degrees_between):
    table, truth = planted("moons", 1_500, 5, rng)
    hidden = rng.standard_normal((1_500, 1)) + 0.4 * rng.standard_normal((1_500, 4))
    table = np.hstack([table, hidden[:, :1], hidden[:, 1:] > 0])
    [view] = phystour.pursue(table)
    assert degrees_between(view.basis, np.vstack([truth, np.zeros((4, 2))])) < 8


def test_a_pair_outlasts_the_reduction_of_a_wide_table(rng):
    table, truth = in_a_pair("pipe", 1_000, 90, rng)
    frame = pd.DataFrame(table).add_prefix("c")
    pair = set(frame.columns[truth.any(axis=1)])
    search = {"views": 1, "effort": 0.2}
    [view] = phystour.analyse(frame, pursue=search, relations=False, clusters=False).views
    assert {name for name, row in view.basis.items() if any(row)} == pair
    assert view.is_pair
    assert view.p_value < 1e-6


def test_a_pair_is_found_among_more_columns_than_rows(rng):
    table, truth = in_a_pair("eight", 300, 400, rng)
    [view] = phystour.pursue(table, effort=0.1)
    assert view.basis.any(axis=1).tolist() == truth.any(axis=1).tolist()


def test_the_screen_picks_dependence_and_not_correlations_or_margins(rng):
    hidden = rng.standard_normal((3_000, 40)) + rng.standard_normal((3_000, 1)) * np.arange(40) / 15
    table = np.hstack([np.exp(2 * hidden[:, ::3]), hidden[:, 1::3] > 0.5, hidden[:, 2::3].round()])
    assert screened(table) == set()
    x, y = SHAPES["cross"](3_000, rng)
    u, v = rng.standard_normal((2, 3_000))
    spread_over_four = np.column_stack([x + u, x - u, y + v, y - v])
    assert screened(np.hstack([table, spread_over_four])) == {40, 41, 42, 43}


def test_a_thin_stream_in_few_of_the_rows_is_found(rng, degrees_between):
    table, truth = stream(0.06, 20_000, 4, rng)
    [view] = phystour.pursue(table)
    assert degrees_between(view.basis, truth) < 5
    assert view.p_value < 0.005
    assert view.value == pytest.approx(phystour.score(table @ view.basis, "entropy"), abs=1e-6)
    assert phystour.pursue(stream(0.0, 20_000, 4, rng)[0], effort=0.3)[0].p_value > 0.02


def test_the_planes_of_a_bad_generator_are_found_and_a_good_one_has_none(rng):
    """RANDU's triples obey 9x − 6y + z = a whole number."""
    table = np.column_stack([congruential_triples(400, 65_539, 2**31), rng.random(400)])
    [view] = phystour.pursue(table)
    normal = np.array([9, -6, 1, 0])
    assert view.basis @ np.linalg.lstsq(view.basis, normal)[0] == pytest.approx(normal, abs=0.05)
    assert view.p_value < 0.005
    assert phystour.pursue(congruential_triples(400, 48_271, 2**31 - 1))[0].p_value > 0.02


def test_the_lattice_of_rounded_columns_is_no_periodic_pattern(rng):
    table = (rng.standard_normal((2_000, 4)) @ rng.uniform(0.5, 2, (4, 4))).round()
    assert phystour.pursue(table)[0].p_value > 0.02


def test_a_flat_direction_leads_to_a_shape_that_ica_misses(rng, degrees_between):
    table, truth = planted("eight", 2_000, 56, rng)
    assert degrees_between(phystour.pursue(table)[0].basis, truth) < 8


def test_stronger_evidence_gives_a_smaller_p_value(rng):
    ring = np.column_stack(SHAPES["pipe"](1_500, rng))
    noise = rng.standard_normal((1_500, 2))
    sharp, blurred = (phystour.pursue(ring + width * noise)[0].p_value for width in (0.02, 0.15))
    assert sharp < blurred < 0.005


def test_the_contrast_has_the_gradient_that_it_states(rng):
    xy, step = rng.standard_normal((2, 300, 2))
    gradients = contrast_index(0.2).gradients[0](np.ones(300), None)
    after, before = (gradients(as_batch(xy + size * step))[0] for size in (1e-5, -1e-5))
    gradients(batch := as_batch(xy))
    assert np.sum(batch[0].T * step) == pytest.approx((after - before) / 2e-5, rel=1e-3)


def test_structure_in_logarithms_is_pointed_out_and_then_found(rng, caplog):
    def first_view(table, **keys):
        frame, keys = pd.DataFrame(table, columns=list("abcd")), keys | {"relations": False}
        return phystour.analyse(frame, pursue={"views": 1}, clusters=False, **keys).views[0]

    caplog.set_level("INFO")
    fluxes = np.exp(2 * planted("eight", 1_000, 4, rng)[0])
    assert first_view(fluxes, columns={"log": list("abcd")}).p_value < 1e-6
    first_view(rng.permuted(fluxes, axis=0))
    assert "'columns.log'" not in caplog.text
    first_view(fluxes)
    assert "The ranks of a, b, c and d have structure" in caplog.text
