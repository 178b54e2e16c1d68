"""Theorems that are cited and not proved. They share their numeric examples with the notes."""

from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.steps import Cited
from svmref.symbolic.roles.fact import Fact
from svmref.symbolic.roles.results import THEOREMS
from svmref.symbolic.setting import Setting


def _from_the_notes(why: str, name: str) -> Cited:
    return Cited(why, THEOREMS[name].tex, THEOREMS[name])


def _on_an_rbf_matrix(why: str, tex: str) -> Cited:
    notation = Setting(symbols={"beta": "N"}, kernel="general")
    return Cited(why, tex, Fact("theorem", tex, notation, examples=("RBF",)))


STRONG_DUALITY = Derivation(
    "strong-duality",
    "Strong duality",
    "Each dual reaches its primal's value, to 1e-6, on a solved problem of seven points.",
    (
        _from_the_notes("On separable data, this reaches the hard margin's optimum.", "hard-dual"),
        _from_the_notes("This reaches the soft margin's optimum.", "soft-dual"),
        _from_the_notes("So does this, in feature space.", "kernel-dual"),
        _from_the_notes("This reaches the squared-slack optimum.", "squared-dual"),
    ),
)

SLACKNESS = Derivation(
    "complementary-slackness",
    "Complementary slackness",
    "Both products vanish, to 1e-6, on two solved problems of seven points.",
    (
        _from_the_notes("At the optimum, a multiplier or its surplus is 0.", "margin-slackness"),
        _from_the_notes("Only a multiplier at C allows a slack.", "slack-slackness"),
    ),
)

MERCER = Derivation(
    "mercer",
    "Mercer's theorem",
    "Features made from the eigenvectors of one RBF matrix of seven points reproduce it.",
    (
        _on_an_rbf_matrix(
            "If every Gram matrix of k is symmetric and positive semidefinite, then some φ gives",
            r"K_{ij} = \phi(x_i)^\top \phi(x_j)",
        ),
    ),
)

RBF_KERNEL = Derivation(
    "rbf-kernel",
    "The RBF kernel is a kernel",
    "On seven points, its quadratic form is not negative even along its least eigenvector.",
    (
        _on_an_rbf_matrix(
            "For γ > 0, any points and any β,",
            r"\sum_{i,j} \beta_i \beta_j \exp(-\gamma \|x_i - x_j\|^2) \ge 0",
        ),
    ),
)
