"""The three primal problems: hard margin, soft margin (hinge) and squared slack.

hard      minimise ½‖w‖²                 subject to mᵢ ≥ 1
soft      minimise ½‖w‖² + C Σ ξᵢ        subject to mᵢ ≥ 1 − ξᵢ and ξᵢ ≥ 0
squared   minimise ½‖w‖² + (C/2) Σ ξᵢ²   subject to mᵢ ≥ 1 − ξᵢ
"""

from enum import StrEnum

import numpy as np

from svmref.arrays import Labels, Matrix, Vector
from svmref.margins import functional_margins


def hinge_loss(scores: Vector, y: Labels) -> Vector:
    """max(0, 1 − yᵢsᵢ): the loss of each score sᵢ against its label."""
    return np.maximum(0.0, 1.0 - y * scores)


def slacks(X: Matrix, y: Labels, w: Vector, b: float) -> Vector:
    """ξᵢ = max(0, 1 − yᵢ(w·xᵢ + b)): how far each point falls short of its margin."""
    return np.maximum(0.0, 1.0 - functional_margins(X, y, w, b))


class SlackRegion(StrEnum):
    """Where a point lies, as told by its optimal slack."""

    CLEAR = "correct, on or beyond its margin line"
    INSIDE_MARGIN = "correct, but inside the margin"
    ON_BOUNDARY = "on the boundary"
    MISCLASSIFIED = "wrong, but short of the other margin line"
    ON_OTHER_MARGIN = "wrong, on the other margin line"
    PAST_OTHER_MARGIN = "wrong, past the other margin line"


def slack_region(xi: float) -> SlackRegion:
    """The six cases ξ = 0, 0 < ξ < 1, ξ = 1, 1 < ξ < 2, ξ = 2 and ξ > 2."""
    if not xi >= 0:
        raise ValueError(f"An optimal slack is 0 or more, not {xi}.")
    if xi == 0:
        return SlackRegion.CLEAR
    if xi < 1:
        return SlackRegion.INSIDE_MARGIN
    if xi == 1:
        return SlackRegion.ON_BOUNDARY
    if xi < 2:
        return SlackRegion.MISCLASSIFIED
    if xi == 2:
        return SlackRegion.ON_OTHER_MARGIN
    return SlackRegion.PAST_OTHER_MARGIN


def hard_objective(w: Vector) -> float:
    """½‖w‖²: least where the margin 1/‖w‖ is greatest."""
    return 0.5 * float(np.dot(w, w))


def soft_objective(w: Vector, xi: Vector, C: float) -> float:
    """½‖w‖² + C Σ ξᵢ, with the slacks as variables of their own."""
    return hard_objective(w) + C * float(np.sum(xi))


def primal_objective(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> float:
    """½‖w‖² + C Σ max(0, 1 − yᵢ(w·xᵢ + b)): the soft objective at the cheapest slacks."""
    return soft_objective(w, slacks(X, y, w, b), C)


def squared_slack_objective(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> float:
    """½‖w‖² + (C/2) Σ max(0, 1 − yᵢ(w·xᵢ + b))²."""
    return hard_objective(w) + C / 2 * float(np.sum(slacks(X, y, w, b) ** 2))


def subgradient(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> tuple[Vector, float]:
    """(w − C Σ yᵢxᵢ, −C Σ yᵢ), both sums over mᵢ < 1: a subgradient of the primal objective.

    At the kink mᵢ = 1 any share of the point's term from 0 to 1 would do. This takes 0.
    """
    short = functional_margins(X, y, w, b) < 1
    return w - C * (y[short] @ X[short]), -C * float(np.sum(y[short]))
