"""Every derivation, in the order of the course."""

from svmref.errors import InputError
from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.topics import (
    bias,
    certificates,
    duals,
    geometry,
    hinge,
    kernels,
    smo,
    squared_slack,
    theorems,
)

DERIVATIONS = (
    geometry.DISTANCE,
    geometry.CANONICAL_SCALING,
    hinge.SLACK_ELIMINATION,
    duals.HARD_DUAL,
    duals.SOFT_DUAL,
    certificates.WEAK_DUALITY,
    bias.HINGE_BIAS,
    kernels.QUADRATIC_IN_THE_PLANE,
    kernels.POLYNOMIAL_EXPANSION,
    kernels.POLYNOMIAL_KERNEL,
    duals.KERNEL_DUAL,
    duals.HADAMARD_DUAL,
    kernels.DECISION_FUNCTION,
    kernels.GRAM_MATRIX,
    certificates.CONCAVITY,
    squared_slack.SQUARED_DUAL,
    squared_slack.SQUARED_AS_HARD,
    bias.SQUARED_BIAS,
    smo.SMO_STEP,
    smo.SMO_CLIPPING,
    theorems.STRONG_DUALITY,
    theorems.KKT,
    theorems.MERCER,
    theorems.RBF_KERNEL,
)


def derivation(name: str) -> Derivation:
    """The derivation with this name. Jupyter shows it typeset, and checks it on the way."""
    by_name = {each.name: each for each in DERIVATIONS}
    if name not in by_name:
        raise InputError(f'There is no derivation "{name}". Choose from {", ".join(by_name)}.')
    return by_name[name]
