"""Chapter 6: feature maps and kernels."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import cycle, product
from typing import Any

import numpy as np
from numpy.random import Generator

from svmref import dual, kernels
from svmref.arrays import Labels, Matrix, Vector
from svmref.chapters import formulas, pictures, samples
from svmref.checking import values
from svmref.checking.choice import ChoiceTask
from svmref.checking.code import Case, CodeTask
from svmref.checking.dice import Dice
from svmref.checking.hand import ExampleTask, Fields, HandTask
from svmref.checking.task import Mistake

# (len(U), len(V), D). Some are square, where a transpose or a wrong norm raises no error.
PAIR_SHAPES = ((2, 3, 2), (3, 3, 2), (3, 2, 4), (2, 2, 3), (4, 3, 1), (5, 4, 3), (9, 6, 5))


def _inner_products(features: Any, X: Matrix) -> Matrix:
    """Any order of the features is right, so only ΦΦᵀ is judged."""
    Phi = values.numbers(features)
    if Phi.ndim != 2 or len(Phi) != len(X):
        raise values.MisshapenError(
            f"has shape {Phi.shape}, and needs a row for each of {len(X)} points"
        )
    return Phi @ Phi.T


def _features(constant: float = 1, linear: float = 2**0.5, cross: float = 2**0.5) -> Any:
    return lambda X: np.column_stack(
        [np.full(len(X), constant), linear * X, X**2, cross * X[:, 0] * X[:, 1]]
    )


def _factorised(X: Matrix) -> Matrix:
    eigenvalues, vectors = np.linalg.eigh((X @ X.T + 1) ** 2)
    return np.asarray(vectors * np.sqrt(eigenvalues.clip(0)))


DEPENDS_ON_THE_BATCH = Mistake(
    "depends-on-the-batch",
    "Within one call the inner products are right, but not between the results of two calls. A "
    "point's features must depend on that point alone, or new points cannot be scored.",
    _factorised,
    ("quadratic-features",),
)


def _one_map_for_all(calls: Iterable[tuple[Any, Any]]) -> Mistake | None:
    batches, features = zip(*((X, values.numbers(Phi)) for (X,), Phi in calls), strict=True)
    if len({Phi.shape[1] for Phi in features}) > 1:
        return DEPENDS_ON_THE_BATCH
    X, Phi = np.vstack(batches), np.vstack(features)
    return None if values.close(Phi @ Phi.T, (X @ X.T + 1) ** 2, 0, 1e-6) else DEPENDS_ON_THE_BATCH


QUADRATIC_FEATURES = CodeTask(
    id="quadratic_features",
    title="Build the feature map",
    hints=(
        "Each term of the expansion is something made from u, times the same thing made from v.",
        "A coefficient has to be shared equally between the two factors.",
        "`np.column_stack` puts your columns side by side. Any order will do.",
    ),
    cases=lambda rng: (Case(samples.points(rng, n, 2)) for n in (3, 3, 4, 5, 7, 9)),
    solution=kernels.quadratic_features,
    view=_inner_products,
    view_name="ΦΦᵀ",
    joint_mistake=_one_map_for_all,
    off_limits=("svmref.kernels.polynomial_features",),
    picture=pictures.two_matrices,
    mistakes=(
        Mistake(
            "root-two-lost",
            "Some terms of the expansion have a coefficient of 2, and your features give them 1.",
            _features(linear=1, cross=1),
            ("quadratic-features", "poly2-expansion"),
            also=(_features(linear=1), _features(cross=1)),
        ),
        Mistake(
            "two-for-root-two",
            "You put a whole coefficient into a feature. It is in both φ(u) and φ(v), so the "
            "inner product squares it.",
            _features(linear=2, cross=2),
            ("quadratic-features",),
            also=(_features(linear=2), _features(cross=2)),
        ),
        Mistake(
            "constant-lost",
            "Every inner product is 1 too small. The expansion's constant needs a feature too.",
            _features(constant=0),
            ("quadratic-features", "poly2-expansion"),
        ),
        Mistake(
            "cross-term-lost",
            "No feature of yours mixes the two coordinates, but squaring a sum does.",
            _features(cross=0),
            ("poly2-expansion",),
        ),
        Mistake(
            "homogeneous-map",
            "This is the map of (u·v)². The + 1 inside the square brings terms of lower degree.",
            _features(constant=0, linear=0),
            ("poly2-expansion",),
        ),
        Mistake(
            "points-in-columns",
            "Your features are stacked as rows. Each point needs a row, and each feature a column.",
            lambda X: _features()(X).T,
            ("quadratic-features",),
        ),
        DEPENDS_ON_THE_BATCH,
    ),
)


def _pairs(rng: Generator) -> Iterator[tuple[Matrix, Matrix]]:
    for m, n, d in PAIR_SHAPES:
        yield samples.points(rng, m, d) / 2, samples.points(rng, n, d) / 2
    U = samples.points(rng, 4, 3) / 2
    yield U, U
    yield U, -U[::-1]  # negative inner products, which an odd degree must keep


def _reshaped(V: Matrix) -> Matrix:
    return V.reshape(V.shape[::-1])


TRANSPOSED = "Your matrix is transposed. Row m belongs to `U[m]`, and column n to `V[n]`."
RESHAPED = "`reshape` refills the table in reading order and scrambles the points. Transpose it."

POLYNOMIAL_KERNEL = CodeTask(
    id="polynomial_kernel",
    title="The polynomial kernel",
    hints=(
        "One matrix product gives the inner product of every row of `U` with every row of `V`.",
        "The rest is done to each entry on its own.",
    ),
    cases=lambda rng: (
        Case(U, V, degree, c)
        for (U, V), degree, c in zip(
            _pairs(rng), cycle((2, 3, 3, 1, 4)), cycle((2.0, 0.5, 0.0, 1.5))
        )
    ),
    solution=kernels.polynomial_kernel,
    picture=pictures.two_matrices,
    mistakes=(
        Mistake(
            "constant-ignored",
            "Your kernel does not use `c`, which sets the weight of the terms of lower degree.",
            lambda U, V, degree, c: (U @ V.T) ** degree,
            ("polynomial-kernel",),
            also=(lambda U, V, degree, c: (U @ V.T + 1) ** degree,),
        ),
        Mistake(
            "power-before-sum",
            "You raise to the power before adding `c`, and so lose the terms of middle degree.",
            lambda U, V, degree, c: (U @ V.T) ** degree + c,
            ("polynomial-kernel", "poly2-expansion"),
            also=(lambda U, V, degree, c: U @ V.T + c**degree,),
        ),
        Mistake(
            "degree-ignored",
            "Your kernel is always quadratic. Use `degree`.",
            lambda U, V, degree, c: (U @ V.T + c) ** 2,
            ("polynomial-kernel",),
        ),
        Mistake(
            "transposed",
            TRANSPOSED,
            lambda U, V, degree, c: (V @ U.T + c) ** degree,
            ("gram-matrix",),
        ),
        Mistake(
            "only-one-set",
            "You pair `U` with itself. That serves for training; prediction pairs new points "
            "with old ones.",
            lambda U, V, degree, c: (U @ U.T + c) ** degree,
            ("gram-matrix",),
        ),
        Mistake(
            "reshape-for-transpose",
            RESHAPED,
            lambda U, V, degree, c: (U @ _reshaped(V) + c) ** degree,
            ("gram-matrix",),
        ),
    ),
)


def _rbf(of_squares: Callable[..., Any]) -> Callable[..., Any]:
    """exp of a function of (the squared distances, γ)."""
    return lambda U, V, gamma: np.exp(of_squares(((U[:, None] - V) ** 2).sum(axis=2), gamma))


def _expanded(squares: Callable[..., Any]) -> Callable[..., Any]:
    """The kernel from a function of (U's squared norms, V's, U, V) for the squared distances."""
    return lambda U, V, gamma: np.exp(-gamma * squares((U**2).sum(1), (V**2).sum(1), U, V))


RBF_KERNEL = CodeTask(
    id="rbf_kernel",
    title="The RBF kernel",
    points=2,
    hints=(
        "First make the table of squared distances, with shape (len(U), len(V)).",
        "`U[:, None, :] - V[None, :, :]` holds every difference. Which axis do you sum over?",
    ),
    cases=lambda rng: (
        Case(U, V, gamma) for (U, V), gamma in zip(_pairs(rng), cycle((0.25, 1.5, 0.1, 0.2)))
    ),
    solution=kernels.rbf_kernel,
    picture=pictures.two_matrices,
    mistakes=(
        Mistake(
            "distance-not-squared",
            "Your distance is not squared. That is the Laplacian kernel, with a spike where the "
            "RBF has a dome.",
            _rbf(lambda squares, gamma: -gamma * np.sqrt(squares)),
            ("rbf-kernel",),
        ),
        Mistake(
            "gamma-as-a-width",
            "You treat γ as the width σ of a Gaussian. The two are related by γ = 1/(2σ²), so a "
            "large γ is a narrow bump.",
            _rbf(lambda squares, gamma: -squares / (2 * gamma**2)),
            ("rbf-kernel",),
            convention=True,
            also=(
                _rbf(lambda squares, gamma: -squares / gamma**2),
                _rbf(lambda squares, gamma: -squares / (2 * gamma)),
                _rbf(lambda squares, gamma: -squares / gamma),
                _rbf(lambda squares, gamma: -gamma * squares / 2),
            ),
        ),
        Mistake(
            "minus-lost",
            "Your kernel grows with distance. Points that are far apart should score nearly 0.",
            _rbf(lambda squares, gamma: gamma * squares),
            ("rbf-kernel",),
        ),
        Mistake(
            "gamma-ignored",
            "Your kernel does not use `gamma`.",
            _rbf(lambda squares, gamma: -squares),
            ("rbf-kernel",),
        ),
        Mistake(
            "squared-norms-lost",
            "You kept only the inner product from ‖u − v‖². The squared norms belong in it too.",
            _expanded(lambda u, v, U, V: -2 * U @ V.T),
            ("rbf-kernel",),
            also=(_expanded(lambda u, v, U, V: U @ V.T),),
        ),
        Mistake(
            "cross-term-wrong",
            "Check the middle term of ‖u − v‖² multiplied out: its sign and its factor.",
            _expanded(lambda u, v, U, V: u[:, None] + v - U @ V.T),
            ("rbf-kernel",),
            also=(_expanded(lambda u, v, U, V: u[:, None] + v + 2 * U @ V.T),),
        ),
        Mistake(
            "only-one-set",
            "This is right only when `U` and `V` are the same points. The rows need the norms of "
            "`U`, and the columns those of `V`.",
            _expanded(lambda u, v, U, V: u[:, None] + u - 2 * U @ V.T),
            ("gram-matrix",),
            also=(
                _expanded(lambda u, v, U, V: u + v[:, None] - 2 * U @ V.T),
                _expanded(lambda u, v, U, V: u[:, None] + u - 2 * U @ U.T),
            ),
        ),
        Mistake(
            "reshape-for-transpose",
            RESHAPED,
            _expanded(lambda u, v, U, V: u[:, None] + v - 2 * U @ _reshaped(V)),
            ("gram-matrix",),
        ),
        Mistake(
            "transposed",
            TRANSPOSED,
            _rbf(lambda squares, gamma: -gamma * squares.T),
            ("gram-matrix",),
        ),
    ),
)


def _new_points(rng: Generator) -> Iterator[Case]:
    for m, n in ((2, 3), (3, 3), (4, 3), (2, 5), (6, 4), (9, 7)):
        alpha = rng.permutation((0.25, 0.5, 1.5, 2, 2.5, 3, 0)[: n + 1])[:n]
        _, b = samples.hyperplane(rng, 1)
        yield Case(alpha, samples.labels(rng, n), samples.points(rng, m, n), b)


KERNEL_SCORES = CodeTask(
    id="kernel_scores",
    title="Score new points",
    hints=(
        "Row m of `K_new` holds all that the classifier knows of new point m.",
        "You need one weighted sum of each row, and the weights are the same for every row.",
    ),
    cases=_new_points,
    solution=dual.kernel_scores,
    mistakes=(
        Mistake(
            "no-bias",
            "You left out the bias. It vanishes from the dual, but not from the classifier.",
            lambda alpha, y, K_new, b: K_new @ (alpha * y),
            ("kernel-decision",),
        ),
        Mistake(
            "bias-inside-the-sum",
            "The bias is inside your sum, so it is added once for each training point.",
            lambda alpha, y, K_new, b: K_new @ (alpha * y) + len(y) * b,
            ("kernel-decision",),
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            lambda alpha, y, K_new, b: K_new @ (alpha * y) - b,
            ("score",),
            convention=True,
        ),
        Mistake(
            "labels-lost",
            "The labels are missing, so every training point votes for the positive class.",
            lambda alpha, y, K_new, b: K_new @ alpha + b,
            ("kernel-decision", "dual-coef"),
        ),
        Mistake(
            "signs-for-scores",
            "You returned the predicted labels. The task asks for the scores before the sign.",
            lambda alpha, y, K_new, b: np.sign(K_new @ (alpha * y) + b),
            ("kernel-decision",),
        ),
        Mistake(
            "transposed",
            "You sum down the columns of `K_new`. The training points run along each row.",
            lambda alpha, y, K_new, b: (alpha * y) @ K_new + b,
            ("gram-matrix",),
        ),
    ),
)

WHY_CONCAVE = ChoiceTask(
    id="why_concave",
    title="Why the dual is concave",
    hints=(
        "Write vᵀKv with Kᵢⱼ = φ(xᵢ)·φ(xⱼ), and move the sums inside the inner product.",
        "Try the linear kernel on the points 1 and −1. Then try it on one point taken twice.",
    ),
    true={
        "a": "vᵀKv = ‖Σ vᵢφ(xᵢ)‖², whatever v is, and α∘y is one such v.",
        "d": "On a concave function over a convex set, climbing can only end at the top.",
    },
    mistakes=(
        Mistake(
            "entries-for-eigenvalues",
            "The linear kernel of 1 and −1 is negative. It is the eigenvalues that cannot be.",
            "b",
            ("mercer",),
        ),
        Mistake(
            "concave-means-unique",
            "A concave function can have a flat top. Two copies of a point share a load freely.",
            "c",
            ("alpha-not-unique", "dual-concave"),
        ),
        Mistake(
            "symmetric-is-enough",
            "A symmetric matrix can have a negative eigenvalue, and then the dual curves upwards.",
            "e",
            ("mercer", "dual-concave"),
        ),
    ),
)

NO_NEGATIVE_TERMS = Mistake(
    "coefficients-of-one-sign",
    "This k is never negative, so with z₁ and z₂ of one sign no term of zᵀKz can be.",
    lambda a, s, c: {"points": [s, s + 1], "z": [1, 1]},
    ("mercer",),
)
ONE_POINT_TWICE = Mistake(
    "one-point-twice",
    "With one point taken twice, all four entries are equal and zᵀKz is a square times k(u, u).",
    lambda a, s, c: {"points": [s, s], "z": [1, -1]},
    ("mercer", "gram-matrix"),
)


def _refutation_fault(
    points: Vector, z: Vector, a: float, s: float, c: float
) -> str | Mistake | None:
    if points[0] == points[1]:
        return ONE_POINT_TWICE
    if z[0] * z[1] >= 0:
        return NO_NEGATIVE_TERMS
    K = (a * np.outer(points - s, points - s) - c) ** 2
    if z @ K @ z < -1e-12 * (abs(z) @ K @ abs(z)):
        return None
    return (
        f"Your points give K = {K.round(3).tolist()}, and zᵀKz = {z @ K @ z:.4g} is not negative."
    )


NOT_A_KERNEL = ExampleTask(
    id="not_a_kernel",
    title="Prove that a function is no kernel",
    points=2,
    hints=(
        "You want small numbers on the diagonal of K and a large one off it.",
        "Taking s itself as one point makes three of the four entries easy.",
    ),
    draw=lambda dice: {"a": dice.integer(2, 9), "s": dice.nonzero(9), "c": dice.integer(5, 30)},
    solution=lambda a, s, c: {"points": [s, s + 1], "z": [1, -1]},
    fault=_refutation_fault,
    mistakes=(NO_NEGATIVE_TERMS, ONE_POINT_TWICE),
)


def _scaled_xor(dice: Dice) -> Fields:
    half = Fraction(1, 2)
    p, q = dice.choice(
        ((half, 1), (1, half), (half, 2), (2, half), (1, 2), (2, 1), (half, 3), (3, half))
    )
    flip, corners = dice.choice((-1, 1)), dice.shuffled(product((1, -1), repeat=2))
    return {
        "X": [(across * p, up * q) for across, up in corners],
        "y": [flip * across * up for across, up in corners],
        "c": dice.integer(1, 4),
        "new": [dice.choice((-5, -4, -3, 3, 4, 5)), dice.nonzero(5)],
    }


def _xor(X: Matrix, y: Labels, c: float, new: Vector, stretch: float = 1) -> Fields:
    K = kernels.polynomial_kernel(X, X, 2, c)
    alpha = stretch / (y[0] * K[0] @ y)
    return {"first_row": K[0], "alpha": alpha, "score": alpha * y @ (X @ new + c) ** 2}


XOR_BY_HAND = HandTask(
    id="xor_by_hand",
    title="Solve XOR by hand",
    points=3,
    hints=(
        "With four equal multipliers, the dual is a parabola in one unknown.",
        "Or use the margin: point 0 is a support vector, so its label times its score is 1.",
        "For the new point, work out its four kernel values and weight them by α and the labels.",
    ),
    draw=_scaled_xor,
    solution=_xor,
    picture=pictures.your_points,
    mistakes=(
        Mistake(
            "half-lost",
            "Your α gives the four points a functional margin of ½. Did the dual lose its ½?",
            lambda **given: _xor(**given, stretch=0.5),
            ("hadamard-dual",),
        ),
        Mistake(
            "sign-for-score",
            "You gave the predicted label. The task asks for the score.",
            lambda **given: (right := _xor(**given)) | {"score": np.sign(right["score"])},
            ("kernel-decision",),
        ),
    ),
)

TASKS = (
    formulas.POLY2_EXPANSION,
    QUADRATIC_FEATURES,
    POLYNOMIAL_KERNEL,
    RBF_KERNEL,
    formulas.DECISION_FUNCTION,
    KERNEL_SCORES,
    formulas.HADAMARD_DUAL,
    WHY_CONCAVE,
    NOT_A_KERNEL,
    XOR_BY_HAND,
)
