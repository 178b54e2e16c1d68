"""Kernels: inner products k(u, v) = φ(u)·φ(v) that are computed without forming φ.

Each takes points as the rows of U and V, and returns a matrix of shape (len(U), len(V)).
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from numbers import Real
from typing import TypeAlias

import numpy as np

from svmref.arrays import Matrix
from svmref.errors import InputError

Kernel: TypeAlias = Callable[[Matrix, Matrix], Matrix]


def linear_kernel(U: Matrix, V: Matrix) -> Matrix:
    """k(u, v) = u·v."""
    return U @ V.T


def polynomial_kernel(U: Matrix, V: Matrix, degree: int, c: float) -> Matrix:
    """k(u, v) = (u·v + c)ᵈ, a kernel for c ≥ 0 and a positive integer degree d."""
    return (U @ V.T + c) ** degree


def squared_distances(U: Matrix, V: Matrix) -> Matrix:
    """‖u − v‖² = ‖u‖² + ‖v‖² − 2 u·v."""
    # A shift changes no distance, and the three terms are smallest about the centre.
    centre = V.mean(axis=0)
    A, B = U - centre, V - centre
    norms = np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1)
    squares: Matrix = norms - 2 * A @ B.T
    # For close pairs the terms still cancel, so subtract the points themselves.
    i, j = np.nonzero(squares < 0.01 * norms)
    squares[i, j] = sum((U[i, d] - V[j, d]) ** 2 for d in range(U.shape[1]))
    return squares


def rbf_kernel(U: Matrix, V: Matrix, gamma: float) -> Matrix:
    """k(u, v) = exp(−γ‖u − v‖²), a kernel for γ > 0."""
    return np.exp(-gamma * squared_distances(U, V))


def gram_matrix(X: Matrix, kernel: Kernel = linear_kernel) -> Matrix:
    """Kᵢⱼ = k(xᵢ, xⱼ): all that the dual problem knows of the points."""
    return kernel(X, X)


def quadratic_features(X: Matrix) -> Matrix:
    """φ(u) = (1, √2u₁, √2u₂, u₁², u₂², √2u₁u₂), so that φ(u)·φ(v) = (u·v + 1)² for D = 2."""
    u1, u2 = X.T
    root2 = math.sqrt(2)
    return np.column_stack([np.ones(len(X)), root2 * u1, root2 * u2, u1**2, u2**2, root2 * u1 * u2])


def polynomial_features(X: Matrix, degree: int, c: float) -> Matrix:
    """A φ with φ(u)·φ(v) = (u·v + c)ᵈ, for any D: it has (D + d choose d) entries.

    With z = (√c, u), the multinomial theorem gives one entry √(d! / k₀!⋯k_D!) z₀^k₀ ⋯ z_D^k_D
    for each way to write d as k₀ + ⋯ + k_D.
    """
    Z = np.column_stack([np.full(len(X), math.sqrt(c)), X])
    columns = []
    for factors in combinations_with_replacement(range(Z.shape[1]), degree):
        powers = Counter(factors).values()
        orderings = math.factorial(degree) // math.prod(map(math.factorial, powers))
        columns.append(math.sqrt(orderings) * Z[:, factors].prod(axis=1))
    return np.column_stack(columns)


def least_eigenvalue(K: Matrix) -> float:
    """The least vᵀKv over unit vectors v, for a symmetric K."""
    return float(np.linalg.eigvalsh(K)[0])


def passes_mercer_test(K: Matrix, tolerance: float = 1e-10) -> bool:
    """K = Kᵀ and vᵀKv ≥ 0 for every v, up to rounding: true of every Gram matrix of a kernel."""
    rounding = tolerance * float(np.linalg.norm(K))
    return bool(np.all(np.abs(K - K.T) <= rounding)) and least_eigenvalue(K) >= -rounding


@dataclass(frozen=True)
class Linear:
    """k(u, v) = u·v."""

    def __call__(self, U: Matrix, V: Matrix) -> Matrix:
        return linear_kernel(np.asarray(U, float), np.asarray(V, float))


@dataclass(frozen=True)
class Polynomial:
    """k(u, v) = (gamma u·v + coef0)^degree."""

    degree: int = 2
    coef0: float = 1.0
    gamma: float = 1.0

    def __post_init__(self) -> None:
        if not (_is_number(self.degree) and self.degree >= 1 and self.degree % 1 == 0):
            raise InputError(f"degree must be a positive integer, not {self.degree!r}.")
        if not (_is_number(self.coef0) and self.coef0 >= 0):
            raise InputError(f"coef0 must be a finite number, 0 or more, not {self.coef0!r}.")
        _require_positive_gamma(self.gamma)

    def __call__(self, U: Matrix, V: Matrix) -> Matrix:
        scaled = float(self.gamma) * np.asarray(U, float)
        return polynomial_kernel(scaled, np.asarray(V, float), int(self.degree), float(self.coef0))


@dataclass(frozen=True)
class RBF:
    """k(u, v) = exp(−gamma ‖u − v‖²)."""

    gamma: float = 1.0

    def __post_init__(self) -> None:
        _require_positive_gamma(self.gamma)

    def __call__(self, U: Matrix, V: Matrix) -> Matrix:
        return rbf_kernel(np.asarray(U, float), np.asarray(V, float), float(self.gamma))


def _is_number(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, Real):
        return False
    try:
        return math.isfinite(value)
    except OverflowError:  # an integer that no float can hold
        return False


def _require_positive_gamma(gamma: float) -> None:
    if not (_is_number(gamma) and gamma > 0):
        raise InputError(f"gamma must be a finite number above 0, not {gamma!r}.")
