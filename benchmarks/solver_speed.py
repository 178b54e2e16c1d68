"""CPU time of svmref.fit, certificate included, beside scikit-learn's default SVC.

    python benchmarks/solver_speed.py [--points 50 200] [--features 2] [--kernels rbf]

Both run in this process with one BLAS thread. Each is timed as the best of up to 20 fits, taken
in turn; a fit that has used two seconds in all is not repeated. Exits with 1 if a target is missed.
"""

import argparse
import math
import statistics
import sys
import time
from functools import partial
from itertools import product

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import svmref

SHAPES = [*product((50, 200, 1000), (2, 30, 784)), (5000, 2), (5000, 30)]
KERNELS = ("linear", "cubic", "rbf")


def two_gaussians(n, width, seed=0):
    """Unit Gaussians whose means are 2.6 apart."""
    y = np.resize([1.0, -1.0], n)
    noise = np.random.RandomState(seed).normal(size=(n, width))
    return noise + y[:, None] * 1.3 / math.sqrt(width), y


def contenders(name, X, y, C):
    gamma = 1 / (X.shape[1] * X.var())
    kernel, settings = {
        "linear": (svmref.Linear(), {"kernel": "linear"}),
        "cubic": (svmref.Polynomial(3, 1.0, gamma), {"kernel": "poly", "degree": 3, "coef0": 1}),
        "rbf": (svmref.RBF(gamma), {"kernel": "rbf"}),
    }[name]
    ours = partial(svmref.fit, X, y, C, kernel)
    return ours, lambda: SVC(C=C, gamma=gamma, **settings).fit(X, y)


def best_times(*runs):
    times = [[] for _ in runs]
    for _ in range(20):
        for run, taken in zip(runs, times, strict=True):
            if sum(taken) < 2 and (len(taken) < 3 or sum(taken) < 0.2):
                start = time.process_time()
                run()
                taken.append(time.process_time() - start)
    return [max(min(taken), 1e-6) for taken in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, nargs="+", default=[50, 200, 1000, 5000])
    parser.add_argument("--features", type=int, nargs="+", default=[2, 30, 784])
    parser.add_argument("--kernels", nargs="+", choices=KERNELS, default=KERNELS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    ratios, gaps = [], []
    print("| N | D | kernel | C | svmref ms | SVC ms | speed-up | gap |")
    print("|--:|--:|---|--:|--:|--:|--:|--:|")
    for (n, width), name, C in product(SHAPES, options.kernels, (1, 100)):
        if n in options.points and width in options.features:
            fit_ours, fit_theirs = contenders(name, *two_gaussians(n, width, options.seed), C)
            gaps.append(fit_ours().gap)
            ours, theirs = best_times(fit_ours, fit_theirs)
            ratios.append(theirs / ours)
            print(
                f"| {n} | {width} | {name} | {C} | {ours * 1e3:.2f} | {theirs * 1e3:.2f} "
                f"| {ratios[-1]:.2f} | {gaps[-1]:.0e} |",
                flush=True,
            )
    if not ratios:
        parser.error("no setting of the grid has these sizes")
    mean = statistics.geometric_mean(ratios)
    print(
        f"\n{len(ratios)} settings: geometric mean {mean:.2f}, least {min(ratios):.2f}, "
        f"slower in {sum(ratio < 1 for ratio in ratios)}, greatest gap {max(gaps):.0e}"
    )
    return int(mean < 2 or min(ratios) < 1 / 3 or max(gaps) > 1e-9)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
