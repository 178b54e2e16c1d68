"""Optimal multipliers made to order, so that cases reach every branch of a bias formula.

Solving a random problem leaves the branch to chance. Instead, choose α and the margins that the
KKT conditions allow, and then build a Gram matrix that produces them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from svmref.arrays import Labels, Matrix, Vector
from svmref.chapters import samples

Rows = Sequence[tuple[float, float, float]]


def gram_giving(rng: Generator, alpha: Vector, y: Labels, m: Vector, b: float) -> Matrix:
    """A positive semidefinite K with y∘(K(α∘y) + b) = m, given that α·y = 0 and α·m > 0."""
    beta, wanted = alpha * y, y * m - b
    # The first term alone maps β to what is wanted. The others are orthogonal to β, and only
    # hide that structure.
    K = np.outer(wanted, wanted) / (wanted @ beta)
    pivot = int(np.argmax(alpha))
    for _ in range(2):
        v = samples.pick(rng, (-1, 0, 1), len(y))
        v[pivot] -= v @ beta / beta[pivot]
        K += np.outer(v, v)
    return np.asarray(K)


def with_noise(rng: Generator, alpha: Vector, C: float) -> Vector:
    """α as a solver returns it: a hair inside the box wherever it should be on a bound."""
    noise = C * samples.pick(rng, (2e-10, 5e-10, 8e-10), len(alpha))
    return np.select([alpha == 0, alpha == C], [noise, C - noise], alpha)


def shuffled(rng: Generator, rows: Rows) -> tuple[Vector, Labels, Vector]:
    """Rows of (α, y, m) as three arrays. The first and last stay, so that a case can plant a
    point where an answer that takes "any" point will look."""
    first, *middle, last = rows
    alpha, y, m = np.array([first, *rng.permutation(middle), last], dtype=float).T.copy()
    return alpha, y, m


def dual_fault(alpha: Vector, y: Labels, C: float, value: float, optimum: float) -> str | None:
    """α is judged by feasibility and value. Entry by entry, even correct solvers disagree."""
    noise = 1e-5 * np.abs(alpha).max()
    if alpha.min() < -noise or alpha.max() > C + noise:
        return "Some of your multipliers are outside their bounds."
    if abs(alpha @ y) > noise:
        return f"Your multipliers give Σ αᵢyᵢ = {alpha @ y:.4g}, and it must be 0."
    if value < optimum - 1e-4 * abs(optimum):
        return (
            f"Your α is feasible, but its dual value is {value:.6g} and the best is {optimum:.6g}."
        )
    return None
