"""Small problems solved in NumPy, on which definitions and cited theorems are tried.

An example maps each symbol to its value. The values come from the textbook modules, from SMO
and from brute force, and never from the LaTeX that they test.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from svmref import bias, dual, kernels, margins, primal
from svmref.arrays import Labels, Matrix, Vector
from svmref.solvers import smo

Example = dict[str, Any]

_OVERLAPPING = np.array([[2, 1], [1, 2.5], [-1, 0.5], [4, 3], [0, -1], [-1.5, 0], [1.5, 0.5]])
_LABELS = np.array([1.0, 1, 1, 1, -1, -1, -1])
_APART = _OVERLAPPING + np.outer(_LABELS, [0.25, 1.0])
_NEVER_REACHED = 100.0  # a box that stands in for none at all


def _described(X: Matrix, y: Labels, Phi: Matrix, w: Vector, b: float, **more: Any) -> Example:
    """A classifier on the features Phi, with all that follows from it."""
    K, alpha, C = kernels.gram_matrix(Phi), more["alpha"], more["C"]
    scores = margins.scores(Phi, w, b)
    return {
        **{"X": X, "y": y, "phi(X)": Phi, "K": K, "w": w, "b": b, "E": scores - y},
        "m": margins.functional_margins(Phi, y, w, b),
        "rho": margins.geometric_margin(Phi, y, w, b),
        "xi": primal.slacks(Phi, y, w, b),
        "ell": primal.hinge_loss(scores, y),
        "r": bias.margin_biases(alpha, y, K),
        "P": primal.primal_objective(Phi, y, w, b, C),
        "g": dual.dual_objective(alpha, y, K),
        **more,
    }


def _solved(X: Matrix, C: float, Phi: Matrix | None = None, steps: int = 10_000) -> Example:
    Phi, y = X if Phi is None else Phi, _LABELS
    K = kernels.gram_matrix(Phi)
    alpha = smo.smo(y, K, C, tolerance=1e-10, max_steps=steps)
    w, b = dual.weights(alpha, Phi, y), bias.recover_bias(alpha, y, K, C)
    found = _described(X, y, Phi, w, b, alpha=alpha, C=C)
    return found | {"optimum": found["g"], "primal optimum": found["P"]}


def _with_kernel() -> Example:
    X, x = _OVERLAPPING / 2, np.array([[0.5, -1.0]])
    found = _solved(X, 2.0, kernels.quadratic_features(X))
    K_new = kernels.polynomial_kernel(x, X, 2, 1.0)
    return found | {
        "K": kernels.polynomial_kernel(X, X, 2, 1.0),
        "phi(x)": kernels.quadratic_features(x)[0],
        "score": dual.kernel_scores(found["alpha"], _LABELS, K_new, found["b"]),
    }


def _squared(X: Matrix = _OVERLAPPING, y: Labels = _LABELS, C: float = 0.75) -> Example:
    K = kernels.gram_matrix(X)
    ridged = K + np.eye(len(y)) / C
    alpha = smo.smo(y, ridged, _NEVER_REACHED, tolerance=1e-10)
    w, b = dual.weights(alpha, X, y), bias.squared_slack_bias(alpha, y, K, C)
    return _described(X, y, X, w, b, alpha=alpha, C=C) | {
        "trained on": ridged,
        "optimum": dual.squared_slack_dual_objective(alpha, y, K, C),
        "primal optimum": primal.squared_slack_objective(X, y, w, b, C),
    }


def _two_points() -> Example:
    X = _OVERLAPPING[[0, 5]]
    found = _squared(X, np.array([1.0, -1.0]))
    return found | {"u": X[0], "v": X[1], "t": found["alpha"][0]}


def _slope(function: Callable[[Vector], float], at: Vector) -> Vector:
    """Central differences, which are exact for a quadratic."""
    steps = 1e-4 * np.eye(len(at))
    return np.array([(function(at + step) - function(at - step)) / 2e-4 for step in steps])


def _arbitrary() -> Example:
    X, y, w, b, C = _OVERLAPPING, _LABELS, np.array([0.6, 0.35]), -0.4, 1.7
    alpha, xi, mu = np.random.default_rng(0).uniform(0.2, 1.5, (3, len(y)))
    x = np.array([[-1.5, 0.75]])
    z, distance = margins.closest_points(x, w, b)[0], margins.distances(x, w, b)[0]
    u, v = margins.closest_points(X[:1], w, b - 1), margins.closest_points(X[1:2], w, b + 1)
    hard = dual.hard_lagrangian(X, y, w, b, alpha)
    squared = dual.squared_slack_lagrangian(X, y, w, b, xi, alpha, C)
    slope = _slope(lambda at: primal.primal_objective(X, y, at[:-1], at[-1], C), np.append(w, b))
    return _described(X, y, X, w, b, alpha=alpha, C=C, xi=xi, mu=mu) | {
        **{"x": x[0], "z": z, "u": u[0], "v": v[0], "t": 0.3, "c": 0.5, "d": 3, "gamma": 0.2},
        **{"d/dw": slope[:-1], "d/db": slope[-1]},
        "score": margins.scores(x, w, b),
        "hat y": margins.predictions(margins.scores(x, w, b))[0],
        "epsilon": np.min(margins.functional_margins(X, y, w, b)),
        "distance": distance,
        "half squared distance": distance**2 / 2,
        "distances": margins.distances(X, w, b),
        "band width": margins.band_width(w),
        "soft objective": primal.soft_objective(w, xi, C),
        "hard Lagrangian": hard,
        "soft Lagrangian": dual.soft_lagrangian(X, y, w, b, xi, alpha, mu, C),
        "squared Lagrangian": squared,
        "slack terms": squared - hard,
        "polynomial kernel": kernels.polynomial_kernel(u, v, 3, 0.5),
        "RBF kernel": kernels.rbf_kernel(u, v, 0.2),
    }


def _on_the_boundary() -> Example:
    found = example("arbitrary")
    return found | {"x": found["z"]}


def _off_the_boundary() -> Example:
    found = example("arbitrary")
    x, z, t = found["x"], found["u"], found["t"]  # u scores 1
    return found | {"z": z, "L": kernels.squared_distances(x[None], z[None])[0, 0] / 2 + t}


def _general_not_optimal() -> Example:
    """The soft-margin Lagrangian, as if the slacks were required to be 0."""
    found = example("arbitrary")
    return found | {
        **{"F": found["soft objective"], "g": 1 - found["m"] - found["xi"]},
        **{"h": -found["xi"], "nu": found["mu"], "L": found["soft Lagrangian"]},
    }


def _general() -> Example:
    """The hard-margin dual as a minimisation over z. Its multipliers are mᵢ − 1 and b."""
    hard = example("hard")
    z, y, K = hard["alpha"], hard["y"], hard["K"]
    alpha, nu = hard["m"] - 1, np.eye(len(y))[0] * hard["b"]

    def lagrangian(z: Vector) -> float:
        return -dual.dual_objective(z, y, K) - float(alpha @ z) + float(hard["b"] * (z @ y))

    at_optimum = {"alpha": alpha, "nu": nu, "d/dz": _slope(lagrangian, z), "optimum": -hard["P"]}
    return hard | _general_functions(z) | at_optimum


def _general_functions(z: Vector) -> Example:
    y, K = example("hard")["y"], example("hard")["K"]
    first = np.eye(len(y))[0]  # there is one equality; the rest are 0 = 0
    return {"z": z, "F": -dual.dual_objective(z, y, K), "g": -z, "h": first * (z @ y)}


def _not_convex() -> Example:
    """Minimise −z over z in {0, 1} subject to z ≤ ½: max-min is −½, and min-max is 0."""
    z, alpha = np.array([[0.0], [1.0]]), np.linspace(0, 4, 9)
    table = -z + alpha * (z - 0.5)
    return example("arbitrary") | {"g": table.min(axis=0).max(), "P": table.max(axis=1).min()}


def _rbf() -> Example:
    """β is the direction in which the quadratic form is least, and φ is Mercer's."""
    K = kernels.rbf_kernel(_OVERLAPPING, _OVERLAPPING, 0.2)
    values, vectors = np.linalg.eigh(K)
    features = vectors * np.sqrt(np.maximum(values, 0))
    return example("arbitrary") | {"K": K, "beta": vectors[:, 0], "phi(X)": features}


def _pair(label: float, alpha_i: float, alpha_j: float) -> Example:
    """A move in the pair (1, 2). The ends of its segment are found by trying a grid."""
    X, y, C, t = _OVERLAPPING, np.array([-1, -label, 1, 1, 1, -1, -1]), 2.0, 0.125
    alpha = np.array([alpha_i, alpha_j, 0.5, 0.25, 0.75, 1.0, 0.0])
    found = _described(X, y, X, dual.weights(alpha, X, y), 0.3, alpha=alpha, C=C)
    along = np.array([-label, 1, 0, 0, 0, 0, 0])
    moves = alpha + np.outer(np.arange(-16, 17) / 8, along)
    allowed = moves[np.all((moves >= 0) & (moves <= C), axis=1), 1]
    return found | {
        **{"t": t, "alpha_new": alpha + t * along, "L": allowed.min(), "H": allowed.max()},
        "eta": kernels.squared_distances(X[:1], X[1:2])[0, 0],
        "G": dual.dual_objective(alpha + t * along, y, found["K"]) - found["g"],
    }


_EXAMPLES: dict[str, Callable[[], Example]] = {
    "arbitrary": _arbitrary,
    "on the boundary": _on_the_boundary,
    "off the boundary": _off_the_boundary,
    "hard": partial(_solved, _APART, _NEVER_REACHED),
    "soft": partial(_solved, _OVERLAPPING, 0.75),
    "nothing free": partial(_solved, _OVERLAPPING, 0.02),
    "unfinished": partial(_solved, _OVERLAPPING, 0.75, steps=1),
    "kernel": _with_kernel,
    "squared": _squared,
    "two points": _two_points,
    "general": _general,
    "general, not optimal": _general_not_optimal,
    "not convex": _not_convex,
    "RBF": _rbf,
    "equal labels": partial(_pair, 1, 1.5, 1.25),
    "equal labels, low": partial(_pair, 1, 0.5, 0.75),
    "different labels": partial(_pair, -1, 0.5, 1.25),
    "different labels, low": partial(_pair, -1, 1.5, 0.75),
}


@cache
def example(name: str) -> Example:
    return _EXAMPLES[name]()


def moved(name: str, variables: Example) -> Example:
    """The example with other values of a problem's variables. Margins are left to be worked out."""
    following = _general_functions(variables["z"]) if name == "general" else {}
    kept = {symbol: value for symbol, value in example(name).items() if symbol not in ("m", "E")}
    return kept | variables | following
