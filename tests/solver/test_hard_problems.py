"""Small problems on which the usual solvers hang or go wrong, with answers to 250 digits."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import svmref

CASES = json.loads(Path(__file__).with_name("hard_problems.json").read_text("utf-8"))["cases"]


def having(status):
    chosen = [case for case in CASES if case["expected"]["status"] == status]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["name"])


def fit(case):
    settings = dict(case["kernel"])
    kind = {"linear": svmref.Linear, "poly": svmref.Polynomial, "rbf": svmref.RBF}
    kernel = kind[settings.pop("type")](**settings)
    return svmref.fit(case["X"], case["y"], case["C"] or math.inf, kernel, case["loss"])


@having("optimal")
def test_the_optimum_is_found(case):
    model, expected = fit(case), case["expected"]

    assert abs(model.objective / expected["objective"] - 1) <= model.gap <= 1e-9
    assert model.bias_interval == pytest.approx(expected["bias_interval"], rel=1e-9, abs=1e-7)
    scores = model.decision_function(case["X"])
    assert scores == pytest.approx(expected["decision_values"], rel=1e-7, abs=1e-7)
    if case["kernel"]["type"] == "linear":
        assert model.w == pytest.approx(expected["w"], abs=1e-9 * max(1, *np.abs(expected["w"])))
    if expected["alpha_unique"]:
        alpha = np.array(expected["alpha"])
        assert model.alpha == pytest.approx(alpha, rel=1e-6, abs=0)
        if case["loss"] == "hinge":
            assert np.array_equal(model.alpha == model.C, alpha == model.C)


@having("not_separable")
def test_overlap_is_witnessed(case):
    with pytest.raises(svmref.NotSeparableError) as raised:
        fit(case)

    witness, X, y = raised.value.witness, np.array(case["X"]), np.array(case["y"])
    assert witness.min() >= 0
    assert [witness[y > 0].sum(), witness[y < 0].sum()] == pytest.approx([1, 1], abs=1e-14)
    assert (witness * y) @ X == pytest.approx(0, abs=1e-13)
