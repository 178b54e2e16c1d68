"""Feature spaces: how each kind of kernel gives a Gram matrix, and later scores new points."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.linalg.lapack import dpotrf

from svmref.arrays import Matrix, Vector
from svmref.errors import InputError
from svmref.kernels import RBF, Kernel, Linear, Polynomial, polynomial_features
from svmref.solvers.cached_gram import CachedGram
from svmref.solvers.gram import EPSILON, FeatureGram, Gram, StoredGram
from svmref.solvers.inputs import read_points
from svmref.solvers.kernel_values import BuiltIn, KernelValues, kernel_values

KernelChoice: TypeAlias = Kernel | Literal["precomputed"]

MAX_ENTRIES = 50_000_000  # of X, or of its explicit features
MAX_POINTS_EXPLICIT = 1_000_000
MAX_POINTS_KERNEL = 30_000
MAX_POINTS_OWN_KERNEL = 7_000


@dataclass(frozen=True)
class Space:
    gram: Gram
    # What the exact solvers start from: the points and their kernel, or K itself and None.
    source: Matrix
    kernel: BuiltIn | None
    values: KernelValues | None = None


def feature_space(X: Matrix, kernel: KernelChoice) -> Space:
    if isinstance(kernel, BuiltIn) and type(kernel) in (Linear, Polynomial, RBF):
        return _built_in_space(X, kernel)
    if isinstance(kernel, str) and kernel == "precomputed":
        if X.shape[0] != X.shape[1]:
            raise InputError(f"A precomputed Gram matrix must be square, not of shape {X.shape}.")
        _limit(len(X), MAX_POINTS_OWN_KERNEL, "points with a precomputed kernel")
        return _given_space(X)
    if isinstance(kernel, str | type) or not callable(kernel):
        raise InputError(
            "kernel must be svmref.Linear(), svmref.Polynomial(degree), svmref.RBF(gamma), "
            f'a function (U, V) -> matrix or "precomputed", not {kernel!r}.'
        )
    _limit(len(X), MAX_POINTS_OWN_KERNEL, "points with a kernel function of your own")
    return _given_space(own_kernel_values(kernel, X, X))


def explicit_features(kernel: Linear | Polynomial, X: Matrix) -> Matrix:
    if isinstance(kernel, Linear):
        return X
    return polynomial_features(math.sqrt(kernel.gamma) * X, int(kernel.degree), kernel.coef0)


def own_kernel_values(kernel: Kernel, U: Matrix, V: Matrix) -> Matrix:
    values = kernel(U.copy(), V.copy())
    if np.shape(values) != (len(U), len(V)):
        raise InputError(
            f"The kernel function must return a matrix of shape (len(U), len(V)) = "
            f"{(len(U), len(V))}, not {np.shape(values)}."
        )
    return read_points(values, "The kernel's matrix")


def _built_in_space(X: Matrix, kernel: BuiltIn) -> Space:
    n, width = X.shape
    _limit(X.size, MAX_ENTRIES, "entries in X")
    if not isinstance(kernel, RBF) and _has_few_features(kernel, n, width):
        _limit(n, MAX_POINTS_EXPLICIT, "points")
        rounded = 0 if isinstance(kernel, Linear) else int(kernel.degree) + 1
        return Space(FeatureGram(explicit_features(kernel, X), rounded), X, kernel)
    _limit(n, MAX_POINTS_KERNEL, "points with this kernel")
    values = kernel_values(kernel, X)
    points = values.prepare(X)
    # With many features one symmetric product beats computing half of the rows one by one.
    if n <= 400 or (n <= 2000 and width >= 100):
        return Space(StoredGram(values.between(points, points), values.error), X, kernel, values)
    return Space(CachedGram(values, points), X, kernel, values)


def _has_few_features(kernel: Linear | Polynomial, n: int, width: int) -> bool:
    if isinstance(kernel, Linear):
        return width < 0.6 * n
    if kernel.degree > 20:
        return False
    count = math.comb(width + int(kernel.degree), width)
    return count < min(0.4 * n, 1000) and count * n <= MAX_ENTRIES


def _given_space(K: Matrix) -> Space:
    """Applies Mercer's test, without which a duality gap proves nothing."""
    scale = float(np.abs(K).max()) or 1.0
    asymmetry = float(np.abs(K - K.T).max()) / scale
    if asymmetry > 1e-10:
        raise InputError("The kernel is not positive semidefinite: its matrix is not symmetric.")
    K = (K + K.T) / 2
    # Rounding can push an eigenvalue below 0. The lift that mends it measures that rounding.
    sizes: Vector = np.maximum(K.diagonal(), abs(float(K.trace())) / len(K) or 1e-300)
    for error in 4.0 ** np.array([1, 2, 3, 4, 6, 8, 10, 13]):
        lifted = K.copy()
        lifted.reshape(-1)[:: len(K) + 1] += error * EPSILON * sizes
        if not dpotrf(lifted.T, lower=True, overwrite_a=True, clean=False)[1]:
            gram = StoredGram(K, float(error))
            gram.lengths = np.sqrt(sizes)
            return Space(gram, K, None)
    raise InputError(
        "The kernel is not positive semidefinite: its Gram matrix has a negative eigenvalue, so "
        "it is no inner product. If it was computed in float32, compute it in float64."
    )


def _limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"The problem is too large: the size limit is {limit:,} {what}, and it has {count:,}."
        )
