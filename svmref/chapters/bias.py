"""Chapter 5: the box, the three kinds of point, and recovering the bias."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from svmref import bias, dual, figures, kkt
from svmref.arrays import Labels, Mask, Matrix, Vector
from svmref.chapters import formulas, lattice, optima, pictures, samples
from svmref.checking.choice import ChoiceTask
from svmref.checking.code import Case, CodeTask
from svmref.checking.dice import Dice
from svmref.checking.hand import ExampleTask, Fields, HandTask
from svmref.checking.task import Mistake
from svmref.checking.values import Selection

FIXED_CUT_OFFS = (1e-5, 1e-3, 1e-4, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12)

SLACKNESS_CASES = ChoiceTask(
    id="slackness_cases",
    title="The three kinds of point",
    hints=(
        "Take the two products in turn. If one factor is not 0, the other must be.",
        "Each product is 0 if both factors are. So which way round can you not argue?",
    ),
    true={
        "a": "C − αᵢ is not 0, so ξᵢ = 0, and the constraint then says mᵢ ≥ 1.",
        "c": "Neither αᵢ nor C − αᵢ is 0, so the constraint is tight and the slack is 0.",
        "e": "Its slack is positive, which forces C − αᵢ = 0.",
    },
    mistakes=(
        Mistake(
            "bounded-means-misclassified",
            "αᵢ = C gives only mᵢ ≤ 1. The point may be on the margin, or inside it and correct.",
            "b",
            ("three-cases", "slack-not-misclassified"),
        ),
        Mistake(
            "margin-point-is-free",
            "Both factors of a product may be 0 at once: a point on the margin can have αᵢ = 0, "
            "or C.",
            "d",
            ("margin-point-zero-alpha", "three-cases"),
        ),
        Mistake(
            "support-means-free",
            "Every point with αᵢ > 0 adds to w, those at C most of all. All are support vectors.",
            "f",
            ("support-vectors",),
        ),
    ),
)


def _noisy_multipliers(rng: Generator) -> Iterator[Case]:
    mixes = [(0, 0.5, 1), (0, 0.25, 1, 1), (0, 0, 0.001, 0.999, 1), (0, 0.75, 0.5), (1, 0, 1, 0)]
    for shares, C in zip(mixes, samples.penalties(rng), strict=False):
        yield Case(optima.with_noise(rng, C * rng.permutation(shares), C), C)
    for C in (1e-6, 1e6):
        yield Case(optima.with_noise(rng, C * rng.permutation((0, 0, 0.001, 0.5, 0.999, 1)), C), C)
    yield Case(rng.permutation((0, -1e-9, 0.5, 1.5, 2, 2 + 1e-9, 2)), 2.0)


def _three_groups(zero: Mask, bounded: Mask) -> tuple[Selection, ...]:
    return tuple(map(Selection.where, (zero, ~zero & ~bounded, bounded)))


def _cut_at(cut_off: float) -> Callable[..., Any]:
    return lambda alpha, C: _three_groups(alpha < cut_off, alpha > C - cut_off)


BLIND_TO_C = (
    "Your cut-off is a fixed number. The noise in α grows and shrinks with C, so the cut-off "
    "must be a share of C."
)
NO_CUT_OFF = (
    "You compare α with exactly 0 or C. A solver leaves noise in the last digits, so points on a "
    "bound pass for free ones. Allow a small share of C."
)

SORT_MULTIPLIERS = CodeTask(
    id="sort_multipliers",
    title="Sort noisy multipliers",
    hints=(
        "Choose a cut-off between the noise and the smallest real value. Both are shares of C.",
        "Find the zero and the bounded ones first. The free ones are the rest.",
    ),
    cases=_noisy_multipliers,
    solution=lambda alpha, C: _cut_at(1e-6 * C)(alpha, C),
    off_limits=("svmref.dual.sort_multipliers",),
    mistakes=(
        Mistake(
            "no-cut-off",
            NO_CUT_OFF,
            lambda alpha, C: _three_groups(alpha <= 0, alpha >= C),
            ("support-tolerance",),
            also=(
                lambda alpha, C: (alpha == 0, (alpha > 0) & (alpha < C), alpha == C),
                lambda alpha, C: _three_groups(alpha < 1e-6 * C, alpha >= C),
                lambda alpha, C: _three_groups(alpha <= 0, alpha > C - 1e-6 * C),
            ),
        ),
        Mistake(
            "cut-off-blind-to-C",
            BLIND_TO_C,
            _cut_at(FIXED_CUT_OFFS[0]),
            ("support-tolerance",),
            also=(
                *map(_cut_at, FIXED_CUT_OFFS[1:]),
                lambda alpha, C: _three_groups(np.isclose(alpha, 0), np.isclose(alpha, C)),
                lambda alpha, C: _three_groups(np.isclose(alpha, 0, atol=1e-6), alpha > 0.9999 * C),
            ),
        ),
        Mistake(
            "bounded-counted-as-free",
            "Your free points include those at C. Free means strictly inside the box.",
            lambda alpha, C: (alpha < 1e-6 * C, alpha >= 1e-6 * C, alpha > C - 1e-6 * C),
            ("support-vectors", "three-cases"),
        ),
    ),
)


def _case(
    rng: Generator, rows: list[tuple[float, float, float]], C: float
) -> tuple[Vector, Labels, Matrix, float]:
    """(α, y, K, b) from rows of (α/C, y, m)."""
    shares, y, m = optima.shuffled(rng, rows)
    b = float(samples.pick(rng, (-2.5, -1.5, -0.75, 0.75, 1.5, 2.5), 1)[0])
    K = optima.gram_giving(rng, shares, y, m, b) / C
    return optima.with_noise(rng, C * shares, C), y, K, b


def _unsolved_problems(rng: Generator) -> Iterator[Case]:
    """Each kind of point has a margin above 1 in some case and below 1 in another."""
    for (zero, free, bounded), C in zip(
        product((0.25, 2), (0.5, 2.5), (-0.5, 1.5)), samples.penalties(rng), strict=False
    ):
        label = samples.signs(rng, 1)[0]
        other = 2 * (2 - bounded) - free  # makes α·m equal to 2C, and so keeps K tidy
        rows = [(0, -label, zero), (0.5, label, free), (0.5, label, other), (1, -label, bounded)]
        yield Case(*_case(rng, rows, C), C)
    rows = [(0, 1, 3), (0, -1, -1), (0.002, 1, 2), (0.998, 1, 0.5), (1, -1, 0.499), (0, -1, 1)]
    yield Case(*_case(rng, rows, 4.0), 4.0)


def _violations(
    zero: Any = lambda short: np.maximum(0, short),
    free: Any = np.abs,
    bounded: Any = lambda short: np.maximum(0, -short),
    margins: Any = lambda y, sums, b: y * (sums + b),
    cut_off: float = 1e-6,
) -> Callable[..., Vector]:
    """The violations, with any step replaced. Each kind's rule is a function of 1 − m."""

    def answer(alpha: Vector, y: Labels, K: Matrix, b: float, C: float) -> Vector:
        short = 1 - margins(y, K @ (alpha * y), b)
        kinds = [alpha <= cut_off * C, alpha >= C - cut_off * C]
        return np.select(kinds, [zero(short), bounded(short)], free(short))

    return answer


KKT_VIOLATIONS = CodeTask(
    id="kkt_violations",
    title="Measure the KKT violations",
    points=2,
    hints=(
        "The scores are `K @ (alpha * y) + b`. Turn them into functional margins.",
        "Two kinds of point can be wrong in one direction only, and the third in both.",
        "Fill the result for the free points everywhere, then overwrite the other two kinds.",
    ),
    cases=_unsolved_problems,
    solution=kkt.kkt_violations,
    mistakes=(
        Mistake(
            "kinds-swapped",
            "You swapped the rules for α = 0 and α = C. A point that exerts no force must be clear "
            "of the band.",
            _violations(
                zero=lambda short: np.maximum(0, -short), bounded=lambda short: np.maximum(0, short)
            ),
            ("three-cases",),
        ),
        Mistake(
            "free-checked-on-one-side",
            "A free point must be exactly on the margin. You let it be off on one side.",
            _violations(free=lambda short: np.maximum(0, short)),
            ("three-cases", "bias-free-vector"),
            also=(_violations(free=lambda short: np.maximum(0, -short)),),
        ),
        Mistake(
            "signed-violation",
            "Some of your violations are negative. A violation is a distance.",
            _violations(free=lambda short: short),
            ("three-cases",),
            also=(_violations(free=lambda short: -short),),
        ),
        Mistake(
            "bounded-held-to-the-margin",
            "You ask the points with α = C to lie on the margin. They may be anywhere inside it.",
            _violations(bounded=np.abs),
            ("three-cases", "bias-bounded-vectors"),
        ),
        Mistake("no-cut-off", NO_CUT_OFF, _violations(cut_off=0), ("support-tolerance",)),
        Mistake(
            "no-bias",
            "Your scores lack the bias.",
            _violations(margins=lambda y, sums, b: y * sums),
            ("kernel-decision",),
        ),
        Mistake(
            "bias-outside-label",
            "The label must multiply the whole score, bias included.",
            _violations(margins=lambda y, sums, b: y * sums + b),
            ("functional-margin",),
        ),
    ),
)

WITH_FREE, WITHOUT_FREE = "with free support vectors", "when no support vector is free"


def _optimal_multipliers(rng: Generator) -> Iterator[Case]:
    def case(rows: list[tuple[float, float, float]], C: float, part: str) -> Case:
        alpha, y, K, _ = _case(rng, rows, C)
        return Case(alpha, y, K, C, part=part)

    penalties = samples.penalties(rng)
    for s in (1, -1):
        few = [(1, -s, -0.5), (0.5, s, 1), (0.5, s, 1), (0, s, 3)]
        yield case(few, next(penalties), WITH_FREE)
        many = [(0, s, 2), (0.25, s, 1), (0.25, -s, 1), (1, s, 0.5), (0, -s, 4), (1, -s, -0.5)]
        yield case(many, next(penalties), WITH_FREE)
        yield case([(1, s, 0.75), *few, (0, s, 1.5), (1, -s, 0.75)], 1e7, WITH_FREE)
        nearly_bounded = [(0.001, s, 1), (0.999, s, 1), (1, -s, -0.75), (0, -s, 2.5), (0, -s, 2)]
        yield case([(1, s, 0.25), *nearly_bounded, (1, -s, 0.5)], 0.05, WITH_FREE)

    # Each end of the interval is set by a point at 0 or by one at C: try all four pairings. The
    # intervals are narrow and the other points are far off, or a wrong bias would land inside.
    def bound(label: int, share: int, room: float) -> tuple[float, float, float]:
        return share, label, 1 - room if share else 1 + room

    for low, high in product(((1, 0), (-1, 1)), ((-1, 0), (1, 1))):
        for far in ((0.625, 0.875, 2, 3.5), (0.875, 0.375, 4, 1.5)):
            rooms = dict(zip(((1, 1), (-1, 1), (1, 0), (-1, 0)), far, strict=True))
            rows = [bound(*kind, room) for kind, room in rooms.items()]
            rows += [bound(*kind, 0.0625) for kind in (low, high)]
            if (excess := sum(share * label for share, label, _ in rows)) != 0:
                rows.append(bound(-int(excess), 1, 0.8125))
            yield case(rows, next(penalties), WITHOUT_FREE)
    yield case([(1, 1, 0.875), (1, 1, -0.5), (1, -1, 0.875), (1, -1, 0.75)], 0.5, WITHOUT_FREE)


def _bias_fault(
    yours: float, _: float, alpha: Vector, y: Labels, K: Matrix, C: float
) -> str | None:
    low, high = bias.bias_interval(alpha, y, K, C)
    if low - 1e-5 <= yours <= high + 1e-5:
        return None
    return f"Any bias from {low:.6g} to {high:.6g} is optimal here." if high - low > 1e-5 else ""


def _recovered(
    alpha: Vector,
    y: Labels,
    K: Matrix,
    C: float,
    r: Any = bias.margin_biases,
    chosen: Any = lambda free, support: free,
    combine: Any = np.mean,
    otherwise: Any = None,
    cut_off: float | None = None,
) -> Any:
    """Bias recovery with any step replaced. `otherwise` runs when no point is chosen."""
    cut_off = 1e-6 * C if cut_off is None else cut_off
    support, below_C, biases = alpha > cut_off, alpha < C - cut_off, r(alpha, y, K)
    points = chosen(support & below_C, support)
    if points.any():
        return combine(biases[points])
    return (otherwise or _middle)(biases, support, np.where(y > 0, below_C, support))


def _middle(r: Vector, support: Mask, from_below: Mask) -> float:
    return float(r[from_below].max() + r[~from_below].min()) / 2


def _first(values: Vector) -> float:
    return float(values[0])


def _bias_mistake(name: str, advice: str, card: str, *changes: dict[str, Any]) -> Mistake:
    answer, *also = (partial(_recovered, **change) for change in changes)
    return Mistake(name, advice, answer, (card,), also=tuple(also))


def _wrong_formula(name: str, advice: str, r: Callable[..., Vector]) -> Mistake:
    """A slip in a point's own bias, however the student goes on when no point is free."""
    endings = (None, lambda *_: np.nan, lambda r, support, _: r[support].mean())
    changes = ({"r": r, "combine": c, "otherwise": e} for c in (np.mean, _first) for e in endings)
    return _bias_mistake(name, advice, "bias-free-vector", *changes)


RECOVER_BIAS = CodeTask(
    id="recover_bias",
    title="Recover the bias",
    points=3,
    hints=(
        "For each point, find the bias rᵢ that would put it exactly on its margin line. Use "
        "1/yᵢ = yᵢ.",
        "A free point is on its margin line, so its rᵢ is the answer.",
        "With none free, each point's inequality says b ≥ rᵢ or b ≤ rᵢ. Which it is depends on "
        "both the label and the bound that αᵢ is on.",
    ),
    cases=_optimal_multipliers,
    solution=bias.recover_bias,
    fault=_bias_fault,
    off_limits=(*CodeTask.off_limits, "svmref.bias.bias_interval"),
    picture=lambda yours, _, *case: figures.feedback.bias_line(*bias.bias_interval(*case), yours),
    mistakes=(
        _bias_mistake(
            "mean-over-all-support-vectors",
            "You averaged over all support vectors. Those with α = C need not lie on the margin.",
            "bias-bounded-vectors",
            {"chosen": lambda free, support: support},
        ),
        _bias_mistake(
            "mean-over-all-points",
            "You averaged over every point, though only a free one is known to lie on the margin. "
            "If you meant to leave the others out, your test for α > 0 or α < C needs a cut-off: "
            "a solver's zeros are not exact.",
            "bias-free-vector",
            {"chosen": lambda free, support: free | True},
        ),
        _bias_mistake(
            "first-support-vector",
            "You used one support vector without making sure that it is free. One with α = C "
            "need not lie on the margin.",
            "bias-bounded-vectors",
            {"chosen": lambda free, support: support, "combine": _first},
            {"chosen": lambda free, support: free | True, "combine": _first},
        ),
        _bias_mistake(
            "cut-off-blind-to-C",
            BLIND_TO_C,
            "support-tolerance",
            *(
                {"cut_off": cut_off, "combine": combine, "otherwise": ending}
                for cut_off in (1e-6, 1e-3)
                for combine in (np.mean, _first)
                for ending in (None, lambda *_: np.nan)
            ),
        ),
        _bias_mistake(
            "no-free-vector-unhandled",
            "There need not be a free support vector. Then no point fixes b, but each one bounds "
            "it from above or below.",
            "bias-interval",
            {"otherwise": lambda *_: np.nan},
            {"otherwise": lambda *_: 0.0},
        ),
        _bias_mistake(
            "falls-back-on-a-mean",
            "With no free support vector you take a mean. Those points give bounds on b, and the "
            "mean of some bounds can break one of them.",
            "bias-interval",
            {"otherwise": lambda r, support, _: r[support].mean()},
            {"otherwise": lambda r, *_: r.mean()},
        ),
        _bias_mistake(
            "zero-multipliers-ignored",
            "Your interval comes from the support vectors alone. A point with α = 0 adds nothing "
            "to w, but it must stay clear of the band, and that bounds b too.",
            "bias-interval",
            {"otherwise": lambda r, support, below: _middle(r[support], support, below[support])},
        ),
        _bias_mistake(
            "loosest-bounds",
            "You took the loosest bound on each side. b has to satisfy all of them.",
            "bias-interval",
            {"otherwise": lambda r, support, below: _middle(r, support, ~below)},
        ),
        _wrong_formula(
            "score-minus-label",
            "Your bias has the wrong sign: you subtract the label from the sum. Solve "
            "sum + b = label for b.",
            lambda alpha, y, K: K @ (alpha * y) - y,
        ),
        _wrong_formula(
            "sign-inside",
            "You take the sign of the sum. That is a prediction; the bias needs the sum's size.",
            lambda alpha, y, K: y - np.sign(K @ (alpha * y)),
        ),
        _wrong_formula(
            "diagonal-only",
            "You use only K's diagonal. A point's score depends on every support vector.",
            lambda alpha, y, K: y - alpha * y * np.diag(K),
        ),
        _wrong_formula(
            "label-inside-the-sum",
            "The point's own label is inside your sum over j, so it is counted N times.",
            lambda alpha, y, K: len(y) * y - K @ (alpha * y),
        ),
        _wrong_formula(
            "wrong-label-in-the-sum",
            "Inside the sum over j, each αⱼ needs its own label yⱼ.",
            lambda alpha, y, K: y - y * (K @ alpha),
        ),
        _wrong_formula(
            "labels-lost",
            "The sum has no labels. α is never negative, so each αⱼ needs its yⱼ.",
            lambda alpha, y, K: y - K @ alpha,
        ),
        Mistake(
            "no-bias",
            "You return 0. The bias vanishes from the dual, but not from the classifier.",
            lambda alpha, y, K, C: 0.0,
            ("bias-free-vector",),
        ),
    ),
)


def _nothing_free(dice: Dice) -> Fields:
    """Four points at C, and a fifth at 0 that cuts the interval short."""
    while True:
        C, side = Fraction(1, dice.choice((20, 25, 40, 50))), dice.choice((-1, 1))
        x = sorted(dice.integer(-9, 9) for _ in range(4))
        w = C * (x[2] + x[3] - x[0] - x[1])
        low, high = -1 - w * x[0], 1 - w * x[3]
        label = dice.choice((-1, 1))
        cutting = [z for z in range(-15, 16) if low < label - w * z < high]
        if len(set(x)) == 4 and cutting:
            rows = [(x[0], -1, C), (x[1], -1, C), (x[2], 1, C), (x[3], 1, C)]
            rows = dice.shuffled([*rows, (dice.choice(cutting), label, Fraction(0))])
            places, labels, alpha = zip(*rows, strict=True)
            return {"x": [side * place for place in places], "y": labels, "alpha": alpha, "C": C}


def _interval(x: Vector, y: Labels, alpha: Vector, C: float, keep: Any = slice(None)) -> Fields:
    x, y, alpha = x[keep], y[keep], alpha[keep]
    low, high = bias.bias_interval(alpha, y, np.outer(x, x), C)
    return {"w": (alpha * y) @ x, "low": low, "high": high}


BIAS_INTERVAL_BY_HAND = HandTask(
    id="bias_interval_by_hand",
    title="Bound the bias by hand",
    points=1.5,
    hints=(
        "Find w first. Then write each point's condition, mᵢ ≥ 1 or mᵢ ≤ 1, with b unknown.",
        "Multiplying by a label of −1 turns an inequality round.",
        "You have five bounds on b. Keep the tightest on each side.",
    ),
    draw=_nothing_free,
    solution=_interval,
    mistakes=(
        Mistake(
            "zero-multipliers-ignored",
            "You left out the point with α = 0. It adds nothing to w, but it must stay clear of "
            "the band, and that bounds b.",
            lambda x, y, alpha, C: _interval(x, y, alpha, C, keep=alpha > 0),
            ("bias-interval",),
        ),
        Mistake(
            "ends-swapped",
            "Your `low` is above your `high`: the right numbers, in each other's places.",
            lambda **given: (
                (right := _interval(**given)) | {"low": right["high"], "high": right["low"]}
            ),
            ("bias-interval",),
        ),
    ),
)


def _square(dice: Dice) -> Fields:
    centre = dice.choice(lattice.grid(4))
    p, q = dice.choice([step for step in lattice.grid(2) if 0 < lattice.dot(step, step) < 8])
    corners = dice.shuffled(product((1, -1), repeat=2))
    X = [(centre[0] + y * p - side * q, centre[1] + y * q + side * p) for y, side in corners]
    return {"X": X, "y": [y for y, _ in corners]}


def _square_weights(X: Matrix, y: Labels) -> Vector:
    normal = y @ X / 4
    return np.asarray(normal / (normal @ normal))


def _on_the_square(X: Matrix, y: Labels, tilt: float, scale: float = 1) -> Vector:
    """Optimal multipliers that lean by `tilt`, from −1 to 1, towards one side of the square."""
    w = _square_weights(X, y)
    side = np.sign((X - X.mean(axis=0)) @ [-w[1], w[0]])
    return np.asarray(scale * (w @ w) / 4 * (1 + tilt * side))


SAME_TWICE = Mistake(
    "same-alpha-twice",
    "That α is optimal, but you gave it twice. Does every corner have to bear a load?",
    lambda X, y: dict.fromkeys(("first", "second"), _on_the_square(X, y, 0)),
    ("alpha-not-unique",),
)
RESCALED = Mistake(
    "rescaled-alpha",
    "One of yours is a multiple of an optimal α. That scales w, which is unique; only the way "
    "the corners share the load can change.",
    lambda X, y: {"first": _on_the_square(X, y, 0), "second": _on_the_square(X, y, 0, scale=2)},
    ("alpha-not-unique", "w-from-alpha"),
)


def _two_optima_fault(first: Vector, second: Vector, X: Matrix, y: Labels) -> str | Mistake | None:
    w = _square_weights(X, y)
    rounding = (w @ w) / 100
    for name, alpha in (("first", first), ("second", second)):
        yours = dual.weights(alpha, X - X.mean(axis=0), y)
        if alpha.min() < -1e-9:
            return f"`{name}` has a negative multiplier."
        if abs(alpha @ y) > rounding:
            return f"In `{name}` the two classes' multipliers do not balance."
        if np.linalg.norm(yours - w) > np.linalg.norm(w) / 100:
            parallel = yours @ w > 0.99995 * np.linalg.norm(yours) * np.linalg.norm(w)
            return (
                RESCALED
                if parallel
                else f"`{name}` gives w = {yours.round(3).tolist()}, which is not the optimum."
            )
    return SAME_TWICE if np.abs(first - second).max() <= rounding else None


TWO_OPTIMA = ExampleTask(
    id="two_optima",
    title="Two optimal α for one square",
    points=2,
    hints=(
        "Find w from the picture. Any feasible α that rebuilds it is optimal here.",
        "Two corners that face each other could hold the band on their own.",
    ),
    draw=_square,
    solution=lambda X, y: {"first": _on_the_square(X, y, 0), "second": _on_the_square(X, y, 1)},
    fault=_two_optima_fault,
    picture=pictures.your_points,
    mistakes=(SAME_TWICE, RESCALED),
)

TASKS = (
    formulas.BOX_CONSTRAINT,
    formulas.REPAIR_SLACKNESS,
    SLACKNESS_CASES,
    SORT_MULTIPLIERS,
    KKT_VIOLATIONS,
    BIAS_INTERVAL_BY_HAND,
    RECOVER_BIAS,
    TWO_OPTIMA,
)
