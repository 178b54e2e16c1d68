"""Lagrangians, the dual objectives, and what the multipliers α say about the classifier.

hard      maximise g(α)              subject to Σ αᵢyᵢ = 0 and 0 ≤ αᵢ
soft      maximise g(α)              subject to Σ αᵢyᵢ = 0 and 0 ≤ αᵢ ≤ C
squared   maximise g(α) − Σ αᵢ²/2C   subject to Σ αᵢyᵢ = 0 and 0 ≤ αᵢ

K is the Gram matrix, Kᵢⱼ = k(xᵢ, xⱼ), and C = math.inf stands for the hard margin.
"""

import numpy as np

from svmref.arrays import Indices, Labels, Matrix, Vector
from svmref.margins import functional_margins
from svmref.primal import hard_objective, soft_objective

# A numerical solver leaves noise on α, so "at a bound" means within this share of its scale.
CUT_OFF = 1e-6


def hard_lagrangian(X: Matrix, y: Labels, w: Vector, b: float, alpha: Vector) -> float:
    """L = ½‖w‖² − Σ αᵢ(mᵢ − 1)."""
    return hard_objective(w) - float(alpha @ (functional_margins(X, y, w, b) - 1))


def soft_lagrangian(
    X: Matrix, y: Labels, w: Vector, b: float, xi: Vector, alpha: Vector, mu: Vector, C: float
) -> float:
    """L = ½‖w‖² + C Σ ξᵢ − Σ αᵢ(mᵢ − 1 + ξᵢ) − Σ μᵢξᵢ."""
    surplus = functional_margins(X, y, w, b) - 1 + xi
    return soft_objective(w, xi, C) - float(alpha @ surplus) - float(mu @ xi)


def squared_slack_lagrangian(
    X: Matrix, y: Labels, w: Vector, b: float, xi: Vector, alpha: Vector, C: float
) -> float:
    """L = ½‖w‖² + (C/2) Σ ξᵢ² − Σ αᵢ(mᵢ − 1 + ξᵢ)."""
    surplus = functional_margins(X, y, w, b) - 1 + xi
    return hard_objective(w) + C / 2 * float(xi @ xi) - float(alpha @ surplus)


def weights(alpha: Vector, X: Matrix, y: Labels) -> Vector:
    """w = Σ αᵢyᵢxᵢ: where the Lagrangian is stationary in w."""
    return (alpha * y) @ X


def squared_norm(alpha: Vector, y: Labels, K: Matrix) -> float:
    """‖w‖² = Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ, or in Hadamard form (α∘y)ᵀ K (α∘y)."""
    return float((alpha * y) @ K @ (alpha * y))


def dual_objective(alpha: Vector, y: Labels, K: Matrix) -> float:
    """g(α) = Σ αᵢ − ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ = 1·α − ½ (α∘y)ᵀ K (α∘y), hard margin or soft."""
    return float(np.sum(alpha)) - 0.5 * squared_norm(alpha, y, K)


def squared_slack_dual_objective(alpha: Vector, y: Labels, K: Matrix, C: float) -> float:
    """g(α) − Σ αᵢ² / 2C: the hard-margin dual with K + I/C in place of K."""
    return dual_objective(alpha, y, K) - float(alpha @ alpha) / (2 * C)


def slacks_from_multipliers(alpha: Vector, C: float) -> Vector:
    """ξᵢ = αᵢ / C: where the squared-slack Lagrangian is stationary in ξ."""
    return alpha / C


def kernel_scores(alpha: Vector, y: Labels, K_new: Matrix, b: float) -> Vector:
    """f(x) = b + Σ αᵢyᵢ k(xᵢ, x), where K_new[m, i] = k(new point m, xᵢ)."""
    return K_new @ (alpha * y) + b


def sort_multipliers(alpha: Vector, C: float) -> tuple[Indices, Indices, Indices]:
    """The indices with αᵢ = 0 (zero), 0 < αᵢ < C (free) and αᵢ = C (bounded), to a cut-off."""
    zero = alpha <= CUT_OFF * np.max(alpha)  # not a share of C, which may dwarf every multiplier
    bounded = alpha >= (1 - CUT_OFF) * C
    return np.flatnonzero(zero), np.flatnonzero(~zero & ~bounded), np.flatnonzero(bounded)


def support_vectors(alpha: Vector) -> Indices:
    """The indices with αᵢ > 0, free or bounded: the only points that add to w."""
    return np.flatnonzero(alpha > CUT_OFF * np.max(alpha))
