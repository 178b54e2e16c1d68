"""The pieces of the standard problems that the derivations, the notes and the proofreader share."""

SUBJECT_TO = r" \quad \text{subject to} \quad "
BALANCE = r"\sum_i \alpha_i y_i = 0"
BOX = r"0 \le \alpha_i \le C"
DUAL_OBJECTIVE = r"\sum_i \alpha_i - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j x_i^\top x_j"
KERNEL_OBJECTIVE = DUAL_OBJECTIVE.replace(r"x_i^\top x_j", "k(x_i, x_j)")
GRAM_OBJECTIVE = DUAL_OBJECTIVE.replace(r"x_i^\top x_j", "K_{ij}")
