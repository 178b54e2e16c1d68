"""What the hypotheses say about atoms: their signs, and what some of them may be replaced by."""

from dataclasses import dataclass, field

from svmref.symbolic.proving.polynomials import Atom, Head, Kind, Monomial, Number, Poly

# A fact about a head holds at every index. A fact about an atom holds at its indices only.
Subject = Head | Atom


@dataclass
class Facts:
    nonnegative: set[Subject] = field(default_factory=set)
    nonzero: set[Subject] = field(default_factory=set)
    values: dict[Subject, tuple[Atom, Poly]] = field(default_factory=dict)
    roots: dict[Subject, tuple[Atom, Poly]] = field(default_factory=dict)  # √(h²) = h if h ≥ 0

    def is_nonnegative_atom(self, atom: Atom) -> bool:
        return atom[0].nonnegative or atom[0] in self.nonnegative or atom in self.nonnegative

    def is_nonzero_atom(self, atom: Atom) -> bool:
        top = atom[0]
        if top.kind in (Kind.LABEL, Kind.PRIME) or top in self.nonzero or atom in self.nonzero:
            return True
        return top.kind in (Kind.GROUP, Kind.SUM) and self.is_positive(top.body[0])

    def is_nonnegative_power(self, atom: Atom, exponent: Number) -> bool:
        # A root is never negative, wherever it is defined.
        return exponent % 2 != 1 or self.is_nonnegative_atom(atom)

    def is_nonnegative_term(self, monomial: Monomial) -> bool:
        return all(self.is_nonnegative_power(atom, exponent) for atom, exponent in monomial)

    def is_nonzero_term(self, monomial: Monomial) -> bool:
        return all(exponent < 0 or self.is_nonzero_atom(atom) for atom, exponent in monomial)

    def is_nonnegative(self, poly: Poly) -> bool:
        return all(c > 0 and self.is_nonnegative_term(monomial) for monomial, c in poly.items())

    def is_positive(self, poly: Poly) -> bool:
        return self.is_nonnegative(poly) and any(map(self.is_nonzero_term, poly))
