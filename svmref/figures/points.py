"""The picture of a student's own few points."""

import numpy as np
from numpy.typing import ArrayLike

from svmref.arrays import Matrix
from svmref.errors import InputError
from svmref.figures import plane
from svmref.figures.scene import Scene


def numbered_points(X: ArrayLike, y: ArrayLike, w: ArrayLike | None, b: float | None) -> Scene:
    points, labels = _numbers("X", X), _numbers("y", y).ravel()
    if points.ndim != 2 or points.shape[1] != 2 or not len(points):
        raise InputError(f"X must have shape (N, 2) to be drawn, not {points.shape}.")
    if len(labels) != len(points) or not np.isin(labels, (-1, 1)).all():
        raise InputError(f"y must hold {len(points)} labels, each −1 or +1.")
    panel, message = plane.plane_around(points), ""
    if not (_given(w) and _given(b)):
        if _given(w):
            message = "Give b as well as w to see the line."
    else:
        weights, bias = _numbers("w", w).ravel(), _numbers("b", b)
        if weights.size != 2 or bias.size != 1:
            raise InputError("w must hold two numbers, and b one.")
        plane.add_band(panel, weights, bias.item())
        if not len(plane.level_line(panel, weights, bias.item())):
            message = "This w and b give no line that crosses the picture."
    plane.add_points(panel, points, labels)
    plane.add_labels(panel, points, [str(index) for index in range(len(points))])
    return Scene([[panel]], message=message)


def _given(value: object) -> bool:
    return value is not None and value is not ...  # `...` is an answer still to be written


def _numbers(name: str, values: ArrayLike | None) -> Matrix:
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold only numbers.") from None
    if not (np.abs(array) < 1e12).all():
        raise InputError(f"{name} must hold only finite numbers below 1e12.")
    return array
