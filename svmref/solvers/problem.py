"""One dual problem stands for all three. With β = y∘α:

    maximise  y·β − ½ βᵀ(K + ridge I)β   subject to  Σ βᵢ = 0  and  0 ≤ yᵢβᵢ ≤ box

The hinge has box = C and ridge = 0, squared slack has box = ∞ and ridge = 1/C, and the hard
margin has box = ∞ and ridge = 0. The gradient r = y − Kβ − ridge β tells whether β is optimal:
there must be a bias b with rᵢ ≤ b wherever βᵢ can rise, and rᵢ ≥ b wherever it can fall.
"""

import math

import numpy as np

from svmref.arrays import Labels, Vector
from svmref.solvers.gram import EPSILON, FeatureGram, Gram


class Problem:
    def __init__(self, gram: Gram, y: Labels, C: float, squared: bool):
        self.gram, self.y, self.C = gram, y, C
        self.box, self.ridge = (math.inf, 1 / C) if squared else (C, 0.0)
        self.hard = math.isinf(C)
        self.low, self.high = np.where(y > 0, 0.0, -self.box), np.where(y > 0, self.box, 0.0)

    def gradient(self, beta: Vector) -> Vector:
        """r = y − Kβ − ridge β."""
        r = self.y - self.gram.running_times(beta)
        return r - self.ridge * beta if self.ridge else r

    def violations(self, beta: Vector, excess: Vector) -> Vector:
        """How hard each βᵢ is pulled in a direction in which it can move, given r − b."""
        return np.maximum(excess * (beta < self.high), -excess * (beta > self.low))

    def resolution(self, beta: Vector) -> Vector:
        """The least violation that rounding alone would not explain."""
        return 2 * self.gram.noise(beta) + 8 * EPSILON

    def beyond_floats(self, beta: Vector) -> bool:
        """Whether Kβ is so noisy that no polishing could lead to a certificate."""
        return not isinstance(self.gram, FeatureGram) and bool(self.resolution(beta).max() > 1e-4)
