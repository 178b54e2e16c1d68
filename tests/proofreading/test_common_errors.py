"""Recomputes the counterexamples of docs/common-errors.md, and runs its example."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import svmref
from svmref.cli import main
from svmref.dual import dual_objective, squared_norm, weights
from svmref.kernels import passes_mercer_test, polynomial_kernel
from svmref.margins import functional_margins
from svmref.primal import slacks, soft_objective

PAGE = (Path(__file__).parents[2] / "docs" / "common-errors.md").read_text(encoding="utf-8")
X, y = np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0])
K = X @ X.T
GRID = np.linspace(0, 2, 201)


def page_says(words, *numbers):
    rounded = (f"{round(float(number), 9) + 0:g}".replace("-", "−") for number in numbers)
    assert words.format(*rounded) in PAGE


def column(*values):
    return np.array(values, dtype=float)[:, None]


def test_the_example_prints_what_the_page_shows(tmp_path, monkeypatch, capsys):
    notes, printed = re.findall(r"```(?:markdown|text)\n(.*?)```", PAGE, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    Path("notes.md").write_text(notes, encoding="utf-8")
    assert main(["verify", "notes.md"]) == 1
    assert capsys.readouterr().out == printed


def test_unsquared_norm():
    best = min(GRID, key=lambda w: w / 2 + 0.1 * slacks(X, y, np.array([w]), 0).sum())
    w = svmref.fit(X, y, C=0.1).w[0]
    page_says("the solution is w = {}, but the unsquared norm gives w = {} |", w, best)


def test_margin_of_zero():
    assert (functional_margins(X, y, np.zeros(1), 0) >= 0).all()
    page_says("costs nothing; the solution is w = {} |", svmref.fit(X, y, C=math.inf).w[0])


def test_constraint_without_slack():
    data = column(0, 1, 2), [1, -1, 1]
    with pytest.raises(svmref.NotSeparableError):
        svmref.fit(*data, C=math.inf)
    page_says("with it the least cost is {} |", svmref.fit(*data, C=1).objective)


def test_negative_slack():
    w = np.array([2.0])
    xi = 1 - functional_margins(X, y, w, 0)
    numbers = *xi, soft_objective(w, xi, 1), svmref.fit(X, y, C=1).objective
    page_says("ξ = ({}, {}) costs {}, below the true least cost {} |", *numbers)


def test_a_point_paired_with_itself():
    alpha, own = np.ones(2), np.diag(K)[:, None] * np.ones(2)
    numbers = squared_norm(alpha, y, K), squared_norm(alpha, y, own)
    page_says("the double sum is {}, but the miswritten one is {} |", *numbers)


def test_lost_half():
    model = svmref.fit(X, y, C=math.inf)
    alpha = np.full(2, max(GRID, key=lambda a: 2 * a - squared_norm(np.full(2, a), y, K)))
    numbers = *model.alpha, *model.w, *alpha, *weights(alpha, X, y)
    page_says("α = ({}, {}), w = {}; without the half, α = ({}, {}), w = {} |", *numbers)


def test_lost_balance():
    points = column(0, 1)
    score = dual_objective(np.array([5.0, 0.0]), y, points @ points.T)
    least = svmref.fit(points, y, C=math.inf).objective
    page_says("scores {}, above the primal's least cost {} |", score, least)


def test_no_box_with_squared_slack():
    model = svmref.fit(np.zeros((10, 1)), [1] * 9 + [-1], C=1, loss="squared")
    page_says("the negative one has α = {} |", model.alpha[-1])


def test_changed_coefficient():
    page_says("w = {} with C/2, and {} with C", *(svmref.fit(X, y, C=C).w[0] for C in (0.1, 0.2)))


def test_the_pair_with_both_multipliers_at_the_bound():
    model = svmref.fit(X, y, C=0.1)
    assert list(model.predict(X)) == list(y)
    assert list(model.alpha) == [0.1, 0.1]
    for xi in slacks(X, y, model.w, model.b):
        page_says("both have ξ = {} |", xi)
    page_says("every b from {} to {} is optimal", *model.bias_interval)


def test_slackness_without_brackets():
    model = svmref.fit(X, y, C=1)
    alpha, m = model.alpha[0], functional_margins(X, y, model.w, model.b)[0]
    xi = slacks(X, y, model.w, model.b)[0]
    page_says("α = {}, m = {}, ξ = {}, so the first is {} |", alpha, m, xi, alpha * m - 1 + xi)


def test_margin_point_without_a_multiplier():
    points = np.array([[-1.0, 0], [1, 0], [1, 2]])
    model = svmref.fit(points, [-1, 1, 1], C=math.inf)
    page_says(
        "the last has m = {} and α = {} |", model.decision_function(points)[2], model.alpha[2]
    )


@pytest.mark.parametrize("alpha", [(0.5, 0.5, 0), (0.5, 0, 0.5)])
def test_two_optimal_multipliers(alpha):
    points, labels = column(-1, 1, 1), np.array([-1.0, 1, 1])
    score = dual_objective(np.array(alpha), labels, points @ points.T)
    assert score == approx(svmref.fit(points, labels, C=math.inf).objective)
    page_says("both score {} |", score)


def test_linear_weights_with_a_kernel():
    model = svmref.fit(X, y, C=math.inf, kernel=svmref.Polynomial(degree=2, coef0=1.0))
    numbers = model.decision_function([[2.0]])[0], 2 * weights(model.alpha, X, y)[0] + model.b
    page_says("the score at x = 2 is {}, but that w gives {} |", *numbers)


def test_negative_offset():
    gram = polynomial_kernel(column(0, 1), column(0, 1), 2, -1)
    assert not passes_mercer_test(gram)
    page_says("rows ({}, {}) and ({}, {}), and determinant {} |", *gram.flat, np.linalg.det(gram))
