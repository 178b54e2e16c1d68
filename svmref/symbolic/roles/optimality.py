"""Whether a point solves a small smooth problem, judged by finite differences."""

from collections.abc import Callable, Sequence

import numpy as np

from svmref.arrays import Vector

_SLOPE_STEP, _BEND_STEP = 1e-7, 1e-2
_TOLERANCE = 1e-4


def is_local_minimum(
    values: Callable[[Vector], Vector], at: Vector, is_equation: Sequence[bool]
) -> bool:
    """`values` gives the objective, and then each tight linear constraint, as `this ≥ 0` or `= 0`.

    The KKT conditions must hold, and the objective must not bend down along the constraints.
    """
    here = values(at)
    nudged = [values(at + step) for step in _SLOPE_STEP * np.eye(len(at))]
    slopes = (np.array(nudged) - here) / _SLOPE_STEP
    gradient, normals = slopes[:, 0], slopes[:, 1:]
    multipliers, _, rank, _ = np.linalg.lstsq(normals, gradient, rcond=_TOLERANCE)
    is_stationary = np.allclose(normals @ multipliers, gradient, rtol=0, atol=_TOLERANCE)
    has_signs = np.all((multipliers > -_TOLERANCE) | np.array(is_equation, dtype=bool))
    along = _BEND_STEP * np.linalg.svd(normals)[0][:, rank:].T
    rises = (values(at + step)[0] - here[0] for step in along)
    return bool(is_stationary and has_signs) and all(rise > -(_TOLERANCE**2) for rise in rises)
