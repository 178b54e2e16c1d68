"""Mehrotra's predictor-corrector interior-point method, for a good guess at any conditioning.

    minimise  ½ αᵀ(Q + ridge I)α − gains·α   subject to  y·α = balance  and  0 ≤ α ≤ box

with Qᵢⱼ = yᵢyⱼKᵢⱼ. Each multiplier has a distance to either wall of its box, and each wall
pushes back with a force. At the optimum distance × force = 0. Newton's method drives these
products to 0 together, which takes some 10 to 25 linear solves whatever N is.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from svmref.arrays import Labels, Matrix, Vector

# Given (side, imbalance), the (dα, db) with (Q + diagonal) dα + y db = side and y·dα = −imbalance.
Solve = Callable[[Vector, float], tuple[Vector, float]]

_MAX_ITERATIONS = 80
_WALLS = np.array([[1.0], [-1.0]])  # how the distances to 0 and to the box change with α


class System(Protocol):
    y: Labels
    scale: float  # a typical Kᵢᵢ

    def times(self, alpha: Vector) -> Vector: ...
    def factorise(self, diagonal: Vector) -> Solve | None: ...


class DenseSystem:
    """Solves by Cholesky's factorisation of the whole matrix. Takes K over."""

    def __init__(self, K: Matrix, y: Labels):
        self.y, self.scale = y, float(K.trace()) / len(y)
        K *= y
        K *= y[:, None]
        self.Q, self._floor = K, 1e-13 * K.diagonal()

    def times(self, alpha: Vector) -> Vector:
        return self.Q @ alpha

    def factorise(self, diagonal: Vector) -> Solve | None:
        matrix, y = self.Q.copy(), self.y
        matrix.reshape(-1)[:: len(y) + 1] += diagonal + self._floor
        factor, failed = dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
        if failed:
            return None
        per_bias = dpotrs(factor, y, lower=True)[0]
        stiffness = y @ per_bias

        def solve(side: Vector, imbalance: float) -> tuple[Vector, float]:
            step = dpotrs(factor, side, lower=True)[0]
            bias = (y @ step + imbalance) / stiffness
            return step - bias * per_bias, bias

        return solve


def interior_point(
    system: System,
    box: float,
    ridge: Vector | float,
    tolerance: float,
    gains: Vector | float = 1.0,
    balance: float = 0.0,
) -> Vector:
    """A β near the optimum, in which the multipliers that are heading for a bound stand on it."""
    y = system.y
    # A finite wall stands in for one that is too far away for floating point to reach.
    wall = min(box, 1e13 / (system.scale + float(np.mean(ridge)) or 1.0))
    distances = np.full((2, len(y)), wall)
    alpha = distances[0]
    alpha[:] = min(wall / 2, 1e4 / (system.scale + float(np.mean(ridge)) or 1.0))
    distances[1] -= alpha
    b, unmet = 0.0, 1.0
    gradient = system.times(alpha) + ridge * alpha - gains
    forces = (1 + float(np.abs(gradient).mean())) * alpha[0] / distances
    at_wall = np.zeros(distances.shape, dtype=bool)

    for _ in range(_MAX_ITERATIONS):
        products = distances * forces
        total = float(products.sum())
        solve = system.factorise(np.add(*(forces / distances)) + ridge)
        if solve is None:
            break
        imbalance = float(y @ alpha) - balance

        # Predict: how far would a step aimed at products of 0 get?
        growth = _WALLS * solve(-gradient, imbalance)[0] / distances
        length = 1 / max(1.0, -growth.min(), 1 + growth.max())
        second_order = products * growth * (1 + growth)
        remaining = 1 - length - length**2 * float(second_order.sum()) / total

        # Correct: the better the prediction, the lower the aim.
        aims = second_order + remaining**3 * total / products.size
        step, bias_step = solve(np.subtract(*(aims / distances)) - gradient, imbalance)
        growth = _WALLS * step / distances
        force_growth = aims / products - 1 - growth
        steepest = -min(growth.min(), force_growth.min())
        if not np.isfinite(steepest):
            break
        length = 0.995 / max(steepest, 0.995)
        distances *= 1 + length * growth
        forces *= 1 + length * force_growth
        b, unmet = b + length * bias_step, unmet * (1 - length)
        # Of distance and force, the one that shrinks faster is the one that ends at 0.
        at_wall = growth < force_growth

        margins = system.times(alpha)
        gradient = margins + ridge * alpha - gains + b * y
        if unmet < 1e-3:
            spread = min(1.0, max(float(np.abs(margins).max()), 1e-5))
            if np.vdot(distances, forces) <= tolerance * spread * alpha.sum():
                break

    nearer_zero = distances[0] < distances[1]
    rounded = np.where(at_wall[1] & ~nearer_zero, wall, np.minimum(alpha, wall))
    return y * np.where(at_wall[0] & nearer_zero, 0.0, rounded)
