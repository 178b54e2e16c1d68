"""Model-labelled answers, written from the exercises alone."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import svmref
from svmref.solvers.smo import relative_gap, select_pair, smo_step

# Each template is right with its defaults, and each entry of WRONG changes one thing.


def kinds(alpha, C, zero=lambda a, C: a < 1e-6 * C, bounded=lambda a, C: a > C - 1e-6 * C):
    at_zero, at_c = zero(alpha, C), bounded(alpha, C)
    return at_zero, ~at_zero & ~at_c, at_c


fixed_cut_off = partial(kinds, zero=lambda a, C: a < 1e-6, bounded=lambda a, C: a > C - 1e-6)
numpy_isclose = partial(kinds, zero=lambda a, C: np.isclose(a, 0), bounded=np.isclose)
largest_is_bounded = partial(kinds, bounded=lambda a, C: a > a.max() * (1 - 1e-6))


def violations(alpha, y, K, b, C, sort=kinds, on_margin=np.abs):
    zero, _, bounded = sort(alpha, C)
    short = 1 - y * (K @ (alpha * y) + b)
    return np.where(zero, short.clip(0), np.where(bounded, (-short).clip(0), on_margin(short)))


def midpoint(r, y, zero, bounded):
    below = np.where(y > 0, zero, bounded)
    return (r[below].max() + r[~below].min()) / 2


def bias(alpha, y, K, C, sort=kinds, otherwise=midpoint):
    zero, free, bounded = sort(alpha, C)
    r = y - K @ (alpha * y)
    return r[free].mean() if free.any() else otherwise(r, y, zero, bounded)


def features(X, root=2**0.5, linear=lambda x: x, constant=1.0):
    a, b = X.T
    return np.c_[a * a, b * b, root * a * b, root * linear(X), np.full(len(X), constant)]


def features_of_the_batch(X):
    values, vectors = np.linalg.eigh((X @ X.T + 1) ** 2)
    return vectors * np.sqrt(values.clip(0))


def hard_margin(M, y, ceiling=np.inf):
    return svmref.fit(M, y, C=ceiling, kernel="precomputed").alpha


def squared_biases(alpha, y, K, C):
    return y * (1 - alpha / C) - K @ (alpha * y)


def ends(alpha, y, C, i, j, agree=lambda p, q: p == q, floor=lambda v: max(0, v)):
    if agree(y[i], y[j]):
        return max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    return floor(alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])


def step(alpha, y, K, C, i, j, clip=np.clip, curvature=None, least_move=0.0):
    E = K @ (alpha * y) - y
    eta = curvature or K[i, i] + K[j, j] - 2 * K[i, j]
    top = alpha[j] + y[j] * (E[i] - E[j]) / eta
    move = clip(top, *ends(alpha, y, C, i, j)) - alpha[j]
    new = np.array(alpha, dtype=float)
    if abs(move) >= least_move:
        new[j] += move
        new[i] -= y[i] * y[j] * move
    return new


def fit(y, K, C, gap=1e-6, steps=20_000, least_move=0.0):
    alpha = np.zeros(len(y))
    for _ in range(steps):
        if relative_gap(alpha, y, K, C) <= gap:
            break
        old, alpha = alpha, smo_step(alpha.copy(), y, K, C, *select_pair(alpha, y, K, C))
        if abs(alpha - old).max() < least_move:
            break
    return alpha


def scale(A, B, mean=lambda A, B: A.mean(0), std=lambda A, B: A.std(0)):
    return (A - mean(A, B)) / std(A, B), (B - mean(A, B)) / std(A, B)


leaky_mean = partial(scale, mean=lambda A, B: np.vstack([A, B]).mean(0))
leaky_std = partial(scale, std=lambda A, B: np.vstack([A, B]).std(0))
sample_std = partial(scale, std=lambda A, B: A.std(0, ddof=1))


def tune(A, y, B, y_val, Cs, gammas, scale=scale, loss=lambda m: (1 - m).clip(0), order=list):
    Z, V = scale(A, B)
    models = [[SVC(C=C, gamma=gamma).fit(Z, y) for gamma in gammas] for C in order(Cs)]
    return [[loss(y_val * svc.decision_function(V)).mean() for svc in row] for row in models]


def scatter(values, where, N, dtype=float):
    alpha = np.zeros(N, dtype)
    alpha[where] = values[0]
    return alpha


def match(A, y, B, C, gamma, scale=scale, bias=bias, gap=1e-6):
    Z, T = scale(A, B)
    K = np.exp(-gamma * cdist(Z, Z) ** 2)
    alpha = fit(y, K, C, gap)
    return np.exp(-gamma * cdist(T, Z) ** 2) @ (alpha * y) + bias(alpha, y, K, C)


WRONG = {
    "sort_multipliers": [
        lambda *args: numpy_isclose(*args),
        lambda *args: largest_is_bounded(*args),
        lambda *args: kinds(*args, zero=lambda a, C: a < 2e-3 * C),
        lambda *args: kinds(*args, zero=lambda a, C: a < 1e-6 * max(C, 1)),
    ],
    "kkt_violations": [
        lambda *args: violations(*args, sort=fixed_cut_off),
        lambda *args: violations(*args, sort=numpy_isclose),
        lambda *args: violations(*args, sort=largest_is_bounded),
        lambda *args: violations(*args, on_margin=lambda short: short.clip(0)),
    ],
    "recover_bias": [
        lambda *args: bias(*args, otherwise=lambda r, y, zero, bounded: np.median(r)),
        lambda alpha, y, K, C: np.median(y - K @ (alpha * y)),
        lambda *args: bias(*args, otherwise=lambda r, y, z, u: midpoint(r[u], y[u], z[u], u[u])),
        lambda *args: bias(*args, otherwise=lambda r, y, z, u: r[u & (y < 0)].max()),
        lambda *args: bias(*args, sort=numpy_isclose),
    ],
    "quadratic_features": [
        features_of_the_batch,
        lambda X: features(X, root=1.41),
        lambda X: features(X, linear=np.abs),
        lambda X: features(X, constant=2**0.5),
    ],
    "polynomial_kernel": [
        lambda U, V, degree, c: abs(U @ V.T + c) ** degree,
        lambda U, V, degree, c: (U @ V.T + (c or 1)) ** degree,
        lambda U, V, degree, c: (U @ V.T + int(c)) ** degree,
        lambda U, V, degree, c: (U @ V.T / U.shape[1] + c) ** degree,
    ],
    "rbf_kernel": [
        lambda U, V, gamma: np.exp(-gamma * (U[:, None] - V).sum(2) ** 2),
        lambda U, V, gamma: np.exp(-gamma * ((U[:, None] - V) ** 2).mean(2)),
        lambda U, V, gamma: np.exp(-gamma * cdist(U[:, :2], V[:, :2]) ** 2),
        lambda U, V, gamma: np.exp(-((gamma * cdist(U, V)) ** 2)),
    ],
    "kernel_scores": [
        lambda alpha, y, K, b: K @ (alpha * y * (alpha > 0.1)) + b,
        lambda alpha, y, K, b: K @ ((alpha > 0) * y) + b,
        lambda alpha, y, K, b: (K + b) @ (alpha * y),
        lambda alpha, y, K, b: (K * alpha * y).mean(1) + b,
    ],
    "fit_squared_slack": [
        lambda y, K, C: hard_margin(K + np.eye(len(y)) / C, y, ceiling=100),
        lambda y, K, C: hard_margin(K + 2 * np.eye(len(y)) / C, y),
        lambda y, K, C: hard_margin(K + np.diag(np.diag(K)) / C, y),
    ],
    "squared_slack_bias": [
        lambda a, y, K, C: np.median(squared_biases(a, y, K, C)),
        lambda a, y, K, C: squared_biases(a, y, K, C)[a > 1e-6].mean(),
        lambda a, y, K, C: squared_biases(a, y, K, C)[a > 0].mean(),
        lambda a, y, K, C: (y * (1 - a / C).clip(0) - K @ (a * y))[a > 1e-6 * C].mean(),
    ],
    "segment_ends": [
        lambda *args: ends(*args, agree=lambda p, q: p + q == 2),
        lambda *args: ends(*args, floor=abs),
        lambda *args: ends(*args, floor=lambda v: v),
        lambda alpha, y, C, i, j: ends(alpha, y, C, 0, 1),
    ],
    "smo_step": [
        lambda *args: step(*args, least_move=1e-3),
        lambda *args: step(*args, least_move=1e-5),
        lambda *args: step(*args, curvature=2),
        lambda *args: step(*args, clip=lambda top, low, high: max(top, low)),
        lambda *args: step(*args, clip=lambda top, low, high: min(top, high)),
    ],
    "smo_fit": [
        lambda *args: fit(*args, gap=1e-3),
        lambda *args: fit(*args, steps=100),
        lambda *args: fit(*args, least_move=1e-4),
        lambda *args: fit(*args).round(3),
    ],
    "standardise": [
        lambda *args: leaky_mean(*args),
        lambda *args: leaky_std(*args),
        lambda *args: sample_std(*args),
        lambda *args: scale(*args, std=lambda A, B: A.std(0) + 1e-3),
    ],
    "tune": [
        lambda *args: tune(*args, order=sorted),
        lambda *args: tune(*args, scale=leaky_std),
        lambda *args: tune(*args, scale=sample_std),
        lambda *args: tune(*args, loss=lambda m: 1 - m),
    ],
    "read_dual_coef": [
        lambda coef, support, N: scatter(abs(coef), np.sort(support), N),
        lambda coef, support, N: scatter(abs(coef), support, N, int),
        lambda coef, support, N: scatter(abs(coef), support, max(support) + 1),
        lambda coef, support, N: scatter(coef.clip(0), support, N),
    ],
    "match_svc": [
        lambda *args: match(*args, bias=partial(bias, otherwise=lambda *_: np.nan)),
        lambda *args: match(*args, bias=lambda a, y, K, C: (y - K @ (a * y))[a > 1e-8].mean()),
        lambda *args: match(*args, scale=sample_std),
        lambda *args: match(*args, gap=0.1),
    ],
}
