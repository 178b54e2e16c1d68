"""What the notes' symbols, conditions and problems are declared to mean."""

from functools import partial

from svmref.symbolic.roles.fact import Fact
from svmref.symbolic.setting import Setting
from svmref.symbolic.standard import GRAM_OBJECTIVE

_define = partial(Fact, "definition")
# Numbers that satisfy no condition, with each quantity computed by the textbook modules.
_quantity = partial(_define, examples=("arbitrary",))

KERNEL = Setting(kernel="general")
PLANE = Setting(sizes={"D": 2})
ONE_POINT = Setting(fixed="i")
MARGIN = Setting(symbols={"rho": ""})
LAGRANGIAN = Setting(symbols={"L": "", "d/dw": "F", "d/db": "", "d/dxi": "N", "d/dz": "D"})
GENERAL = Setting(symbols={"F": "", "L": "", "g": "N", "h": "N", "nu": "N", "d/dz": "N"})
OF_Z = {"F(…)": "F", "g_i(…)": "g_i", "h_j(…)": "h_j"}
PAIR = Setting(symbols={r"\alpha^{new}": "N", "G": "", "d/dt": ""}, fixed="ij", kernel="general")
OBJECTIVES = Setting(symbols={"g": "", "P": ""})
OF_VARIABLES = {"g(…)": "g", "P(…)": "P"}
_ONE_KERNEL = Setting(symbols={"kappa": ""})
_OF_TWO_POINTS = {f"{name}(u, v)": r"\kappa" for name in ("k", "K", r"\kappa")}

_HALF_NORM = r"\frac12 \|w\|^2"
_SURPLUS = r"(y_i f(x_i) - 1 + \xi_i)"

_GEOMETRY = {
    "score": _quantity("f(x) = w^T x + b", comes_to="score"),
    "prediction": _quantity(r"\hat y = \sign(f(x))", Setting(symbols={r"\hat y": ""})),
    "hyperplane": _define("f(x) = 0", examples=("on the boundary",)),
    "w-not-zero": _define(r"w \ne 0"),
    "functional-margin": _quantity("m_i = y_i f(x_i)"),
    "separates": _define("m_i > 0", examples=("hard",)),
    "least-margin": _quantity(r"\epsilon = \min_i m_i", Setting(symbols={"epsilon": ""})),
    "point-margin": _quantity(r"|f(x_i)| / \|w\|", comes_to="distances"),
    "geometric-margin": _quantity(r"\rho = \min_i m_i / \|w\|", MARGIN),
    "closest-problem": _quantity(
        r"\min_z \frac12 \|z - x\|^2 \text{ s.t. } f(z) = 0", comes_to="half squared distance"
    ),
    "closest-lagrangian": _define(
        r"L = \frac12 \|z - x\|^2 + t f(z)", LAGRANGIAN, examples=("off the boundary",)
    ),
    "z-on-plane": _quantity("f(z) = 0"),
    "distance": _quantity(r"\|z - x\|", comes_to="distance"),
    "opposite-lines": _quantity(r"f(u) = 1, f(v) = -1"),
    "score-gap": _define("w^T (u - v)"),
    "band-width": _quantity(r"w^T (u - v) / \|w\|", comes_to="band width"),
}

_PRIMALS = {
    "hard-constraint": _define(r"m_i \ge 1", examples=("hard",)),
    "widest-margin": _define(
        r"\max_{w, b} 1 / \|w\| \text{ s.t. } m_i \ge 1", examples=("hard",), comes_to="rho"
    ),
    "hard-primal": _define(
        rf"\min_{{w, b}} {_HALF_NORM} \text{{ s.t. }} m_i \ge 1",
        examples=("hard",),
        comes_to="optimum",
    ),
    "soft-objective": _quantity(rf"{_HALF_NORM} + C \sum_i \xi_i", comes_to="soft objective"),
    "slack-sign": _define(r"\xi_i \ge 0", examples=("soft",)),
    "soft-constraints": _define(r"m_i \ge 1 - \xi_i, \xi_i \ge 0", examples=("soft",)),
    "soft-primal": _define(
        rf"\min_{{w, b, \xi}} {_HALF_NORM} + C \sum_i \xi_i"
        r" \text{ s.t. } m_i \ge 1 - \xi_i, \xi_i \ge 0",
        examples=("soft",),
        comes_to="optimum",
    ),
    "squared-primal": _define(
        rf"\min_{{w, b, \xi}} {_HALF_NORM} + \frac{{C}}{{2}} \sum_i \xi_i^2"
        r" \text{ s.t. } m_i \ge 1 - \xi_i",
        examples=("squared",),
        comes_to="optimum",
    ),
    "hinge-loss": _quantity(r"\ell_i = \max(0, 1 - m_i)", Setting(symbols={"ell": "N"})),
    "primal-objective": _quantity(
        rf"P = {_HALF_NORM} + C \sum_i \max(0, 1 - m_i)", OBJECTIVES, OF_VARIABLES
    ),
    "regulariser-weight": _define(r"\lambda = 1 / (N C)", Setting(symbols={"lambda": ""})),
}

_general = partial(_define, notation=GENERAL, phrases=OF_Z, examples=("general",))
_DUALITY = {
    "general-problem": _general(r"\min_z F \text{ s.t. } g_i \le 0, h_j = 0", comes_to="optimum"),
    "general-lagrangian": _general(
        r"L = F + \sum_i \alpha_i g_i + \sum_j \nu_j h_j", examples=("general, not optimal",)
    ),
    "inequality": _general(r"g_i \le 0"),
    "equality": _general("h_j = 0"),
    "constraint-price": _define(r"\alpha_i (1 - m_i)"),
    "hard-lagrangian": _quantity(
        rf"L = {_HALF_NORM} - \sum_i \alpha_i (y_i f(x_i) - 1)",
        LAGRANGIAN,
        comes_to="hard Lagrangian",
    ),
    "soft-lagrangian": _quantity(
        rf"L = {_HALF_NORM} + C \sum_i \xi_i - \sum_i \alpha_i {_SURPLUS} - \sum_i \mu_i \xi_i",
        LAGRANGIAN,
        comes_to="soft Lagrangian",
    ),
    "squared-lagrangian": _quantity(
        rf"L = {_HALF_NORM} + \frac{{C}}{{2}} \sum_i \xi_i^2 - \sum_i \alpha_i {_SURPLUS}",
        LAGRANGIAN,
        comes_to="squared Lagrangian",
    ),
    "slack-terms": _quantity(
        r"\frac{C}{2} \sum_i \xi_i^2 - \sum_i \alpha_i \xi_i", comes_to="slack terms"
    ),
    "dual-objective": _quantity(f"g = {GRAM_OBJECTIVE}", OBJECTIVES, OF_VARIABLES),
    "support-vector": _define(r"\alpha_i > 0"),
    "tight": _define(
        r"m_i - 1 + \xi_i = 0", ONE_POINT, examples=("soft", "squared"), when=r"\alpha_i > 0"
    ),
    "on-margin": _define("m_i - 1 = 0", ONE_POINT, examples=("soft",), when=r"0 < \alpha_i < C"),
    "margin-bias": _quantity(
        r"r_i = y_i - \sum_j \alpha_j y_j K_{ij}", Setting(symbols={"r": "N"})
    ),
    "signed-multiplier": _define(r"\alpha_i y_i"),
}

_KERNELS = {
    "kernel": _define("", KERNEL),
    "any-beta": _define("", Setting(symbols={"beta": "N"})),
    "feature-score": _define(
        r"f(x) = w^T \phi(x) + b", KERNEL, examples=("kernel",), comes_to="score"
    ),
    "kernel-function": _define(r"k(u, v) = \phi(u)^T \phi(v)", KERNEL),
    "gram-matrix": _define("K_{ij} = k(x_i, x_j)", KERNEL, examples=("kernel",)),
    "ridged-gram": _define("K + I / C", KERNEL, examples=("squared",), comes_to="trained on"),
    "quadratic-kernel": _define("(u^T v + 1)^2", PLANE),
    "quadratic-features": _define(
        r"\phi(u)^T \phi(v) = (u^T v + 1)^2", PLANE, defines_a_function=True
    ),
    "polynomial-kernel": _quantity(
        r"\kappa = (u^T v + c)^d", _ONE_KERNEL, _OF_TWO_POINTS, comes_to="polynomial kernel"
    ),
    "rbf-kernel": _quantity(
        r"\kappa = \exp(-\gamma \|u - v\|^2)", _ONE_KERNEL, _OF_TWO_POINTS, comes_to="RBF kernel"
    ),
}

_step = partial(_define, notation=PAIR, examples=("equal labels", "different labels"))
_SOLVER = {
    "error": _quantity("E_i = f(x_i) - y_i"),
    "curvature": _step(r"\eta = K_{ii} + K_{jj} - 2 K_{ij}"),
    "curved": _step(r"\eta > 0"),
    "moved": _step(r"\alpha_j^{new} = \alpha_j + t"),
    "pair-balance": _step(r"y_i \alpha_i^{new} + y_j \alpha_j^{new} = y_i \alpha_i + y_j \alpha_j"),
}

DEFINITIONS = _GEOMETRY | _PRIMALS | _DUALITY | _KERNELS | _SOLVER
