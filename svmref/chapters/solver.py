"""Chapter 8: sequential minimal optimisation, and a fit on real data."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

import svmref
from svmref import dual, figures, kernels, primal
from svmref.arrays import Indices, Labels, Matrix, Vector
from svmref.chapters import formulas, optima, samples
from svmref.checking.code import Case, CodeTask
from svmref.checking.dice import Dice
from svmref.checking.hand import Fields, HandTask
from svmref.checking.task import Mistake
from svmref.solvers import smo

# Where a step can end, as (which of the pair stops it, at what share of C); None is inside.
ENDINGS = (None, (0, 0), (0, 1), (1, 0), (1, 1))


def _pair_to_move(rng: Generator, yi: int, yj: int, ending: Any, C: float) -> Case:
    """A feasible α and a pair with these labels whose best step ends as asked."""
    while True:
        shares = samples.pick(rng, (0.125, 0.25, 0.375, 0.625, 0.75, 0.875), 2)
        alpha, y = C * np.array([*shares, *shares, 0]), np.array([yi, yj, -yi, -yj, yi])
        X = samples.pick(rng, (-1, -0.5, 0, 0.5, 1), 10).reshape(5, 2)
        K = X @ X.T * 2 / C
        if smo.curvature(K, 0, 1) <= 0 or shares[0] == shares[1] or shares.sum() == 1:
            continue
        new = smo.smo_step(alpha, y, K, C, 0, 1)[:2] / C
        stops = [(k, round(new[k])) for k in (0, 1) if abs(new[k] - round(new[k])) < 1e-9]
        overshoot = abs(smo.unclipped_optimum(alpha, y, K, 0, 1) / C - new[1])
        is_clear_cut = overshoot > 0.01 if ending else abs(new[1] - shares[1]) > 0.01
        if stops == ([ending] if ending else []) and is_clear_cut:
            order = rng.permutation(5)
            i, j = np.argsort(order)[:2].tolist()
            return Case(alpha[order], 1.0 * y[order], K[np.ix_(order, order)], C, i, j)


def _every_kind_of_step(rng: Generator) -> Iterator[Case]:
    """Random steps miss a single wrong bound, so each pairing of labels ends in each way."""
    penalties = samples.penalties(rng)
    for ending, yi, yj in product(ENDINGS, (1, -1), (1, -1)):
        yield _pair_to_move(rng, yi, yj, ending, next(penalties))


def _every_segment(rng: Generator) -> Iterator[Case]:
    pairs = ((0.25, 0.625), (0.5, 0.125), (0.875, 0.375), (0.625, 0.75), (0, 1), (1, 0.25))
    for ((first, second), yi, yj), C in zip(
        product(pairs, (1.0, -1.0), (1.0, -1.0)), samples.penalties(rng), strict=False
    ):
        order = rng.permutation(3)
        i, j = np.argsort(order)[:2].tolist()
        yield Case(
            C * np.array([first, second, 0.5])[order], np.array([yi, yj, -yi])[order], C, i, j
        )


def _ends_as_if(same: Callable[[bool], bool]) -> Callable[..., Any]:
    def ends(alpha: Vector, y: Labels, C: float, i: int, j: int) -> Any:
        pair = np.array([1.0, 1.0 if same(y[i] == y[j]) else -1.0])
        return smo.segment_ends(alpha[[i, j]], pair, C, 0, 1)

    return ends


def _one_bound_lost(same: bool, end: int) -> Callable[..., Any]:
    def ends(alpha: Vector, y: Labels, C: float, i: int, j: int) -> Any:
        right = list(smo.segment_ends(alpha, y, C, i, j))
        if (y[i] == y[j]) == same:
            right[end] = end * C
        return right

    return ends


# Each of these is a wrong `segment_ends`. They come back in the step, which clips to the ends.
SEGMENT_MISTAKES = (
    Mistake(
        "whole-box",
        "You let αⱼ range over all of [0, C]. Its partner moves with it and may hit a wall first.",
        lambda alpha, y, C, i, j: (0, C),
        ("smo-segment",),
    ),
    Mistake(
        "label-cases-swapped",
        "You swapped the two cases. With equal labels the sum αᵢ + αⱼ stays fixed, and with "
        "opposite labels the difference does.",
        _ends_as_if(lambda same: not same),
        ("smo-segment", "smo-partner"),
    ),
    Mistake(
        "one-label-case",
        "You use the same ends whether the two labels agree or not. The segment runs along one "
        "diagonal of the box or the other.",
        _ends_as_if(lambda same: True),
        ("smo-segment",),
        also=(_ends_as_if(lambda same: False),),
    ),
    Mistake(
        "ends-of-the-partner",
        "Those are the ends for αᵢ. With opposite labels they differ from the ends for αⱼ.",
        lambda alpha, y, C, i, j: smo.segment_ends(alpha, y, C, j, i),
        ("smo-segment",),
    ),
    Mistake(
        "one-wall-missed",
        "Three of your four ends are right. In the fourth, αᵢ leaves the box before αⱼ does.",
        _one_bound_lost(True, 0),
        ("smo-segment", "smo-clip"),
        also=(_one_bound_lost(True, 1), _one_bound_lost(False, 0), _one_bound_lost(False, 1)),
    ),
)

SEGMENT_ENDS = CodeTask(
    id="segment_ends",
    title="Find the segment's ends",
    hints=(
        "Draw the box with αᵢ across and αⱼ up. Which way does the segment slope when the labels "
        "agree, and when they differ?",
        "Write the new αᵢ in terms of the new αⱼ, and demand that it lies in [0, C].",
        "αⱼ now has two lower and two upper bounds. Keep the tighter of each.",
    ),
    cases=_every_segment,
    solution=smo.segment_ends,
    mistakes=SEGMENT_MISTAKES,
)


def _overshooting_step(dice: Dice) -> Fields:
    """The top of the parabola is inside [0, C], but αᵢ reaches a wall on the way there."""
    while True:
        C = dice.integer(4, 12)
        alpha, y = [dice.integer(1, C - 1) for _ in "ij"], [dice.choice((-1, 1)) for _ in "ij"]
        K = [dice.integer(2, 5), dice.nonzero(1), dice.integer(2, 5)]
        E = [dice.nonzero(12), dice.nonzero(12)]
        move = Fraction(y[1] * (E[0] - E[1]), K[0] + K[2] - 2 * K[1])
        partner = alpha[0] - y[0] * y[1] * move
        if move.denominator <= 2 and 0 < alpha[1] + move < C and not 0 <= partner <= C:
            return {"alpha": alpha, "y": y, "E": E, "K": [K[:2], K[1:]], "C": C}


def _step_by_hand(
    alpha: Vector, y: Labels, E: Vector, K: Matrix, C: float, sign: int = 1, clip: bool = True
) -> Fields:
    top = alpha[1] + sign * y[1] * (E[0] - E[1]) / smo.curvature(K, 0, 1)
    ends = smo.segment_ends(alpha, y, C, 0, 1)
    new = np.clip(top, *ends) if clip else top
    return {"unclipped": top, "ends": ends, "new": [alpha[0] + y[0] * y[1] * (alpha[1] - new), new]}


ERRORS_SWAPPED = "You step the wrong way along the segment. Check the order of the two errors."
NO_CLIPPING = (
    "You jump to the top of the parabola even when that takes a multiplier out of the box."
)

SMO_STEP_BY_HAND = HandTask(
    id="smo_step_by_hand",
    title="Take one step by hand",
    points=1.5,
    hints=(
        "Index 0 plays the part of i, and index 1 that of j.",
        "If the top of the parabola is beyond an end, the best allowed point is that end.",
        "Check your result: α₀y₀ + α₁y₁ must be what it was before.",
    ),
    draw=_overshooting_step,
    solution=_step_by_hand,
    mistakes=(
        Mistake(
            "errors-swapped", ERRORS_SWAPPED, partial(_step_by_hand, sign=-1), ("smo-optimum",)
        ),
        Mistake("no-clipping", NO_CLIPPING, partial(_step_by_hand, clip=False), ("smo-clip",)),
    ),
)


def _step(
    errors: Any = lambda f, y: f - y,
    eta: Any = smo.curvature,
    ends: Any = smo.segment_ends,
    partner: Any = lambda s, clipped, unclipped: -s * clipped,
) -> Callable[..., Vector]:
    """An SMO step with any part replaced. `partner` gives αᵢ's move from yᵢyⱼ and αⱼ's."""

    def step(alpha: Vector, y: Labels, K: Matrix, C: float, i: int, j: int) -> Vector:
        E = errors(K @ (alpha * y), y)
        top = alpha[j] + y[j] * (E[i] - E[j]) / eta(K, i, j)
        new = alpha.copy()
        new[j] = np.clip(top, *ends(alpha, y, C, i, j))
        new[i] += partner(y[i] * y[j], new[j] - alpha[j], top - alpha[j])
        return new

    return step


def _clipping_to(wrong: Mistake) -> Mistake:
    answer, *also = (_step(ends=form) for form in wrong.forms)
    return Mistake(wrong.name, wrong.advice, answer, wrong.cards, also=tuple(also))


STALE_ERRORS = (
    "Your errors are those of α = 0. They depend on α, so they must be worked out afresh after "
    "every step."
)

SMO_STEP = CodeTask(
    id="smo_step",
    title="Take one step",
    points=2,
    hints=(
        "You need the errors of the two points. The bias cancels in their difference, so use 0.",
        "Find the top of the parabola, clip it with `segment_ends`, and only then move αᵢ.",
        "αᵢyᵢ must change by the opposite of the change in αⱼyⱼ.",
    ),
    cases=_every_kind_of_step,
    solution=smo.smo_step,
    picture=lambda yours, expected, alpha, y, K, *rest: figures.feedback.smo_box(
        alpha, y, *rest, yours, expected
    ),
    mistakes=(
        Mistake(
            "errors-swapped", ERRORS_SWAPPED, _step(errors=lambda f, y: y - f), ("smo-optimum",)
        ),
        Mistake(
            "error-from-sign",
            "Your errors use the predicted label. They need the score itself.",
            _step(errors=lambda f, y: np.sign(f) - y),
            ("smo-error",),
        ),
        Mistake(
            "label-subtracted-twice",
            "You subtract the label from something that is already an error.",
            _step(errors=lambda f, y: f - 2 * y),
            ("smo-error",),
        ),
        Mistake(
            "label-not-subtracted",
            "You use the scores as errors. An error is the score less the label.",
            _step(errors=lambda f, y: f),
            ("smo-error",),
        ),
        Mistake("stale-errors", STALE_ERRORS, _step(errors=lambda f, y: -y), ("smo-error",)),
        Mistake(
            "curvature-wrong",
            "Your curvature is not ‖φ(xᵢ) − φ(xⱼ)‖². Check its middle term.",
            _step(eta=lambda K, i, j: K[i, i] + K[j, j] - K[i, j]),
            ("smo-optimum",),
            also=(_step(eta=lambda K, i, j: K[i, i] + K[j, j] + 2 * K[i, j]),),
        ),
        Mistake(
            "no-clipping", NO_CLIPPING, _step(ends=lambda *_: (-np.inf, np.inf)), ("smo-clip",)
        ),
        Mistake(
            "partner-not-moved",
            "You move αⱼ alone, which breaks Σ αᵢyᵢ = 0. If you did write a move for αᵢ, it may be "
            "computed after the old αⱼ was overwritten.",
            _step(partner=lambda s, clipped, unclipped: 0),
            ("smo-partner", "smo-pair"),
        ),
        Mistake(
            "partner-sign",
            "αᵢ moves the wrong way for some labels, which breaks Σ αᵢyᵢ = 0.",
            _step(partner=lambda s, clipped, unclipped: -clipped),
            ("smo-partner",),
            also=(
                _step(partner=lambda s, clipped, unclipped: clipped),
                _step(partner=lambda s, clipped, unclipped: s * clipped),
            ),
        ),
        Mistake(
            "partner-before-clipping",
            "αᵢ follows the move that αⱼ would have made without clipping. Clip first.",
            _step(partner=lambda s, clipped, unclipped: -s * unclipped),
            ("smo-partner", "smo-clip"),
        ),
        *map(_clipping_to, SEGMENT_MISTAKES),
    ),
)


def _small_problems(rng: Generator) -> Iterator[Case]:
    """More positives than negatives, some multipliers at C, and one problem of many steps."""
    for n, gamma, C in ((5, 0.5, 0.5), (7, 0.25, 2.0), (25, 1.0, 1.5)):
        X = samples.points(rng, n, 2)
        yield Case(rng.permutation(np.resize((1.0, -1.0), n)), kernels.rbf_kernel(X, X, gamma), C)


def _fit_fault(alpha: Vector, best: Vector, y: Labels, K: Matrix, C: float) -> str | None:
    value, optimum = (dual.dual_objective(a, y, K) for a in (alpha, best))
    return optima.dual_fault(alpha, y, C, value, optimum)


def _fit(start: Any = lambda C: 0.0, steps: int = 120, step: Any = smo.smo_step) -> Any:
    def fit(y: Labels, K: Matrix, C: float) -> Vector:
        alpha = np.full(len(y), start(C))
        for _ in range(steps):
            before, alpha = alpha, step(alpha, y, K, C, *smo.select_pair(alpha, y, K, C))
            if np.abs(alpha - before).max() < 1e-4:
                break
        return alpha

    return fit


SMO_FIT = CodeTask(
    id="smo_fit",
    title="Step until the gap closes",
    points=2,
    hints=(
        "A step keeps Σ αᵢyᵢ as it is, so the first α has to be feasible. Which one always is?",
        "The loop has two lines: choose a pair, and replace α by the result of the step.",
    ),
    cases=_small_problems,
    solution=lambda y, K, C: smo.smo(y, K, C),
    fault=_fit_fault,
    tolerance=2e-2,
    off_limits=(*CodeTask.off_limits, "svmref.solvers.smo.smo"),
    mistakes=(
        Mistake(
            "infeasible-start",
            "Your first α has Σ αᵢyᵢ ≠ 0. Every step preserves that sum, so it is never put right.",
            _fit(start=lambda C: C / 2),
            ("smo-pair",),
            also=(_fit(start=lambda C: C), _fit(start=lambda C: 0.1)),
        ),
        Mistake(
            "one-step-only",
            "You stop after one step. Is the `return` inside the loop?",
            _fit(steps=1),
            ("duality-gap",),
        ),
        Mistake(
            "never-moves",
            "α is still 0. Does the loop run at all, and does it keep what the step returns?",
            _fit(steps=0),
            ("duality-gap",),
        ),
        Mistake(
            "stale-errors", STALE_ERRORS, _fit(step=_step(errors=lambda f, y: -y)), ("smo-error",)
        ),
    ),
)


def _standardise(X_train: Matrix, X_test: Matrix) -> tuple[Matrix, Matrix]:
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


def _scaled_by(statistics: Callable[..., Any]) -> Callable[..., Any]:
    """Scale both sets by the (centre, spread) that `statistics(train, test, this one)` gives."""

    def scale(X_train: Matrix, X_test: Matrix) -> list[Matrix]:
        pairs = ((X, *statistics(X_train, X_test, X)) for X in (X_train, X_test))
        return [(X - centre) / spread for X, centre, spread in pairs]

    return scale


def _moments(X: Matrix) -> tuple[Vector, Vector]:
    return X.mean(axis=0), X.std(axis=0)


def _two_sets(rng: Generator) -> Iterator[Case]:
    for n, m, d in ((3, 2, 2), (4, 3, 2), (5, 2, 3), (9, 5, 4)):
        while not (X := samples.points(rng, n, d)).std(axis=0).all():
            pass
        units = 10.0 ** np.arange(d)
        yield Case((X + 6) * units, (samples.points(rng, m, d) + 9) * units)


# Each of these is a wrong `standardise`. They come back wherever data are scaled.
SCALING_MISTAKES = (
    Mistake(
        "leakage",
        "Your mean and deviation include the held-out points. They have then shaped the model "
        "that they are meant to test.",
        _scaled_by(lambda train, test, X: _moments(np.vstack([train, test]))),
        ("scale-without-leakage",),
    ),
    Mistake(
        "each-set-scaled-alone",
        "You scale the held-out points by their own statistics, so the same raw point means one "
        "thing in training and another in testing.",
        _scaled_by(lambda train, test, X: _moments(X)),
        ("scale-without-leakage",),
    ),
    Mistake(
        "not-scaled",
        "Some points are left in raw units, where the largest feature decides every distance.",
        lambda X_train, X_test: (X_train, X_test),
        ("scale-without-leakage",),
        also=(lambda X_train, X_test: (_standardise(X_train, X_test)[0], X_test),),
    ),
)

STANDARDISE = CodeTask(
    id="standardise",
    title="Scale without leakage",
    hints=(
        "Each feature is a column, and needs a mean and a deviation of its own.",
        "Work those out once, from the points that the model is allowed to see.",
    ),
    cases=_two_sets,
    solution=_standardise,
    mistakes=(
        *SCALING_MISTAKES,
        Mistake(
            "no-axis",
            "You take one mean and one deviation for the whole table. Each feature needs its own.",
            _scaled_by(lambda train, test, X: (train.mean(), train.std())),
            ("scale-without-leakage",),
        ),
        Mistake(
            "variance-for-deviation",
            "You divide by the variance, which has the feature's units squared.",
            _scaled_by(lambda train, test, X: (train.mean(axis=0), train.var(axis=0))),
            ("scale-without-leakage",),
        ),
        Mistake(
            "sample-deviation",
            "Your deviation divides by N − 1. We divide by N, as `np.std` and scikit-learn do.",
            _scaled_by(lambda train, test, X: (train.mean(axis=0), train.std(axis=0, ddof=1))),
            ("scale-without-leakage",),
            convention=True,
        ),
    ),
)


@cache
def _breast_cancer() -> tuple[Matrix, Labels]:
    from sklearn.datasets import load_breast_cancer

    X, benign = load_breast_cancer(return_X_y=True)
    return X, 2.0 * benign - 1


def _patients(rng: Generator, n: int) -> tuple[Matrix, Labels, Matrix, Labels]:
    """The held-out patients are mostly malignant, so that leakage moves the scores visibly."""
    X, y = _breast_cancer()
    benign, malignant = (rng.permutation(np.flatnonzero(y == label)) for label in (1, -1))
    train = rng.permutation(np.append(benign[: n - n // 3], malignant[: n // 3]))
    test = rng.permutation(np.append(benign[-3:], malignant[-9:]))
    return X[train], y[train], X[test], y[test]


def _matching(scale: Any = _standardise, finish: Any = lambda f, b: f) -> Callable[..., Vector]:
    def match_svc(X_train: Matrix, y_train: Labels, X_test: Matrix, C: float, gamma: float) -> Any:
        Z_train, Z_test = scale(X_train, X_test)
        model = svmref.fit(Z_train, y_train, C=C, kernel=kernels.RBF(gamma))
        return finish(model.decision_function(Z_test), model.b)

    return match_svc


def _tuning(scale: Any = _standardise, loss: Any = primal.hinge_loss) -> Callable[..., Matrix]:
    def tune(
        X_train: Matrix, y_train: Labels, X_val: Matrix, y_val: Labels, Cs: Vector, gammas: Vector
    ) -> Matrix:
        scores = partial(_matching(scale), X_train, y_train, X_val)
        return np.array([[loss(scores(C, g), y_val).mean() for g in gammas] for C in Cs])

    return tune


def _scaling_with(wrong: Mistake, pipeline: Callable[..., Any]) -> Mistake:
    return Mistake(wrong.name, wrong.advice, pipeline(scale=wrong.answer), wrong.cards)


TUNE = CodeTask(
    id="tune",
    title="Tune C and γ",
    points=2,
    hints=(
        "Scale once, before the loops.",
        "Fit on the training points, and take the scores, not the predictions, of the others.",
    ),
    cases=lambda rng: (
        Case(*_patients(rng, 21), np.array([0.25, 4.0]), np.array([0.01, 0.05])),
        Case(*_patients(rng, 30), np.array([0.5, 2.0]), np.array([0.002, 0.02, 0.1])),
    ),
    solution=_tuning(),
    tolerance=4e-3,
    off_limits=(),
    mistakes=(
        *(_scaling_with(wrong, _tuning) for wrong in SCALING_MISTAKES),
        Mistake(
            "error-rate-for-loss",
            "You counted errors. On a few points that ties many settings; the hinge loss also "
            "sees how sure each answer was.",
            _tuning(loss=lambda f, y: y * f <= 0),
            ("hinge-loss",),
            also=(
                _tuning(loss=lambda f, y: y * f > 0),
                _tuning(loss=lambda f, y: primal.hinge_loss(np.sign(f), y)),
            ),
        ),
        Mistake(
            "judged-on-training-points",
            "You measured the loss on the training points, which always favours the most flexible "
            "setting.",
            lambda X, y, X_val, y_val, Cs, gammas: _tuning()(X, y, X, y, Cs, gammas),
            ("scale-without-leakage",),
        ),
        Mistake(
            "transposed",
            "Your table has a row for each γ. It should have a row for each C.",
            lambda *arguments: _tuning()(*arguments).T,
            ("scale-without-leakage",),
        ),
    ),
)


def _fitted_attributes(rng: Generator) -> Iterator[Case]:
    """As `SVC` gives them: the negative class first, and a last point that is no support vector."""
    for negatives, positives, n in ((1, 2, 5), (2, 2, 6), (3, 2, 9), (2, 4, 12)):
        chosen = rng.permutation(np.arange(1, n - 1))
        support = np.append(np.sort(chosen[:negatives]), np.sort(chosen[negatives:][:positives]))
        alpha = rng.permutation((0.25, 0.5, 0.75, 1.5, 2, 3))[: len(support)]
        yield Case(np.array([alpha * np.repeat((-1, 1), (negatives, positives))]), support, n)


def _scattered(dual_coef: Matrix, support: Indices, N: int) -> Vector:
    return np.bincount(support, weights=dual_coef[0], minlength=N).astype(float)


READ_DUAL_COEF = CodeTask(
    id="read_dual_coef",
    title="Read scikit-learn's multipliers",
    hints=(
        "What does multiplying by a label do to a multiplier? How do you undo it?",
        "Start from N zeros. An array of indices on the left of `=` fills several places at once.",
    ),
    cases=_fitted_attributes,
    solution=lambda dual_coef, support, N: np.abs(_scattered(dual_coef, support, N)),
    mistakes=(
        Mistake(
            "dual-coef-read-as-alpha",
            "You read `dual_coef_` as α. It holds αᵢyᵢ, and a multiplier is never negative.",
            _scattered,
            ("dual-coef",),
        ),
        Mistake(
            "support-vectors-only",
            "You return the support vectors' multipliers alone. The other points have one too: 0.",
            lambda dual_coef, support, N: np.abs(dual_coef[0]),
            ("dual-coef", "support-vectors"),
        ),
        Mistake(
            "indices-ignored",
            "Your multipliers are at the wrong points. `support[k]` says whose entry k is.",
            lambda dual_coef, support, N: np.abs(_scattered(dual_coef, np.arange(len(support)), N)),
            ("dual-coef",),
        ),
    ),
)


def _patients_to_score(rng: Generator) -> Iterator[Case]:
    """Each problem has a free support vector, or else correct solvers could differ in the bias."""
    for n, C, gamma in ((15, 4.0, 0.02), (18, 0.03, 0.06), (24, 0.75, 0.04)):
        while True:
            X, y, X_test, _ = _patients(rng, n)
            model = svmref.fit(_standardise(X, X)[0], y, C=C, kernel=kernels.RBF(gamma))
            if np.any(np.abs(model.alpha / C - 0.5) < 0.45):
                break
        yield Case(X, y, X_test, C, gamma)


MATCH_SVC = CodeTask(
    id="match_svc",
    title="Match scikit-learn with your own solver",
    points=2,
    hints=(
        "Five steps: scale, make the Gram matrix, fit, recover the bias, score.",
        "Scoring needs a second kernel matrix, of the test points against the training points.",
    ),
    cases=_patients_to_score,
    solution=_matching(),
    tolerance=1e-2,
    off_limits=SMO_FIT.off_limits,
    mistakes=(
        *(_scaling_with(wrong, _matching) for wrong in SCALING_MISTAKES),
        Mistake(
            "no-bias",
            "Every score is off by the same amount: you left out the bias.",
            _matching(finish=lambda f, b: f - b),
            ("kernel-decision",),
        ),
        Mistake(
            "signs-for-scores",
            "You returned the predicted labels. Two solvers can agree on those and both be wrong, "
            "so we compare the scores.",
            _matching(finish=lambda f, b: np.sign(f)),
            ("kernel-decision",),
        ),
    ),
)

TASKS = (
    formulas.SMO_OPTIMUM,
    SEGMENT_ENDS,
    SMO_STEP_BY_HAND,
    SMO_STEP,
    SMO_FIT,
    STANDARDISE,
    TUNE,
    READ_DUAL_COEF,
    MATCH_SVC,
)
