import math
from itertools import pairwise

import numpy as np
import pytest

import svmref
from svmref.dual import dual_objective
from svmref.solvers import smo


@pytest.mark.parametrize(
    ("alpha", "y", "ends"),
    [
        ([0.5, 1.0], [1, 1], (0, 1.5)),
        ([1.5, 1.0], [-1, -1], (0.5, 2)),
        ([0.5, 1.25], [1, -1], (0.75, 2)),
        ([1.5, 0.25], [-1, 1], (0, 0.75)),
    ],
)
def test_segment_ends_by_hand(alpha, y, ends):
    assert smo.segment_ends(np.array(alpha), np.array(y), 2.0, 0, 1) == ends


@pytest.mark.parametrize("seed", range(20))
def test_a_step_beats_every_point_of_its_segment(seed):
    random = np.random.RandomState(seed)
    X, y = svmref.datasets.overlap(6, seed)
    K, alpha, (i, j) = X @ X.T, random.uniform(0, 2, 6), random.choice(6, 2, replace=False)
    direction = np.zeros(6)
    direction[[i, j]] = y[i], -y[j]
    on_line = alpha + np.linspace(-2, 2, 401)[:, None] * direction
    rivals = on_line[(on_line.min(axis=1) >= 0) & (on_line.max(axis=1) <= 2)]

    new = smo.smo_step(alpha, y, K, 2.0, i, j)

    assert new.min() >= 0 and new.max() <= 2 and new @ y == pytest.approx(alpha @ y)
    assert dual_objective(new, y, K) >= max(dual_objective(a, y, K) for a in rivals) - 1e-12


@pytest.mark.parametrize("kernel", [svmref.Linear(), svmref.RBF(0.7)])
@pytest.mark.parametrize("seed", range(4))
def test_smo_climbs_to_the_optimum_even_with_contradictory_points(kernel, seed):
    X, y = svmref.datasets.overlap(24, seed)
    X[1] = X[0]
    steps = []

    alpha = smo.smo(y, kernel(X, X), 1.5, tolerance=1e-8, callback=steps.append)

    assert steps[-1].objective == pytest.approx(svmref.fit(X, y, 1.5, kernel).objective, rel=1e-8)
    assert steps[-1].gap <= 1e-8 < steps[-2].gap and np.array_equal(steps[-1].alpha, alpha)
    for earlier, later in pairwise(steps):
        assert later.objective >= earlier.objective - 1e-12
        assert set(np.flatnonzero(later.alpha != later.before)) <= {later.i, later.j}


def test_smo_stops_at_its_step_limit_and_refuses_the_hard_margin():
    X, y = svmref.datasets.overlap()
    steps = []
    smo.smo(y, X @ X.T, 1e9, max_steps=7, callback=steps.append)
    assert [step.number for step in steps] == [1, 2, 3, 4, 5, 6, 7]
    with pytest.raises(ValueError, match="finite C"):
        smo.smo(y, X @ X.T, math.inf)
