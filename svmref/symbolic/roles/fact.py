"""One entry of the catalogue: a statement that roles may name, and the reason to believe it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from svmref.symbolic.setting import STANDARD, Setting


@dataclass(frozen=True, eq=False)
class Fact:
    """A definition, a cited theorem, or a lemma that is proved from other facts.

    tex: a formula, a statement or a problem. Empty if the fact only changes the notation.
    notation: the symbols that it needs beyond the standard ones.
    phrases: LaTeX that is read as one of those symbols, such as `g(…)` as g.
    examples: the names of numeric examples in which it must be true.
    when: in those examples, the points that it speaks of.
    comes_to: the example's number that the formula, or the problem's objective, must equal.
    same_as, given: for a lemma, a statement that it is equivalent to, given those facts.
    defines_a_function: a formula in this role defines φ, and is right if that makes `tex` true.
    """

    kind: Literal["definition", "theorem", "lemma"]
    tex: str
    notation: Setting = STANDARD
    phrases: Mapping[str, str] = field(default_factory=dict)
    examples: tuple[str, ...] = ()
    when: str = ""
    comes_to: str = ""
    same_as: str = ""
    given: tuple[str, ...] = ()
    defines_a_function: bool = False
