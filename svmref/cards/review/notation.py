"""Chooses the symbols and hypotheses under which a formula with no role is read."""

import re
from collections.abc import Iterator
from string import ascii_letters

from svmref.cards.card import Card, Formula
from svmref.symbolic.setting import STANDARD, Setting
from svmref.symbolic.syntax.vocabulary import GREEK

_FREE_Y = "\N{MATHEMATICAL ITALIC SMALL Y}"
_KERNEL = Setting(kernel="general")
_USES_KERNEL = re.compile(r"\\(?:var)?phi|\\kappa|\bk\s*\(|(?<![A-Za-z\\])K(?![A-Za-z])")
_ABOUT_SVMS = re.compile(
    r"\bSVM|support.vector|hyperplane|\bmargins?\b|hinge|\bkernel|\\alpha_\S+\s*y_", re.IGNORECASE
)
_USES_VECTORS = re.compile(r"\\(?:sum|top|\||[lr]?Vert|langle|odot)|\|\||\^\{?T|_\{?[ij]")
_USES_MATRICES = re.compile(r"[Mm]atri[xc]|[A-Z)]\}?\^\{?(?:T|\\top|-1)")
_NUMBERED = re.compile(r"(\\[a-z]+|[A-Za-z])_\{?(\d)")
_FUNCTION_NAME = re.compile(r"([A-Za-z])'*\([\w\s,\\]+\)\s*=")


def settings_for(card: Card, formula: Formula) -> Iterator[Setting]:
    """The settings to try, in order. The first in which the formula can be read is used."""
    words = " ".join([*card.deck, card.front, card.back])
    if _ABOUT_SVMS.search(words):
        if _USES_KERNEL.search(formula.tex):
            yield _KERNEL  # where xᵢ·xⱼ does not pass for k(xᵢ, xⱼ)
        yield STANDARD
    if not _USES_MATRICES.search(words):  # read as numbers they would commute
        yield _any_subject(formula.tex)


def _any_subject(tex: str) -> Setting:
    """Nothing is assumed: in notes on another subject y is no label, and C may be negative."""
    shapes = dict.fromkeys({*ascii_letters, *GREEK} - {"e"}, "")
    if _USES_VECTORS.search(tex):
        lists = re.findall(r"(?<![A-Za-z])([A-Za-z]+)_\{?[ij]", tex) or "uvwxyz"
        shapes = {name: "N" * (name in lists) for name in shapes.keys() - set("ijkNnDT")}
    else:
        shapes |= {f"{letter}_{number}": "" for letter, number in _NUMBERED.findall(tex)}
    if function := _FUNCTION_NAME.match(tex):  # the g of g(x) = x² is not a factor
        shapes.pop(function[1], None)
    # To the prover y is always ±1, so an italic letter stands in for it.
    shapes[_FREE_Y] = shapes.pop("y", "")
    return Setting(symbols=shapes, aliases={"y": _FREE_Y})
