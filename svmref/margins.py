"""The geometry of a hyperplane {x : w·x + b = 0}: scores, distances and margins.

Each row of X is a point xᵢ, each label yᵢ is −1 or +1, and f(x) = w·x + b.
"""

import numpy as np

from svmref.arrays import Labels, Matrix, Vector


def scores(X: Matrix, w: Vector, b: float) -> Vector:
    """f(xᵢ) = w·xᵢ + b: positive on the side that w points to."""
    return X @ w + b


def predictions(scores: Vector) -> Labels:
    """sign f(x), with a point on the boundary counted as +1."""
    return np.where(scores >= 0, 1.0, -1.0)


def distances(X: Matrix, w: Vector, b: float) -> Vector:
    """|w·xᵢ + b| / ‖w‖: how far each point is from the hyperplane."""
    return np.abs(scores(X, w, b)) / float(np.linalg.norm(w))


def closest_points(X: Matrix, w: Vector, b: float) -> Matrix:
    """zᵢ = xᵢ − (f(xᵢ) / ‖w‖²) w: the foot of each point's perpendicular on the hyperplane."""
    return X - np.outer(scores(X, w, b) / float(np.dot(w, w)), w)


def functional_margins(X: Matrix, y: Labels, w: Vector, b: float) -> Vector:
    """mᵢ = yᵢ(w·xᵢ + b): positive exactly when point i is classified correctly."""
    return y * scores(X, w, b)


def separates(X: Matrix, y: Labels, w: Vector, b: float) -> bool:
    """mᵢ > 0 for every i: each class lies strictly on its own side."""
    return bool(np.all(functional_margins(X, y, w, b) > 0))


def geometric_margins(X: Matrix, y: Labels, w: Vector, b: float) -> Vector:
    """mᵢ / ‖w‖: each point's distance from the hyperplane, negative on the wrong side."""
    return functional_margins(X, y, w, b) / float(np.linalg.norm(w))


def geometric_margin(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    """minᵢ mᵢ / ‖w‖: the margin of the classifier, which an SVM maximises."""
    return float(np.min(geometric_margins(X, y, w, b)))


def canonical_scaling(X: Matrix, y: Labels, w: Vector, b: float) -> tuple[Vector, float]:
    """(w/ε, b/ε) with ε = minᵢ mᵢ: the same separator, with least functional margin 1."""
    least = float(np.min(functional_margins(X, y, w, b)))
    if least <= 0:
        raise ValueError("Only a hyperplane that separates the classes has a canonical scaling.")
    return w / least, b / least


def band_width(w: Vector) -> float:
    """2 / ‖w‖: the distance between the margin lines f = −1 and f = +1."""
    return float(2.0 / np.linalg.norm(w))
