"""Weak duality and concavity. Each gap is written as a sum of terms that cannot be negative."""

from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.steps import Case, Claim, Function, Given, Let
from svmref.symbolic.setting import Setting
from svmref.symbolic.standard import BALANCE, KERNEL_OBJECTIVE

_DUAL = Function("Name the dual objective.", rf"g(\alpha) = {KERNEL_OBJECTIVE}")

WEAK_DUALITY = Derivation(
    "weak-duality",
    "Weak duality",
    "No dual value exceeds a primal one (hard, soft, squared), for every N and finite feature map.",
    (
        _DUAL,
        Given("Take multipliers that meet the constraints.", rf"\alpha_i \ge 0, \quad {BALANCE}"),
        Let(
            "Take any w and b. Name how far w is from the weights that α gives.",
            r"e = w - \sum_i \alpha_i y_i \phi(x_i)",
        ),
        Case(
            "Hard margin: every functional margin is at least 1.",
            r"m_i \ge 1",
            (
                Claim(
                    "The gap is a square, plus multipliers times surpluses.",
                    r"\frac{1}{2} \|w\|^2 - g(\alpha)"
                    r" = \frac{1}{2} \|e\|^2 + \sum_i \alpha_i (m_i - 1) \ge 0",
                ),
            ),
        ),
        Case(
            "Soft margin: the slacks are feasible, and α is in its box.",
            r"m_i \ge 1 - \xi_i, \quad \xi_i \ge 0, \quad \alpha_i \le C",
            (
                Claim(
                    "The two sums are those of complementary slackness.",
                    r"\frac{1}{2} \|w\|^2 + C \sum_i \xi_i - g(\alpha) = \frac{1}{2} \|e\|^2"
                    r" + \sum_i \alpha_i (m_i - 1 + \xi_i) + \sum_i (C - \alpha_i) \xi_i \ge 0",
                ),
            ),
        ),
        Case(
            "Squared slack: the slacks are feasible.",
            r"m_i \ge 1 - \xi_i",
            (
                Claim(
                    "A second square takes the place of the last sum.",
                    r"\frac{1}{2} \|w\|^2 + \frac{C}{2} \sum_i \xi_i^2"
                    r" - \Big(g(\alpha) - \frac{\|\alpha\|^2}{2C}\Big)"
                    r" = \frac{1}{2} \|e\|^2 + \sum_i \alpha_i (m_i - 1 + \xi_i)"
                    r" + \frac{\|C \xi - \alpha\|^2}{2C} \ge 0",
                ),
            ),
        ),
    ),
    Setting(symbols={"e": "F"}, kernel="general"),
)

CONCAVITY = Derivation(
    "dual-concave",
    "The dual is concave",
    "No chord lies above it, with either loss, for every N and every finite feature map.",
    (
        _DUAL,
        Given("Go a share t of the way from any β to any α.", r"0 \le t \le 1"),
        Claim(
            "The objective exceeds its chord by a multiple of a square.",
            r"g(t \alpha + (1 - t) \beta) - t g(\alpha) - (1 - t) g(\beta)"
            r" = \frac{t (1 - t)}{2} \Big\|\sum_i (\alpha_i - \beta_i) y_i \phi(x_i)\Big\|^2 \ge 0",
        ),
        Function("Squared slack adds this term.", r"h(\alpha) = -\frac{\|\alpha\|^2}{2C}"),
        Claim(
            "It exceeds its chord too.",
            r"h(t \alpha + (1 - t) \beta) - t h(\alpha) - (1 - t) h(\beta)"
            r" = \frac{t (1 - t)}{2C} \|\alpha - \beta\|^2 \ge 0",
        ),
    ),
    Setting(symbols={"beta": "N"}, kernel="general"),
)
