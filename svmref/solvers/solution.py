"""A certified β, turned into the floating-point numbers and the scorer that a model holds."""

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext

import numpy as np

from svmref.arrays import Matrix, Vector
from svmref.kernels import Linear, Polynomial
from svmref.solvers.certificate import Certificate
from svmref.solvers.exact_gram import as_numbers, decimal_context
from svmref.solvers.gram import EPSILON, FeatureGram
from svmref.solvers.high_precision import PreciseSolution
from svmref.solvers.kernel_values import CentredProducts, kernel_values
from svmref.solvers.scorers import (
    KernelScorer,
    OwnKernelScorer,
    PreciseScorer,
    Scorer,
    WeightScorer,
)
from svmref.solvers.spaces import KernelChoice, Space


@dataclass(frozen=True)
class Solution:
    alpha: Vector
    bias_interval: tuple[float, float]
    objective: float
    gap: float
    scorer: Scorer


def from_floats(found: Certificate, space: Space, X: Matrix, kernel: KernelChoice) -> Solution:
    support = found.beta.nonzero()[0]
    beta, b = found.beta[support], float(found.bounds.b)
    scorer: Scorer
    if isinstance(space.gram, FeatureGram):
        assert isinstance(space.kernel, Linear | Polynomial) and found.w is not None
        scorer = WeightScorer(space.kernel, found.w, space.gram.centre, b)
    elif isinstance(space.values, CentredProducts):
        w = beta @ space.values.prepare(X[support])
        scorer = WeightScorer(Linear(), w, space.values.centre, b)
    elif space.values is not None:
        scorer = KernelScorer(space.values, space.values.prepare(X[support]), beta, b)
    else:
        scorer = OwnKernelScorer(kernel, support, X[support], beta, b)

    shift = float(scorer.w @ scorer.centre) if isinstance(scorer, WeightScorer) else 0.0
    low, high = (float(end) - shift for end in found.bounds.bias_interval)
    objective = float(found.bounds.objective)
    return Solution(np.abs(found.beta), (low, high), objective, found.bounds.gap, scorer)


def from_decimals(
    found: PreciseSolution, space: Space, X: Matrix, kernel: KernelChoice
) -> Solution:
    rounded = found.beta.astype(float)
    support = np.flatnonzero(found.beta)
    beta, objective = found.beta[support], float(found.bounds.objective)
    gap = found.bounds.gap + EPSILON
    scorer: Scorer
    with localcontext(decimal_context(found.digits)):
        b = found.bounds.b
        if space.kernel is None:
            scorer = OwnKernelScorer(kernel, support, X[support], rounded[support], float(b))
            # The caller's kernel values were rounded before we saw them.
            gap += float(np.abs(rounded) @ space.gram.noise(rounded)) / objective / 2
        elif isinstance(space.kernel, Linear):
            w, centre = beta @ as_numbers(X[support], Decimal), X[support].mean(axis=0)
            at_centre = float(w @ as_numbers(centre, Decimal) + b)
            scorer = WeightScorer(space.kernel, w.astype(float), centre, at_centre)
        else:
            scorer = PreciseScorer(
                space.kernel, kernel_values(space.kernel, X), X[support], beta, b
            )

    alpha = np.abs(rounded)
    if not (1e-300 < objective < math.inf and alpha.max() < math.inf):
        gap = math.inf  # floating point cannot hold the answer
    low, high = map(float, found.bounds.bias_interval)
    return Solution(alpha, (low, high), objective, gap, scorer)
