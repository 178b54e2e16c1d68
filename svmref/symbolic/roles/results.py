"""What the notes may rely on: lemmas, which are proved, and theorems, which are cited."""

from functools import partial

from svmref.symbolic.roles import definitions as declared
from svmref.symbolic.roles.fact import Fact
from svmref.symbolic.setting import STANDARD, Setting
from svmref.symbolic.standard import BALANCE, BOX, GRAM_OBJECTIVE


def _lemma(tex: str, same_as: str, *given: str, notation: Setting = STANDARD) -> Fact:
    return Fact("lemma", tex, notation, same_as=same_as, given=given)


LEMMAS = {
    "stationary-z": _lemma("z = x - t w", r"\nabla_z L = 0", "closest-lagrangian"),
    "step-length": _lemma(r"t = f(x) / \|w\|^2", "f(z) = 0", "stationary-z", "w-not-zero"),
    "stationary-w": _lemma(r"w = \sum_i \alpha_i y_i x_i", r"\nabla_w L = 0", "hard-lagrangian"),
    "stationary-features": _lemma(
        r"w = \sum_i \alpha_i y_i \phi(x_i)",
        r"\nabla_w L = 0",
        "hard-lagrangian",
        notation=declared.KERNEL,
    ),
    "stationary-b": _lemma(BALANCE, r"\nabla_b L = 0", "hard-lagrangian"),
    "stationary-slack": _lemma(r"\mu_i = C - \alpha_i", r"\nabla_{\xi_i} L = 0", "soft-lagrangian"),
    "stationary-squared": _lemma(
        r"\xi_i = \alpha_i / C", r"\nabla_{\xi_i} L = 0", "squared-lagrangian"
    ),
    "level-gain": _lemma(
        r"t = y_j (E_i - E_j) / \eta",
        r"\nabla_t G = 0",
        "pair-gain",
        "curved",
        notation=declared.PAIR,
    ),
}

_cite = partial(Fact, "theorem")
_hard = partial(_cite, examples=("hard",))
_soft = partial(_cite, examples=("soft", "nothing free"))
_slope = partial(_cite, notation=declared.LAGRANGIAN, examples=("arbitrary",))
_kkt = partial(_cite, notation=declared.GENERAL, phrases=declared.OF_Z, examples=("general",))
_ends = partial(_cite, notation=Setting(symbols={"L": "", "H": ""}, fixed="ij"))


def _dual(example: str, bounds: str, extra: str = "", notation: Setting = STANDARD) -> Fact:
    """Strong duality: the multipliers are feasible, and reach the primal's value."""
    tex = rf"\max_\alpha {GRAM_OBJECTIVE} {extra} \text{{ s.t. }} {bounds}, {BALANCE}"
    return _cite(tex, notation, examples=(example,), comes_to="primal optimum")


THEOREMS = {
    "distance-floor": _hard(r"m_i / \|w\| \ge 1 / \|w\|"),
    "optimal-margin": _hard(r"\rho = 1 / \|w\|", declared.MARGIN),
    "optimal-slack": _soft(r"\xi_i = \max(0, 1 - m_i)"),
    "gradient-in-w": _slope(r"\nabla_w P = w - C \sum_{i: m_i < 1} y_i x_i"),
    "gradient-in-b": _slope(r"\nabla_b P = -C \sum_{i: m_i < 1} y_i"),
    "minimax": _cite(
        r"g \le P",
        declared.OBJECTIVES,
        {
            r"\max_{\alpha \ge 0, \nu} \min_z \mathcal{L}": "g",
            r"\min_z \max_{\alpha \ge 0, \nu} \mathcal{L}": "P",
        },
        examples=("not convex", "soft"),
    ),
    "weak-duality": _cite(
        r"g \le P", declared.OBJECTIVES, declared.OF_VARIABLES, examples=("unfinished", "soft")
    ),
    "kkt-primal": _kkt(r"g_i \le 0, h_j = 0"),
    "kkt-dual": _kkt(r"\alpha_i \ge 0"),
    "kkt-slackness": _kkt(r"\alpha_i g_i = 0"),
    "kkt-stationarity": _kkt(r"\nabla_z L = 0"),
    "hard-dual-constraints": _cite(rf"\alpha_i \ge 0, {BALANCE}", examples=("hard", "squared")),
    "hard-dual": _dual("hard", r"\alpha_i \ge 0"),
    "soft-dual": _dual("soft", BOX),
    "kernel-dual": _dual("kernel", BOX, notation=declared.KERNEL),
    "squared-dual": _dual("squared", r"\alpha_i \ge 0", r"- \frac{1}{2C} \sum_i \alpha_i^2"),
    "box": _soft(BOX),
    "margin-slackness": _soft(r"\alpha_i (m_i - 1 + \xi_i) = 0"),
    "slack-slackness": _soft(r"(C - \alpha_i) \xi_i = 0"),
    "zero-case": _soft(r"\alpha_i = 0 \implies m_i \ge 1"),
    "free-case": _cite(r"0 < \alpha_i < C \implies m_i = 1", examples=("soft", "kernel")),
    "bounded-case": _soft(r"\alpha_i = C \implies m_i \le 1"),
    "bias-ceiling": _soft(r"b \le r_i", Setting(symbols={"r": "N"}), when=r"y_i = 1, \alpha_i = C"),
    "mercer": _cite(
        r"\beta^T K \beta \ge 0",
        Setting(symbols={"beta": "N"}, kernel="general"),
        examples=("RBF",),
    ),
    "two-point-dual": _cite(
        r"2t - \frac{t^2}{2} \|u - v\|^2 - \frac{t^2}{C}",
        examples=("two points",),
        comes_to="optimum",
    ),
    "two-point-optimum": _cite(r"t = 2 / (\|u - v\|^2 + 2 / C)", examples=("two points",)),
    "pair-gain": _cite(
        r"G = t y_j (E_i - E_j) - \eta t^2 / 2",
        declared.PAIR,
        examples=("equal labels", "different labels"),
    ),
    "ends-equal": _ends(
        r"L = \max(0, \alpha_i + \alpha_j - C), H = \min(C, \alpha_i + \alpha_j)",
        examples=("equal labels", "equal labels, low"),
    ),
    "ends-different": _ends(
        r"L = \max(0, \alpha_j - \alpha_i), H = \min(C, C + \alpha_j - \alpha_i)",
        examples=("different labels", "different labels, low"),
    ),
}
