"""Hard-margin problems on whole-number points, built in exact arithmetic for the hand tasks."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from svmref.checking.dice import Dice

Point = tuple[int, int]


def grid(reach: int) -> list[Point]:
    return [(across, up) for across, up in product(range(-reach, reach + 1), repeat=2)]


def dot(u: tuple[Fraction | int, ...], v: tuple[Fraction | int, ...]) -> Fraction:
    return Fraction(u[0] * v[0] + u[1] * v[1])


def minus(u: Point, v: Point) -> Point:
    return u[0] - v[0], u[1] - v[1]


def scored(w: tuple[Fraction | int, ...], b: Fraction | int, reach: int) -> dict[Point, Fraction]:
    """The score of every point of the grid."""
    return {x: dot(w, x) + b for x in grid(reach)}


@dataclass(frozen=True)
class Solved:
    X: list[Point]
    y: list[int]
    w: tuple[Fraction, Fraction]
    b: Fraction


def five_points(dice: Dice) -> Solved:
    """Three support vectors with tidy multipliers, and a point of each class clear of the band."""
    spots = grid(4)
    while True:
        lone, first, second = (dice.choice(spots) for _ in range(3))
        label = dice.choice((-1, 1))
        band = _band(lone, first, second, label)
        if band is None:
            continue
        w, b = band
        scores = scored(w, b, 4)
        clear = {y: [x for x in spots if y * scores[x] > 1] for y in (-1, 1)}
        if all(clear.values()):
            rows = [(lone, label), (first, -label), (second, -label)]
            rows = dice.shuffled(rows + [(dice.choice(clear[y]), y) for y in (-1, 1)])
            return Solved([x for x, _ in rows], [y for _, y in rows], w, b)


def _band(
    lone: Point, first: Point, second: Point, label: int
) -> tuple[tuple[Fraction, Fraction], Fraction] | None:
    """The widest band between a point and a segment, if it is slanted, tidy and needs all three."""
    edge, offset = minus(second, first), minus(lone, first)
    if 0 in edge:
        return None
    along = dot(offset, edge) / dot(edge, edge)
    gap = (offset[0] - along * edge[0], offset[1] - along * edge[1])
    if not 0 < along < 1 or along == Fraction(1, 2) or dot(gap, gap) < 2:
        return None
    scale = 2 / dot(gap, gap)  # the lone point's multiplier
    w = (label * scale * gap[0], label * scale * gap[1])
    b = label - dot(w, lone)
    multipliers = (scale, scale * along, scale * (1 - along))
    tidy = all(number.denominator <= 9 for number in (*w, b))
    tidy = tidy and all(number.denominator <= 50 for number in multipliers)
    return (w, b) if tidy and b != 0 and dot(w, w) not in (1, 2) else None
