"""Small pictures, as PNG bytes, of a task's data and of a wrong answer beside the right one.

Whatever is called `yours` comes from a student, and may hold nan, infinities and huge numbers.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from svmref.arrays import Mask, Matrix, Vector
from svmref.figures import plane
from svmref.figures.box import box_panel
from svmref.figures.points import numbered_points
from svmref.figures.scene import Area, Axis, Cells, Dots, Line, Panel, Scene, Text
from svmref.figures.still import still
from svmref.figures.style import number

_WIDTH = 354  # of the plotting area, which makes a picture 420 pixels wide
_MOST_LABELS = 8


def points(X: ArrayLike, y: ArrayLike, w: ArrayLike | None = None, b: float | None = None) -> bytes:
    """2-D points, numbered from 0, and the line w·x + b = 0 with its margins if given."""
    return still(numbered_points(X, y, w, b))


def points_and_values(
    X: ArrayLike, y: ArrayLike | None, w: ArrayLike, b: float, yours: ArrayLike, expected: ArrayLike
) -> bytes:
    """2-D points and a line. Where the two values for a point differ, both are written by it."""
    data, mine, right = np.asarray(X, float), _vector(yours), _vector(expected)
    panel = plane.plane_around(data)
    if y is None:
        plane.add_sides(panel, _vector(w), b)
        plane.add_boundary(panel, _vector(w), b)
    else:
        plane.add_band(panel, _vector(w), b)
    plane.add_points(panel, data, None if y is None else _vector(y))
    wrong = np.flatnonzero(_differ(mine, right))
    panel.add(Dots(data[wrong], "yours", radius=9.5, hollow=True, name="values differ"))
    shown = wrong[:_MOST_LABELS]
    texts = ["yours {}\nexpected {}".format(*_told_apart(mine[i], right[i])) for i in shown]
    plane.add_labels(panel, data[shown], texts, gap=12)
    return still(Scene([[panel]]))


def two_lines(
    X: ArrayLike, y: ArrayLike, yours: tuple[ArrayLike, float], expected: tuple[ArrayLike, float]
) -> bytes:
    """2-D points with two classifiers (w, b), each with its margin lines."""
    data = np.asarray(X, float)
    panel = plane.plane_around(data)
    (w, b), (my_w, my_b) = expected, yours
    for level in (-1, 0, 1):
        right = plane.level_line(panel, _vector(w), b, level)
        mine = plane.level_line(panel, _vector(my_w), my_b, level)
        if level:
            panel.add(Line(right, "best", 1.2, True), Line(mine, "yours", 1.2, True))
        else:
            panel.add(Line(right, "best", 4.5, name="expected"), Line(mine, "yours", name="yours"))
    plane.add_points(panel, data, _vector(y))
    message = "Dashed lines are the margins, f = ±1."
    if not len(plane.level_line(panel, _vector(my_w), my_b)):
        message = "Your w and b give no line that crosses this picture."
    return still(Scene([[panel]], message=message))


def two_matrices(yours: ArrayLike, expected: ArrayLike) -> bytes:
    """Two heat maps on one colour scale, with the entries that differ outlined."""
    mine, right = (np.atleast_2d(np.asarray(each, float)) for each in (yours, expected))
    largest = float(np.abs(right[np.isfinite(right)]).max(initial=0)) or 1.0
    panels = [_heat_map("yours", mine, largest), _heat_map("expected", right, largest)]
    message = f"Full green is {number(largest)}, and full purple is {number(-largest)}."
    if mine.shape != right.shape:
        message = f"Your shape is {mine.shape}, and the expected one is {right.shape}."
    elif mine.size <= 400:
        square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * 0.46
        for row, column in np.argwhere(_differ(mine, right)):
            panels[0].add(Line(square + np.array([column, row]), "ink", 1))
        message += " Outlined entries differ."
    return still(Scene([panels], message=message))


def bias_line(low: float, high: float, yours: float) -> bytes:
    """The interval of optimal biases on a number line, and the student's bias."""
    ends = [end for end in (low, high) if math.isfinite(end)] or [0.0]
    in_view = abs(yours) < 1e6
    axis = Axis.around("bias b", [*ends, yours] if in_view else ends, padding=0.3)
    panel = Panel(axis, Axis("", -1, 1, []), width=_WIDTH, height=84)
    left, right = max(low, axis.low), min(high, axis.high)
    nearest = min(max(yours, low), high)
    digits = _digits_to_tell_apart(yours, nearest)
    text = " to ".join(dict.fromkeys(number(end, digits) for end in (low, high)))
    panel.add(
        Line([[axis.low, 0], [axis.high, 0]], "muted", 1),
        Area([[[left, -0.14], [right, -0.14], [right, 0.14], [left, 0.14]]], "best", 0.4),
        Dots([[end, 0] for end in (low, high) if math.isfinite(end)], "best"),
        Text([(left + right) / 2, 0.55], f"optimal: {text}", "best"),
    )
    if not in_view:
        return still(Scene([[panel]], message=f"Your b is {number(yours)}."))
    panel.add(
        Dots([[yours, 0]], "yours", "diamond", 6.5),
        Text([yours, -0.55], f"yours: {number(yours, digits)}", "yours"),
    )
    return still(Scene([[panel]]))


def smo_box(
    alpha: ArrayLike, y: ArrayLike, C: float, i: int, j: int, yours: ArrayLike, expected: ArrayLike
) -> bytes:
    """Where the pair (i, j) starts, and where two new vectors of multipliers put it."""
    start, mine, right = _vector(alpha), _vector(yours), _vector(expected)
    pair = [i, j]
    distance = float(np.abs(mine[pair] - C / 2).max()) / C - 0.5  # beyond the box, in units of C
    in_view = distance < 2
    room = max(0.2, distance + 0.15) if in_view else 0.2
    panel = box_panel(start, _vector(y), C, i, j, _WIDTH, room)
    panel.add(
        Dots([start[pair]], "ink", name="start"),
        Dots([right[pair]], "best", radius=9, hollow=True, name="expected"),
    )
    remarks = []
    if in_view:
        panel.add(Dots([mine[pair]], "yours", "diamond", 6, name="yours"))
    else:
        remarks.append(f"Your pair, ({number(mine[i])}, {number(mine[j])}), is off the picture.")
    if np.delete(_differ(mine, start), pair).any():
        remarks.append("You also changed a multiplier outside the pair.")
    return still(Scene([[panel]], message=" ".join(remarks)))


def _heat_map(title: str, values: Matrix, largest: float) -> Panel:
    rows, columns = (max(size, 1) for size in values.shape)
    x = Axis.of("column", -0.5, columns - 0.5, math.ceil(columns / 6))
    y = Axis.of("row", -0.5, rows - 0.5, math.ceil(rows / 6))
    y.low, y.high = y.high, y.low
    panel = Panel(x, y, title, width=144, height=min(144, 40 * rows), grid=False)
    if values.size:
        panel.add(Cells(np.nan_to_num(values).clip(-largest, largest) / largest))
    if rows <= 8 and columns <= 8:
        for (row, column), value in np.ndenumerate(values):
            text = number(round(float(value), 2), 2 if abs(value) < 10 else 3)
            if 7 * len(text) > 144 / columns:
                text = ""
            if columns <= 4 or not math.isfinite(value):
                panel.add(Text([column, row], text, halo=False))
    return panel


def _vector(values: ArrayLike) -> Vector:
    return np.asarray(values, float).ravel()


def _differ(yours: Matrix, expected: Matrix) -> Mask:
    with np.errstate(all="ignore"):
        return ~np.isclose(yours, expected, rtol=1e-6, atol=1e-9, equal_nan=True)


def _digits_to_tell_apart(first: float, second: float) -> int:
    return next((n for n in range(3, 10) if number(first, n) != number(second, n)), 3)


def _told_apart(first: float, second: float) -> tuple[str, str]:
    digits = _digits_to_tell_apart(first, second)
    return number(first, digits), number(second, digits)
