"""Formulas, relations and problems, and the faults that other checkers have."""

from fractions import Fraction

import pytest

from svmref.symbolic.comparing import compare, holds
from svmref.symbolic.problems import Convention
from svmref.symbolic.setting import STANDARD, Setting
from svmref.symbolic.verdicts import Verdict

STATIONARY = Setting(
    given=(
        r"w = \sum_i \alpha_i y_i x_i",
        r"\sum_i \alpha_i y_i = 0",
        r"\xi_i = \alpha_i / C",
        r"\alpha_i \ge 0",
    )
)
NEAREST = Setting(given=(r"w \ne 0", "z = x - t w", r"t = f(x) / \|w\|^2"))
ON_MARGIN = Setting(given=("m_i = 1",), fixed="i")
BOX = Setting(given=(r"\alpha_i + \mu_i = C", r"\mu_i \ge 0"))
QUADRATIC = Setting(
    sizes={"D": 2},
    functions=(r"\phi(u) = (1, \sqrt2 u_1, \sqrt2 u_2, u_1^2, u_2^2, \sqrt2 u_1 u_2)",),
)


@pytest.mark.parametrize(
    ("claim", "setting"),
    [
        (r"(\sum_i \alpha_i)^2 = \sum_j \sum_k \alpha_k \alpha_j", STANDARD),
        (r"\sum_{i,j} K_{ij} = \sum_i K_{ii} + 2 \sum_{i<j} K_{ji}", STANDARD),
        (r"\sum_{i,j} \alpha_i \delta_{ij} \xi_j = \alpha^T \xi", STANDARD),
        (r"\sum_i y_i^2 = N", STANDARD),
        (r"\sqrt{1/n} = 1/\sqrt n", STANDARD),
        (r"\sqrt2 \sqrt{6 C} = 2 \sqrt{3 C}", STANDARD),
        (r"\frac{1}{1 + C} + \frac{C}{C + 1} = 1", STANDARD),
        (r"\max(0, b) - \max(0, -b) = b", STANDARD),
        (r"|y_i b| = |b|", STANDARD),
        (r"e^{-\gamma \|u - v\|^2} = e^{-\gamma u^2} e^{2 \gamma u^T v} e^{-\gamma v^2}", STANDARD),
        (r"\min_i m_i / C = (\min_j m_j) / C", STANDARD),
        (r"\|u - v\|^2 + \max(0, b) \ge 0", STANDARD),
        (r"\sum_i \alpha_i m_i = \|w\|^2 = \alpha^T Q \alpha", STATIONARY),
        (r"\sum_{i : \alpha_i > 0} \alpha_i y_i x_i = w", STATIONARY),
        (r"\sum_{i,j} \alpha_i \alpha_j y_i y_j x_i^T x_i = 0", STATIONARY),
        (r"f(z) = 0, \|x - z\| = |t| \|w\| = |f(x)| / \|w\|", NEAREST),
        (r"b = y_i - w^T x_i", ON_MARGIN),
        (r"|f(x_i)| = m_i", Setting(given=("m_i > 0",))),
        (r"\alpha_i \le C", BOX),
        (r"\phi(u)^T \phi(v) = (u^T v + 1)^2", QUADRATIC),
    ],
)
def test_true_claims_are_proved(claim, setting):
    assert holds(claim, setting).proved


@pytest.mark.parametrize(
    ("claim", "setting"),
    [
        ("1 - 1/e = 1 + 1/e", STANDARD),
        ("2^{-99} = 2^{-98}", STANDARD),
        ("b + 10^{-100} = b", STANDARD),
        (r"\sqrt{b^2} = b", STANDARD),
        (r"(\sqrt b)^2 = b", STANDARD),
        (r"\sum_i \alpha_i^2 = (\sum_i \alpha_i)^2", STANDARD),
        (r"\alpha_i = \alpha_j", STANDARD),
        (r"\|\xi\|_1 = \sum_i \xi_i", STANDARD),
        (r"\sum_{i<j} \alpha_i \xi_j = \sum_{i<j} \alpha_j \xi_i", STANDARD),
        (r"|f(x_i)| = m_i", STANDARD),
        (r"\max(0, 1 - m_i) = 1 - m_i", STANDARD),
        (r"\|w\|^2 > 0", STANDARD),
        (r"w = b", STANDARD),
        (r"y^2 = 1", Setting(symbols={"y": ""})),
        (r"X^2 = 2 X", Setting(symbols={"X": ""})),
        (r"\|x - x^*\|^2 = 0", Setting(symbols={"x^*": "D"})),
        (r"\sum_i \alpha_i y_i K_{ii} = 0", STATIONARY),
        (r"b = y_j - w^T x_j", ON_MARGIN),
        (r"\alpha_i < C", BOX),
    ],
)
def test_false_claims_are_refuted_with_numbers(claim, setting):
    result = holds(claim, setting)
    assert result.refuted
    assert result.counterexample


def test_a_counterexample_can_be_checked_by_hand():
    found = compare(r"\frac12 b^2 + C", r"\frac12 b + C").counterexample
    b, C = Fraction(found.values["b"]), Fraction(found.values["C"])
    assert (found.left, found.right) == (f"is {b * b / 2 + C}", f"is {b / 2 + C}")


def test_a_counterexample_satisfies_the_hypotheses():
    found = holds(r"\sum_i \alpha_i^3 y_i = 0 y^T \xi", STATIONARY).counterexample
    alpha, y = ([Fraction(n) for n in found.values[k].strip("()").split(",")] for k in "αy")
    assert min(alpha) >= 0
    assert sum(a * label for a, label in zip(alpha, y, strict=True)) == 0


def test_a_division_that_sympy_would_cancel_still_counts():
    result = holds(r"\sum_i \frac{\alpha_i}{\xi_i} \xi_i^2 = \sum_i \alpha_i \xi_i", STATIONARY)
    assert result.refuted
    assert result.counterexample.left == "divides by zero"
    assert not compare("(b - 77)/(b - 77)", "1").proved


def test_surviving_every_sample_is_no_proof():
    vanishing = "".join(f"(N - {n})" for n in range(2, 8))
    assert compare(f"b + {vanishing}", "b").verdict is Verdict.UNDECIDED
    assert compare("b + (N - 2)(N - 3)(N - 4)", "b").refuted
    assert compare(r"\max(b, -1000)", "b").verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("left", "right", "verdict"),
    [
        (r"C \ge \lambda_j \ge 0", r"0 \le \alpha_i \le C", "proved"),
        (r"\alpha \in [0, C]^N", r"\alpha_i \ge 0, \alpha_i / C \le 1", "proved"),
        (r"\alpha_i, \mu_i \ge 0", r"\mu \ge 0 \text{ and } \alpha \ge 0", "proved"),
        (r"b = y_i - w^T x_i", "m_i = 1", "proved"),
        (r"C \xi_i = \alpha_i", r"\xi = \alpha / C", "proved"),
        (r"\xi_i \ge 1 - m_i", r"y_i f(x_i) - 1 + \xi_i \ge 0", "proved"),
        (r"\xi_i \ge \max(0, 1 - m_i)", r"\xi_i \ge 0, m_i \ge 1 - \xi_i", "proved"),
        (r"\min_i m_i \ge 1", r"m_j \ge 1", "proved"),
        (r"|\alpha_i - C/2| \le C/2", r"0 \le \alpha_i \le C", "proved"),
        (r"\max_i m_i \ge 1", r"m_j \ge 1", "refuted"),
        (r"\min_i \alpha_i \ge \max_i \xi_i", r"\alpha_i \ge \xi_i", "refuted"),
        (r"\xi_i \ge \min(0, 1 - m_i)", r"\xi_i \ge 0, m_i \ge 1 - \xi_i", "refuted"),
        ("m_i > 1", r"m_i \ge 1", "refuted"),
        (r"m_i \ge 1.001", r"m_i \ge 1", "refuted"),
        ("m_i = 1", r"m_i \ge 1", "refuted"),
        (r"f(x_i) \ge y_i", r"m_i \ge 1", "refuted"),
        (r"b \alpha_i \ge 0", r"\alpha_i \ge 0", "refuted"),
        (r"\sum_i \alpha_i = 0", r"\sum_i \alpha_i y_i = 0", "refuted"),
        (r"\alpha_i m_i - 1 + \xi_i = 0", r"\alpha_i (m_i - 1 + \xi_i) = 0", "refuted"),
        ("1 = 1", r"\|w\|^2 = w^T w", "undecided"),
        (r"\sum_i \alpha_i y_i", r"\sum_i \alpha_i y_i \ge 0", "undecided"),
    ],
)
def test_relations_are_compared_as_conditions(left, right, verdict):
    assert compare(left, right).verdict == verdict


HARD = r"\min_{w,b} \frac12 \|w\|^2 \text{ s.t. } y_i (w^T x_i + b) \ge 1"
SOFT = r"\min_{w,b,\xi} \frac12 \|w\|^2 + C \sum_i \xi_i s.t. m_i \ge 1 - \xi_i, \xi_i \ge 0"
DUAL = r"\max_\alpha 1^T \alpha - \frac12 \alpha^T Q \alpha s.t. y^T \alpha = 0, 0 \le \alpha \le C"


@pytest.mark.parametrize(
    ("stated", "reference", "conventions"),
    [
        (r"\argmin_{b,w} w^T w / 2 \\ 1 - m_j \le 0 \text{ for all } j", HARD, ()),
        (r"\max_{w,b} 1/\|w\| s.t. m_i \ge 1", HARD, (Convention.MONOTONE,)),
        (r"\min_{w,b} \|w\|^2 s.t. m_i \ge 1", HARD, (Convention.RESCALED,)),
        (SOFT.replace(r"_{w,b,\xi}", "_w"), SOFT, (Convention.VARIABLES_LEFT_OUT,)),
        (
            r"\min_{0 \le \alpha \le C} \alpha^T Q \alpha / 2 - e^T \alpha s.t. y^T \alpha = 0",
            DUAL,
            (Convention.NEGATED,),
        ),
    ],
)
def test_problems_with_the_same_solutions_are_proved(stated, reference, conventions):
    result = compare(stated, reference)
    assert (result.verdict, result.conventions) == (Verdict.PROVED, conventions)


@pytest.mark.parametrize(
    ("reference", "right", "wrong", "part"),
    [
        (SOFT, "^2", "", "objective"),
        (SOFT, "+ C", "+ C/2", "objective"),
        (SOFT, r"1 - \xi_i", "1", "constraints"),
        (SOFT, r", \xi_i \ge 0", "", "constraints"),
        (SOFT, "min", "max", "sense"),
        (HARD, r"\frac12 \|w\|^2", r"1/\|w\|", "sense"),
        (HARD, "w,b", "w,b,y", "variables"),
        (DUAL, r"\alpha^T Q \alpha", r"\sum_{ij} \alpha_i \alpha_j y_i y_j K_{ii}", "objective"),
        (DUAL, r"y^T \alpha = 0,", "", "constraints"),
    ],
)
def test_a_faulty_problem_is_refuted_in_the_faulty_part_only(reference, right, wrong, part):
    result = compare(reference.replace(right, wrong), reference)
    assert result.refuted
    assert list(result.faults) == [part]
