"""The polynomial kernel's features, the decision function and Gram matrices."""

from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.steps import Case, Claim, Function, Given, Words
from svmref.symbolic.setting import Setting

QUADRATIC_IN_THE_PLANE = Derivation(
    "poly2-expansion",
    "The quadratic kernel in the plane",
    "Term by term against its six features, for D = 2 and c = 1.",
    (
        Claim("Write the inner product out.", r"(u^\top v + 1)^2 = (u_1 v_1 + u_2 v_2 + 1)^2"),
        Claim(
            "Multiply out.",
            r"(u_1 v_1 + u_2 v_2 + 1)^2"
            r" = 1 + 2 u_1 v_1 + 2 u_2 v_2 + u_1^2 v_1^2 + u_2^2 v_2^2 + 2 u_1 u_2 v_1 v_2",
        ),
        Function(
            "Split each term evenly between u and v.",
            r"\phi(u) = (1, \sqrt{2} u_1, \sqrt{2} u_2, u_1^2, u_2^2, \sqrt{2} u_1 u_2)",
        ),
        Claim(
            "Entry by entry, the features multiply to those six terms.",
            r"\phi(u) \odot \phi(v)"
            r" = (1, 2 u_1 v_1, 2 u_2 v_2, u_1^2 v_1^2, u_2^2 v_2^2, 2 u_1 u_2 v_1 v_2)",
        ),
        Claim(
            "So the kernel is an inner product in six dimensions.",
            r"\phi(u)^\top \phi(v) = (u^\top v + 1)^2",
        ),
    ),
    Setting(sizes={"D": 2}),
)

POLYNOMIAL_EXPANSION = Derivation(
    "polynomial-expansion",
    "The polynomial kernel of degrees 2 and 3",
    "Multiplied out into features, for every D and every c ≥ 0.",
    (
        Given("The features take the root of c.", r"c \ge 0"),
        Claim(
            "Expand the square.",
            r"(u^\top v + c)^2 = c^2 + 2 c \, u^\top v + (u^\top v)^2",
        ),
        Claim(
            "Each term is a feature of u times the same feature of v.",
            r"(u^\top v + c)^2 = c \cdot c + \sum_k (\sqrt{2c} \, u_k) (\sqrt{2c} \, v_k)"
            r" + \sum_{k,l} (u_k u_l) (v_k v_l)",
        ),
        Claim(
            "The products of two coordinates come in equal pairs, which one feature can carry.",
            r"\sum_{k,l} (u_k u_l) (v_k v_l) = \sum_k u_k^2 v_k^2"
            r" + \sum_{k<l} (\sqrt{2} \, u_k u_l) (\sqrt{2} \, v_k v_l)",
        ),
        Claim(
            "The cube holds every product of up to three coordinates.",
            r"(u^\top v + c)^3 = c^3 + 3 c^2 \sum_k u_k v_k + 3 c \sum_{k,l} (u_k u_l) (v_k v_l)"
            r" + \sum_{k,l,p} (u_k u_l u_p) (v_k v_l v_p)",
        ),
    ),
)

POLYNOMIAL_KERNEL = Derivation(
    "polynomial-kernel",
    "The polynomial kernel of any degree has a feature map",
    "The base and the step of an induction on the degree d, for every D, d ≥ 1 and c ≥ 0.",
    (
        Given("The features take the root of c.", r"c \ge 0"),
        Claim(
            "At degree 1, the features are √c and the coordinates.",
            r"u^\top v + c = \sqrt{c} \sqrt{c} + \sum_k u_k v_k",
        ),
        Case(
            "Suppose that degree d has a feature map φ, with F entries.",
            r"\phi(u)^\top \phi(v) = (u^\top v + c)^d",
            (
                Claim(
                    "One more degree is one more factor.",
                    r"(u^\top v + c)^{d + 1} = (u^\top v + c) \, \phi(u)^\top \phi(v)",
                ),
                Claim(
                    "Its features are each old feature, times √c or times a coordinate.",
                    r"(u^\top v + c)^{d + 1}"
                    r" = \sum_{p=1}^F (\sqrt{c} \, \phi(u)_p) (\sqrt{c} \, \phi(v)_p)"
                    r" + \sum_{p=1}^F \sum_k (u_k \, \phi(u)_p) (v_k \, \phi(v)_p)",
                ),
            ),
        ),
        Words("By induction every degree has a feature map, with (D + 1)ᵈ entries, some repeated."),
    ),
    Setting(kernel="general"),
)

DECISION_FUNCTION = Derivation(
    "decision-function",
    "The kernel decision function",
    "The score needs only the kernel, for every N and every finite feature map.",
    (
        Given("Stationarity gave the weights.", r"w = \sum_i \alpha_i y_i \phi(x_i)"),
        Claim(
            "Put them into the score.",
            r"f(x) = w^\top \phi(x) + b = \sum_i \alpha_i y_i \, \phi(x_i)^\top \phi(x) + b",
        ),
        Claim(
            "Each inner product is a value of the kernel.",
            r"f(x) = b + \sum_i \alpha_i y_i \, k(x_i, x)",
        ),
        Claim(
            "Only the support vectors add to the sum.",
            r"f(x) = b + \sum_{i : \alpha_i \ne 0} \alpha_i y_i \, k(x_i, x)",
        ),
    ),
    Setting(kernel="general"),
)

GRAM_MATRIX = Derivation(
    "gram-matrix",
    "A Gram matrix is positive semidefinite",
    "By a certificate, for every N and every finite feature map.",
    (
        Claim("It is symmetric.", r"K_{ij} = \phi(x_i)^\top \phi(x_j) = K_{ji}"),
        Claim(
            "For any β, its quadratic form is a squared length.",
            r"\beta^\top K \beta = \Big\|\sum_i \beta_i \phi(x_i)\Big\|^2 \ge 0",
        ),
    ),
    Setting(symbols={"beta": "N"}, kernel="general"),
)
