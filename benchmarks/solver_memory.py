"""Peak memory and CPU time of large fits, each in a process of its own (Linux and macOS).

    python benchmarks/solver_memory.py [--with-svc]

The peak is that of the whole process, and covers the fit and a prediction for every point.
--with-svc adds scikit-learn's SVC on the kernel problems. On the linear one it needs too long.
Exits with 1 if a fit of ours passes 2 GB.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from solver_speed import contenders, two_gaussians
from threadpoolctl import threadpool_limits

SETTINGS = [
    (100_000, 30, "linear", 1),
    (20_000, 2, "rbf", 1),
    (20_000, 2, "rbf", 100),
    (20_000, 30, "rbf", 1),
    (20_000, 30, "rbf", 100),
]


def measure(n, width, name, C, which):
    X, y = two_gaussians(n, width)
    with threadpool_limits(1):
        start = time.process_time()
        model = contenders(name, X, y, C)[which]()
        fitted = time.process_time()
        model.predict(X)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
    return fitted - start, time.process_time() - fitted, megabytes, getattr(model, "gap", None)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--with-svc", action="store_true")
    with_svc = parser.parse_args().with_svc

    print("| N | D | kernel | C | solver | fit s | predict s | peak MB | gap |")
    print("|--:|--:|---|--:|---|--:|--:|--:|--:|")
    too_large = False
    for n, width, name, C in SETTINGS:
        solvers = ["svmref", "SVC"] if with_svc and name != "linear" else ["svmref"]
        for which, solver in enumerate(solvers):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                fit, predict, peak, gap = pool.submit(measure, n, width, name, C, which).result()
            too_large |= solver == "svmref" and peak > 2000
            print(
                f"| {n} | {width} | {name} | {C} | {solver} | {fit:.2f} | {predict:.2f} "
                f"| {peak:.0f} | {'' if gap is None else format(gap, '.0e')} |",
                flush=True,
            )
    return int(too_large)


if __name__ == "__main__":
    sys.exit(main())
