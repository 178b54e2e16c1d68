"""The interior-point equations for K = ΦΦᵀ with few columns in Φ, by Woodbury's identity.

Solving for the change in (w, b) first turns N equations into one for each column and one for
the bias. The work grows only linearly with N, and no N by N matrix is formed.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from svmref.arrays import Labels, Matrix, Vector
from svmref.solvers.interior_point import Solve


class LowRankSystem:
    def __init__(self, features: Matrix, y: Labels):
        self.y = y
        self._columns = np.empty((features.shape[1] + 1, len(y)))  # y∘Φ transposed, and then y
        self._signed = np.multiply(features.T, y, out=self._columns[:-1])
        self._columns[-1] = y
        self._weighted = np.empty_like(self._columns)
        self._penalty = np.diag(np.append(np.ones(features.shape[1]), 0.0))  # none on the bias
        self.scale = float(np.vdot(self._signed, self._signed)) / len(y)

    def times(self, alpha: Vector) -> Vector:
        product: Vector = (self._signed @ alpha) @ self._signed
        return product

    def factorise(self, diagonal: Vector) -> Solve | None:
        columns = self._columns
        weighted = np.multiply(columns, 1 / np.sqrt(diagonal), out=self._weighted)
        factor, failed = dpotrf(weighted @ weighted.T + self._penalty, lower=True, clean=False)
        if failed:
            return None

        def solve(side: Vector, imbalance: float) -> tuple[Vector, float]:
            reduced = columns @ (side / diagonal)
            reduced[-1] += imbalance
            change = dpotrs(factor, reduced, lower=True)[0]
            return (side - change @ columns) / diagonal, change[-1]

        return solve
