"""Polynomials in atoms: entries such as α_i, and whole sums, roots or functions.

A compound atom's head spells its body with the indices renamed in the least way. So two sums
that differ only in their letters, or in their order, are the same atom.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from fractions import Fraction
from itertools import chain, groupby, permutations, product

from svmref.symbolic.limits import MAX_BITS, Budget, TooMuchWorkError

Number = int | Fraction


class Kind(Enum):
    ENTRY = auto()
    LABEL = auto()  # its square is 1
    DELTA = auto()
    BEFORE = auto()  # 1 if its first index is the smaller, else 0
    TEST = auto()  # 1 if its body is positive, else 0
    SUPPORT = auto()  # 1 if the entry that it names is not zero, else 0
    PRIME = auto()  # a whole number under a root
    SUM = auto()
    GROUP = auto()  # a polynomial under a root or in a denominator
    FUNCTION = auto()


class Head(str):
    """In `body` the atom's own indices are "#0", "#1", ... and those it binds are "%0", ..."""

    kind = Kind.ENTRY
    body: tuple["Poly", ...] = ()
    bound: tuple[str, ...] = ()  # the size that each bound index runs over
    symmetries: tuple[tuple[int, ...], ...] = ()  # orders of the indices that change nothing
    nonnegative = False


Atom = tuple[Head, tuple[str, ...]]
Monomial = tuple[tuple[Atom, Number], ...]
Poly = dict[Monomial, Number]
ONE: Poly = {(): 1}


def head(name: str, kind: Kind = Kind.ENTRY, nonnegative: bool = False) -> Head:
    made = Head(name)
    made.kind, made.nonnegative = kind, nonnegative
    return made


DELTA = head("delta", Kind.DELTA, nonnegative=True)
DELTA.symmetries = ((0, 1), (1, 0))
BEFORE = head("before", Kind.BEFORE, nonnegative=True)


def constant(number: Number) -> Poly:
    return {(): number} if number else {}


def scaled(poly: Poly, factor: Number) -> Poly:
    return {monomial: factor * c for monomial, c in poly.items()} if factor else {}


def add(*polys: Poly) -> Poly:
    total: dict[Monomial, Number] = defaultdict(int)
    for poly in polys:
        for monomial, coefficient in poly.items():
            total[monomial] += coefficient
    return {monomial: c for monomial, c in total.items() if c}


def subtract(left: Poly, right: Poly) -> Poly:
    return add(left, scaled(right, -1))


def indices_in(polys: Iterable[Poly]) -> set[str]:
    return {i for poly in polys for monomial in poly for (_, at), _ in monomial for i in at}


def renamed_atom(atom: Atom, names: Mapping[str, str]) -> Atom:
    top, at = atom
    at = tuple([names.get(i, i) for i in at])
    if top.symmetries:
        at = min(tuple([at[n] for n in order]) for order in top.symmetries)
    return top, at


def slots(atom: Atom) -> dict[str, str]:
    return {f"#{n}": i for n, i in enumerate(atom[1])}


class Ring:
    """The operations whose work must be counted."""

    def __init__(self, budget: Budget):
        self.budget = budget

    def multiply(self, left: Poly, right: Poly) -> Poly:
        pairs = product(left.items(), right.items())
        return add(*(self.term(a + b, c * d) for (a, c), (b, d) in pairs))

    def whole_power(self, poly: Poly, exponent: int) -> Poly:
        result = ONE
        for _ in range(exponent):
            self.budget.spend()
            result = self.multiply(result, poly)
        return result

    def rename(self, poly: Poly, names: Mapping[str, str]) -> Poly:
        return add(
            *(
                self.term([(renamed_atom(atom, names), e) for atom, e in monomial], coefficient)
                for monomial, coefficient in poly.items()
            )
        )

    def term(self, factors: Iterable[tuple[Atom, Number]], coefficient: Number = 1) -> Poly:
        """The product of powers of atoms, with y² = 1, δ_ii = 1, (√p)² = p and the like applied."""
        exponents: dict[Atom, Number] = {}
        for atom, exponent in factors:
            exponents[atom] = exponents.get(atom, 0) + exponent
        self.budget.spend(1 + len(exponents))
        if max(abs(coefficient.numerator), coefficient.denominator).bit_length() > MAX_BITS:
            raise TooMuchWorkError
        kept, opened = [], []
        for atom, exponent in exponents.items():
            top = atom[0]
            if top.kind is Kind.LABEL:
                exponent %= 2
            elif top.kind in (Kind.DELTA, Kind.BEFORE, Kind.TEST, Kind.SUPPORT) and exponent > 0:
                truth = _truth(atom, exponents)
                if truth is False:
                    return {}
                exponent = 0 if truth else 1
            elif top.kind is Kind.PRIME:
                self.budget.spend(abs(math.floor(exponent)))
                coefficient *= Fraction(int(top)) ** math.floor(exponent)
                exponent %= 1
            elif top.kind is Kind.GROUP and exponent >= 1:
                body = self.rename(top.body[0], slots(atom))
                opened.append(self.whole_power(body, math.floor(exponent)))
                exponent %= 1
            if exponent:
                kept.append((atom, exponent))
        result = {tuple(sorted(kept)): coefficient}
        for poly in opened:
            result = self.multiply(result, poly)
        return result

    def compound(
        self, name: str, kind: Kind, body: tuple[Poly, ...], bound: Mapping[str, str]
    ) -> Atom:
        """The atom for `body`, whose indices in `bound` run over the given sizes."""
        roles = _roles(body, bound)
        order = sorted(roles, key=roles.__getitem__)
        ties = [list(tie) for _, tie in groupby(order, key=roles.__getitem__)]
        size = sum(len(monomial) + 1 for poly in body for monomial in poly)
        self.budget.spend(size * math.prod(math.factorial(len(tie)) for tie in ties))
        outer = len(roles) - len(bound)  # these come first in `order`
        labels = [f"#{n}" for n in range(outer)] + [f"%{n}" for n in range(len(bound))]
        spellings = defaultdict(set)
        for choice in product(*map(permutations, ties)):
            letters = tuple(chain(*choice))
            names = dict(zip(letters, labels, strict=True))
            spellings[tuple(_relabelled(poly, names) for poly in body)].add(letters[:outer])
        least = min(spellings)
        at = min(spellings[least])
        sizes = tuple(bound[letter] for letter in order[outer:])
        made = head(f"{name}{''.join(sizes)}[{';'.join(map(_spelled, least))}]", kind)
        self.budget.spend(len(made) // 50)
        made.body, made.bound = tuple(map(dict, least)), sizes
        if len(spellings[least]) > 1:
            made.symmetries = tuple(tuple(map(at.index, other)) for other in spellings[least])
        return made, at


def _truth(atom: Atom, others: Mapping[Atom, Number]) -> bool | None:
    """Whether a 0-or-1 factor may be dropped (True) or makes its term vanish (False)."""
    top, at = atom
    if top.kind is Kind.SUPPORT:
        return others.get((Head(top.removeprefix("nonzero ")), at), 0) > 0 or None
    if top.kind is Kind.TEST:
        return None
    if at[0] == at[1]:
        return top.kind is Kind.DELTA
    if at[0].isdigit() and at[1].isdigit():
        return top.kind is Kind.BEFORE and int(at[0]) < int(at[1])
    return None


def _roles(body: tuple[Poly, ...], bound: Mapping[str, str]) -> dict[str, tuple[object, ...]]:
    """What each index does, told without its name. Only indices with equal roles are permuted."""
    uses: dict[str, list[tuple[object, ...]]] = {letter: [] for letter in bound}
    for part, poly in enumerate(body):
        for monomial, coefficient in poly.items():
            for (top, at), exponent in monomial:
                for place, letter in enumerate(at):
                    use = (part, top, exponent, coefficient, 0 if top.symmetries else place)
                    uses.setdefault(letter, []).append(use)
    return {letter: (bound.get(letter, ""), sorted(found)) for letter, found in uses.items()}


def _relabelled(poly: Poly, names: Mapping[str, str]) -> tuple[tuple[Monomial, Number], ...]:
    terms = [
        (tuple(sorted([(renamed_atom(atom, names), e) for atom, e in monomial])), coefficient)
        for monomial, coefficient in poly.items()
    ]
    return tuple(sorted(terms))


def _spelled(terms: tuple[tuple[Monomial, Number], ...]) -> str:
    return "+".join(
        f"{coefficient}" + "".join(f" {top}({','.join(at)})^{e}" for (top, at), e in monomial)
        for monomial, coefficient in terms
    )
