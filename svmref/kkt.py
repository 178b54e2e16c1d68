"""How to tell that an answer is optimal: the four KKT conditions, and the duality gap.

These are for the soft margin, and C = math.inf gives the hard one. Each residual is 0 exactly
when its condition holds, and for an SVM the four together are necessary and sufficient.
"""

import math

import numpy as np

from svmref.arrays import Labels, Matrix, Vector
from svmref.dual import dual_objective, kernel_scores, sort_multipliers, squared_norm, weights
from svmref.margins import functional_margins
from svmref.primal import hinge_loss


def primal_feasibility_residual(X: Matrix, y: Labels, w: Vector, b: float, xi: Vector) -> float:
    """The worst breach of mᵢ ≥ 1 − ξᵢ and ξᵢ ≥ 0."""
    return _worst(1 - xi - functional_margins(X, y, w, b), -xi)


def dual_feasibility_residual(alpha: Vector, C: float) -> float:
    """The worst breach of αᵢ ≥ 0 and μᵢ = C − αᵢ ≥ 0."""
    return _worst(-alpha, alpha - C)


def complementary_slackness_residual(
    X: Matrix, y: Labels, w: Vector, b: float, xi: Vector, alpha: Vector, C: float
) -> float:
    """The worst breach of αᵢ(mᵢ − 1 + ξᵢ) = 0 and (C − αᵢ)ξᵢ = 0."""
    surplus = functional_margins(X, y, w, b) - 1 + xi
    slack = xi != 0  # leaves out ∞ · 0 for the hard margin
    return _worst(np.abs(alpha * surplus), np.abs((C - alpha[slack]) * xi[slack]))


def stationarity_residual(X: Matrix, y: Labels, w: Vector, alpha: Vector) -> float:
    """The worst breach of w = Σ αᵢyᵢxᵢ and Σ αᵢyᵢ = 0."""
    return max(_worst(np.abs(w - weights(alpha, X, y))), abs(float(alpha @ y)))


def kkt_violations(alpha: Vector, y: Labels, K: Matrix, b: float, C: float) -> Vector:
    """How far each point is from its case: mᵢ ≥ 1 at αᵢ = 0, mᵢ = 1 if free, mᵢ ≤ 1 at αᵢ = C."""
    m = y * kernel_scores(alpha, y, K, b)
    zero, _, bounded = sort_multipliers(alpha, C)
    violations = np.abs(1 - m)
    violations[zero] = np.maximum(0.0, 1 - m[zero])
    violations[bounded] = np.maximum(0.0, m[bounded] - 1)
    return violations


def kernel_primal_objective(alpha: Vector, y: Labels, K: Matrix, b: float, C: float) -> float:
    """½‖w‖² + C Σ max(0, 1 − mᵢ) at w = Σ αᵢyᵢφ(xᵢ), from kernel values alone.

    For the hard margin, (w, b) is first divided by its least margin so that it is feasible.
    If it does not separate the classes, no scaling helps and the value is ∞.
    """
    scores = kernel_scores(alpha, y, K, b)
    if math.isfinite(C):
        return 0.5 * squared_norm(alpha, y, K) + C * float(np.sum(hinge_loss(scores, y)))
    least = float(np.min(y * scores))
    return 0.5 * squared_norm(alpha, y, K) / least**2 if least > 0 else math.inf


def duality_gap(alpha: Vector, y: Labels, K: Matrix, b: float, C: float) -> float:
    """primal − dual, for a feasible α: neither value is farther than this from the optimum."""
    return kernel_primal_objective(alpha, y, K, b, C) - dual_objective(alpha, y, K)


def _worst(*breaches: Vector) -> float:
    return float(np.max(np.concatenate(breaches), initial=0.0))
