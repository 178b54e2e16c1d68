"""Multiplies a row of factors, each of which comes with the sign written before it."""

import sympy

from svmref.symbolic.reading.formulas import SIZES
from svmref.symbolic.reading.tensors import ONES, Algebra, Tensor, scalar

Factor = tuple[str, Tensor]  # "" for juxtaposition, "." for a dot, "*", or "o" for ⊙
_PER_SAMPLE = (SIZES["N"],)


def multiply(factors: list[Factor], algebra: Algebra) -> Tensor:
    """Left to right. ⊙ binds tightly between two like vectors, and loosely in `K ⊙ y yᵀ`."""
    factors = _with_ones(factors)
    numbers = [value.at() for _, value in factors if not value.shape]
    arrays: list[Factor] = []
    for sign, value in (factor for factor in factors if factor[1].shape):
        if arrays and _is_entrywise(arrays[-1][1], sign, value):
            pair = [arrays[-1][1], value]
            arrays[-1] = arrays[-1][0], algebra.entrywise(sympy.Mul, pair, "multiplies")
        else:
            arrays.append((sign, value))
    runs = [scalar(sympy.S.One)]
    for sign, value in arrays:
        if sign == "o" and runs[-1].shape:
            runs.append(value)
        else:
            runs[-1] = algebra.times(runs[-1], value, dotted=sign == ".")
    result = algebra.entrywise(sympy.Mul, runs, "multiplies, entry by entry,")
    return result.map(lambda value: sympy.Mul(*numbers, value))


def _is_entrywise(left: Tensor, sign: str, right: Tensor) -> bool:
    """`alpha * y` is entry by entry too, as in NumPy."""
    alike = len(left.shape) == len(right.shape) == 1 and left.is_row == right.is_row
    return alike and (sign == "o" or (sign == "*" and left.shape == right.shape == _PER_SAMPLE))


def _with_ones(factors: list[Factor]) -> list[Factor]:
    """The 1 of `αᵀ1` or `1·α` is the vector of ones, although it is not in bold."""
    is_one = [not value.shape and value.at() == 1 for _, value in factors]
    arrays = [value for _, value in factors if value.shape]
    if len(arrays) != 1 or len(arrays[0].shape) != 1:
        return factors
    place = next(n for n, (_, value) in enumerate(factors) if value.shape)
    sign, vector = factors[place]
    if vector.shape == _PER_SAMPLE and place and is_one[place - 1] and sign in ("", "."):
        return [*factors[: place - 1], ("", ONES), (".", vector), *factors[place + 1 :]]
    if place + 1 < len(factors) and is_one[place + 1] and factors[place + 1][0] != "/":
        is_dotted = factors[place + 1][0] == "." and vector.shape == _PER_SAMPLE
        if vector.is_row or is_dotted:
            return [*factors[: place + 1], (".", ONES), *factors[place + 2 :]]
    return factors
