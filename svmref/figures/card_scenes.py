"""The pictures on flashcards. They letter what a card may ask about, and print no answer."""

import math
from collections.abc import Callable

import numpy as np

import svmref
from svmref import bias, datasets, dual, primal
from svmref.figures import plane
from svmref.figures.box import box_panel
from svmref.figures.curved import add_curved_boundary, lifted_panel
from svmref.figures.scene import Axis, Dots, Line, Panel, Scene, Text
from svmref.figures.widgets import bias as bias_widget
from svmref.figures.widgets import soft_margin
from svmref.kernels import RBF
from svmref.solvers.smo import unclipped_optimum


def hyperplane() -> Scene:
    w, b, x = np.array([1.0, 2.0]), -1.0, np.array([2.0, 2.0])
    panel = plane.plane(reach=(4, 3), height=240)
    plane.add_boundary(panel, w, b, name="w·x + b = 0")
    nearest, below = plane.foot(x, w, b), np.array([x[0], -(b + w[0] * x[0]) / w[1]])
    start = np.array([-2.0, 1.5])
    plane.add_arrow(panel, start, start + 0.6 * w, "best")
    plane.add_arrow(panel, start, start + 0.6 * np.array([2, -1]), "best")
    points = np.array([x, nearest, below])
    panel.add(*(Line([x, end], "muted", 1.2, dashed=True) for end in (nearest, below)))
    plane.add_points(panel, points, None)
    panel.add(
        Text(x, "P", shift=(10, 8)),
        Text(nearest, "A", shift=(-6, -12)),
        Text(below, "B", shift=(-6, -12)),
        Text(start + 0.6 * w, "v", "best", (9, -3)),
        Text(start + 0.6 * np.array([2, -1]), "u", "best", (-6, -11)),
    )
    return Scene([[panel]])


def band() -> Scene:
    X = np.array([[3.0, 2], [0, 2], [-3, -1.5], [2.5, -0.5], [-0.5, -1.5], [-1, -2.5]])
    y = np.array([1.0, 1, -1, 1, -1, -1])
    model, panel = svmref.fit(X, y, C=math.inf), plane.plane(reach=(4, 3), height=240)
    plane.add_band(panel, model.w, model.b, name="f = ±1")
    plane.add_points(panel, X, y)
    plane.add_labels(panel, X, "ABCDEF")
    return Scene([[panel]])


def slack_regions() -> Scene:
    X = np.array([[0.75, 2], [-2.75, 1], [3, 0.5], [-0.75, -0.75], [1.5, -1.5], [0, -2.2]])
    panel = plane.plane(reach=(4, 3), height=240)
    plane.add_band(panel, np.array([2 / 3, 0]), 0, name="f = ±1")
    plane.add_points(panel, X, np.ones(len(X)))
    panel.add(Text([1.5, 2.6], "f = +1", "positive", (5, 0), "left"))
    panel.add(Text([-1.5, 2.6], "f = −1", "negative", (-5, 0), "right"))
    plane.add_labels(panel, X, "ABCDEF")
    return Scene([[panel]])


def losses() -> Scene:
    m = np.linspace(-2, 3, 51)
    hinge = primal.hinge_loss(m, np.ones(len(m)))
    x_axis, y_axis = Axis.of("functional margin y f(x)", -2, 3, 1), Axis.of("loss", -0.3, 4, 1)
    panel = Panel(x_axis, y_axis, width=320, height=240)
    panel.add(
        Line([[-2, 1], [0, 1], [0, 0], [3, 0]], "ink", 4),
        Line(np.column_stack([m, hinge]), "best", 2.4),
        Line(np.column_stack([m, hinge**2]), "yours", 2.4, dashed=True),
        Text([-0.8, 3.24], "A", "yours", (12, 4)),
        Text([-1.5, 1], "B", "ink", (0, 12)),
        Text([-1.5, 2.5], "C", "best", (10, 9)),
    )
    return Scene([[panel]])


def two_penalties() -> Scene:
    board, panels = soft_margin.BOARD, []
    for letter, C in (("A", 10), ("B", 0.02)):
        model = svmref.fit(board.X, board.y, C=C)
        panels.append(plane.plane(letter, height=160, step=2))
        plane.add_band(panels[-1], model.w, model.b, name="f = ±1")
        plane.add_points(panels[-1], board.X, board.y, 4)
    return Scene([panels])


def primal_and_dual() -> Scene:
    X, y = np.array([[1.0, 0], [-1, 0]]), np.array([1.0, -1])
    model, t = svmref.fit(X, y, C=math.inf), np.linspace(0, 2, 41)
    lower = np.array([[s, dual.dual_objective(s * model.alpha, y, X @ X.T)] for s in t])
    upper = np.array([[s, primal.hard_objective(s * model.w)] for s in t[20:]])
    x_axis = Axis.of("feasible choices, as multiples of the optimal one", 0, 2, 0.5)
    panel = Panel(x_axis, Axis.of("objective", -0.1, 1.6, 0.5), width=320, height=240)
    panel.add(
        Line(lower, "best", 2.4),
        Line(upper, "yours", 2.4),
        Line([lower[30], upper[10]], "ink", 1.4, dashed=True),
        Dots([upper[0]]),
        Text(lower[8], "A", "best", (-8, 10)),
        Text(upper[13], "B", "yours", (-11, 6)),
        Text(upper[0], "P", shift=(-5, 14)),
        Text((lower[30] + upper[10]) / 2, "d", shift=(10, 0)),
    )
    return Scene([[panel]])


def staircase() -> Scene:
    m, shares = np.array([1, 2.2, -0.5, 2, 0.5]), np.array([0.45, 0, 1, 0.6, 1])
    panel = bias_widget.staircase(m, shares, None)
    panel.height = 220
    plane.add_labels(panel, np.column_stack([m, shares]), "ABDEF")  # C is the penalty here
    return Scene([[panel]])


def bias_bounds() -> Scene:
    X, y, C = np.array([[1.0], [-3], [-0.5], [2.5]]), np.array([1.0, -1, -1, 1]), 0.4
    alpha = svmref.fit(X, y, C=C).alpha
    r = bias.margin_biases(alpha, y, X @ X.T)
    y_axis = Axis("point", 3.6, -0.6, list(enumerate("ABDE")))
    panel = Panel(
        Axis.of("values of b that the point allows", -1.2, 1.2, 0.2), y_axis, "", 340, 150
    )
    panel.x.ticks = panel.x.ticks[::2]
    for row, is_lower_bound in enumerate((y > 0) == (alpha < C / 2)):
        end = 1.2 if is_lower_bound else -1.2
        plane.add_arrow(panel, [r[row], row], [end, row], plane.class_colour(y[row]))
        panel.add(Text([r[row], row], f"{r[row]:.1f}".replace("-", "−"), shift=(0, 13)))
    plane.add_points(panel, np.column_stack([r, np.arange(4)]), y)
    return Scene([[panel]])


def rings_lifted() -> Scene:
    X, y = datasets.rings(24, noise=0.08)
    flat = plane.plane(reach=(2.6, 2.6), height=170)
    plane.add_points(flat, X, y, 4)
    heights = np.sum(X**2, axis=1) / 5
    space = lifted_panel(
        X / 2.6, y, heights, lambda floor: np.full(len(floor), 0.5), 24, "z", size=(230, 190)
    )
    return Scene([[flat, space]])


def two_gammas() -> Scene:
    (X, y), panels = datasets.moons(30, seed=3, noise=0.2), []
    for letter, gamma in (("A", 0.3), ("B", 20)):
        panels.append(plane.plane(letter, (2.5, 2), height=160))
        model = svmref.fit(X, y, C=10, kernel=RBF(gamma))
        add_curved_boundary(panels[-1], model.decision_function, margins=False)
        plane.add_points(panels[-1], X, y, 3.5)
    return Scene([panels])


def smo_box() -> Scene:
    alpha, y, K = np.array([0.3, 0.6, 0.3]), np.array([1.0, -1, 1]), np.eye(3)
    panel = box_panel(alpha, y, 1.0, 0, 1, size=250, room=0.3)
    for axis, label in ((panel.x, "αᵢ"), (panel.y, "αⱼ")):
        axis.label, axis.ticks = label, [(0, "0"), (1, "C")]
    top = unclipped_optimum(alpha, y, K, 0, 1)
    points = np.array([[0.3, 0.6], [top - 0.3, top], [0, 0.3], [0.7, 1], [top - 0.3, 1]])
    plane.add_points(panel, points, None)
    shifts = [(9, -10), (12, -5), (-11, 6), (-8, 11), (4, -13)]
    panel.add(
        *(Text(at, name, shift=s) for at, name, s in zip(points, "STABD", shifts, strict=True))
    )
    return Scene([[panel]])


SCENES: dict[str, Callable[[], Scene]] = {
    "hyperplane.png": hyperplane,
    "band.png": band,
    "slack-regions.png": slack_regions,
    "losses.png": losses,
    "two-penalties.png": two_penalties,
    "primal-and-dual.png": primal_and_dual,
    "staircase.png": staircase,
    "bias-bounds.png": bias_bounds,
    "rings-lifted.png": rings_lifted,
    "two-gammas.png": two_gammas,
    "smo-box.png": smo_box,
}
