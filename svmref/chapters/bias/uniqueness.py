"""Multipliers need not be unique."""

from itertools import product

import numpy as np

from svmref import dual
from svmref.arrays import Labels, Matrix, Vector
from svmref.chapters import lattice, pictures
from svmref.checking.dice import Dice
from svmref.checking.hand import ExampleTask, Fields
from svmref.checking.task import Mistake


def _square(dice: Dice) -> Fields:
    centre = dice.choice(lattice.grid(4))
    p, q = dice.choice([step for step in lattice.grid(2) if 0 < lattice.dot(step, step) < 8])
    corners = dice.shuffled(product((1, -1), repeat=2))
    X = [(centre[0] + y * p - side * q, centre[1] + y * q + side * p) for y, side in corners]
    return {"X": X, "y": [y for y, _ in corners]}


def _square_weights(X: Matrix, y: Labels) -> Vector:
    normal = y @ X / 4
    return np.asarray(normal / (normal @ normal))


def _on_the_square(X: Matrix, y: Labels, tilt: float, scale: float = 1) -> Vector:
    """Optimal multipliers that lean by `tilt`, from −1 to 1, towards one side of the square."""
    w = _square_weights(X, y)
    side = np.sign((X - X.mean(axis=0)) @ [-w[1], w[0]])
    return np.asarray(scale * (w @ w) / 4 * (1 + tilt * side))


SAME_TWICE = Mistake(
    "same-alpha-twice",
    "That α is optimal, but you gave it twice. Does every corner have to bear a load?",
    lambda X, y: dict.fromkeys(("first", "second"), _on_the_square(X, y, 0)),
    ("alpha-not-unique",),
)

RESCALED = Mistake(
    "rescaled-alpha",
    "One of yours is a multiple of an optimal α. That scales w, which is unique; only the way "
    "the corners share the load can change.",
    lambda X, y: {"first": _on_the_square(X, y, 0), "second": _on_the_square(X, y, 0, scale=2)},
    ("alpha-not-unique", "w-from-alpha"),
)


def _two_optima_fault(first: Vector, second: Vector, X: Matrix, y: Labels) -> str | Mistake | None:
    w = _square_weights(X, y)
    rounding = (w @ w) / 100
    for name, alpha in (("first", first), ("second", second)):
        yours = dual.weights(alpha, X - X.mean(axis=0), y)
        if alpha.min() < -1e-9:
            return f"`{name}` has a negative multiplier."
        if abs(alpha @ y) > rounding:
            return f"In `{name}` the two classes' multipliers do not balance."
        if np.linalg.norm(yours - w) > np.linalg.norm(w) / 100:
            parallel = yours @ w > 0.99995 * np.linalg.norm(yours) * np.linalg.norm(w)
            return (
                RESCALED
                if parallel
                else f"`{name}` gives w = {yours.round(3).tolist()}, which is not the optimum."
            )
    return SAME_TWICE if np.abs(first - second).max() <= rounding else None


TWO_OPTIMA = ExampleTask(
    id="two_optima",
    title="Two optimal α for one square",
    points=2,
    hints=(
        "Find w from the picture. Any feasible α that rebuilds it is optimal here.",
        "Two corners that face each other could hold the band on their own.",
    ),
    draw=_square,
    solution=lambda X, y: {"first": _on_the_square(X, y, 0), "second": _on_the_square(X, y, 1)},
    fault=_two_optima_fault,
    picture=pictures.your_points,
    mistakes=(SAME_TWICE, RESCALED),
)

TASKS = (TWO_OPTIMA,)
