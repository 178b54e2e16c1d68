"""Floating-point guesses at β, the quickest first. None of them has to be right.

few explicit features     interior point, through Woodbury's identity
a well-conditioned K      block pivoting
a small K                 interior point on the whole matrix
a large K                 interior point on a low-rank likeness of K, then a working set
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.lapack import dpotrf

from svmref.arrays import Vector
from svmref.solvers.block_pivoting import block_pivoting, spread_sample
from svmref.solvers.gram import FeatureGram
from svmref.solvers.interior_point import DenseSystem, interior_point
from svmref.solvers.pivoted_cholesky import pivoted_cholesky
from svmref.solvers.problem import Problem
from svmref.solvers.woodbury import LowRankSystem
from svmref.solvers.working_set import working_set

_SMALL = 150
_DENSE_LIMIT = 1500


def guesses(problem: Problem) -> Iterator[Vector]:
    gram, y, box, ridge = problem.gram, problem.y, problem.box, problem.ridge
    if isinstance(gram, FeatureGram):
        for tolerance in (1e-3 / len(y), 1e-12):
            yield interior_point(LowRankSystem(gram.features, y), box, ridge, tolerance)
        return

    if _looks_well_conditioned(problem):
        try:
            guess = block_pivoting(problem)
        except np.linalg.LinAlgError:
            guess = None
        if guess is not None:
            yield guess

    if len(y) > _SMALL:
        # What the likeness leaves out of K reaches the scores multiplied by about C N.
        largest = float(gram.diagonal.max())
        tolerance = min(max(3 / (problem.C * len(y)), 1e-11 * largest), 0.01 * largest)
        features, unexplained = pivoted_cholesky(gram, tolerance, min(len(y) // 3, 500))
        guess = interior_point(LowRankSystem(features, y), box, ridge + unexplained, 0.1 / len(y))
        if len(y) > _DENSE_LIMIT and problem.beyond_floats(guess):
            yield guess
            return
        if unexplained.max() <= tolerance and features.shape[1] <= 250:
            yield guess
        if len(y) > _DENSE_LIMIT:
            yield working_set(problem, guess)
            return

    for tolerance in (1e-3 / len(y), 1e-12):
        yield interior_point(DenseSystem(gram.block(np.arange(len(y))), y), box, ridge, tolerance)


def _looks_well_conditioned(problem: Problem) -> bool:
    """Whether most points of a sample stand well clear of the span of the earlier ones."""
    K = problem.gram.block(spread_sample(problem.y, 64))
    diagonal = K.diagonal() + problem.ridge
    K.reshape(-1)[:: len(K) + 1] = diagonal * (1 + 1e-9)
    factor, failed = dpotrf(K, lower=True, clean=False)
    return not failed and bool(np.mean(factor.diagonal() ** 2 > 0.03 * diagonal) > 0.75)
