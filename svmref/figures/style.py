"""The one style of every picture: colours, sizes in pixels, and how numbers are written."""

import math
from typing import Literal, TypeAlias

Colour: TypeAlias = Literal[
    "paper", "ink", "muted", "grid", "positive", "negative", "best", "yours"
]
Shape: TypeAlias = Literal["circle", "square", "diamond"]

# After Okabe and Ito's colour-blind-safe palette. Shapes and dashes repeat what colours say.
LIGHT: dict[Colour, str] = {
    "paper": "#ffffff",
    "ink": "#1f2430",
    "muted": "#687080",
    "grid": "#e6e8ec",
    "positive": "#0072b2",
    "negative": "#d55e00",
    "best": "#00855f",
    "yours": "#a8438f",
}
DARK: dict[Colour, str] = {
    "paper": "#111111",
    "ink": "#e8eaee",
    "muted": "#9ca3b0",
    "grid": "#2a2d33",
    "positive": "#56b4e9",
    "negative": "#f29a3e",
    "best": "#3ccfa0",
    "yours": "#e79ad3",
}

FONT_SIZE = 12
LEFT, RIGHT, TOP, BOTTOM = 52, 14, 26, 42  # the room round a panel's plotting area


def number(value: float, digits: int = 3) -> str:
    """A number as a reader would write it: a true minus sign, and no trailing zeros."""
    if math.isnan(value):
        return "nan"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    rounded = float(f"{value:.{digits}g}") if abs(value) > 1e-12 else 0.0
    return f"{rounded:.{max(digits, 6)}g}".replace("-", "−")


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
