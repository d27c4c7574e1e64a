import numpy as np
import pytest

import phystour
from phystour.simulate.planted import planted


def test_an_index_in_a_module_is_searched(tmp_path, monkeypatch, rng, degrees_between):
    source = "def hollow(xy):\n    return -(xy**2).sum(axis=1).std()\n"
    (tmp_path / "own_rings.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    table, truth = planted("pipe", 500, 5, rng)
    assert degrees_between(phystour.pursue(table, "own_rings:hollow")[0].basis, truth) < 8


@pytest.mark.parametrize("scale", [1, 0.37])
def test_an_index_without_weights_gets_resampled_rows(scale):
    xy = np.repeat([[0, 0], [1, 1]], 500, axis=0)
    weights = scale * np.repeat([1, 3], 500)
    assert phystour.score(xy, lambda xy: xy.mean(), weights) == pytest.approx(0.75, abs=2e-3)


def test_an_index_gets_the_weights_and_groups_that_it_names():
    def heaviest_group(xy, weights, groups):
        return groups[np.argmax(weights)]

    assert phystour.score(np.eye(3, 2), heaviest_group, [1, 0.5, 2], ["a", "b", "c"]) == 2


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ("entropi", "Did you mean 'entropy'"),
        ("no_such_module:index", "Cannot load"),
        ("math:pi", "not a function"),
        (lambda xy: xy[99, 0], "failed: IndexError"),
        (lambda xy: np.nan, "finite"),
    ],
)
def test_a_faulty_index_is_an_input_error(index, message):
    with pytest.raises(phystour.InputError, match=message):
        phystour.score(np.eye(3, 2), index)
