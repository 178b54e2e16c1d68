"""The bias b. It drops out of the dual, so complementary slackness has to bring it back."""

import numpy as np

from svmref.arrays import Labels, Matrix, Vector
from svmref.dual import kernel_scores, slacks_from_multipliers, sort_multipliers, support_vectors


def margin_biases(alpha: Vector, y: Labels, K: Matrix) -> Vector:
    """rᵢ = yᵢ − Σⱼ αⱼyⱼKᵢⱼ: the bias that would put point i exactly on its margin line."""
    return y - kernel_scores(alpha, y, K, 0.0)


def bias_from_free_vectors(alpha: Vector, y: Labels, K: Matrix, C: float) -> float:
    """b = rᵢ for any i with 0 < αᵢ < C, because such a point has mᵢ = 1. The mean damps noise."""
    _, free, _ = sort_multipliers(alpha, C)
    if len(free) == 0:
        raise ValueError("No multiplier lies strictly between 0 and C; use bias_interval.")
    return float(np.mean(margin_biases(alpha, y, K)[free]))


def bias_interval(alpha: Vector, y: Labels, K: Matrix, C: float) -> tuple[float, float]:
    """Every optimal b, as (low, high): αᵢ < C demands mᵢ ≥ 1, and αᵢ > 0 demands mᵢ ≤ 1.

    For yᵢ = +1 these say b ≥ rᵢ and b ≤ rᵢ, and for yᵢ = −1 the reverse. A free support
    vector demands both, which closes the interval to a point.
    """
    r = margin_biases(alpha, y, K)
    zero, free, bounded = sort_multipliers(alpha, C)
    from_below = np.concatenate([zero[y[zero] > 0], free, bounded[y[bounded] < 0]])
    from_above = np.concatenate([zero[y[zero] < 0], free, bounded[y[bounded] > 0]])
    return float(np.max(r[from_below])), float(np.min(r[from_above]))


def recover_bias(alpha: Vector, y: Labels, K: Matrix, C: float) -> float:
    """b from the free support vectors if there are any, or else the middle of its interval."""
    _, free, _ = sort_multipliers(alpha, C)
    if len(free) > 0:
        return bias_from_free_vectors(alpha, y, K, C)
    low, high = bias_interval(alpha, y, K, C)
    return (low + high) / 2


def squared_slack_bias(alpha: Vector, y: Labels, K: Matrix, C: float) -> float:
    """b = yᵢ(1 − αᵢ/C) − Σⱼ αⱼyⱼKᵢⱼ for any i with αᵢ > 0, because there mᵢ = 1 − αᵢ/C."""
    biases = margin_biases(alpha, y, K) - y * slacks_from_multipliers(alpha, C)
    return float(np.mean(biases[support_vectors(alpha)]))
