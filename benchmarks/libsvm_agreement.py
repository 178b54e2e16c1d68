"""svmref.fit beside LIBSVM (scikit-learn's SVC) on a data file in LIBSVM's format.

    python benchmarks/libsvm_agreement.py path/to/heart_scale

It uses LIBSVM's defaults: RBF with γ = 1/D, and C = 1. Exits with 1 if the two disagree.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from sklearn.datasets import load_svmlight_file
from sklearn.svm import SVC

import svmref


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="its labels must be -1 and +1")
    try:
        sparse, y = load_svmlight_file(parser.parse_args().file)
        X, kernel = sparse.toarray(), svmref.RBF(1 / sparse.shape[1])
        ours = svmref.fit(X, y, 1.0, kernel).alpha
    except (OSError, ValueError) as error:
        parser.error(str(error))
    peer = SVC(gamma=kernel.gamma).fit(X, y)
    theirs = np.zeros(len(y))
    theirs[peer.support_] = np.abs(peer.dual_coef_[0])

    print("| solver | objective | support vectors | bounded |\n|---|--:|--:|--:|")
    objectives = []
    for name, alpha in (("svmref", ours), ("LIBSVM", theirs)):
        objectives.append(svmref.dual.dual_objective(alpha, y, kernel(X, X)))
        print(f"| {name} | {objectives[-1]:.7f} | {np.sum(alpha > 0)} | {np.sum(alpha == 1)} |")
    return int(not np.isclose(*objectives, rtol=1e-5))


if __name__ == "__main__":
    sys.exit(main())
