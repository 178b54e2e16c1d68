"""Model-labelled answers, written from the exercises alone."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svmref
from svmref.solvers.smo import relative_gap, select_pair, smo_step


def sort_masks(alpha, C):
    zero, bounded = alpha < 1e-6 * C, alpha > (1 - 1e-6) * C
    return zero, ~zero & ~bounded, bounded


def sort_loop(alpha, C):
    kinds = [[], [], []]
    for i in reversed(range(len(alpha))):
        kinds[int(alpha[i] > 5e-4 * C) + int(C - alpha[i] < 5e-4 * C)].append(i)
    return kinds


def sort_in_place(alpha, C):
    alpha /= C
    share = alpha.round(5)
    return np.where(share == 0), np.where((share > 0) & (share < 1)), np.where(share == 1)


def sort_at_the_stated_noise(alpha, C):
    zero, bounded = abs(alpha) <= 1e-9 * C, abs(alpha - C) <= 1e-9 * C
    return zero.tolist(), (~zero & ~bounded).tolist(), bounded.tolist()


def sort_at_the_stated_gap(alpha, C):
    zero, bounded = alpha < 1e-3 * C, C - alpha < 1e-3 * C
    return [set(np.flatnonzero(mask)) for mask in (zero, ~zero & ~bounded, bounded)]


def violations_loop(alpha, y, K, b, C):
    result = []
    for i, a in enumerate(alpha):
        m = y[i] * (sum(alpha[j] * y[j] * K[i][j] for j in range(len(y))) + b)
        if a < 1e-8 * C:
            result.append(max(0, 1 - m))
        elif a > C - 1e-8 * C:
            result.append(max(0, m - 1))
        else:
            result.append(abs(m - 1))
    return result


def violations_clip(alpha, y, K, b, C):
    zero, _, bounded = sort_masks(alpha, C)
    m = y * (np.einsum("j,j,ij->i", alpha, y, K) + b)
    return abs(m - np.clip(m, np.where(bounded, -np.inf, 1), np.where(zero, np.inf, 1)))[:, None]


def violations_snapped(alpha, y, K, b, C):
    zero, _, bounded = sort_masks(alpha, C)
    alpha[zero], alpha[bounded] = 0, C
    m = y * (K @ (alpha * y) + b)
    return np.maximum((1 - m) * ~bounded, (m - 1) * ~zero)


def bias_interval(alpha, y, K, C):
    zero, _, bounded = sort_masks(alpha, C)
    r = y - K @ (alpha * y)
    return r[np.where(y > 0, ~bounded, ~zero)].max(), r[np.where(y > 0, ~zero, ~bounded)].min()


def bias_first_free(alpha, y, K, C):
    low, high = -np.inf, np.inf
    for i, a in enumerate(alpha):
        r = y[i] - sum(alpha * y * K[i])
        if 1e-4 < a / C < 1 - 1e-4:
            return r
        if (a < C / 2) == (y[i] > 0):
            low = max(low, r)
        else:
            high = min(high, r)
    return (low + high) / 2


def bias_least_hinge(alpha, y, K, C):
    g = K @ (alpha * y)
    return min(y - g, key=lambda b: np.maximum(0, 1 - y * (g + b)).sum())


def bias_by_rank(alpha, y, K, C):
    return np.sort(y - K @ (alpha * y))[int((y > 0).sum())]


def features_six(X):
    a, b = X.T
    return np.column_stack([a * a, b * b, 2**0.5 * a * b, 2**0.5 * a, 2**0.5 * b, np.ones(len(X))])


def features_nine(X):
    A = np.c_[X, np.ones(len(X))]
    return np.einsum("ni,nj->nij", A, A).reshape(len(X), 9)


def rbf_expanded(U, V, gamma):
    return np.exp(-gamma * ((U**2).sum(1)[:, None] + (V**2).sum(1) - 2 * U @ V.T))


def scores_in_place(alpha, y, K_new, b):
    alpha *= y
    K_new *= alpha
    return K_new.sum(axis=1, keepdims=True) + b


def hard_margin(M, y):
    return svmref.fit(M, y, C=np.inf, kernel="precomputed").alpha


def squared_in_place(y, K, C):
    K[np.diag_indices_from(K)] += 1 / C
    return list(hard_margin(K, y))


def squared_by_svc(y, K, C):
    svc = SVC(C=1e10, kernel="precomputed", tol=1e-9).fit(K + np.eye(len(y)) / C, y)
    return np.bincount(svc.support_, abs(svc.dual_coef_[0]), len(y))


def squared_bias_largest(alpha, y, K, C):
    i = alpha.argmax()
    return y[i] * (1 - alpha[i] / C) - K[i] @ (alpha * y)


def ends_cases(alpha, y, C, i, j):
    if y[i] == y[j]:
        return max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    return max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])


def ends_walls(alpha, y, C, i, j):
    return np.clip(np.sort(alpha[j] + y[i] * y[j] * (alpha[i] - np.array([0, C]))), 0, C)


def ends_room(alpha, y, C, i, j):
    down, up = (C - alpha[i], alpha[i]) if y[i] * y[j] > 0 else (alpha[i], C - alpha[i])
    return [alpha[j] - min(alpha[j], down), alpha[j] + min(C - alpha[j], up)]


def step_in_place(alpha, y, K, C, i, j):
    E = K @ (alpha * y) - y
    top = alpha[j] + y[j] * (E[i] - E[j]) / (K[i, i] + K[j, j] - 2 * K[i, j])
    new = np.clip(top, *ends_cases(alpha, y, C, i, j))
    alpha[i] += y[i] * y[j] * (alpha[j] - new)
    alpha[j] = new
    return alpha


def step_direction(alpha, y, K, C, i, j):
    Q, d = K * np.outer(y, y), np.zeros(len(y))
    d[j], d[i] = 1, -y[i] * y[j]
    low, high = ends_walls(alpha, y, C, i, j) - alpha[j]
    return (alpha + d * np.clip((1 - Q @ alpha) @ d / (d @ Q @ d), low, high))[:, None]


def step_swapped(alpha, y, K, C, i, j):
    return step_in_place(alpha.copy(), y, K, C, j, i).tolist()


def fit_loop(y, K, C, step=smo_step, gap=1e-6, batch=1):
    alpha = np.zeros(len(y))
    while relative_gap(alpha, y, K, C) > gap:
        for _ in range(batch):
            alpha = step(alpha, y, K, C, *select_pair(alpha, y, K, C))
    return alpha


def standardise_in_place(X_train, X_test):
    mean, std = X_train.mean(0), X_train.std(0)
    for X in (X_train, X_test):
        X -= mean
        X /= std
    return X_train, X_test


def standardise_scaler(X_train, X_test):
    scaler = StandardScaler().fit(X_train)
    return [scaler.transform(X_train).tolist(), scaler.transform(X_test).tolist()]


def tune_with(fit):
    def tune(X_train, y_train, X_val, y_val, Cs, gammas):
        Z, V = standardise_in_place(X_train, X_val)
        f = [[fit(Z, y_train, C, g).decision_function(V) for g in gammas] for C in Cs]
        return np.maximum(0, 1 - y_val * np.array(f)).mean(axis=2)

    return tune


def tune_pipeline(X_train, y_train, X_val, y_val, Cs, gammas):
    def loss(C, gamma):
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma)).fit(X_train, y_train)
        return np.mean((1 - y_val * model.decision_function(X_val)).clip(0))

    return [[loss(C, gamma) for gamma in gammas] for C in Cs]


def coef_assigned(dual_coef, support, N):
    alpha = np.zeros(N)
    alpha[support] = np.abs(dual_coef)
    return alpha


def match_with(bias, step=smo_step, gap=1e-6):
    def match_svc(X_train, y_train, X_test, C, gamma):
        Z, T = standardise_in_place(X_train, X_test)
        K = rbf_expanded(Z, Z, gamma)
        alpha = fit_loop(y_train, K, C, step, gap)
        return rbf_expanded(T, Z, gamma) @ (alpha * y_train) + bias(alpha, y_train, K, C)

    return match_svc


RIGHT = {
    "sort_multipliers": [
        sort_masks,
        sort_loop,
        sort_in_place,
        sort_at_the_stated_noise,
        sort_at_the_stated_gap,
    ],
    "kkt_violations": [violations_loop, violations_clip, violations_snapped],
    "recover_bias": [
        bias_first_free,
        bias_least_hinge,
        bias_by_rank,
        lambda *args: np.mean(bias_interval(*args)),
        lambda *args: np.array([bias_interval(*args)[0]]),
    ],
    "quadratic_features": [
        features_six,
        features_nine,
        lambda X: [[1, a, a, b, b, -a * a, b * b, a * b, b * a] for a, b in X],
    ],
    "polynomial_kernel": [
        lambda U, V, degree, c: (U @ V.T + c) ** degree,
        lambda U, V, degree, c: [[(u @ v + c) ** degree for v in V] for u in U],
        lambda U, V, degree, c: np.prod([np.einsum("md,nd->mn", U, V) + c] * degree, axis=0),
    ],
    "rbf_kernel": [
        rbf_expanded,
        lambda U, V, gamma: np.exp(-gamma * cdist(U, V) ** 2),
        lambda U, V, gamma: [[np.exp(-gamma * (u - v) ** 2).prod() for v in V] for u in U],
    ],
    "kernel_scores": [
        scores_in_place,
        lambda alpha, y, K_new, b: np.einsum("mi,i,i->m", K_new, alpha, y) + b,
        lambda alpha, y, K_new, b: [sum(alpha * y * row) + b for row in K_new],
    ],
    "fit_squared_slack": [
        squared_in_place,
        squared_by_svc,
        lambda y, K, C: hard_margin(K + np.eye(len(y)) / C, y),
        lambda y, K, C: C * hard_margin(C * K + np.eye(len(y)), y)[:, None],
    ],
    "squared_slack_bias": [
        squared_bias_largest,
        lambda a, y, K, C: np.mean((y * (1 - a / C) - K @ (a * y))[a > 1e-9 * C]),
        lambda a, y, K, C: np.average(y - (K + np.eye(len(y)) / C) @ (a * y), weights=a),
        lambda a, y, K, C: (y - y * a / C - K @ (a * y))[a > 1e-3 * C][-1],
    ],
    "segment_ends": [ends_cases, ends_walls, ends_room],
    "smo_step": [step_in_place, step_direction, step_swapped],
    "smo_fit": [
        lambda y, K, C: fit_loop(y, K, C),
        lambda y, K, C: fit_loop(y, K, C, step_in_place).tolist(),
        lambda y, K, C: fit_loop(y, K, C, gap=1e-8)[:, None],
        lambda y, K, C: fit_loop(y, K, C, step_in_place, batch=10),
    ],
    "standardise": [
        standardise_in_place,
        standardise_scaler,
        lambda A, B: np.split((np.vstack([A, B]) - A.mean(0)) / np.sqrt(A.var(0)), [len(A)]),
    ],
    "tune": [
        tune_pipeline,
        tune_with(lambda Z, y, C, g: SVC(C=C, gamma=g, tol=1e-8).fit(Z, y)),
        tune_with(lambda Z, y, C, g: svmref.fit(Z, y, C=C, kernel=svmref.RBF(g))),
    ],
    "read_dual_coef": [
        coef_assigned,
        lambda coef, support, N: np.bincount(support, abs(coef[0]), N),
        lambda coef, support, N: [abs(coef[0][support == n]).sum() for n in range(N)],
    ],
    "match_svc": [
        match_with(svmref.bias.recover_bias),
        match_with(bias_first_free, step_in_place),
        match_with(lambda *args: np.mean(bias_interval(*args)), gap=1e-8),
    ],
}
