"""Draws on a plane of 2-D data: the two classes, a line with its margins, arrows and labels."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from svmref.arrays import Labels, Matrix, Vector
from svmref.figures.scene import Area, Axis, Dots, Line, Panel, Text
from svmref.figures.style import Colour


def plane(
    title: str = "", reach: tuple[float, float] = (5, 4), height: float = 280, step: float = 1
) -> Panel:
    """A plane round the origin, with one scale on both axes."""
    across, up = reach
    x, y = Axis.of("x₁", -across, across, step), Axis.of("x₂", -up, up, step)
    return Panel(x, y, title, width=height * across / up, height=height)


def plane_around(X: Matrix, title: str = "", width: float = 354) -> Panel:
    """A plane that holds these points, on an integer grid unless they lie too far apart for one."""
    low, high = np.floor(X.min(axis=0)) - 1, np.ceil(X.max(axis=0)) + 1
    across, up = (high - low) * 1.08
    across = max(across, up)
    up = max(up, 0.6 * across)
    middle = (low + high) / 2
    x = Axis.of("x₁", middle[0] - across / 2, middle[0] + across / 2, 1 if across < 18 else None)
    step = x.ticks[1][0] - x.ticks[0][0]
    y = Axis.of("x₂", middle[1] - up / 2, middle[1] + up / 2, step)
    return Panel(x, y, title, width=width, height=width * up / across)


def class_colour(label: float) -> Colour:
    return "positive" if label > 0 else "negative"


def add_points(panel: Panel, X: Matrix, y: Labels | None, radius: float = 5.5) -> None:
    if y is None:
        panel.add(Dots(X, "ink", radius=radius - 1))
    else:
        panel.add(
            Dots(X[y > 0], "positive", "circle", radius, name="y = +1"),
            Dots(X[y <= 0], "negative", "square", radius, name="y = −1"),
        )


def add_rings(panel: Panel, X: Matrix, name: str = "support vector", radius: float = 9.5) -> None:
    panel.add(Dots(X, "ink", radius=radius, hollow=True, name=name))


def add_multiplier_rings(panel: Panel, X: Matrix, shares: Vector) -> None:
    """Rings each point whose share is above 0, the more widely the nearer that is to 1."""
    for x, share in zip(X, shares, strict=True):
        if share > 0:
            add_rings(panel, x[None], "support vector (wider for larger α)", 7.5 + 4.5 * share)


def level_line(panel: Panel, w: Vector, b: float, level: float = 0.0) -> Matrix:
    """The ends of the visible part of w·x + b = level; no points if none of it is in view."""
    with np.errstate(all="ignore"):  # a student's w and b may be anything
        corners = panel.corners
        heights = corners @ w + b - level
        following, next_heights = np.roll(corners, -1, axis=0), np.roll(heights, -1)
        crossed = (heights > 0) != (next_heights > 0)
        shares = heights / (heights - next_heights)
        ends: Matrix = (corners + shares[:, None] * (following - corners))[crossed]
    return ends if np.isfinite(ends).all() else ends[:0]


def between(panel: Panel, w: Vector, b: float, low: float, high: float) -> list[Matrix]:
    """The outline of the visible part of low ≤ w·x + b ≤ high."""
    scores = panel.corners @ w + b
    cuts = [level_line(panel, w, b, level) for level in (low, high)]
    outline = np.vstack([panel.corners[(low <= scores) & (scores <= high)], *cuts])
    if len(outline) < 3:
        return []
    across, up = (outline - outline.mean(axis=0)).T
    return [outline[np.argsort(np.arctan2(up, across))]]


def add_sides(panel: Panel, w: Vector, b: float) -> None:
    """Tints each side of the boundary with the colour of the class predicted there."""
    panel.add(
        Area(between(panel, w, b, 0, math.inf), "positive", 0.07),
        Area(between(panel, w, b, -math.inf, 0), "negative", 0.07),
    )


def add_boundary(
    panel: Panel, w: Vector, b: float, colour: Colour = "ink", name: str = "boundary"
) -> None:
    panel.add(Line(level_line(panel, w, b), colour, 2, name=name))


def add_band(panel: Panel, w: Vector, b: float, name: str = "margins, f = ±1") -> None:
    """The boundary, the two margin lines and the band between them."""
    panel.add(
        Area(between(panel, w, b, 0, 1), "positive", 0.1),
        Area(between(panel, w, b, -1, 0), "negative", 0.1),
    )
    add_boundary(panel, w, b)
    for level in (1, -1):
        panel.add(Line(level_line(panel, w, b, level), "muted", 1.2, dashed=True, name=name))


def foot(x: Vector, w: Vector, b: float, level: float = 0.0) -> Vector:
    """The point nearest to x at which w·x + b = level."""
    return x - float(x @ w + b - level) / float(w @ w) * w


def add_slack_sticks(panel: Panel, X: Matrix, y: Labels, w: Vector, b: float) -> None:
    """Joins each point that falls short of its margin line to that line."""
    if np.linalg.norm(w) < 1e-6:
        return
    for x, label in zip(X, y, strict=True):
        if label * (x @ w + b) < 1 - 1e-6:
            panel.add(Line([x, foot(x, w, b, label)], "yours", 2.2, name="slack"))


def add_arrow(
    panel: Panel, start: ArrayLike, end: ArrayLike, colour: Colour = "ink", name: str = ""
) -> None:
    tail, tip, scale = np.asarray(start, float), np.asarray(end, float), panel.pixels_per_unit
    along = (tip - tail) * scale
    length = float(np.linalg.norm(along))
    if length < 1:
        return
    along *= min(9, length) / length
    neck, side = tip - along / scale, 0.45 * np.array([-along[1], along[0]]) / scale
    panel.add(
        Line([tail, neck], colour, 2, name=name), Area([[tip, neck + side, neck - side]], colour, 1)
    )


def add_labels(
    panel: Panel, X: Matrix, texts: Sequence[str], colour: Colour = "ink", gap: float = 8
) -> None:
    """Writes each text beside its point, on the side where it covers least."""
    scale, origin = panel.pixels_per_unit, panel.corners[0]
    size = np.array([panel.width, panel.height])
    taken = [np.zeros((0, 4))]  # boxes in pixels: centre, then half the width and the height
    for mark in panel.marks:
        if isinstance(mark, Dots):
            centres = (np.asarray(mark.points, float).reshape(-1, 2) - origin) * scale
            taken.append(np.hstack([centres, np.full_like(centres, mark.radius)]))
    boxes = np.vstack(taken)
    sides = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1]])
    for x, text in zip(X, texts, strict=True):
        if not text:
            continue
        lines = text.split("\n")
        half = np.array([3.4 * max(map(len, lines)), 6.5 * len(lines)])
        shifts = sides * (half + gap / np.abs(sides).sum(axis=1, keepdims=True) ** 0.7)
        centres = (x - origin) * scale + shifts
        overlaps = half + boxes[:, 2:] - np.abs(centres[:, None] - boxes[:, :2])
        covered = overlaps.clip(0).prod(axis=2).sum(axis=1)
        outside = (np.abs(centres - size / 2) + half - size / 2).clip(0).sum(axis=1)
        best = np.argmin(np.round(covered + 100 * outside))
        boxes = np.vstack([boxes, [*centres[best], *half]])
        panel.add(Text(x, text, colour, (shifts[best, 0], shifts[best, 1])))
