"""The model-labelled answers of formulas.json. Each one's NumPy field tests the reader."""

import json
from pathlib import Path

import numpy as np
import pytest

from svmref.checking.outcome import State
from svmref.symbolic.comparing import compare
from svmref.symbolic.reading.reader import read_formula
from tests.symbolic.course import TASKS
from tests.symbolic.values import value_at

DATA = json.loads(Path(__file__).with_name("formulas.json").read_text(encoding="utf-8"))
CASES = DATA["cases"]


def named(case):
    return f"{case['task']}: {case['note']}"


@pytest.mark.parametrize("case", CASES, ids=named)
def test_right_answers_pass_and_wrong_ones_have_their_mistake_named(case):
    outcome = TASKS[case["task"]].judge(case["latex"])
    assert outcome.state is (State.RIGHT if case["right"] else State.WRONG), outcome.message
    assert (outcome.mistake is None) == case["right"]


@pytest.mark.parametrize("name", DATA["conventions"]["tasks"])
def test_each_task_has_the_stated_reference(name):
    stated = DATA["conventions"]["tasks"][name]["reference"]
    assert compare(stated, TASKS[name].reference, TASKS[name].setting).proved


def features(point):
    return np.concatenate([np.tanh(point), [point @ point]])


@pytest.mark.parametrize("case", [case for case in CASES if "numpy" in case], ids=named)
def test_the_reader_agrees_with_numpy(case):
    rng = np.random.default_rng(0)
    setting = TASKS[case["task"]].setting
    formula = read_formula(case["latex"], setting)
    for N, D in [(3, 2), (5, 2 if setting.sizes else 3)]:
        X, (w, x, u, v) = rng.normal(size=(N, D)), rng.normal(size=(4, D))
        a, xi, y = rng.random(N), rng.random(N), rng.choice([-1.0, 1.0], N)
        shared = {"X": X, "w": w, "x": x, "xi": xi, "y": y, "b": rng.normal(), "C": 1.7}
        numpy_names = shared | {"np": np, "a": a, "N": N, "I": range(N), "r2": 2**0.5}
        numpy_names |= {"nrm": np.linalg.norm, "k": lambda p, q: features(p) @ features(q)}
        numpy_names |= {"u1": u[0], "u2": u[1], "v1": v[0], "v2": v[1]}
        numbers = shared | {"alpha": a, "u": u, "v": v}
        if setting.kernel == "general":
            del numbers["w"]
            numbers |= {"phi(X)": [features(row) for row in X], "phi(x)": features(x)}
        expected = eval(case["numpy"], numpy_names)
        assert value_at(formula, numbers, setting) == pytest.approx(expected)
