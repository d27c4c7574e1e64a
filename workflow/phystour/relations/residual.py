"""Whether what a formula leaves over is plain noise, so that no view is lost with its target."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats

_MAX_STANDARD_ERRORS = 4.0
# Skewness² − excess kurtosis is 1.2 for a rounding error, and 2 for two sharp peaks.
_MAX_BIMODALITY = 1.3


def is_plain_noise(residual: Floats, terms: Floats, shares: Floats, size: float) -> bool:
    """It has one mode, and shares no third or fourth cumulant with the whitened terms. The
    cumulants are summed over pairs of terms, as in Cardoso's (1989) blind identification."""
    noise = moments.standardise(residual, shares)
    if (shares @ noise**3) ** 2 - (shares @ noise**4 - 3) > _MAX_BIMODALITY:
        return False
    white = (terms - shares @ terms) @ moments.whitening(terms, shares)
    radial = np.square(white).sum(axis=1) - white.shape[1]
    # Each has mean 0 under independence. Hermite's forms keep their sampling noise small.
    products = np.column_stack(
        [
            noise * radial,
            (noise**2 - 1) * radial,
            white * (noise * (radial + noise**2 - 5))[:, None],
            white * (noise**2 - 1)[:, None],
        ]
    )
    errors = np.sqrt(shares @ products**2 / size)
    return bool((np.abs(shares @ products) <= _MAX_STANDARD_ERRORS * errors).all())
