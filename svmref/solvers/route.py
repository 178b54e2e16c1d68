"""The way from a problem to a certified answer.

1. Guess β in floating point (`guesses`), and polish the guess (`active_set`).
2. Bound its error by the duality gap (`certificate`). Nearly every fit ends here.
3. If rounding spoils the bound, solve again with more digits (`extended_gram`, `high_precision`).

A hard margin may not exist. Then the proof of that (`witness`) ends the search instead.
"""

from contextlib import suppress

import numpy as np

from svmref.arrays import Matrix, Vector
from svmref.kernels import RBF, Polynomial
from svmref.solvers.active_set import polish
from svmref.solvers.certificate import REQUIRED_GAP, Certificate, certify
from svmref.solvers.exact_gram import Budget, OutOfBudgetError
from svmref.solvers.extended_gram import ExtendedGram, is_within_reach
from svmref.solvers.failures import NotCertifiedError
from svmref.solvers.gram import FeatureGram
from svmref.solvers.guesses import guesses
from svmref.solvers.high_precision import solve_precisely
from svmref.solvers.problem import Problem
from svmref.solvers.solution import Solution, from_decimals, from_floats
from svmref.solvers.spaces import KernelChoice, Space
from svmref.solvers.witness import refute_by_contradiction, refute_in_features, refute_to_rounding

# Operations in long arithmetic: ten to twenty seconds' worth, and about half a second's.
RESCUE_BUDGET = 6e7
SHARPENING_BUDGET = 3e6


def solve(problem: Problem, space: Space, X: Matrix, kernel: KernelChoice) -> Solution:
    if not np.isfinite(problem.gram.diagonal.sum()):
        raise NotCertifiedError(
            "Could not certify an answer: the kernel's values overflow. Scale the features."
        )
    if problem.hard:
        _look_for_witness(problem, space)

    best = _best_in_floats(problem)
    if best.bounds.gap > REQUIRED_GAP and best.settled and not problem.beyond_floats(best.beta):
        best = _best_in_extended_precision(problem, space, best)
    certified = best.bounds.gap <= REQUIRED_GAP
    if certified and (best.sharp or space.kernel is None):
        return from_floats(best, space, X, kernel)
    if problem.hard and not certified and space.kernel is None:
        refute_to_rounding(problem.gram, problem.y)

    budget = Budget(SHARPENING_BUDGET if certified else RESCUE_BUDGET)
    with suppress(OutOfBudgetError):
        precise = solve_precisely(problem, space.source, space.kernel, _start(best), budget)
        if precise is not None:
            solution = from_decimals(precise, space, X, kernel)
            if solution.gap <= REQUIRED_GAP:
                return solution
    if certified:
        return from_floats(best, space, X, kernel)
    raise NotCertifiedError(
        f"Could not certify an answer to a relative gap of {REQUIRED_GAP:g}"
        + (", nor prove that the classes overlap" if problem.hard else "")
        + ". Try scaling the features to a similar size, a smaller C, or fewer points."
    )


def _look_for_witness(problem: Problem, space: Space) -> None:
    refute_by_contradiction(space.source, problem.y)
    if isinstance(space.gram, FeatureGram) and space.kernel is not None:
        with suppress(OutOfBudgetError):
            budget = Budget(RESCUE_BUDGET)
            refute_in_features(space.gram, space.source, problem.y, space.kernel, budget)


def _best_in_floats(problem: Problem) -> Certificate:
    attempts = []
    for guess in guesses(problem):
        attempts.append(certify(problem, polish(problem, guess)))
        if attempts[-1].bounds.gap <= REQUIRED_GAP or attempts[-1].settled:
            break
    return min(reversed(attempts), key=lambda attempt: attempt.bounds.gap)


def _best_in_extended_precision(problem: Problem, space: Space, best: Certificate) -> Certificate:
    if not isinstance(space.kernel, RBF | Polynomial) or best.w is not None:
        return best
    if len(problem.y) <= 100 or not is_within_reach(space.source, best.beta):
        return best  # Decimals are better, and on few points quick enough
    gram = ExtendedGram(problem.gram, space.source, space.kernel)
    finer = Problem(gram, problem.y, problem.C, squared=problem.ridge > 0)
    return min(best, certify(finer, polish(finer, best.beta)), key=lambda found: found.bounds.gap)


def _start(best: Certificate) -> Vector:
    """A guess that is worse than β = 0 would only mislead."""
    return best.beta if 0 < best.bounds.objective < np.inf else np.zeros(len(best.beta))
