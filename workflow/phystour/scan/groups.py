"""Groups of points with like predictions, by Ward's method (Laa and Valencia, arXiv:2103.07937)."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.cluster.vq import vq

from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset
from phystour.scan.result import PredictionGroups, Response

_MIN_POINTS, _MAX_POINTS = 20, 2000
_MAX_GROUPS, _GROUPS_WITHOUT_ERRORS = 6, 4
_MIN_SHARE_BETWEEN_GROUPS = 0.1


def find_groups(
    dataset: Dataset, parameters: list[str], points: Floats, responses: list[Response], seed: int
) -> PredictionGroups | None:
    """With errors, the fewest groups whose points lie within about one error of their centres."""
    measured = [one for one in responses if one.basis != "size"]
    # Without errors, one parameter or one observable would only be cut into slices.
    is_trivial = not measured and min(len(parameters), len(responses)) < 2
    if is_trivial or len(points) < _MIN_POINTS:
        return None
    used = measured or responses
    names = [one.observable for one in used]
    scales = np.array([one.unit * (1 if measured else one.spread) for one in used])
    rows = np.random.default_rng(seed).permutation(len(points))[:_MAX_POINTS]
    predictions = dataset.values[names].to_numpy()[rows] / scales
    tree = ward(predictions)
    for count in range(1, _MAX_GROUPS + 1) if measured else [_GROUPS_WITHOUT_ERRORS]:
        centres = _means(predictions, fcluster(tree, count, "maxclust"))
        codes, distances = vq(predictions, centres)
        if (radius := float(np.sqrt(np.mean(distances**2)))) <= 1:
            break
    if len(centres) < 2:
        return None
    places = _means(points[rows], codes)[np.unique(codes, return_inverse=True)[1]]
    shares = places.var(axis=0) / points.var(axis=0)
    telling = [
        parameters[at] for at in np.argsort(-shares) if shares[at] >= _MIN_SHARE_BETWEEN_GROUPS
    ]
    return PredictionGroups(names, scales, centres, bool(measured), radius, telling)


def group_codes(groups: PredictionGroups, predictions: Floats) -> Ints:
    return np.asarray(vq(predictions / groups.scales, groups.centres)[0])


def _means(values: Floats, codes: Ints) -> Floats:
    return np.array([values[codes == code].mean(axis=0) for code in np.unique(codes)])
