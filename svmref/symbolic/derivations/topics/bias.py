"""The bias, recovered from complementary slackness."""

from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.steps import Cancel, Case, Claim, Given, Let
from svmref.symbolic.setting import Setting

_ONE_POINT = Setting(symbols={"r": "N"}, kernel="general", fixed="i")
_WEIGHTS = Given("Stationarity gave the weights.", r"w = \sum_j \alpha_j y_j \phi(x_j)")
_MARGIN_BIAS = (
    Let(
        "Name the bias that would put a point exactly on its margin line.",
        r"r_p = y_p - \sum_j \alpha_j y_j k(x_j, x_p)",
    ),
    Claim(
        "Since yᵢ² = 1, a point's functional margin is",
        r"m_i = y_i (w^\top \phi(x_i) + b) = 1 + y_i (b - r_i)",
    ),
)

HINGE_BIAS = Derivation(
    "hinge-bias",
    "The bias under the hinge loss",
    "From the KKT conditions, which are cited, for every N and every finite feature map.",
    (
        _WEIGHTS,
        *_MARGIN_BIAS,
        Given(
            "Complementary slackness holds at the optimum. Look at one point, i.",
            r"\alpha_i (m_i - 1 + \xi_i) = 0, \quad (C - \alpha_i) \xi_i = 0",
        ),
        Case(
            "Suppose that it is a free support vector.",
            r"0 < \alpha_i < C",
            (
                Cancel(
                    "The second product leaves it no slack.", r"\xi_i = 0", factor=r"C - \alpha_i"
                ),
                Claim("The first then puts it on its margin line.", "m_i = 1"),
                Claim("That fixes the bias.", r"b = y_i - \sum_j \alpha_j y_j k(x_j, x_i)"),
            ),
        ),
        Case(
            "There may be no free support vector. A point at the top of the box",
            r"\alpha_i = C, \quad \xi_i \ge 0",
            (Claim("only bounds b from one side.", r"y_i (r_i - b) = \xi_i \ge 0"),),
        ),
        Case(
            "A point at the bottom of the box",
            r"\alpha_i = 0, \quad m_i \ge 1 - \xi_i",
            (
                Claim("has no slack,", r"\xi_i = 0"),
                Claim("and bounds b from the other side.", r"y_i (b - r_i) \ge 0"),
            ),
        ),
    ),
    _ONE_POINT,
)

SQUARED_BIAS = Derivation(
    "squared-bias",
    "The bias under squared slack",
    "From the KKT conditions, which are cited, for every N and every finite feature map.",
    (
        _WEIGHTS,
        Given("It also gave the slacks.", r"\xi_j = \frac{\alpha_j}{C}"),
        *_MARGIN_BIAS,
        Given(
            "Complementary slackness holds at the optimum. Take any support vector, i.",
            r"\alpha_i (m_i - 1 + \xi_i) = 0, \quad \alpha_i > 0",
        ),
        Claim("It falls short of its margin line by its slack.", r"m_i = 1 - \frac{\alpha_i}{C}"),
        Claim(
            "That fixes the bias.",
            r"b = y_i \Big(1 - \frac{\alpha_i}{C}\Big) - \sum_j \alpha_j y_j k(x_j, x_i)",
        ),
    ),
    _ONE_POINT,
)
