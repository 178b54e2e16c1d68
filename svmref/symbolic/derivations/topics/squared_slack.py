"""The squared-slack dual, and its form as a hard margin on K + I/C."""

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
from svmref.symbolic.derivations.steps import Case, Claim, Let
from svmref.symbolic.derivations.topics.duals import STATIONARY_IN_B, STATIONARY_IN_W
from svmref.symbolic.setting import Setting
from svmref.symbolic.standard import BALANCE, DUAL_OBJECTIVE, SUBJECT_TO

_OBJECTIVE = DUAL_OBJECTIVE + r" - \frac{1}{2C} \sum_i \alpha_i^2"
_CONSTRAINTS = rf"{SUBJECT_TO}\alpha_i \ge 0, \quad {BALANCE}"

SQUARED_DUAL = Derivation(
    "squared-dual",
    "The squared-slack dual",
    "Derived from the primal problem, for every N and D.",
    (
        Primal(
            "Slack is paid for by its square.",
            r"\min_{w, b, \xi} \frac{1}{2} \|w\|^2 + \frac{C}{2} \sum_i \xi_i^2"
            rf"{SUBJECT_TO}y_i (w^\top x_i + b) \ge 1 - \xi_i",
        ),
        Lagrangian(
            "Give each constraint a multiplier αᵢ ≥ 0.",
            r"L = \frac{1}{2} \|w\|^2 + \frac{C}{2} \sum_i \xi_i^2"
            r" - \sum_i \alpha_i (y_i (w^\top x_i + b) - 1 + \xi_i)",
            multipliers=(r"\alpha_i",),
        ),
        *STATIONARY_IN_W,
        *STATIONARY_IN_B,
        Gradient("Differentiate in one slack.", r"\nabla_{\xi_i} L = C \xi_i - \alpha_i"),
        Solve("Set that to zero. So ξᵢ ≥ 0 needs no constraint.", r"\xi_i = \frac{\alpha_i}{C}"),
        Substitute(
            "The terms with a slack come to",
            r"\frac{C}{2} \sum_i \xi_i^2 - \sum_i \alpha_i \xi_i"
            r" = \frac{1}{2C} \sum_i \alpha_i^2 - \frac{1}{C} \sum_i \alpha_i^2"
            r" = -\frac{1}{2C} \sum_i \alpha_i^2",
        ),
        Substitute(
            "The other terms are the hard margin's.",
            r"\frac{1}{2} \|w\|^2 - \sum_i \alpha_i (y_i (w^\top x_i + b) - 1) = " + DUAL_OBJECTIVE,
        ),
        Substitute("Add the two.", f"L = {_OBJECTIVE}"),
        Dual("Maximise that. α has no upper bound.", rf"\max_\alpha {_OBJECTIVE}{_CONSTRAINTS}"),
        Case(
            "It remains to see that the stationary value is the least. Take any w, b and ξ, with",
            BALANCE,
            (
                Claim(
                    "L exceeds that value by a sum of squares.",
                    rf"L - \Big({_OBJECTIVE}\Big)"
                    r" = \frac{1}{2} \Big\|w - \sum_i \alpha_i y_i x_i\Big\|^2"
                    r" + \frac{C}{2} \sum_i \Big(\xi_i - \frac{\alpha_i}{C}\Big)^2 \ge 0",
                ),
            ),
        ),
    ),
    Setting(symbols={"L": "", r"\tilde K": "NN", "beta": "N"}),
)

SQUARED_AS_HARD = Derivation(
    "squared-as-hard-margin",
    "Squared slack is a hard margin on K + I/C",
    "The squared-slack dual is the hard-margin dual with another Gram matrix, for every N and D.",
    (
        Let("Add 1/C to the diagonal of the Gram matrix.", r"\tilde{K} = K + \frac{1}{C} I"),
        Claim("Entry by entry:", r"\tilde{K}_{ij} = x_i^\top x_j + \frac{\delta_{ij}}{C}"),
        Claim(
            "Only terms with i = j feel the change, and there yᵢ² = 1.",
            r"\sum_{i,j} \alpha_i \alpha_j y_i y_j \frac{\delta_{ij}}{C}"
            r" = \frac{1}{C} \sum_i \alpha_i^2",
        ),
        Claim(
            "The new matrix is positive semidefinite, as a Gram matrix must be.",
            r"\beta^\top \tilde{K} \beta"
            r" = \Big\|\sum_i \beta_i x_i\Big\|^2 + \frac{\|\beta\|^2}{C} \ge 0",
        ),
        Restate(
            "The extra term joins the double sum, which leaves the hard-margin dual.",
            r"\max_\alpha \sum_i \alpha_i"
            r" - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j \tilde{K}_{ij}" + _CONSTRAINTS,
        ),
    ),
    SQUARED_DUAL,
)
