"""The symbols that a formula may use, and what may be assumed about them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

# A shape lists the sizes of a symbol's axes: N samples, D inputs, F features.
SHAPES = {
    **dict.fromkeys(["b", "C", "c", "d", "t", "gamma", "sigma", "eta", "epsilon"], ""),
    **dict.fromkeys(["alpha", "xi", "mu", "y", "m", "E"], "N"),
    **dict.fromkeys(["x", "z", "u", "v"], "D"),
    **{"w": "F", "X": "ND", "K": "NN", "Q": "NN", "Y": "NN"},
}
ALIASES = {
    "w_0": "b",
    "zeta": "xi",
    "lambda": "alpha",
    "n": "N",
    "M": "N",
    "hat alpha": "alpha",
    "hat b": "b",
}
# A star on these marks the optimal value of the same quantity. On any other it makes a new one.
MAY_BE_STARRED = frozenset({"w", "b", "alpha", "xi", "mu", "t", "z"})
ABBREVIATIONS = {
    "m": "m_p = y_p f(x_p)",
    "E": "E_p = f(x_p) - y_p",
    "K": "K_{pq} = k(x_p, x_q)",
    "Q": "Q_{pq} = y_p y_q K_{pq}",
    "Y": "Y = diag(y)",
}
STANDING_HYPOTHESES = {name: f"{name} > 0" for name in ("C", "gamma", "sigma", "epsilon", "d")}
FUNCTIONS = (r"f(x) = w^T \phi(x) + b", r"k(u, v) = \phi(u)^T \phi(v)")


@dataclass(frozen=True)
class Setting:
    r"""The course's notation, with additions.

    As standard the labels y are ±1, C is positive, and the degree d is a positive whole number.

    given: hypotheses, such as `w = \sum_i \alpha_i y_i x_i` or `\alpha_i \ge 0`. Each holds for
        every value of its indices, except for the indices in `fixed`.
    symbols: further symbols and their shapes: "" (a number), "N", "D", "F", "NN" and so on.
        Declaring a standard symbol afresh drops what is normally assumed about it.
    aliases: further spellings of symbols, such as {"x^*": "x"}.
    functions: definitions, such as `h(s) = \max(0, 1 - s)`.
    kernel: "linear" has φ(x) = x; "general" leaves φ unknown, and w has F entries.
    sizes: sizes that are fixed, such as {"D": 2}.
    fixed: the letters of indices that name particular, different samples, such as "ij".
    """

    given: tuple[str, ...] = ()
    symbols: Mapping[str, str] = field(default_factory=dict, hash=False)
    aliases: Mapping[str, str] = field(default_factory=dict, hash=False)
    functions: tuple[str, ...] = ()
    kernel: Literal["linear", "general"] = "linear"
    sizes: Mapping[str, int] = field(default_factory=dict, hash=False)
    fixed: str = ""

    def assuming(self, *hypotheses: str) -> "Setting":
        return replace(self, given=self.given + hypotheses)

    @cached_property
    def unassuming(self) -> "Setting":
        """The same notation, with none of the given hypotheses."""
        return replace(self, given=())

    def is_label(self, name: str) -> bool:
        return name == "y" and name not in self.declared

    def is_degree(self, name: str) -> bool:
        return name == "d" and name not in self.declared

    @cached_property
    def declared(self) -> dict[str, str]:
        return {plain_name(name): shape for name, shape in self.symbols.items()}

    @cached_property
    def shapes(self) -> dict[str, str]:
        features = "D" if self.kernel == "linear" else "F"
        shapes = SHAPES | self.declared
        return {name: shape.replace("F", features) for name, shape in shapes.items()}

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Every accepted spelling, and the symbol that it stands for."""
        aliases = {plain_name(alias): plain_name(name) for alias, name in self.aliases.items()}
        return ALIASES | {name: name for name in self.shapes} | aliases

    @cached_property
    def standard_hypotheses(self) -> list[str]:
        standard = ABBREVIATIONS | STANDING_HYPOTHESES
        return [text for name, text in standard.items() if name not in self.declared]


def plain_name(latex: str) -> str:
    r"""The name under which a symbol is kept: `\alpha^{\text{new}}` is "alpha_new"."""
    name = re.sub(r"\\(text|mathrm)\b", "", latex)
    name = re.sub(r"\\(star|ast)\b", "*", name).replace("^", "_").replace("'", "_'")
    name = re.sub(r"\\(hat|bar|tilde)\W*", r"\1 ", name)
    return re.sub(r"[\\{}]", "", name).replace("varepsilon", "epsilon").strip()


STANDARD = Setting()
