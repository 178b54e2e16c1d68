"""Values as JSON data: all that passes between a student's process and the judge.

Decoding builds only numbers, strings, arrays, lists and dicts, so a reply cannot run code.
"""

import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

import numpy as np

Json: TypeAlias = Any
T = TypeVar("T")

MOST_ENTRIES = 50_000
MOST_CHARACTERS = 20_000
MOST_DEPTH = 8
_DTYPES = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float64}


class MalformedError(ValueError):
    """The data is not something that `encode` or `collect` writes."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, such as a fitted model."""

    description: str


def encode(value: object) -> Json:
    """`...` and None both become None, every real number a float or int, every sequence a list."""
    try:
        return _Encoder().encode(value, 0)
    except OverflowError:
        return {"opaque": "a value too large to check"}


class _Encoder:
    def __init__(self) -> None:
        self.entries = 0

    def spend(self, entries: int) -> None:
        self.entries += entries
        if self.entries > MOST_ENTRIES:
            raise OverflowError

    def encode(self, value: Any, depth: int) -> Json:
        self.spend(1)
        if depth > MOST_DEPTH or (isinstance(value, str) and len(value) > MOST_CHARACTERS):
            raise OverflowError
        value = _without_sympy(value)
        if value is None or value is ...:
            return None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, str):
            return str(value)
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, complex) and abs(value.imag) <= 1e-12 * abs(value):
            return float(value.real)
        if isinstance(value, Mapping):
            return {"dict": {str(k): self.encode(v, depth + 1) for k, v in value.items()}}
        if hasattr(value, "toarray"):  # a SciPy sparse matrix
            self.spend(math.prod(value.shape))
            value = value.toarray()
        if hasattr(value, "filled") and np.any(value.mask):  # a masked entry has no value
            value = value.astype(float).filled(np.nan)
        if hasattr(value, "__array__") and not isinstance(value, type):
            return self.encode_array(np.asarray(value), depth)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            return [self.encode(item, depth + 1) for item in value]
        return {"opaque": "a function" if callable(value) else f"a {type(value).__name__}"}

    def encode_array(self, array: np.ndarray[Any, Any], depth: int) -> Json:
        self.spend(math.prod(filter(None, array.shape)))
        if array.dtype.kind not in _DTYPES:
            return self.encode(array.tolist(), depth + 1)
        return {"array": array.ravel().tolist(), "shape": [*array.shape], "kind": array.dtype.kind}


def _without_sympy(value: Any) -> Any:
    """A SymPy number as a float, a matrix as rows, and any other expression as its LaTeX."""
    sympy = sys.modules.get("sympy")  # if it was never imported, the value is not one of its
    if sympy is None:
        return value
    if isinstance(value, sympy.MatrixBase | sympy.NDimArray):
        return value.tolist()
    if not isinstance(value, sympy.Basic):
        return value
    if isinstance(value, sympy.Tuple | sympy.FiniteSet):
        return list(value)
    from svmref.from_sympy import latex_of

    return float(value) if value.is_number and value.is_extended_real else latex_of(value)


def decode(data: Json, depth: int = 0) -> Any:
    if depth > MOST_DEPTH:
        raise MalformedError
    match data:
        case int() if abs(data) >= 2**63:
            raise MalformedError
        case None | bool() | int() | float():
            return data
        case str() if len(data) <= MOST_CHARACTERS:
            return data
        case list() if len(data) <= MOST_ENTRIES:
            return [decode(item, depth + 1) for item in data]
        case {"dict": dict(items)}:
            return {str(name): decode(item, depth + 1) for name, item in items.items()}
        case {"opaque": str(description)}:
            return Opaque(description[:80])
        case {"array": list(entries), "shape": list(shape), "kind": str(kind)}:
            shape = [expect(length, int) for length in shape]
            try:
                # An empty array can claim any other length, and showing it would fill the memory.
                if len(shape) > MOST_DEPTH or math.prod(filter(None, shape)) > MOST_ENTRIES:
                    raise ValueError
                return np.array(entries, dtype=_DTYPES[kind]).reshape(shape)
            except (KeyError, TypeError, ValueError, OverflowError) as error:
                raise MalformedError from error
    raise MalformedError


def is_blank(value: Any) -> bool:
    """True of `...`, None, an empty string, and a list or dict that holds nothing else."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return bool(value) and all(map(is_blank, value))
    return value is None or (isinstance(value, str) and not value.strip())


def expect(data: Json, kind: type[T]) -> T:
    if not isinstance(data, kind):
        raise MalformedError
    return data


def text_of(data: dict[str, Json], name: str, longest: int = 600) -> str:
    """The string stored under `name`, cut short, or "" if there is none."""
    text = expect(data.get(name, ""), str)
    return text if len(text) <= longest else text[:longest] + "…"
