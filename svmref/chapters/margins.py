"""Chapter 1: scores, distances and margins."""

from collections.abc import Iterator
from itertools import cycle
from math import isqrt

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from svmref import figures, margins
from svmref.arrays import Labels, Matrix, Vector
from svmref.chapters import formulas, lattice, pictures, samples
from svmref.checking.choice import ChoiceTask
from svmref.checking.code import Case, CodeTask
from svmref.checking.dice import Dice
from svmref.checking.hand import ExampleTask, Fields, HandTask
from svmref.checking.task import Mistake


def _points_and_planes(rng: Generator) -> Iterator[Case]:
    for n, d in samples.SHAPES:
        yield Case(samples.points(rng, n, d), *samples.hyperplane(rng, d))
    w, b = samples.hyperplane(rng, 3)
    yield Case(samples.points_scoring(rng, np.array([0.0, -0.125, 0.125, -7, 9]), w, b), w, b)
    yield Case(samples.points(rng, 5, 3), w / 16, b)  # ‖w‖ < 1


def _with_least_margins(rng: Generator, least: tuple[float, ...]) -> Iterator[Case]:
    """One point has the least functional margin. Its class and its place take turns."""
    for (n, d), smallest, label, place in zip(
        samples.SHAPES, cycle(least), cycle((1, -1)), cycle((0, 1, -1))
    ):
        y, (w, b) = samples.labels(rng, n), samples.hyperplane(rng, d)
        m = max(smallest, -0.5) + samples.pick(rng, (0.25, 0.75, 1, 2, 3.5), n)
        m[place], y = smallest, y * label * y[place]
        yield Case(samples.points_scoring(rng, y * m, w, b), y, w, b)


SCORES = CodeTask(
    id="scores",
    title="Score each point",
    hints=(
        "Each score is one row of `X` dotted with `w`, and then shifted.",
        "`X` has shape (N, D) and `w` has shape (D,). Which product of the two has shape (N,)?",
    ),
    cases=_points_and_planes,
    solution=margins.scores,
    picture=pictures.values_at_points,
    pictured=pictures.in_plane,
    mistakes=(
        Mistake(
            "no-bias",
            "You left out the bias, so your hyperplane always passes through the origin.",
            lambda X, w, b: X @ w,
            ("score", "hyperplane"),
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            lambda X, w, b: X @ w - b,
            ("score",),
            convention=True,
        ),
        Mistake(
            "signs-for-scores",
            "You returned the predicted labels. The score keeps its size as well as its sign, and "
            "margins are made from that size.",
            lambda X, w, b: np.sign(X @ w + b),
            ("score",),
            also=(
                lambda X, w, b: np.where(X @ w + b >= 0, 1, -1),
                lambda X, w, b: np.where(X @ w + b > 0, 1, -1),
            ),
        ),
        Mistake(
            "products-not-summed",
            "`*` multiplies entry by entry. A dot product also adds up each row's products.",
            lambda X, w, b: X * w + b,
            ("score",),
        ),
        Mistake(
            "sum-without-axis",
            "A sum with no `axis` adds up the whole table. Each row needs a sum of its own.",
            lambda X, w, b: np.sum(X * w) + b,
            ("score",),
        ),
        Mistake(
            "bias-per-feature",
            "The bias is inside your sum over the features, so it is added D times and not once.",
            lambda X, w, b: np.sum(X * w + b, axis=1),
            ("score",),
        ),
        Mistake(
            "two-features-only",
            "You use exactly two features. A point can have any number D of them.",
            lambda X, w, b: X[:, 0] * w[0] + X[:, 1] * w[1] + b,
            ("score",),
        ),
    ),
)

DISTANCES = CodeTask(
    id="distances",
    title="Measure each point's distance",
    hints=(
        "Start from the scores. How does a score differ from a distance?",
        "Doubling `w` and `b` doubles every score and moves nothing. What else does it double?",
        "`np.linalg.norm` gives a vector's length. A distance has no sign.",
    ),
    cases=_points_and_planes,
    solution=margins.distances,
    picture=pictures.values_at_points,
    pictured=pictures.in_plane,
    mistakes=(
        Mistake(
            "signed-distance",
            "Your distances are negative on one side. The sign tells the side, not how far.",
            lambda X, w, b: (X @ w + b) / norm(w),
            ("point-distance",),
        ),
        Mistake(
            "not-divided-by-norm",
            "You did not divide by ‖w‖. Doubling w and b leaves the hyperplane where it is, yet "
            "doubles your distances.",
            lambda X, w, b: abs(X @ w + b),
            ("point-distance", "scaling-invariance"),
        ),
        Mistake(
            "divided-by-squared-norm",
            "You divided by ‖w‖². That counts the steps of w to the hyperplane, and each step is "
            "‖w‖ long.",
            lambda X, w, b: abs(X @ w + b) / (w @ w),
            ("point-distance", "closest-point"),
        ),
        Mistake(
            "vertical-offset",
            "You measured straight up or down to the hyperplane. The shortest way runs along w.",
            lambda X, w, b: abs(X @ w + b) / abs(w[-1]),
            ("point-distance", "closest-point"),
        ),
        Mistake(
            "bias-outside-bars",
            "The bias is outside your absolute value. It is part of the score, whose sign must go.",
            lambda X, w, b: (abs(X @ w) + b) / norm(w),
            ("point-distance",),
        ),
        Mistake(
            "bias-in-norm",
            "Your norm includes b. Only w is the hyperplane's normal; b just shifts it.",
            lambda X, w, b: abs(X @ w + b) / np.sqrt(w @ w + b**2),
            ("point-distance", "hyperplane"),
        ),
        Mistake(
            "one-norm",
            "You divided by the sum of the |wₖ|. Distance is Euclidean, and so is the norm in it.",
            lambda X, w, b: abs(X @ w + b) / np.sum(abs(w)),
            ("point-distance",),
        ),
        Mistake(
            "no-bias",
            "You left out the bias, and so measured to the parallel hyperplane through the origin.",
            lambda X, w, b: abs(X @ w) / norm(w),
            ("point-distance", "hyperplane"),
        ),
        Mistake(
            "bias-subtracted",
            "Your hyperplane is w·x − b = 0. In this course the bias is added.",
            lambda X, w, b: abs(X @ w - b) / norm(w),
            ("score",),
            convention=True,
        ),
    ),
)


def _point_and_line(dice: Dice) -> Fields:
    """A normal of whole length, and a point a whole distance away on the negative side."""
    stretch = dice.choice((1, 2))
    w = [stretch * dice.choice((-1, 1)) * entry for entry in dice.shuffled((3, 4))]
    while True:
        x = [dice.nonzero(7), dice.nonzero(7)]
        b = -dice.integer(1, 9) * isqrt(w[0] ** 2 + w[1] ** 2) - w[0] * x[0] - w[1] * x[1]
        if 0 < abs(b) <= 40:
            return {"w": w, "b": b, "x": x}


def _foot(w: Vector, b: float, x: Vector) -> Fields:
    return {
        "score": w @ x + b,
        "distance": margins.distances(x[None], w, b)[0],
        "foot": margins.closest_points(x[None], w, b)[0],
    }


FOOT_BY_HAND = HandTask(
    id="foot_by_hand",
    title="Drop a perpendicular by hand",
    points=1.5,
    hints=(
        "Work out the score and ‖w‖ first. Both are whole numbers.",
        "From x, walk along the unit vector w/‖w‖ for the distance you found. Which way takes "
        "the score to 0?",
        "Test your foot: its score must be exactly 0.",
    ),
    draw=_point_and_line,
    solution=_foot,
    mistakes=(
        Mistake(
            "signed-distance",
            "Your distance is negative. The score has a sign; a distance has none.",
            lambda w, b, x: _foot(w, b, x) | {"distance": (w @ x + b) / norm(w)},
            ("point-distance",),
        ),
        Mistake(
            "walked-away",
            "You walked the right distance in the wrong direction: your foot's score is twice "
            "that of x, and should be 0.",
            lambda w, b, x: _foot(w, b, x) | {"foot": x + (w @ x + b) / (w @ w) * w},
            ("closest-point",),
        ),
        Mistake(
            "step-not-unit",
            "You multiplied the distance by w itself, which is not of length 1, and overshot.",
            lambda w, b, x: _foot(w, b, x) | {"foot": x - (w @ x + b) / norm(w) * w},
            ("closest-point",),
        ),
        Mistake(
            "vertical-offset",
            "You went straight up or down to the line. The shortest way runs along w.",
            lambda w, b, x: (
                _foot(w, b, x)
                | {"distance": abs((w @ x + b) / w[1]), "foot": x - [0, (w @ x + b) / w[1]]}
            ),
            ("closest-point", "point-distance"),
        ),
    ),
)

GEOMETRIC_MARGIN = CodeTask(
    id="geometric_margin",
    title="Find a classifier's margin",
    hints=(
        "A label times a score is positive exactly when the point is on its own side.",
        "Turn each such product into a length, as you did for `distances`, but keep its sign.",
        "The classifier is only as safe as its worst point.",
    ),
    cases=lambda rng: _with_least_margins(rng, (0.5, -2, 12, -1.5, 0.25)),
    solution=margins.geometric_margin,
    mistakes=(
        Mistake(
            "not-divided-by-norm",
            "This is the functional margin, which grows when w and b are scaled up. Divide by "
            "‖w‖ to make it a length.",
            lambda X, y, w, b: min(y * (X @ w + b)),
            ("geometric-margin", "functional-margin"),
        ),
        Mistake(
            "bias-outside-label",
            "The label multiplies only w·x in your code. It must multiply the whole score, bias "
            "included.",
            lambda X, y, w, b: min(y * (X @ w) + b) / norm(w),
            ("functional-margin",),
        ),
        Mistake(
            "unsigned-margin",
            "You took the least distance, which ignores the labels. A point on the wrong side "
            "must make the margin negative.",
            lambda X, y, w, b: min(abs(X @ w + b)) / norm(w),
            ("geometric-margin", "functional-margin"),
        ),
        Mistake(
            "labels-lost",
            "You never use the labels, so a negative point looks wrong when it is on its own side.",
            lambda X, y, w, b: min(X @ w + b) / norm(w),
            ("functional-margin",),
        ),
        Mistake(
            "not-the-least",
            "You combined the points' margins in another way. The classifier's is the least.",
            lambda X, y, w, b: np.mean(y * (X @ w + b)) / norm(w),
            ("geometric-margin",),
            also=(
                lambda X, y, w, b: max(y * (X @ w + b)) / norm(w),
                lambda X, y, w, b: y * (X @ w + b) / norm(w),
            ),
        ),
        Mistake(
            "column-times-row",
            "You multiplied a column by a row, which pairs every label with every score.",
            lambda X, y, w, b: np.min(y[:, None] * (X @ w + b)) / norm(w),
            ("functional-margin",),
        ),
        Mistake(
            "assumed-canonical",
            "Your answer depends on w alone. That works only once (w, b) has been scaled so that "
            "the least functional margin is 1, and this one has not.",
            lambda X, y, w, b: 1 / norm(w),
            ("canonical-scaling", "geometric-margin"),
            also=(lambda X, y, w, b: 2 / norm(w),),
        ),
        Mistake(
            "whole-band",
            "You doubled it, which gives the width of the whole band. Our margin is one side.",
            lambda X, y, w, b: 2 * min(y * (X @ w + b)) / norm(w),
            ("band-width",),
            convention=True,
        ),
        Mistake(
            "divided-by-squared-norm",
            "You divided by ‖w‖², so scaling (w, b) changes your margin. A length needs ‖w‖.",
            lambda X, y, w, b: min(y * (X @ w + b)) / (w @ w),
            ("geometric-margin", "scaling-invariance"),
        ),
    ),
)


def _divided(w: Vector, b: float, by: float) -> tuple[Vector, float]:
    return w / by, b / by


CANONICAL_SCALING = CodeTask(
    id="canonical_scaling",
    title="Scale a separator to functional margin 1",
    hints=(
        "Dividing `w` and `b` by a positive number divides every functional margin by it.",
        "Which of the functional margins is to become 1?",
    ),
    cases=lambda rng: _with_least_margins(rng, (0.5, 2, 4, 0.25, 2.5)),
    solution=margins.canonical_scaling,
    picture=lambda yours, expected, X, y, *_: figures.feedback.two_lines(X, y, yours, expected),
    pictured=pictures.in_plane,
    mistakes=(
        Mistake(
            "bias-not-scaled",
            "You scaled w but not b, and that moves the hyperplane.",
            lambda X, y, w, b: (w / min(y * (X @ w + b)), b),
            ("scaling-invariance", "canonical-scaling"),
        ),
        Mistake(
            "unit-normal",
            "You made ‖w‖ equal to 1. It is the least functional margin that must be 1.",
            lambda X, y, w, b: _divided(w, b, norm(w)),
            ("canonical-scaling",),
        ),
        Mistake(
            "divided-by-geometric-margin",
            "You divided by the geometric margin. The one that scales with (w, b) is the "
            "functional margin.",
            lambda X, y, w, b: _divided(w, b, min(y * (X @ w + b)) / norm(w)),
            ("canonical-scaling", "functional-margin"),
        ),
        Mistake(
            "multiplied",
            "You multiplied by the least functional margin, which squares it.",
            lambda X, y, w, b: _divided(w, b, 1 / min(y * (X @ w + b))),
            ("canonical-scaling",),
        ),
        Mistake(
            "greatest-margin",
            "You made the greatest functional margin 1, which leaves the others below 1.",
            lambda X, y, w, b: _divided(w, b, max(y * (X @ w + b))),
            ("canonical-scaling",),
        ),
    ),
)


def _separable_points(dice: Dice) -> Fields:
    """Eight points that no level or upright line separates."""
    while True:
        scores = lattice.scored((dice.nonzero(2), dice.nonzero(2)), dice.nonzero(4), reach=4)
        near = {y: [x for x, score in scores.items() if 1 <= y * score <= 5] for y in (-1, 1)}
        rows = dice.shuffled((dice.choice(near[y]), y) for y in (-1, 1) * 4)
        X, y = np.array([x for x, _ in rows]), np.array([y for _, y in rows])
        slanted = all(_room(X, y, axis) <= 0 for axis in np.vstack([np.eye(2), -np.eye(2)]))
        if slanted and len(set(rows)) == len(rows):
            return {"X": X.tolist(), "y": y.tolist()}


def _room(X: Matrix, y: Labels, w: Vector) -> float:
    """How far the lowest positive point lies beyond the highest negative one, along w."""
    return float(np.min(X[y > 0] @ w) - np.max(X[y < 0] @ w))


def _a_separator(X: Matrix, y: Labels, clearance: float = 0.5) -> Fields:
    w = max(np.array(lattice.grid(2), dtype=float), key=lambda w: _room(X, y, w))
    return {"w": w, "b": clearance - np.min(X[y > 0] @ w)}


FACING_THE_WRONG_WAY = Mistake(
    "facing-the-wrong-way",
    "Your line does part the classes, but w points at the negative one, so every prediction is "
    "wrong. What happens to the scores if w and b both change sign?",
    lambda X, y: {name: -value for name, value in _a_separator(X, y).items()},
    ("separable", "hyperplane"),
)
POINT_ON_THE_LINE = Mistake(
    "point-on-the-line",
    "No point is on the wrong side, but one has score 0. Separation is strict: nudge the line.",
    lambda X, y: _a_separator(X, y, clearance=0),
    ("separable",),
)


def _separator_fault(w: Vector, b: float, X: Matrix, y: Labels) -> str | Mistake | None:
    if not w.any():
        return "With w = 0 every point has the same score, and there is no line."
    m = margins.functional_margins(X, y, w, b) / max(abs(w))
    rounding = 1e-9
    if np.all(m > rounding):
        return None
    if np.all(m < -rounding):
        return FACING_THE_WRONG_WAY
    if np.all(m >= -rounding):
        return POINT_ON_THE_LINE
    worst = int(np.argmin(m))
    return f"Point {worst} has label {y[worst]:+g} but score {w @ X[worst] + b:g}."


SEPARATOR = ExampleTask(
    id="separator",
    title="Separate your own points",
    hints=(
        "Lay a ruler between the classes and note two places that it passes through.",
        "`w` is at right angles to the line and points at the positive class. Then choose `b` so "
        "that a place on the line has score 0.",
    ),
    draw=_separable_points,
    solution=_a_separator,
    fault=_separator_fault,
    picture=pictures.your_points,
    mistakes=(FACING_THE_WRONG_WAY, POINT_ON_THE_LINE),
)

SCALING_SURVIVORS = ChoiceTask(
    id="scaling_survivors",
    title="What survives scaling",
    hints=(
        "Try w = (1, 0) and b = −1 with the point x = (3, 0), and work out each quantity twice.",
        "Every score is multiplied by the same factor. What else is?",
    ),
    true={
        "a": "A positive factor changes the sign of no score.",
        "d": "The score and ‖w‖ are both tripled, and the factor cancels.",
        "f": "A score of 0 stays 0, so the boundary stays, while every other score changes sign.",
    },
    mistakes=(
        Mistake(
            "functional-margin-is-a-length",
            "A functional margin is a label times a score, so it is tripled too. That is why it "
            "cannot measure how good a hyperplane is.",
            "b",
            ("functional-margin", "scaling-invariance"),
        ),
        Mistake(
            "margin-lines-stay",
            "The score now reaches ±1 in a third of the distance, so those lines close in.",
            "c",
            ("scaling-invariance", "canonical-scaling"),
        ),
        Mistake(
            "bias-not-scaled",
            "3w·x + b = 0 is w·x + b/3 = 0: a parallel hyperplane, nearer to the origin.",
            "e",
            ("scaling-invariance", "hyperplane"),
        ),
    ),
)

TASKS = (
    SCORES,
    SEPARATOR,
    formulas.CLOSEST_POINT,
    formulas.DISTANCE,
    DISTANCES,
    FOOT_BY_HAND,
    GEOMETRIC_MARGIN,
    SCALING_SURVIVORS,
    CANONICAL_SCALING,
)
