"""The hard-margin, soft-margin and kernel duals, each from its Lagrangian."""

from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.optimising import (
    Dual,
    Gradient,
    Lagrangian,
    Primal,
    Restate,
    Solve,
    Substitute,
)
from svmref.symbolic.derivations.steps import Case, Claim
from svmref.symbolic.setting import Setting
from svmref.symbolic.standard import BALANCE, BOX, DUAL_OBJECTIVE, KERNEL_OBJECTIVE, SUBJECT_TO

STATIONARY_IN_W = (
    Gradient("Differentiate in w.", r"\nabla_w L = w - \sum_i \alpha_i y_i x_i"),
    Solve("Set that to zero.", r"w = \sum_i \alpha_i y_i x_i"),
)
STATIONARY_IN_B = (
    Gradient("Differentiate in b.", r"\nabla_b L = -\sum_i \alpha_i y_i"),
    Solve("L is linear in b, so this is a condition on α.", BALANCE),
)
_STATIONARY_IN_SLACK = (
    Gradient("Differentiate in one slack.", r"\nabla_{\xi_i} L = C - \alpha_i - \mu_i"),
    Solve("Set that to zero. It fixes μ, and the slacks drop out.", r"\mu_i = C - \alpha_i"),
)

HARD_DUAL = Derivation(
    "hard-dual",
    "The hard-margin dual",
    "Derived from the primal problem, for every N and D.",
    (
        Primal(
            "Find the widest margin.",
            r"\min_{w, b} \frac{1}{2} \|w\|^2" + SUBJECT_TO + r"y_i (w^\top x_i + b) \ge 1",
        ),
        Lagrangian(
            "Give each constraint a multiplier αᵢ ≥ 0.",
            r"L = \frac{1}{2} \|w\|^2 - \sum_i \alpha_i (y_i (w^\top x_i + b) - 1)",
            multipliers=(r"\alpha_i",),
        ),
        *STATIONARY_IN_W,
        *STATIONARY_IN_B,
        Substitute(
            "Put both back in.",
            r"L = \frac{1}{2} \|w\|^2 - \|w\|^2 + \sum_i \alpha_i = " + DUAL_OBJECTIVE,
        ),
        Dual(
            "Maximise what is left.",
            rf"\max_\alpha {DUAL_OBJECTIVE}{SUBJECT_TO}\alpha_i \ge 0, \quad {BALANCE}",
        ),
        Case(
            "It remains to see that the stationary value is the least. Take any w and b, with",
            BALANCE,
            (
                Claim(
                    "L exceeds that value by a square.",
                    rf"L - \Big({DUAL_OBJECTIVE}\Big)"
                    r" = \frac{1}{2} \Big\|w - \sum_i \alpha_i y_i x_i\Big\|^2 \ge 0",
                ),
            ),
        ),
    ),
    Setting(symbols={"L": ""}),
)

SOFT_DUAL = Derivation(
    "soft-dual",
    "The soft-margin dual and its box",
    "Derived from the primal problem, for every N and D.",
    (
        Primal(
            "Each unit of slack costs C.",
            r"\min_{w, b, \xi} \frac{1}{2} \|w\|^2 + C \sum_i \xi_i"
            rf"{SUBJECT_TO}y_i (w^\top x_i + b) \ge 1 - \xi_i, \quad \xi_i \ge 0",
        ),
        Lagrangian(
            "The margins get multipliers αᵢ ≥ 0, and the slacks μᵢ ≥ 0.",
            r"L = \frac{1}{2} \|w\|^2 + C \sum_i \xi_i"
            r" - \sum_i \alpha_i (y_i (w^\top x_i + b) - 1 + \xi_i) - \sum_i \mu_i \xi_i",
            multipliers=(r"\alpha_i", r"\mu_i"),
        ),
        *STATIONARY_IN_W,
        *STATIONARY_IN_B,
        *_STATIONARY_IN_SLACK,
        Substitute(
            "Put all three back in. The objective is the hard margin's.", f"L = {DUAL_OBJECTIVE}"
        ),
        Dual(
            "μᵢ ≥ 0 has become αᵢ ≤ C: the box.",
            rf"\max_\alpha {DUAL_OBJECTIVE}{SUBJECT_TO}{BOX}, \quad {BALANCE}",
        ),
        Case(
            "It remains to see that the stationary value is the least. Take any w, b and ξ, with",
            rf"\mu_i = C - \alpha_i, \quad {BALANCE}",
            (
                Claim(
                    "L exceeds that value by a square.",
                    rf"L - \Big({DUAL_OBJECTIVE}\Big)"
                    r" = \frac{1}{2} \Big\|w - \sum_i \alpha_i y_i x_i\Big\|^2 \ge 0",
                ),
            ),
        ),
    ),
    Setting(symbols={"L": ""}),
)

KERNEL_DUAL = Derivation(
    "kernel-dual",
    "The kernel dual",
    "Derived from the primal problem, for every N and every feature map of finite length.",
    (
        Primal(
            "Fit the soft margin to the features φ(xᵢ).",
            r"\min_{w, b, \xi} \frac{1}{2} \|w\|^2 + C \sum_i \xi_i"
            rf"{SUBJECT_TO}y_i (w^\top \phi(x_i) + b) \ge 1 - \xi_i, \quad \xi_i \ge 0",
        ),
        Lagrangian(
            "The margins get multipliers αᵢ ≥ 0, and the slacks μᵢ ≥ 0.",
            r"L = \frac{1}{2} \|w\|^2 + C \sum_i \xi_i"
            r" - \sum_i \alpha_i (y_i (w^\top \phi(x_i) + b) - 1 + \xi_i) - \sum_i \mu_i \xi_i",
            multipliers=(r"\alpha_i", r"\mu_i"),
        ),
        Gradient("Differentiate in w.", r"\nabla_w L = w - \sum_i \alpha_i y_i \phi(x_i)"),
        Solve("w is a sum of features, not of inputs.", r"w = \sum_i \alpha_i y_i \phi(x_i)"),
        *STATIONARY_IN_B,
        *_STATIONARY_IN_SLACK,
        Substitute(
            "Put all three back in. Features meet only in inner products.",
            r"L = \sum_i \alpha_i"
            r" - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j \phi(x_i)^\top \phi(x_j)",
        ),
        Dual(
            "Each inner product is a value of the kernel.",
            rf"\max_\alpha {KERNEL_OBJECTIVE}{SUBJECT_TO}{BOX}, \quad {BALANCE}",
        ),
        Case(
            "It remains to see that the stationary value is the least. Take any w, b and ξ, with",
            rf"\mu_i = C - \alpha_i, \quad {BALANCE}",
            (
                Claim(
                    "L exceeds that value by a square.",
                    rf"L - \Big({KERNEL_OBJECTIVE}\Big)"
                    r" = \frac{1}{2} \Big\|w - \sum_i \alpha_i y_i \phi(x_i)\Big\|^2 \ge 0",
                ),
            ),
        ),
    ),
    Setting(symbols={"L": ""}, kernel="general"),
)

HADAMARD_DUAL = Derivation(
    "hadamard-dual",
    "The kernel dual in Hadamard form",
    "The same problem in matrix notation, for every N.",
    (
        Claim("Collect the kernel's values in the Gram matrix.", "K_{ij} = k(x_i, x_j)"),
        Claim(
            "The entrywise product pairs each multiplier with its label.",
            r"(\alpha \odot y)_i = \alpha_i y_i",
        ),
        Claim(
            "So the double sum is a quadratic form.",
            r"\sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}"
            r" = (\alpha \odot y)^\top K (\alpha \odot y)",
        ),
        Restate(
            "No sum is left.",
            r"\max_\alpha \mathbf{1}^\top \alpha"
            r" - \frac{1}{2} (\alpha \odot y)^\top K (\alpha \odot y)"
            rf"{SUBJECT_TO}{BOX}, \quad y^\top \alpha = 0",
        ),
    ),
    KERNEL_DUAL,
)
