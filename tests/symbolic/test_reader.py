"""Notation, each spelling against its value in NumPy, and text that must be refused."""
# ruff: noqa: E501

import subprocess
import sys

import numpy as np
import pytest
import sympy

from svmref.symbolic.comparing import compare
from svmref.symbolic.reading.reader import read, read_formula, read_problem, read_statement
from svmref.symbolic.setting import Setting
from svmref.symbolic.verdicts import UnreadableError, Verdict
from tests.symbolic.values import value_at

X = np.array([[1.0, 2.0], [-0.5, 3.0], [2.0, -1.5]])
y = np.array([1.0, -1.0, 1.0])
alpha, xi = np.array([0.5, 0.0, 1.25]), np.array([0.25, 2.0, 0.75])
w, x, b, C = np.array([0.75, -2.0]), np.array([1.5, 0.25]), -0.375, 3.0
NUMBERS = {"X": X, "y": y, "alpha": alpha, "xi": xi, "w": w, "x": x, "b": b, "C": C, "d": 3}
K, signed = X @ X.T, alpha * y

SPELLINGS = [
    (w @ x + b, [
        "w^T x + b", r"w^\top x + w_0", "w'x + b", r"w^{\prime} x + b^*", r"w \cdot x + b",
        r"\langle w, x \rangle + b", "<w, x> + b", r"\langle w | x \rangle + b", "w.x + b",
        "w.T @ x + b", "dot(w, x) + b", "wᵀx + b", "𝐰·𝐱 + 𝑏", "⟨w, x⟩ + w₀", "f(x)", "w*^T x + b*",
        r"\pmb w^T \mathbf{x} + b", r"\boldsymbol{w}^{*\top} \vec x + b", r"{\bf w}^t \textbf{x} + b",
        r"\sum_k w_k x_k + b", r"\sum_{i=1}^m w_i x_i + b", r"w_1 (x)_1 + w_2 (x)_2 + b",
        r"$w ^ T x + w _ 0$.", "w^\top x + b",
    ]),
    (w @ w, [
        r"\|w\|^2", "||w||_2^2", r"\lVert w \rVert^2_2", r"\left\| w \right\|^{2}", "‖w‖²", "|w|^2",
        r"\norm{w}^2", "norm(w)**2", "w^2", r"\\|w\\|^2", r"w_1^2 + \dots + w_D^2",
        r"\big\| w \big\|^2", "\\lVert w \rVert^2",
    ]),
    (xi.sum(), [
        r"\sum_i \xi_i", r"\sum^n_{j = 1} \zeta_j", r"\sum\limits_{i=1}^{M} \xi_i", r"\sum \xi_i",
        r"\sum_{i=1}^\ell \xi^{(i)}", r"\sum_{i \in [N]} \xi_i", r"\sum_{1 \le i \le N} \xi_i",
        r"\sum_{i = 1, \dots, N} \xi_i", r"\sum_{i=0}^{N-1} \xi_i", "Σᵢ ξᵢ", "sum_i xi[i]", "sum(xi)",
        r"\mathbf 1^T \xi", r"\xi^T 1", r"e^T \xi", r"\|\xi\|_1", r"\xi_1 + \xi_2 + \dots + \xi_N",
        r"\sum_{i=1}^3 \xi_i",
    ]),
    (signed @ K @ signed, [
        r"\sum_{i,j} \alpha_i \alpha_j y_i y_j k(x_i, x_j)",
        r"\sum_i \sum_j \lambda_i \lambda_j y_i y_j K(x_i, x_j)",
        r"\sum_{ij} \alpha_i\alpha_jy_iy_j\kappa(x_i, x_j)",
        r"\sum_{i,j=1}^m \alpha_i^* \alpha_j^\star y^{(i)} y^{(j)} x^{(i)T} x^{(j)}",
        r"\sum_{i,i'} \alpha_i \alpha_{i'} y_i y_{i'} \phi(x_i)^T \phi(x_{i'})",
        r"\sum_{i,j,k} \alpha_i \alpha_j y_i y_j x_{ik} x_{j,k}",
        r"(\alpha \odot y)^T K (\alpha \circ y)", r"\alpha^T (y y^T \odot X X^T) \alpha",
        r"\alpha^T \operatorname{diag}(y) K Y \alpha", r"\alpha^T Q \alpha",
        r"\|X^T (\alpha * y)\|^2", "sum_ij alpha_i alpha_j y_i y_j K_ij",
        r"\sum_i \alpha_i y_i x_i \cdot \sum_i \alpha_i y_i x_i",
    ]),
    (np.maximum(0, 1 - y * (X @ w + b)).sum(), [
        r"\sum_i \max\{0, 1 - m_i\}", r"\sum_i \max(1 - y_i f(x_i), 0)", r"\sum_i [1 - m_i]_+",
        r"\sum_i \max\\{0, 1 - m_i\\}", r"\sum_i (1 - m_i)^+", r"\sum_{i : m_i < 1} (1 - m_i)",
        r"\|\max(0, 1 - y \odot (X w + b))\|_1", r"\sum_i \mathrm{ReLU}(1 - m_i)",
    ]),
    (np.triu(K, 1).sum(), [r"\sum_{i<j} K_{ij}", r"\sum_i \sum_{j=i+1}^N K_{ij}",
                           r"\sum_{i=1}^{N-1} \sum_{j=i+1}^N K_{ij}", r"\sum_{1 \le i < j \le N} K_{ij}"]),
    (K.sum() - K.trace(), [r"\sum_{i \ne j} K_{ij}", r"\sum_{i,j} (1 - \delta_{ij}) K_{ij}"]),
    (xi[alpha > 0].sum(), [r"\sum_{i : \alpha_i > 0} \xi_i", r"\sum_{i \in SV} \xi_i",
                           r"\sum_{i \mid \alpha_i \ne 0} \xi_i"]),
    (alpha @ alpha / 2 / C, [r"\frac{\alpha^T I \alpha}{2C}", r"\|\alpha\|^2/2C", r"\tfrac1{2C}\alpha^2",
                             r"{1 \over 2 C} \sum_i \alpha_i^2", "\frac{\alpha\\cdot\alpha}{2C}"]),
    (C / 2 * xi.sum(), [r"C/2 \sum_i \xi_i", r"\frac C2 \sum_i \xi_i", r"1/2 C \sum_i \xi_i"]),
    (xi.sum() + b, [r"\sum_i \xi_i + b"]),
    (xi.sum() + 3 * b, [r"\sum_i (\xi_i + b)", r"\sum_i \xi_i + N b"]),
    (abs(b) * C, ["|b||C|", r"\lvert b \rvert C", r"\sqrt{b^2} C", r"C \operatorname{sign}(b) b"]),
    ((y * (X @ w + b)).min(), [r"\min_i m_i", r"-\max_{1 \le j \le N} -y_j f(x_j)"]),
    ((w @ x + 1) ** 3, ["(w^T x + 1)^d"]),
    (np.exp(-C * w @ w), [r"\exp(-C \|w\|^2)", r"e^{-C w^T w}"]),
    (X.T @ signed, [r"\sum_i \alpha_i y_i x_i", r"X^T (y \odot \alpha)"]),
    ([b, C], ["(b, C)", "[b, C]^T", r"\begin{bmatrix} b \\ C \end{bmatrix}"]),
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"), [(text, value) for value, texts in SPELLINGS for text in texts]
)
def test_a_spelling_has_its_value(text, expected):
    assert value_at(read_formula(text), NUMBERS) == pytest.approx(expected)


def test_sympy_expressions_are_read_from_their_latex():
    a, labels, gram, samples = map(sympy.IndexedBase, ["alpha", "y", "K", "x"])
    i, j, k, n, d = sympy.symbols("i j k N D", integer=True)
    pairs = sympy.Sum(a[i] * a[j] * labels[i] * labels[j] * gram[i, j], (i, 1, n), (j, 1, n))
    squares = sympy.Sum(sympy.Sum(a[i] * labels[i] * samples[i, k], (i, 0, n - 1)) ** 2, (k, 1, d))
    vector = sympy.HadamardProduct(sympy.MatrixSymbol("alpha", n, 1), sympy.MatrixSymbol("y", n, 1))
    for expr in (pairs, squares, vector.T * sympy.MatrixSymbol("K", n, n) * vector):
        found = value_at(read_formula(sympy.latex(expr)), NUMBERS)
        assert found == pytest.approx(signed @ K @ signed)
    assert compare(pairs, squares).proved


@pytest.mark.parametrize(
    ("text", "at", "words"),
    [
        (r"b + \foo", r"\foo", "not understood"),
        ("b + (C", "(", "never closed"),
        ("b + C) + 1", ")", "closes nothing"),
        ("b + q", "q", "no meaning"),
        ("b + 1 ? 2", "?", "not understood"),
        ("1 + C +", "+", "stops too early"),
        ("α² + ‖w", "‖", "never closed"),
        (r"b + C (w + \alpha)", "w", "adds a vector of D entries and a vector of N"),
        (r"\sum_{i=1}^D \alpha_i", "i", "has N entries"),
        (r"b + \sum_{i=0}^N \alpha_i", r"\sum", "range of a sum"),
        (r"b + \frac{1}{2 - 2}", "{1}", "divides by zero"),
        (r"\|w - w^*\|^2", "w^*", "would mean the same"),
        (r"\alpha_i + \lambda_i", r"\lambda", "would mean the same"),
        (r"\|x - x^*\|^2", "^*", "no meaning"),
        (r"\|w\|_3", "_", "norms"),
        (r"\alpha_1 + \xi_2 + \dots + \alpha_N", r"\alpha_N", "sum sign"),
        ("__import__('os').system('true')", "_import", "missing"),
    ],
)
def test_unreadable_text_is_refused_whole_with_its_position(text, at, words):
    with pytest.raises(UnreadableError, match=words) as caught:
        read(text)
    assert caught.value.position == text.rindex(at)
    result = compare(text, "b")
    assert (result.verdict, result.position) == (Verdict.UNREADABLE, text.rindex(at))


def test_a_general_kernel_keeps_inputs_and_features_apart():
    general = Setting(kernel="general")
    assert compare("w^T x", "b", general).verdict is Verdict.UNREADABLE
    assert compare("k(x_i, x)", "x_i^T x", general).refuted
    assert compare("k(x_i, x)", r"\phi(x)^T \phi(x_i)", general).proved


def test_a_left_side_with_no_value_is_only_a_name():
    for name in ["L_D", r"g(\alpha)", r"\mathcal L(w, b; \alpha)", r"D(\alpha)", r"\nabla_b L"]:
        (chain,) = read_statement(f"{name} = b + C").chains
        assert chain.name
        assert not chain.relations
    (chain,) = read_statement(r"y_i (w^T x_i + b) = 1").chains
    assert (chain.name, chain.relations) == ("", ("=",))


def test_two_inequalities_are_not_mistaken_for_an_inner_product():
    chains = read_statement(r"0 < \alpha_i, C > \alpha_i").chains
    assert [chain.relations for chain in chains] == [("<",), (">",)]


def test_a_problem_is_read_into_its_parts():
    problem = read_problem(
        r"\begin{aligned} & \max_ {\lambda \ge 0} && \sum_ i \lambda_ i \\\\ & \text{s.t.} && "
        r"\lambda_i \leq C, \; \forall i = 1, \ldots, N \\[6pt] & && y^T \lambda = 0 \end{aligned}"
    )
    assert (problem.sense, problem.variables) == ("max", {"alpha"})
    assert value_at(problem.objective, NUMBERS) == alpha.sum()
    assert [chain.relations for chain in problem.constraints] == [("<=",), ("=",), (">=",)]


def test_declaring_tasks_loads_neither_sympy_nor_lark():
    code = "import sys, svmref.chapters; print({'sympy', 'lark'} & set(sys.modules))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert run.stdout.strip() == "set()", run.stderr
