"""Turns what a caller passes into private float arrays, or says what is wrong with it."""

import math
import sys
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmref.arrays import Labels, Matrix
from svmref.errors import InputError


def read_points(X: ArrayLike) -> Matrix:
    points = read_numbers(X, "X")
    if points.shape == (0,):
        raise InputError("X is empty.")
    if points.ndim != 2:
        advice = " Use reshape(-1, 1) for a single feature, or reshape(1, -1) for a single point."
        raise InputError(
            f"X must have one row for each point, but its shape is {points.shape}."
            + (advice if points.ndim < 2 else "")
        )
    if points.shape[1] == 0:
        raise InputError("X has no columns.")
    return points


def read_labels(y: ArrayLike, count: int) -> Labels:
    labels = read_numbers(y, "y", " Convert two names with np.where(y == one_name, 1, -1).")
    if labels.ndim == 2 and 1 in labels.shape:
        labels = labels.ravel()
    if labels.shape != (count,):
        raise InputError(
            f"X has {count} rows, so y needs {count} labels, but its shape is {labels.shape}."
        )
    if count == 0:
        raise InputError("X and y are empty.")
    if labels.min() == labels.max():
        raise InputError(f"y holds only one class, {labels[0]:g}. Both -1 and +1 must occur.")
    if not (np.abs(labels) == 1).all():
        found = np.unique(labels).tolist()
        if found == [0, 1]:
            raise InputError("Labels must be -1 and +1, not 0 and 1. Convert them with 2 * y - 1.")
        shown = ", ".join(repr(label).removesuffix(".0") for label in found[:5])
        shown += ", ..." * (len(found) > 5)
        raise InputError(f"Labels must be -1 and +1, but y holds {shown}.")
    return labels


def read_penalty(C: object) -> float:
    if isinstance(C, np.ndarray) and C.size == 1:
        C = C.item()
    if isinstance(C, int) and abs(C) > sys.float_info.max:
        raise InputError("C is too large for a float. Use math.inf for the hard margin.")
    if isinstance(C, bool) or not isinstance(C, Real) or not float(C) > 0:
        raise InputError(f"C must be a number above 0, or math.inf for the hard margin, not {C!r}.")
    if math.isinf(1 / float(C)):
        raise InputError(f"C = {C!r} is too small to compute with.")
    return float(C)


def read_numbers(values: Any, name: str, advice: str = "") -> Matrix:
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is a sparse matrix. Make it dense with .toarray().")
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked entries. Remove or fill them.")
    try:
        given = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} is ragged: its rows differ in length.") from None
    try:
        if not _holds_reals(given):
            raise TypeError
        numbers = np.array(given, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        if given.dtype.kind == "O" and any(np.ndim(entry) for entry in given.flat):
            raise InputError(f"{name} is ragged: its entries are sequences.") from None
        raise InputError(
            f"{name} must hold real numbers only, with none missing.{advice}"
        ) from None
    if not np.isfinite(numbers).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0]
        what = "NaN" if np.isnan(np.atleast_1d(numbers)[tuple(place)]) else "infinity"
        raise InputError(f"{name} holds {what} at {place.tolist()}. Every entry must be finite.")
    return numbers


def _holds_reals(given: NDArray[Any]) -> bool:
    """NumPy would turn None into NaN, parse a string, and drop an imaginary part."""
    if given.dtype.kind != "O":
        return given.dtype.kind in "biuf"
    return all(issubclass(kind, Real | Decimal | np.bool_) for kind in set(map(type, given.flat)))
