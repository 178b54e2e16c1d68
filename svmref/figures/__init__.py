"""The course's pictures and widgets.

Each function displays its output and returns nothing. While a notebook is being graded it returns
at once, so nothing is imported here until it is needed.
"""

import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svmref.figures import feedback as feedback


def margins_widget() -> None:
    """Turn a line and scale (w, b): scaling changes only the functional margin."""
    _show("margins")


def hard_margin_widget() -> None:
    """Drag points and try to beat the optimum: only support vectors move the band."""
    _show("hard_margin")


def soft_margin_widget() -> None:
    """Change C: slacks are sticks, and each point also sits on the hinge curve."""
    _show("soft_margin")


def duality_widget() -> None:
    """Move w and α until the primal and the dual meet; the multipliers are balanced forces."""
    _show("duality")


def bias_widget() -> None:
    """The staircase of α against yf, and each point's bound on b closing to an interval."""
    _show("bias")


def kernel_widget() -> None:
    """Rings or XOR lifted to 3-D, beside the Gram matrix and its eigenvalues."""
    _show("kernels")


def squared_slack_widget() -> None:
    """Drag an outlier: its α stops at C under the hinge, and keeps growing under squared slack."""
    _show("squared_slack")


def smo_widget() -> None:
    """Step through SMO: each step moves one pair of multipliers along its segment in the box."""
    _show("smo")


def tuning_widget() -> None:
    """A heat map of validation accuracy over C and γ, beside the boundary of the chosen pair."""
    _show("tuning")


def _show(topic: str) -> None:
    if "NBGRADER_EXECUTION" not in os.environ:
        from svmref.figures.live import show

        show(import_module(f"{__name__}.widgets.{topic}").EXPERIMENT)


def __getattr__(name: str) -> ModuleType:
    if name == "feedback":
        return import_module(f"{__name__}.feedback")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
