import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import svmref

X, Y = [[0, 1], [1, 3], [4, 0], [5, 2]], [-1, -1, 1, 1]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"X": [[0, 1], [1, math.nan], [4, 0], [5, 2]]}, r"NaN at \[1, 1\]"),
        ({"X": [[0, 1], [1, 3], [-math.inf, 0], [5, 2]]}, "infinity"),
        ({"X": [[0, 1], [1], [4, 0], [5, 2]]}, "ragged"),
        ({"X": [0, 1, 4, 5]}, r"reshape\(-1, 1\)"),
        ({"X": [[], [], [], []]}, "no columns"),
        ({"X": np.zeros((0, 2)), "y": []}, "empty"),
        ({"X": [["a", "b"]] * 4}, "real numbers"),
        ({"X": [], "y": []}, "empty"),
        ({"X": None}, "real numbers"),
        ({"X": pd.DataFrame(X).astype(str)}, "real numbers"),
        ({"X": np.array([[np.complex128(1j)]] * 4, dtype=object)}, "real numbers"),
        ({"y": [-1, -1, 1, 1.0000001]}, "holds -1, 1, 1.0000001"),
        ({"C": 10**400}, "too large"),
        ({"kernel": lambda U, V: [[1], [1, 2]]}, "ragged"),
        ({"X": np.ones((4, 4)) * 10**6 - np.eye(4), "kernel": "precomputed"}, "not positive"),
        ({"X": np.array(X) + 1j}, "real numbers"),
        ({"X": csr_array(X)}, "toarray"),
        ({"X": np.ma.masked_equal(X, 3)}, "masked"),
        ({"X": pd.DataFrame({"a": [1, None, 2, 3], "b": Y}, dtype="Int64")}, "missing|NaN"),
        ({"y": Y[:3]}, "needs 4 labels"),
        ({"y": [1, 1, 1, 1]}, "one class"),
        ({"y": [0, 0, 1, 1]}, r"2 \* y - 1"),
        ({"y": [False, False, True, True]}, r"2 \* y - 1"),
        ({"y": [1, 2, 3, 3]}, "holds 1, 2, 3"),
        ({"y": ["cat", "cat", "dog", "dog"]}, "np.where"),
        ({"y": [-1, math.nan, 1, 1]}, "NaN"),
        *[({"C": C}, "C must be") for C in (0, -1, math.nan, -math.inf, None, "1")],
        ({"loss": "l2"}, "loss must be"),
        *[({"kernel": kernel}, "kernel must be") for kernel in ("rbf", svmref.RBF, None)],
        ({"kernel": "precomputed"}, "square"),
        ({"kernel": lambda U, V: np.sum(U * V)}, "shape"),
        ({"kernel": lambda U, V: U @ V.T * math.nan}, "NaN"),
        ({"kernel": lambda U, V: np.tanh(0.1 * U @ V.T - 1)}, "not positive semidefinite"),
        ({"kernel": lambda U, V: np.triu(U @ V.T)}, "not symmetric"),
        ({"X": 1e-12 * (np.eye(4) - 0.26), "kernel": "precomputed"}, "not positive semidefinite"),
        ({"X": np.ones((30_002, 1)), "y": [1, -1] * 15_001, "kernel": svmref.RBF()}, "30,000"),
        ({"X": np.ones((7_002, 1)), "y": [1, -1] * 3_501, "kernel": np.inner}, "7,000"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        svmref.fit(**{"X": X, "y": Y} | changes)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        *[(svmref.RBF, "gamma", value) for value in (0, -1, math.nan, math.inf, 10**400, "scale")],
        *[(svmref.Polynomial, "degree", value) for value in (0, -2, 1.5, True)],
        (svmref.Polynomial, "coef0", -1),
        (svmref.Polynomial, "gamma", 0),
    ],
)
def test_a_bad_kernel_parameter_is_named(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value})


@pytest.mark.parametrize(("points", "cause"), [([[1, 2, 3]], "2 columns"), ([1, 2], "reshape")])
def test_new_points_must_have_the_right_shape(points, cause):
    with pytest.raises(ValueError, match=cause):
        svmref.fit(X, Y).predict(points)


def test_a_score_that_overflows_is_not_passed_off_as_a_label():
    with pytest.raises(ValueError, match=r"Row 1 .* overflows"):
        svmref.fit(X, Y, kernel=svmref.Polynomial(3)).predict([[0, 0], [1e200, -1e200]])


@pytest.mark.parametrize(
    "given",
    [
        (np.array(X, dtype=np.uint8), np.array(Y, dtype=np.int8), np.int64(2)),
        (np.asfortranarray(X, dtype=np.float32), np.array(Y)[:, None], np.float32(2)),
        (pd.DataFrame(X, index=[9, 3, 5, 1]), pd.Series(Y), Fraction(2)),
        (tuple(map(tuple, X)), pd.DataFrame({"label": Y}), 2),
    ],
)
def test_ordinary_containers_just_work(given):
    model = svmref.fit(*given)
    assert np.array_equal(model.alpha, svmref.fit(X, Y, 2.0).alpha)
    assert model.predict(given[0]).tolist() == Y
    assert model.predict(np.empty((0, 2))).shape == (0,)


def test_inputs_are_neither_changed_nor_kept():
    def vandal(U, V):
        values = U @ V.T
        U[:], V[:] = 0, 0
        return values

    points, y = np.array(X, dtype=float), np.array(Y, dtype=float)
    model = svmref.fit(points, y, kernel=vandal)
    assert points.tolist() == X and y.tolist() == Y
    points[:], y[:] = 7, 7
    assert model.predict(X).tolist() == model.predict(X).tolist() == Y
