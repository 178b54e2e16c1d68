"""Model-labelled answers, written from the exercises alone."""

import numpy as np
from numpy.linalg import norm


def margins(X, y, w, b):
    return y * (X @ w + b)


def hinge(X, y, w, b):
    return np.maximum(0, 1 - margins(X, y, w, b))


def qp(X, y, **slips):
    """The right matrices, but for those given."""
    n, d = X.shape
    right = {
        "P": np.diag([1.0] * d + [0.0]),
        "q": np.zeros(d + 1),
        "G": -y[:, None] * np.c_[X, np.ones(n)],
        "h": -np.ones(n),
    }
    return tuple((right | slips).values())


WRONG = {
    "scores": [
        lambda X, w, b: (X * w + b).sum(1),
        lambda X, w, b: X[:, 0] * w[0] + X[:, 1] * w[1] + b,
        lambda X, w, b: (X @ w + b).astype(int),
        lambda X, w, b: np.round(X @ w + b, 2),
    ],
    "distances": [
        lambda X, w, b: abs(X @ w + b) / norm(np.append(w, b)),
        lambda X, w, b: abs(X @ w / norm(w) + b),
        lambda X, w, b: abs(X @ w + b) / np.hypot(w[0], w[1]),
        lambda X, w, b: abs(X @ w + b) / max(1, norm(w)),
        lambda X, w, b: abs(X @ w + b) / (norm(w) + 1e-3),
    ],
    "geometric_margin": [
        lambda X, y, w, b: min(y * (X @ w + b), key=abs) / norm(w),
        lambda X, y, w, b: min(abs(X @ w + b)) / norm(w) * np.sign(min(y * (X @ w + b))),
        lambda X, y, w, b: np.min(y[:, None] * (X @ w + b)) / norm(w),
        lambda X, y, w, b: min(1, *(y * (X @ w + b) / norm(w))),
        lambda X, y, w, b: min((y * (X @ w + b))[1:]) / norm(w),
        lambda X, y, w, b: min(m for m in y * (X @ w + b) if m) / norm(w),
        lambda X, y, w, b: min(y * (X @ w + b), key=lambda m: max(m, 0)) / norm(w),
    ],
    "canonical_scaling": [
        lambda X, y, w, b: (
            w / min(margins(X, y, w, b)[y > 0]),
            b / min(margins(X, y, w, b)[y > 0]),
        ),
        lambda X, y, w, b: (w / min(1, *margins(X, y, w, b)), b / min(1, *margins(X, y, w, b))),
        lambda X, y, w, b: (
            w / max(1, min(margins(X, y, w, b))),
            b / max(1, min(margins(X, y, w, b))),
        ),
        lambda X, y, w, b: (w / min(X @ w + b, key=abs), b / min(X @ w + b, key=abs)),
        lambda X, y, w, b: (w / min(margins(X, y, w, b)[:-1]), b / min(margins(X, y, w, b)[:-1])),
    ],
    "primal_qp": [
        lambda X, y: qp(X, y, P=np.eye(X.shape[1] + 1)),
        lambda X, y: qp(X, y, P=np.pad(np.ones((X.shape[1], X.shape[1])), (0, 1))),
        lambda X, y: qp(X, y, G=np.c_[-y[:, None] * X, -np.ones(len(y))]),
        lambda X, y: qp(X, y, G=np.c_[-y[:, None] * X, -y].astype(int)),
        lambda X, y: qp(X, y, h=-y),
    ],
    "on_margin": [
        lambda X, y, w, b: np.isclose(margins(X, y, w, b), 1, atol=0.011),
        lambda X, y, w, b: abs(margins(X, y, w, b) - 1) < 1e-10,
        lambda X, y, w, b: np.argsort(margins(X, y, w, b))[: X.shape[1] + 1],
        lambda X, y, w, b: margins(X, y, w, b) == min(margins(X, y, w, b)),
        lambda X, y, w, b: (margins(X, y, w, b) >= 1) & (margins(X, y, w, b) < 1 + 1e-6),
    ],
    "slacks": [
        lambda X, y, w, b: np.clip(1 - margins(X, y, w, b), 0, 2),
        lambda X, y, w, b: np.where(margins(X, y, w, b) < 0, 1 - margins(X, y, w, b), 0),
        lambda X, y, w, b: np.where(margins(X, y, w, b) < 0.99, 1 - margins(X, y, w, b), 0),
        lambda X, y, w, b: np.where(
            margins(X, y, w, b) > 0,
            np.maximum(0, 1 - margins(X, y, w, b)),
            np.where(margins(X, y, w, b) < 0, 1 - margins(X, y, w, b), 0),
        ),
        lambda X, y, w, b: np.vectorize(lambda m: max(0, 1 - m))(margins(X, y, w, b)),
    ],
    "primal_objective": [
        lambda X, y, w, b, C: (w @ w + b * b) / 2 + C * hinge(X, y, w, b).sum(),
        lambda X, y, w, b, C: w.sum() ** 2 / 2 + C * hinge(X, y, w, b).sum(),
        lambda X, y, w, b, C: w @ w / 2 + C * max(0, sum(1 - margins(X, y, w, b))),
        lambda X, y, w, b, C: w @ w / 2 + C * hinge(X, y, w, b)[margins(X, y, w, b) < 0].sum(),
        lambda X, y, w, b, C: w @ w / 2 + C * hinge(X, y, w, b)[margins(X, y, w, b) != 0].sum(),
    ],
    "subgradient": [
        lambda X, y, w, b, C: (
            w - C * (y * (margins(X, y, w, b) < 1)) @ X,
            -C * y @ (margins(X, y, w, b) <= 1),
        ),
        lambda X, y, w, b, C: (
            w - C * (y * (margins(X, y, w, b) <= 1)) @ X,
            -C * (y * (margins(X, y, w, b) < 1)).sum(),
        ),
        lambda X, y, w, b, C: (
            w - C * (y * (margins(X, y, w, b) < 0.99)) @ X,
            -C * y @ (margins(X, y, w, b) < 0.99),
        ),
        lambda X, y, w, b, C: (
            w - C * (y * (margins(X, y, w, b) < 1.001)) @ X,
            -C * y @ (margins(X, y, w, b) < 1.001),
        ),
        lambda X, y, w, b, C: (
            (
                w - C * (y * (margins(X, y, w, b) < 1)) @ X,
                -C * (y * (margins(X, y, w, b) < 1)).sum(),
            )
            if min(margins(X, y, w, b)) < 1
            else (0 * w, 0)
        ),
    ],
    "weights": [
        lambda alpha, X, y: (alpha * y) @ X / alpha.sum(),
        lambda alpha, X, y: (y * (alpha > 0)) @ X,
        lambda alpha, X, y: (alpha * y * (alpha > 0.01)) @ X,
        lambda alpha, X, y: (alpha * y)[1:] @ X[1:],
    ],
    "dual_objective": [
        lambda alpha, y, K: alpha.sum() - (alpha * y) @ np.triu(K) @ (alpha * y),
        lambda alpha, y, K: alpha.sum() - np.sum((alpha * y) * (alpha * y) * K) / 2,
        lambda alpha, y, K: np.sum(alpha - np.outer((alpha * y), (alpha * y)) * K / 2),
        lambda alpha, y, K: max(0, alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2),
        lambda alpha, y, K: alpha.sum() - alpha @ (y * y * K) @ alpha / 2,
    ],
}
