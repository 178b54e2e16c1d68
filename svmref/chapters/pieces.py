"""LaTeX that the derivation tasks of several chapters share."""

from svmref.symbolic.setting import Setting

W_FROM_ALPHA_HOLDS = r"w = \sum_i \alpha_i y_i \phi(x_i)"
BALANCED = r"\sum_i \alpha_i y_i = 0"
PAIRS = r"\sum_{i,j} \alpha_i \alpha_j y_i y_j x_i^T x_j"
PAIRS_I_WITH_I = r"\sum_{i,j} \alpha_i \alpha_j y_i y_j x_i^T x_i"
PAIRS_UNLABELLED = r"\sum_{i,j} \alpha_i \alpha_j x_i^T x_j"
PRIMAL_VARIABLES = ("w", "b", "xi", "mu", "f", "m", "E")
# A student may write the quadratic term with a matrix, after saying what its entries are.
OWN_MATRICES = dict.fromkeys(["Q", "H", "G", "P", "A", "tilde K", "hat K", "tilde Q"], "NN")
DUAL_NOTATION = Setting(given=(r"\alpha_i \ge 0",), symbols=OWN_MATRICES, aliases={"a": "alpha"})
