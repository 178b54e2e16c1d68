"""Theorems that are cited and not proved. They are tried on the same examples as the notes."""

from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.steps import Cited
from svmref.symbolic.setting import Setting
from svmref.symbolic.standard import BALANCE, BOX, DUAL_OBJECTIVE, KERNEL_OBJECTIVE

STRONG_DUALITY = Derivation(
    "strong-duality",
    "Strong duality",
    "Each dual reaches its primal's value, to 1e-6, on solved problems of seven points.",
    (
        Cited(
            "At their optima, dual and primal are equal. For a hard margin on separable data:",
            DUAL_OBJECTIVE + r" = \frac{1}{2} \|w\|^2",
            examples=("hard",),
        ),
        Cited(
            "For a soft margin, with or without a kernel:",
            KERNEL_OBJECTIVE + r" = \frac{1}{2} \|w\|^2 + C \sum_i \xi_i",
            examples=("soft", "nothing free", "kernel"),
        ),
        Cited(
            "For squared slack:",
            DUAL_OBJECTIVE + r" - \frac{1}{2C} \sum_i \alpha_i^2"
            r" = \frac{1}{2} \|w\|^2 + \frac{C}{2} \sum_i \xi_i^2",
            examples=("squared",),
        ),
    ),
    Setting(kernel="general"),
)

KKT = Derivation(
    "kkt-conditions",
    "The KKT conditions hold at the optimum",
    "Feasibility and complementary slackness hold, to 1e-6, on solved problems of seven points.",
    (
        Cited(
            "Under the hinge loss, the multipliers are feasible.",
            rf"{BOX}, \quad {BALANCE}",
            examples=("soft", "nothing free", "kernel"),
        ),
        Cited(
            "Each multiplier or its constraint's surplus is 0.",
            r"\alpha_i (m_i - 1 + \xi_i) = 0, \quad (C - \alpha_i) \xi_i = 0",
            examples=("soft", "nothing free", "kernel"),
        ),
        Cited(
            "Under squared slack, the second product gives way to stationarity in ξ.",
            r"\alpha_i (m_i - 1 + \xi_i) = 0, \quad \alpha_i = C \xi_i",
            examples=("squared",),
        ),
    ),
    Setting(kernel="general"),
)

MERCER = Derivation(
    "mercer",
    "Mercer's theorem",
    "Features made from the eigenvectors of one RBF matrix of seven points reproduce it.",
    (
        Cited(
            "If every Gram matrix of k is symmetric and positive semidefinite, then some φ gives",
            r"K_{ij} = \phi(x_i)^\top \phi(x_j)",
            examples=("RBF",),
        ),
    ),
    Setting(kernel="general"),
)

RBF_KERNEL = Derivation(
    "rbf-kernel",
    "The RBF kernel is a kernel",
    "On seven points, its quadratic form is not negative even along its least eigenvector.",
    (
        Cited(
            "For γ > 0, any points and any β, this matrix has a form that is never negative.",
            r"K_{ij} = \exp(-\gamma \|x_i - x_j\|^2), \quad \beta^\top K \beta \ge 0",
            examples=("RBF",),
        ),
    ),
    Setting(symbols={"beta": "N"}, kernel="general"),
)
