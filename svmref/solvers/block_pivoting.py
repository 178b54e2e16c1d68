"""Block principal pivoting: guess which multipliers are free, solve, and mend every fault at once.

A free multiplier that lands outside its box is fixed at the bound, and a fixed one that is
pulled inwards is set free. When K is well conditioned this ends in a handful of rounds. When
it is not, the guesses go round in circles, so it gives up as soon as the faults stop dwindling.
"""

import numpy as np

from svmref.arrays import Indices, Labels, Vector
from svmref.solvers.newton_step import newton_step
from svmref.solvers.problem import Problem

_FIRST_GUESS = 256  # a larger problem starts from a sample, to keep the early systems small
_MAX_ROUNDS = 40
_MAX_SETBACKS = 2


def block_pivoting(problem: Problem) -> Vector | None:
    """A β inside the box that is optimal or close to it, or None."""
    y, low, high = problem.y, problem.low, problem.high
    beta, r = np.zeros(len(y)), y
    free = spread_sample(y, _FIRST_GUESS)
    fewest, setbacks = np.inf, 0
    for _ in range(_MAX_ROUNDS):
        try:
            beta[free] += newton_step(problem, free, r[free], -float(beta.sum()))
        except np.linalg.LinAlgError:
            return None
        r = problem.gradient(beta)
        pulls = problem.violations(beta, r - r[free].sum() / len(free))
        pulls[free] = 0.0
        entering = (pulls > problem.resolution(beta)).nonzero()[0]
        staying = free[(beta[free] > low[free]) & (beta[free] < high[free])]
        faults = len(entering) + len(free) - len(staying)
        if faults == 0:
            return beta
        setbacks += faults >= fewest
        fewest = min(fewest, faults)
        if len(staying) < len(free):
            beta = np.minimum(np.maximum(beta, low), high)
            r = problem.gradient(beta)
        room = max(len(free) // 2, _FIRST_GUESS, len(y) // 16)
        if len(entering) > room:
            entering = entering[np.argsort(-pulls[entering], kind="stable")[:room]]
            fewest = np.inf  # the free set is still growing
        free = np.concatenate([staying, entering])
        if setbacks > _MAX_SETBACKS or len(free) == 0:
            break
    return beta if faults <= 4 else None


def spread_sample(y: Labels, size: int) -> Indices:
    """About `size` indices, spread evenly through each class."""
    if len(y) <= size:
        return np.arange(len(y))
    stride = len(y) // size + 1
    return np.concatenate([np.flatnonzero(y > 0)[::stride], np.flatnonzero(y < 0)[::stride]])
