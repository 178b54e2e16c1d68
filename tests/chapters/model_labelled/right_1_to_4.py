"""Model-labelled answers, written from the exercises alone."""

import math

import numpy as np
from numpy.linalg import norm


def scores_by_loop(X, w, b):
    return [sum(a * c for a, c in zip(x, w, strict=True)) + b for x in X]


def scores_in_place(X, w, b):
    X *= w
    return X.sum(axis=1) + b


def distances_in_place(X, w, b):
    length = norm(w)
    w /= length
    return abs(X @ w + b / length)


def distances_to_feet(X, w, b):
    feet = X - np.outer(X @ w + b, w) / (w @ w)
    return norm(X - feet, axis=1)


def margin_by_loop(X, y, w, b):
    least = math.inf
    for x, label in zip(X, y, strict=True):
        least = min(least, label * (x @ w + b) / math.hypot(*w))
    return least


def canonical_in_place(X, y, w, b):
    least = min(y * (X @ w + b))
    w /= least
    b /= least
    return w, b


def canonical_as_lists(X, y, w, b):
    least = abs(X @ w + b).min()
    return [[v / least for v in w], float(b / least)]


def canonical_by_distance(X, y, w, b):
    length = norm(w)
    margin = np.min(y * (X @ w + b) / length)
    return (w / length / margin)[:, None], np.array([b / length / margin])


def qp_by_loop(X, y):
    n, d = X.shape
    P = [[int(i == j < d) for j in range(d + 1)] for i in range(d + 1)]
    G = [[-y[i] * v for v in [*X[i], 1]] for i in range(n)]
    return P, [0] * (d + 1), G, [-1] * n


def qp_with_columns(X, y):
    n, d = X.shape
    G = -np.diag(y) @ np.c_[X, np.ones(n)]
    return np.diag([1.0] * d + [0.0]), np.zeros((d + 1, 1)), G, -np.ones((n, 1))


def qp_in_place(X, y):
    n, d = X.shape
    X *= -y[:, None]
    return [np.pad(np.eye(d), (0, 1)), np.zeros(d + 1), np.c_[X, -y], np.full(n, -1)]


def qp_positives_first(X, y):
    n, d = X.shape
    A = np.c_[X, np.ones(n)]
    G = np.vstack([-A[y > 0], A[y < 0]])
    return np.pad(np.eye(d), (0, 1)), np.zeros(d + 1), G, -np.ones(n)


def slacks_in_place(X, y, w, b):
    y *= X @ w + b
    y[y > 1] = 1
    return 1 - y


def objective_by_loop(X, y, w, b, C):
    total = sum(v * v for v in w) / 2
    for x, label in zip(X, y, strict=True):
        total += C * max(0, 1 - label * (x @ w + b))
    return total


def subgradient_in_place(X, y, w, b, C):
    short = y * (X @ w + b) < 1
    w -= C * y[short] @ X[short]
    return w, -C * y[short].sum()


def subgradient_by_loop(X, y, w, b, C):
    dw, db = list(w), 0
    for x, label in zip(X, y, strict=True):
        if label * (x @ w + b) <= 1:
            dw = [g - C * label * v for g, v in zip(dw, x, strict=True)]
            db -= C * label
    return dw, db


def subgradient_halfway(X, y, w, b, C):
    pull = C * y * np.heaviside(1 - y * (X @ w + b), 0.5)
    return (w - pull @ X)[:, None], -pull.sum()


def subgradient_by_class(X, y, w, b, C):
    f = X @ w + b
    pull = C * y * np.where(f >= 0, y * f <= 1, y * f < 1)
    return w - pull @ X, -pull.sum()


def subgradient_with_tolerance(X, y, w, b, C):
    pull = C * y * (1 - y * (X @ w + b) > 1e-12)
    return w - pull @ X, -pull.sum()


def weights_in_place(alpha, X, y):
    alpha *= y
    return X.T.dot(alpha)


def dual_by_loop(alpha, y, K):
    total = sum(alpha)
    for i, j in np.ndindex(K.shape):
        total -= alpha[i] * alpha[j] * y[i] * y[j] * K[i][j] / 2
    return total


def dual_in_place(alpha, y, K):
    K *= np.outer(y, y)
    return alpha.sum() - alpha[None] @ K @ alpha[:, None] / 2


RIGHT = {
    "scores": [
        scores_by_loop,
        scores_in_place,
        lambda X, w, b: np.einsum("nd,d->n", X, w) + b,
        lambda X, w, b: X @ w[:, None] + b,
        lambda X, w, b: np.c_[X, np.ones(len(X))] @ np.append(w, b),
    ],
    "distances": [
        distances_in_place,
        distances_to_feet,
        lambda X, w, b: [abs(x @ w + b) / math.hypot(*w) for x in X],
        lambda X, w, b: np.sqrt((X @ w + b) ** 2 / (w @ w)),
        lambda X, w, b: abs(X @ w + b) / (norm(w) + 1e-12),
    ],
    "geometric_margin": [
        margin_by_loop,
        lambda X, y, w, b: np.min(y * (X @ w + b)) / norm(w),
        lambda X, y, w, b: np.sort(y * (X @ w + b) / norm(w))[:1],
        lambda X, y, w, b: min(np.where(np.sign(X @ w + b) == y, 1, -1) * abs(X @ w + b)) / norm(w),
    ],
    "canonical_scaling": [canonical_in_place, canonical_as_lists, canonical_by_distance],
    "primal_qp": [qp_by_loop, qp_with_columns, qp_in_place, qp_positives_first],
    "on_margin": [
        lambda X, y, w, b: np.isclose(y * (X @ w + b), 1),
        lambda X, y, w, b: np.where(y * (X @ w + b) < 1.005),
        lambda X, y, w, b: np.argwhere(abs(abs(X @ w + b) - 1) < 1e-6),
        lambda X, y, w, b: {i for i in range(len(y)) if round(y[i] * (X[i] @ w + b), 3) == 1},
        lambda X, y, w, b: np.flatnonzero(abs(y * (X @ w + b) - 1) <= 1e-9)[::-1],
        lambda X, y, w, b: y * (X @ w + b) < 1.01,
        lambda X, y, w, b: [math.isclose(v, 1) for v in y * (X @ w + b)],
        lambda X, y, w, b: np.isclose(X @ w + b, y).astype(int),
    ],
    "slacks": [
        slacks_in_place,
        lambda X, y, w, b: [max(0, 1 - t * (x @ w + b)) for x, t in zip(X, y, strict=True)],
        lambda X, y, w, b: (1 - y * (X @ w + b)).clip(0)[:, None],
        lambda X, y, w, b: np.where(y * (X @ w + b) < 1, abs(y - X @ w - b), 0),
    ],
    "primal_objective": [
        objective_by_loop,
        lambda X, y, w, b, C: norm(w) ** 2 / 2 + C * norm(np.maximum(0, 1 - y * (X @ w + b)), 1),
        lambda X, y, w, b, C: w[None] @ w / 2 + C * len(y) * (1 - y * (X @ w + b)).clip(0).mean(),
    ],
    "subgradient": [
        subgradient_in_place,
        subgradient_by_loop,
        subgradient_halfway,
        subgradient_by_class,
        subgradient_with_tolerance,
    ],
    "weights": [
        weights_in_place,
        lambda alpha, X, y: np.einsum("i,i,ij->j", alpha, y, X),
        lambda alpha, X, y: list(sum(a * t * x for a, t, x in zip(alpha, y, X, strict=True))),
        lambda alpha, X, y: X.T @ (alpha * y)[:, None],
        lambda alpha, X, y: (alpha * y)[alpha > 0] @ X[alpha > 0],
    ],
    "dual_objective": [
        dual_by_loop,
        dual_in_place,
        lambda alpha, y, K: sum(alpha) - np.einsum("i,j,i,j,ij", alpha, alpha, y, y, K) / 2,
    ],
}
