"""The textbook modules, against hand-worked values and the laws that tie them together."""

import math

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import pairwise

import svmref
from svmref import bias, datasets, dual, kernels, kkt, margins, primal

# The line 3x + 4y − 5 = 0, whose normal has length 5.
W, B = np.array([3.0, 4.0]), -5.0
X = np.array([[3.0, 4.0], [0.0, 0.0], [1.0, 0.625], [1.0, 1.0]])
Y = np.array([1.0, -1.0, 1.0, -1.0])


def line(*xs):
    points = np.array(xs, dtype=float)[:, None]
    return points, points @ points.T


def feasible_multipliers(random, y, C):
    alpha = random.uniform(0, C, len(y))
    totals = alpha[y > 0].sum(), alpha[y < 0].sum()
    return alpha * min(totals) / np.where(y > 0, *totals)


def test_geometry_by_hand():
    assert margins.scores(X, W, B) == approx([20, -5, 0.5, 2])
    assert margins.predictions(np.array([-0.1, 0.0, 3.0])).tolist() == [-1, 1, 1]
    assert margins.distances(X, W, B) == approx([4, 1, 0.1, 0.4])
    assert margins.closest_points(X[:2], W, B) == approx(np.array([[0.6, 0.8], [0.6, 0.8]]))
    assert margins.functional_margins(X, Y, W, B) == approx([20, 5, 0.5, -2])
    assert margins.geometric_margins(X, Y, 7 * W, 7 * B) == approx([4, 1, 0.1, -0.4])
    assert margins.geometric_margin(X, Y, W, B) == approx(-0.4)
    assert margins.band_width(W) == approx(0.4)


def test_only_a_separator_has_a_canonical_scaling():
    assert margins.separates(X[:3], Y[:3], W, B) and not margins.separates(X, Y, W, B)
    w, b = margins.canonical_scaling(X[:3], Y[:3], W, B)
    assert (*w, b) == approx((6, 8, -10))
    with pytest.raises(ValueError, match="separates"):
        margins.canonical_scaling(X, Y, W, B)


def test_objectives_by_hand():
    assert primal.slacks(X, Y, W, B) == approx([0, 0, 0.5, 3])
    assert primal.hinge_loss(margins.scores(X, W, B), Y) == approx([0, 0, 0.5, 3])
    assert primal.hard_objective(W) == 12.5
    assert primal.primal_objective(X, Y, W, B, 4) == approx(12.5 + 4 * 3.5)
    assert primal.squared_slack_objective(X, Y, W, B, 4) == approx(12.5 + 2 * 9.25)


def test_each_slack_has_its_region():
    regions = [primal.slack_region(xi) for xi in (0, 0.5, 1, 1.5, 2, 2.5)]
    assert regions == list(primal.SlackRegion)
    with pytest.raises(ValueError, match="0 or more"):
        primal.slack_region(-1)


def test_the_subgradient_is_the_slope_away_from_kinks():
    points, y = datasets.overlap(15)
    at = np.array([0.4, -0.7, 0.3])

    def value(v):
        return primal.primal_objective(points, y, v[:2], v[2], 2.5)

    slopes = [(value(at + step) - value(at - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
    dw, db = primal.subgradient(points, y, at[:2], at[2], 2.5)
    assert [*dw, db] == approx(slopes, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_each_dual_is_its_lagrangian_minimised_and_lies_below_the_primal(seed):
    random, C = np.random.RandomState(seed), 0.7
    points, y = datasets.overlap(9, seed)
    K, alpha = kernels.gram_matrix(points), feasible_multipliers(random, y, C)
    w, b, xi = dual.weights(alpha, points, y), random.normal(), random.uniform(size=9)
    g, squared = dual.dual_objective(alpha, y, K), dual.squared_slack_dual_objective(alpha, y, K, C)

    assert dual.hard_lagrangian(points, y, w, b, alpha) == approx(g)
    assert dual.soft_lagrangian(points, y, w, b, xi, alpha, C - alpha, C) == approx(g)
    best_xi = dual.slacks_from_multipliers(alpha, C)
    assert dual.squared_slack_lagrangian(points, y, w, b, best_xi, alpha, C) == approx(squared)
    assert squared == approx(dual.dual_objective(alpha, y, K + np.eye(9) / C))
    assert dual.kernel_scores(alpha, y, K[:4], b) == approx(margins.scores(points[:4], w, b))
    assert kkt.duality_gap(alpha, y, K, b, C) == approx(
        primal.primal_objective(points, y, w, b, C) - g
    )
    other = random.normal(size=2)
    assert g <= primal.primal_objective(points, y, other, b, C)
    assert squared <= primal.squared_slack_objective(points, y, other, b, C)


def test_the_cut_off_follows_C():
    alpha = np.array([1e-16, 4e-7, 1e-6 - 1e-16, 0.0])
    assert [part.tolist() for part in dual.sort_multipliers(alpha, 1e-6)] == [[0, 3], [1], [2]]
    assert dual.support_vectors(alpha).tolist() == [1, 2]
    assert [part.tolist() for part in dual.sort_multipliers(alpha, math.inf)] == [
        [0, 3],
        [1, 2],
        [],
    ]


def test_kernels_match_scikit_learn():
    U, V = np.random.RandomState(0).normal(size=(2, 5, 3))
    V = V[:4]
    assert svmref.Linear()(U, V) == approx(pairwise.linear_kernel(U, V))
    assert svmref.Polynomial(3, 2.0, 0.4)(U, V) == approx(
        pairwise.polynomial_kernel(U, V, degree=3, gamma=0.4, coef0=2.0)
    )
    assert svmref.RBF(0.3)(U + 1e7, V + 1e7) == approx(pairwise.rbf_kernel(U, V, 0.3))


@pytest.mark.parametrize(("width", "degree", "c"), [(1, 1, 0), (2, 2, 1), (3, 4, 0.5), (4, 3, 0)])
def test_explicit_features_give_the_polynomial_kernel(width, degree, c):
    points = np.random.RandomState(0).normal(size=(6, width))
    features = kernels.polynomial_features(points, degree, c)
    assert features.shape[1] == math.comb(width + degree, degree)
    assert features @ features.T == approx(kernels.polynomial_kernel(points, points, degree, c))


def test_quadratic_features_give_their_kernel():
    features = kernels.quadratic_features(X)
    assert features @ features.T == approx((X @ X.T + 1) ** 2)


def test_mercers_test():
    points, _ = line(0, 1)
    negative_c = kernels.polynomial_kernel(points, points, 2, -1)
    assert kernels.least_eigenvalue(negative_c) == approx((1 - math.sqrt(5)) / 2)
    assert not kernels.passes_mercer_test(1e-12 * negative_c)
    assert not kernels.passes_mercer_test(np.array([[2.0, 1.0], [0.0, 2.0]]))
    assert kernels.passes_mercer_test(kernels.gram_matrix(1e6 * datasets.moons()[0]))


def test_a_bounded_support_vector_does_not_enter_the_bias():
    points, y = datasets.overlap(30)
    model, K = svmref.fit(points, y, 2.0), points @ points.T
    assert bias.recover_bias(model.alpha, y, K, 2.0) == approx(model.b)
    assert bias.bias_interval(model.alpha, y, K, 2.0) == approx((model.b, model.b))
    assert np.mean(bias.margin_biases(model.alpha, y, K)[model.support]) != approx(
        model.b, abs=0.01
    )


def test_with_nothing_free_a_zero_multiplier_can_limit_the_bias():
    (_, K), y, alpha = line(-1, 1, 2), np.array([-1.0, 1, 1]), np.array([0.2, 0.2, 0])
    assert bias.bias_interval(alpha[:2], y[:2], K[:2, :2], 0.2) == approx((-0.6, 0.6))
    assert bias.bias_interval(alpha, y, K, 0.2) == approx((0.2, 0.6))
    assert bias.recover_bias(alpha, y, K, 0.2) == approx(0.4)
    with pytest.raises(ValueError, match="bias_interval"):
        bias.bias_from_free_vectors(alpha, y, K, 0.2)


def test_squared_slack_bias_by_hand():
    (_, K), y = line(0, 2, 9), np.array([-1.0, 1, 1])
    assert bias.squared_slack_bias(np.array([1 / 3, 1 / 3, 0]), y, K, 1.0) == approx(-2 / 3)


def test_kkt_violations_treat_each_case_differently():
    y, alpha = np.array([1.0, -1] * 3), np.array([0, 0, 1, 1, 2, 2.0])
    violations = kkt.kkt_violations(alpha, y, np.zeros((6, 6)), 3.0, 2.0)  # margins 3, −3, ...
    assert violations == approx([0, 4, 2, 4, 2, 0])


@pytest.mark.parametrize(("make", "C"), [(datasets.overlap, 2.0), (datasets.blobs, math.inf)])
def test_the_kkt_residuals_vanish_only_at_the_optimum(make, C):
    points, y = make(25)
    model, K = svmref.fit(points, y, C), points @ points.T
    alpha, w, b = model.alpha, model.w, model.b
    xi = np.where(alpha == C, primal.slacks(points, y, w, b), 0.0)

    def residuals(alpha, w):
        return [
            kkt.primal_feasibility_residual(points, y, w, b, xi),
            kkt.dual_feasibility_residual(alpha, C),
            kkt.complementary_slackness_residual(points, y, w, b, xi, alpha, C),
            kkt.stationarity_residual(points, y, w, alpha),
            kkt.duality_gap(alpha, y, K, b, C),
            kkt.kkt_violations(alpha, y, K, b, C).max(),
        ]

    assert residuals(alpha, w) == approx([0] * 6, abs=1e-10)
    assert min(residuals(alpha - 0.05, 0.8 * w)) > 0.01


@pytest.mark.parametrize("name", ["blobs", "overlap", "rings", "xor", "moons"])
def test_datasets_are_seeded_and_have_their_shape(name):
    make = getattr(datasets, name)
    points, y = make(41, seed=3)
    assert points.shape == (41, 2) and y[:3].tolist() == [1, -1, 1]
    assert np.array_equal(points, make(41, seed=3)[0])
    assert not np.array_equal(points, make(41, seed=4)[0])
    if name == "blobs":
        assert margins.band_width(svmref.fit(points, y, math.inf).w) >= 1
    else:
        with pytest.raises(svmref.NotSeparableError):
            svmref.fit(points, y, math.inf)


def test_a_huge_C_does_not_hide_the_support_vectors():
    zero, free, bounded = dual.sort_multipliers(np.array([0.5, 1e-12, 0.5]), 1e10)
    assert (list(zero), list(free), list(bounded)) == ([1], [0, 2], [])


def test_close_points_keep_their_distance_among_far_ones():
    X = np.array([[0.0, 3e8], [1.0, 3e8], [7e8, 0.1], [7e8, 0.1]])
    squares = kernels.squared_distances(X, X)
    assert squares[:2, :2].tolist() == [[0, 1], [1, 0]] and not squares[2:, 2:].any()
