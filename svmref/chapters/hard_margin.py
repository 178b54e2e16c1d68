"""Chapter 2: the hard-margin problem and its support vectors."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, cycle
from typing import Any

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from svmref.arrays import Labels, Matrix, Vector
from svmref.chapters import formulas, lattice, pictures, samples
from svmref.checking.code import Case, CodeTask
from svmref.checking.dice import Dice
from svmref.checking.hand import ExampleTask, Fields, HandTask
from svmref.checking.task import Mistake
from svmref.checking.values import Selection
from svmref.margins import functional_margins

Programme = tuple[Matrix, Vector, Matrix, Vector]


def _primal_qp(X: Matrix, y: Labels) -> Programme:
    n, d = X.shape
    P = np.diag([1.0] * d + [0.0])
    return P, np.zeros(d + 1), -y[:, None] * np.column_stack([X, np.ones(n)]), -np.ones(n)


def _programme_fault(yours: Programme, expected: Programme, *_: object) -> str | None:
    """The constraints may come in any order, each times any positive number."""

    def constraints(G: Matrix, h: Vector) -> Matrix:
        rows = np.column_stack([G, h])
        return np.asarray(rows / norm(rows, axis=1, keepdims=True))

    apart = norm(constraints(*yours[2:])[:, None] - constraints(*expected[2:]), axis=2)
    if not np.allclose(yours[0], expected[0], rtol=0, atol=1e-6):
        return "`P` does not give the hard margin's objective."
    if not np.allclose(yours[1], 0):
        return "`q` adds a linear term that the objective does not have."
    if not (np.all(apart.min(axis=0) < 1e-6) and np.all(apart.min(axis=1) < 1e-6)):
        return "`G` and `h` do not give the hard margin's constraints."
    return None


def _qp_with(**changes: Any) -> Any:
    """The right programme with some parts replaced, each by a function of (part, X, y)."""

    def answer(X: Matrix, y: Labels) -> list[Any]:
        parts = zip("PqGh", _primal_qp(X, y), strict=True)
        return [changes[name](part, X, y) if name in changes else part for name, part in parts]

    return answer


def _negated(part: Matrix, *_: object) -> Matrix:
    return -part


PRIMAL_QP = CodeTask(
    id="primal_qp",
    title="Write the problem as matrices",
    points=2,
    hints=(
        "Write ½zᵀPz out for D = 2. Which entries of `P` must be 1 for it to be the objective, and "
        "is b among them?",
        "Constraint i is yᵢ(xᵢ, 1)·z ≥ 1. The solver wants ≤, so multiply both sides by −1.",
        "`np.column_stack` adds a column of ones, and `y[:, None] * A` scales row i by yᵢ.",
    ),
    cases=lambda rng: (
        Case(samples.points(rng, n, d), samples.labels(rng, n)) for n, d in samples.SHAPES[2:]
    ),
    solution=_primal_qp,
    fault=_programme_fault,
    mistakes=(
        Mistake(
            "bias-penalised",
            "Your `P` is the identity, which charges for b² as well. Where the band lies has "
            "nothing to do with its width, so b must be free.",
            _qp_with(P=lambda P, X, y: np.eye(len(P))),
            ("hard-primal", "bias-not-penalised"),
        ),
        Mistake(
            "half-lost",
            "Your objective is ‖w‖², for the solver supplies the ½ itself. The minimiser is the "
            "same, but the value and the multipliers double.",
            _qp_with(P=lambda P, X, y: 2 * P),
            ("why-half",),
            convention=True,
        ),
        Mistake(
            "half-twice",
            "The solver's objective already has a ½, so yours comes to ¼‖w‖².",
            _qp_with(P=lambda P, X, y: P / 2),
            ("why-half",),
        ),
        Mistake(
            "inequality-reversed",
            "Your rows say that each margin is at most 1. The solver reads every row as Gz ≤ h.",
            _qp_with(G=_negated, h=_negated),
            ("hard-primal",),
        ),
        Mistake(
            "one-side-negated",
            "To turn ≥ into ≤ you changed the sign of only one side of each constraint.",
            _qp_with(h=_negated),
            ("hard-primal",),
            also=(_qp_with(G=_negated),),
        ),
        Mistake(
            "bias-outside-label",
            "The last column of `G` lacks the labels. A label multiplies the whole score, bias "
            "included.",
            _qp_with(G=lambda G, X, y: np.column_stack([G[:, :-1], -np.ones(len(y))])),
            ("functional-margin",),
        ),
        Mistake(
            "margin-of-zero",
            "Your constraints ask for margins of at least 0, which w = 0 meets at no cost.",
            _qp_with(h=lambda h, X, y: 0 * h),
            ("hard-primal", "canonical-scaling"),
        ),
        Mistake(
            "bias-first",
            "Your z begins with the bias. Here it comes last.",
            _qp_with(P=lambda P, X, y: P[::-1, ::-1], G=lambda G, X, y: np.roll(G, 1, axis=1)),
            ("hard-primal",),
            convention=True,
        ),
        Mistake(
            "bias-subtracted",
            "Your constraints use w·x − b. In this course the bias is added.",
            _qp_with(G=lambda G, X, y: np.column_stack([G[:, :-1], y])),
            ("score",),
            convention=True,
        ),
    ),
)


def _solver_outputs(rng: Generator) -> Iterator[Case]:
    """Both classes touch the band, to within a solver's noise, and one point only just misses."""
    shapes = ((5, 2), (5, 2), (6, 2), (6, 3), (7, 4), (10, 1), (12, 5))
    for (n, d), noise in zip(shapes, cycle((4e-10, -4e-10))):
        y = np.concatenate([[1.0, -1.0], samples.signs(rng, n - 2)])
        m = np.concatenate([[1, 1, 1.0101, 2], samples.pick(rng, (1, 1.5, 2, 4), n - 4)])
        order, (w, b) = rng.permutation(n), samples.hyperplane(rng, d)
        w = 2 * np.sign(w) if d == 1 else w  # then one point lies at a distance of exactly 1
        X = samples.points_scoring(rng, (y * m)[order], w, b)
        yield Case(X, y[order], w, b + noise)


def _on_margin(X: Matrix, y: Labels, w: Vector, b: float) -> Selection:
    return Selection.where(np.abs(functional_margins(X, y, w, b) - 1) < 1e-6)


ON_MARGIN = CodeTask(
    id="on_margin",
    title="Find the points on the margin",
    hints=(
        "What is the functional margin of a point that touches the band?",
        "A solver returns 0.9999999996 for 1. Ask whether two numbers are close, not equal.",
    ),
    cases=_solver_outputs,
    solution=_on_margin,
    mistakes=(
        Mistake(
            "exact-equality",
            "You find no point at all. A solver's answer is off in its last digits: is your test "
            "for exactly 1, or tighter than that noise?",
            lambda X, y, w, b: y * (X @ w + b) == 1,
            ("support-tolerance",),
        ),
        Mistake(
            "margin-below-one",
            "You find only the points whose margin was rounded down to just below 1, as a test "
            "such as yf < 1 does. Those that were rounded up are on the margin too.",
            lambda X, y, w, b: y * (X @ w + b) < 1,
            ("hard-support-vectors", "support-tolerance"),
            also=(lambda X, y, w, b: y * (X @ w + b) <= 1,),
        ),
        Mistake(
            "tolerance-too-wide",
            "You include a point that is near the margin line but not on it. Your tolerance need "
            "only cover the solver's noise.",
            lambda X, y, w, b: abs(y * (X @ w + b) - 1) < 0.1,
            ("support-tolerance",),
        ),
        Mistake(
            "labels-lost",
            "You found only the positive points. The negative class has its margin line at −1.",
            lambda X, y, w, b: np.isclose(X @ w + b, 1),
            ("functional-margin", "hard-support-vectors"),
        ),
        Mistake(
            "only-the-least",
            "You return one point. Several tie for the least margin, one of each class at least.",
            lambda X, y, w, b: [np.argmin(y * (X @ w + b))],
            ("hard-support-vectors",),
        ),
        Mistake(
            "geometric-for-functional",
            "You look for points at distance 1. It is the functional margin that equals 1; the "
            "distance is then 1/‖w‖.",
            lambda X, y, w, b: np.isclose(y * (X @ w + b) / norm(w), 1),
            ("canonical-scaling", "hard-support-vectors"),
        ),
    ),
)


def _five_points(dice: Dice) -> Fields:
    solved = lattice.five_points(dice)
    return {"X": solved.X, "y": solved.y}


def _widest_band(X: Matrix, y: Labels) -> tuple[Vector, float] | None:
    """In the plane the best normal joins two points or is square to such a join: try them all."""
    joins = np.array([u - v for u, v in combinations(X, 2) if np.any(u != v)])
    normals = np.vstack([joins, joins[:, ::-1] * [1, -1]])
    normals = np.vstack([normals, -normals]) / np.tile(norm(normals, axis=1), 2)[:, None]
    top, bottom = (X[y > 0] @ normals.T).min(axis=0), (X[y < 0] @ normals.T).max(axis=0)
    best = np.argmax(top - bottom)
    width = top[best] - bottom[best]
    return (
        (2 * normals[best] / width, -(top[best] + bottom[best]) / width) if width > 1e-9 else None
    )


def _hard_margin(X: Matrix, y: Labels, scale: float = 1) -> Fields:
    band = _widest_band(X, y)
    assert band is not None
    w, b = band
    return {
        "support": _on_margin(X, y, w, b),
        "w": scale * w,
        "b": scale * b,
        "margin": 1 / norm(w),
    }


def _with_margin(X: Matrix, y: Labels, formula: Any) -> Fields:
    right = _hard_margin(X, y)
    return right | {"margin": formula(norm(right["w"]))}


def _in_whole_numbers(X: Matrix, y: Labels) -> Fields:
    """The line with the smallest whole-number w, or with twice that if it is the right one."""
    whole = np.rint(_hard_margin(X, y)["w"] * 2520).astype(int)  # no denominator is above 9
    scale = 2520 / np.gcd(*whole)
    return _hard_margin(X, y, scale=2 if scale == 1 else scale)


HARD_MARGIN_BY_HAND = HandTask(
    id="hard_margin_by_hand",
    title="Solve five points by hand",
    points=2,
    hints=(
        "Imagine a rubber band round each class. The boundary bisects the shortest bridge "
        "between the two, and here the bridge joins a corner to an edge.",
        "That corner and the two ends of the edge are on the margin: w·xᵢ + b = yᵢ for each.",
        "Subtract those three equations in pairs to be rid of b. Check the other two points last.",
    ),
    draw=_five_points,
    solution=_hard_margin,
    picture=pictures.your_points,
    mistakes=(
        Mistake(
            "whole-band",
            "You gave the width of the whole band. Our margin runs from the boundary to one edge.",
            lambda X, y: _with_margin(X, y, lambda length: 2 / length),
            ("band-width",),
            convention=True,
        ),
        Mistake(
            "norm-for-margin",
            "You gave ‖w‖ as the margin. A longer w makes a narrower band.",
            lambda X, y: _with_margin(X, y, lambda length: length),
            ("band-width", "geometric-margin"),
        ),
        Mistake(
            "facing-the-wrong-way",
            "The line is right, but your w points at the negative class.",
            lambda X, y: _hard_margin(X, y, scale=-1),
            ("hyperplane", "hard-primal"),
        ),
        Mistake(
            "line-not-scaled",
            "The line is right, but not its scale. The problem scales w and b so that the support "
            "vectors have functional margin 1.",
            lambda X, y: _hard_margin(X, y, scale=_hard_margin(X, y)["margin"]),
            ("canonical-scaling",),
            also=(_in_whole_numbers,),
        ),
    ),
)


def _bridge_and_bystander(dice: Dice) -> Fields:
    """Two points face each other across the band, and a third touches it without holding it."""
    spots = lattice.grid(5)
    while True:
        centre, normal = dice.choice(lattice.grid(2)), (dice.nonzero(2), dice.nonzero(1))
        normal = dice.choice((normal, (normal[1], normal[0])))
        length = lattice.dot(normal, normal)
        w = (normal[0] / length, normal[1] / length)
        b = -lattice.dot(w, centre)
        scores = lattice.scored(w, b, 5)
        bridge = [(centre[0] + side * normal[0], centre[1] + side * normal[1]) for side in (1, -1)]
        touching = [x for x in spots if abs(scores[x]) == 1 and x not in bridge]
        clear = [[x for x in spots if y * scores[x] > 1] for y in (1, 1, -1, -1, -1)]
        X = dice.shuffled([*bridge, dice.choice(touching), *map(dice.choice, clear)])
        if len(set(X)) == len(X):
            return {"X": X, "y": [1 if scores[x] > 0 else -1 for x in X], "w": w, "b": Fraction(b)}


def _deletions(X: Matrix, y: Labels, w: Vector, b: float) -> Fields:
    def moves(i: int) -> bool:
        return not np.allclose(_hard_margin(np.delete(X, i, 0), np.delete(y, i))["w"], w)

    touching = _on_margin(X, y, w, b)
    return {"on_margin": touching, "movers": Selection(len(y), tuple(filter(moves, touching)))}


DELETIONS = HandTask(
    id="deletions",
    title="Which deletions move the boundary",
    hints=(
        "A point that is clear of the band holds nothing in place.",
        "Cover one touching point at a time. Could the band now turn or widen, or do the "
        "remaining points still pinch it?",
    ),
    draw=_bridge_and_bystander,
    solution=_deletions,
    picture=pictures.your_points,
    mistakes=(
        Mistake(
            "every-margin-point-matters",
            "You took every point on the margin. One can touch the band without holding it: see "
            "whether the others alone already stop it from widening.",
            lambda X, y, w, b: dict.fromkeys(("on_margin", "movers"), _on_margin(X, y, w, b)),
            ("margin-point-zero-alpha", "hard-support-vectors"),
        ),
    ),
)


def _towards_the_other_class(X: Matrix, y: Labels, share: float) -> Fields:
    """The lone support vector, moved by a share of the way across the band."""
    band = _hard_margin(X, y)
    support, w = list(band["support"]), band["w"]
    lone = next(i for i in support if np.sum(y[support] == y[i]) == 1)
    return {"x": X[lone] - share * 2 * y[lone] * w / (w @ w), "label": y[lone]}


INSIDE_THE_BAND = Mistake(
    "inside-the-band",
    "Your point is inside today's band but on its own side. The band narrows, w grows until "
    "every margin is 1 again, and the problem is as feasible as before.",
    lambda X, y: _towards_the_other_class(X, y, 0.25),
    ("hard-infeasible", "canonical-scaling"),
)
ANOTHER_LINE_WORKS = Mistake(
    "another-line-works",
    "Today's boundary gets your point wrong, but another line still separates the classes. You "
    "must defeat every line.",
    lambda X, y: _towards_the_other_class(X, y, 0.75),
    ("hard-infeasible", "separable"),
)


def _infeasibility_fault(x: Vector, label: float, X: Matrix, y: Labels) -> str | Mistake | None:
    if label not in (-1, 1):
        return "`label` must be −1 or +1."
    if np.min(norm(X - x, axis=1)) < 1e-3:
        return "There is a point there already. Find a new place."
    if _widest_band(np.vstack([X, x]), np.append(y, label)) is None:
        return None
    band = _hard_margin(X, y)
    m = label * (band["w"] @ x + band["b"])
    if m > 1 - 1e-9:
        return "Your point is on its own side and clear of the band, so it changes nothing."
    return INSIDE_THE_BAND if m > 1e-9 else ANOTHER_LINE_WORKS


INFEASIBLE_POINT = ExampleTask(
    id="infeasible_point",
    title="Make the problem infeasible",
    hints=(
        "If two points are on one side of a line, where is the segment between them?",
        "Look for a place that is forced onto one class's side by every separator.",
    ),
    draw=_five_points,
    solution=lambda X, y: _towards_the_other_class(X, y, 1),
    fault=_infeasibility_fault,
    picture=pictures.your_points,
    mistakes=(INSIDE_THE_BAND, ANOTHER_LINE_WORKS),
)

TASKS = (
    formulas.BAND_WIDTH,
    formulas.HARD_PRIMAL,
    HARD_MARGIN_BY_HAND,
    PRIMAL_QP,
    ON_MARGIN,
    DELETIONS,
    INFEASIBLE_POINT,
)
