"""Checks the catalogue itself: a lemma is proved, and the rest are tried on numeric examples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from sympy import Expr

from svmref.symbolic.comparing import compare
from svmref.symbolic.limits import EVALUATION_STEPS, Budget
from svmref.symbolic.proving.context import Condition, Context, context_of
from svmref.symbolic.proving.evaluation import Indices, assignments, evaluate
from svmref.symbolic.proving.points import Entry, Number, Point
from svmref.symbolic.reading.formulas import Chain, Formula, Problem
from svmref.symbolic.reading.reader import read, read_statement
from svmref.symbolic.roles.examples import Example, example
from svmref.symbolic.roles.fact import Fact
from svmref.symbolic.roles.frame import frame_of
from svmref.symbolic.roles.role import FACTS

TOLERANCE = 1e-6  # the examples hold numbers near 1, solved to about 1e-10


@cache
def doubt_about(name: str) -> str | None:
    """Why the fact is not to be believed, as a clause, or None."""
    fact = FACTS[name]
    if fact.kind == "theorem" and not fact.examples:
        return "a theorem with no numeric check."
    if fact.kind != "lemma":
        failed = next((each for each in fact.examples if not is_true_in(fact, each)), None)
        return f'which is false in the numeric example "{failed}".' if failed else None
    frame = frame_of(name, fact.given)
    source = frame.worked_out(read_statement(fact.same_as, frame.notation))
    found = compare(fact.tex, source, frame.setting)
    if not found.proved:
        return f"a lemma that is not proved. {found.message}"
    return next(filter(None, map(doubt_about, fact.given)), None)


class _Numbers(Point):
    """A point that holds an example's numbers, and makes none up."""

    def draw(self, entry: Entry) -> Number:
        raise LookupError(f"The example has no value for {entry[0]}.")


def is_true_in(fact: Fact, example_name: str) -> bool:
    values = example(example_name)
    # Here an index runs over every point, unless the example is about one pair.
    notation = fact.notation if fact.notation.fixed == "ij" else replace(fact.notation, fixed="")
    point = _point(values, context_of(notation))
    stated = read(fact.tex, notation)
    if isinstance(stated, Problem):
        reached = _comes_to(stated.objective, values[fact.comes_to], point)
        return reached and _follows([], stated.constraints, point)
    if fact.comes_to:
        return _comes_to(stated.chains[0].sides[-1], values[fact.comes_to], point)
    chains = stated.chains
    split = next((n for n, chain in enumerate(chains) if chain.joint == "SO"), 0)
    premises = read_statement(fact.when, notation).chains if fact.when else chains[:split]
    return _follows(premises, chains[split:], point)


def _point(values: Example, context: Context) -> Point:
    known: dict[Entry, Number] = {
        (name, tuple(place + 1 for place in places)): Fraction(float(number))
        for name, array in values.items()
        for places, number in np.ndenumerate(np.asarray(array, float))
    }
    count, inputs = np.shape(values["X"])
    sizes = {"N": count, "D": inputs, "F": np.shape(values["phi(X)"])[1]}
    return _Numbers(context, 0, sizes, known=known)


def _value(expr: Expr, point: Point, indices: Indices) -> float:
    return float(evaluate(expr, point, indices, Budget(EVALUATION_STEPS)))


def _comes_to(formula: Formula, expected: ArrayLike, point: Point) -> bool:
    ranges = point.context.free_ranges(formula.expr, shape=formula.shape)
    found = [_value(formula.expr, point, indices) for indices in assignments(ranges, point)]
    return bool(np.allclose(found, np.ravel(expected), rtol=0, atol=TOLERANCE))


def _follows(premises: Sequence[Chain], claims: Sequence[Chain], point: Point) -> bool:
    """The claims hold wherever the premises do, and the premises hold somewhere."""
    known, claimed = (list(_conditions(chains, point.context)) for chains in (premises, claims))
    ranges = tuple(sorted({use for condition in known + claimed for use in condition.ranges}))
    cases = [
        indices
        for indices in assignments(ranges, point)
        if all(_holds(condition, point, indices) for condition in known)
    ]
    verdicts = [_holds(condition, point, indices) for indices in cases for condition in claimed]
    return bool(verdicts) and all(verdicts)


def _conditions(chains: Sequence[Chain], context: Context) -> Iterator[Condition]:
    return (condition for chain in chains for condition in context.conditions_of(chain))


def _holds(condition: Condition, point: Point, indices: Indices) -> bool:
    value = _value(condition.expr, point, indices)
    if abs(value) <= TOLERANCE:
        return condition.relation in ("=", ">=")
    return condition.relation == "!=" or (value > 0 and condition.relation != "=")
