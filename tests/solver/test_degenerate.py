from fractions import Fraction

import numpy as np
import pytest

import svmref
from tests.solver.degenerate import draw, exact_answer


@pytest.mark.parametrize("seed", [*range(200), 426, 782, 1249, 1663, 1800, 1816, 1998, 2553])
def test_fit_agrees_with_exact_arithmetic(seed):
    X, y, C, kernel, loss = problem = draw(seed)
    exact = exact_answer(*problem)
    if exact is None:
        with pytest.raises(svmref.NotSeparableError) as raised:
            svmref.fit(*problem)
        signed, K = raised.value.witness * y, kernel(X, X)
        assert raised.value.witness.min() >= 0
        assert [signed[y > 0].sum(), signed[y < 0].sum()] == pytest.approx([1, -1])
        assert signed @ K @ signed <= 1e-14 * K.max()
        return

    model = svmref.fit(*problem)
    assert abs(Fraction(model.objective) / exact.objective - 1) <= model.gap <= 1e-9
    assert model.bias_interval == pytest.approx(exact.bias_interval, rel=1e-6, abs=1e-6)
    assert model.decision_function(X) == pytest.approx(exact.scores, rel=1e-6, abs=1e-6)
    assert model.alpha.min() >= 0 and abs(model.alpha @ y) <= 1e-12 * model.alpha.sum()
    if isinstance(kernel, svmref.Linear):
        spans = np.ptp(X, axis=0)  # a weight counts by how much it can move a score
        assert np.abs(model.w - exact.w) @ spans <= 1e-6 * np.abs(exact.w) @ spans + 1e-20
    margins = y * exact.scores
    assert np.all(model.alpha[margins > 1 + 1e-6] == 0)
    if loss == "hinge":
        assert model.alpha.max() <= C
        assert np.all(model.alpha[margins < 1 - 1e-6] == C)
