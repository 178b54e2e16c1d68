"""Proofs: that two formulas are equal, and that a condition follows from the hypotheses.

Each function answers True only with a proof. False means that none was found.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import sympy
from sympy import Expr

from svmref.symbolic.proving.context import Condition, Context, Ranges, name_of
from svmref.symbolic.proving.normal_form import Written, normal_form, operations, written_out
from svmref.symbolic.proving.operations import Operations
from svmref.symbolic.proving.polynomials import (
    Atom,
    Kind,
    Poly,
    indices_in,
    scaled,
    subtract,
)
from svmref.symbolic.reading.formulas import Formula, Guard

_MOST_LABELS = 3
_FOLLOWS_FROM = {"=": ("=",), ">=": (">=", ">"), ">": (">",), "!=": ("!=",)}


def are_equal(left: Formula, right: Formula, ranges: Ranges, context: Context) -> bool:
    """Equal, and defined at the same points."""
    if not (
        are_safe(left.guards, right.guards, context)
        and are_safe(right.guards, left.guards, context)
    ):
        return False
    ring = operations(context)
    for written in written_out(ranges):
        a, b = (normal_form(side.expr, context, written) for side in (left, right))
        if _is_zero(subtract(a, b), context):
            continue
        signed = all(_is_nonnegative(side.expr, context, written) for side in (left, right))
        if not (signed and _is_zero(subtract(ring.multiply(a, a), ring.multiply(b, b)), context)):
            return False
    return True


def follows(condition: Condition, context: Context, known: Sequence[Condition] = ()) -> bool:
    """Whether the hypotheses and the `known` conditions give this one."""
    premises = [*known, *context.conditions]
    if not are_safe(condition.guards, tuple(g for c in premises for g in c.guards), context):
        return False
    wanted = _FOLLOWS_FROM[condition.relation]
    for written in written_out(condition.ranges):
        if _is_evident(condition, written, context):
            continue
        key = _key(condition, written, context)
        poly = normal_form(condition.expr, context, written)
        if not any(
            _key(premise, numbered, context) == key
            or _exceeds(poly, normal_form(premise.expr, context, numbered), premise, context)
            for premise in premises
            if premise.relation in wanted
            for numbered in written_out(premise.ranges)
        ):
            return False
    return True


def _is_evident(condition: Condition, written: Written, context: Context) -> bool:
    poly = normal_form(condition.expr, context, written)
    facts = operations(context).facts
    if condition.relation == "=":
        return _is_zero(poly, context)
    if condition.relation == ">=":
        return _is_nonnegative(condition.expr, context, written)
    if condition.relation == ">":
        return facts.is_positive(poly)
    return bool(poly) and not _factors_that_may_vanish(poly, context)


def _exceeds(poly: Poly, smaller: Poly, premise: Condition, context: Context) -> bool:
    return ">" in premise.relation and operations(context).facts.is_nonnegative(
        subtract(poly, smaller)
    )


def _is_zero(poly: Poly, context: Context) -> bool:
    return not operations(context).without_denominators(poly)


def _is_nonnegative(expr: Expr, context: Context, written: Written = ()) -> bool:
    """By its structure first, since multiplying out a square hides that it is one."""
    if isinstance(expr, sympy.Abs | sympy.exp):
        return True
    if (expr.is_Indexed or expr.is_Symbol) and name_of(expr) in context.definitions:
        definition = context.definitions[name_of(expr)].expr
        if _is_nonnegative(definition, context):
            return True
    if expr.is_Pow and expr.exp.is_Rational and expr.exp % 2 != 1:
        return True
    parts = expr.args[:1] if isinstance(expr, sympy.Sum | sympy.Pow) else expr.args
    signs = (_is_nonnegative(part, context, written) for part in parts)
    if isinstance(expr, sympy.Max) and any(signs):
        return True
    if isinstance(expr, sympy.Add | sympy.Mul | sympy.Sum | sympy.Pow | sympy.Min) and all(signs):
        return True
    return operations(context).facts.is_nonnegative(normal_form(expr, context, written))


def are_safe(guards: tuple[Guard, ...], assumed: tuple[Guard, ...], context: Context) -> bool:
    """Whether these denominators and radicands are in order wherever the assumed ones are."""
    for guard in guards:
        if guard in assumed:
            continue
        alike = [other.expr for other in assumed if other.is_divisor == guard.is_divisor]
        if guard.is_divisor:
            nonzero = {factor for expr in alike for factor in _risky_factors(expr, context)}
            if not _risky_factors(guard.expr, context) <= nonzero:
                return False
        elif not _is_nonnegative(guard.expr, context):
            poly = normal_form(guard.expr, context)
            if all(poly != normal_form(expr, context) for expr in alike):
                return False
    return True


@lru_cache(maxsize=1024)
def _risky_factors(divisor: Expr, context: Context) -> frozenset[Atom]:
    if (
        divisor.is_Mul
        or isinstance(divisor, sympy.Abs)
        or (divisor.is_Pow and divisor.exp.is_Rational)
    ):
        parts = divisor.args if divisor.is_Mul else divisor.args[:1]
        return frozenset().union(*(_risky_factors(part, context) for part in parts))
    if isinstance(divisor, sympy.exp):
        return frozenset()
    return frozenset(_factors_that_may_vanish(normal_form(divisor, context), context))


def _factors_that_may_vanish(poly: Poly, context: Context) -> list[Atom]:
    ring = operations(context)
    inverse = ring.power(poly, -1)
    atoms = {atom for monomial in inverse for atom, exponent in monomial if exponent < 0}
    return [atom for atom in atoms if not ring.facts.is_nonzero_atom(atom)]


@lru_cache(maxsize=1024)
def _key(condition: Condition, written: Written, context: Context) -> Atom:
    """The same for two conditions only if they say the same, whatever their indices are called."""
    ring = operations(context)
    poly = normal_form(condition.expr, context, written)
    multiples = [poly]
    if condition.relation in ("=", "!="):
        poly = ring.without_denominators(poly)
        _, poly = ring.content(poly, lambda atom, e: e < 0 or ring.facts.is_nonzero_atom(atom))
        multiples = list(_with_either_sign(poly, ring))
    used = indices_in([poly])
    bound = {i: str(size) for i, size in condition.ranges if i in used}
    reduced = [ring.without_positive_factors(multiple)[1] for multiple in multiples]
    return min(ring.compound("all", Kind.FUNCTION, (each,), bound) for each in reduced)


def _with_either_sign(poly: Poly, ring: Operations) -> Iterator[Poly]:
    """An equation stays the same when multiplied by -1 or by a label."""
    labels = sorted({atom for m in poly for atom, _ in m if atom[0].kind is Kind.LABEL})
    for count in range(min(len(labels), _MOST_LABELS) + 1):
        for chosen in combinations(labels, count):
            multiple = ring.multiply(poly, ring.term((label, 1) for label in chosen))
            yield from (multiple, scaled(multiple, -1))
