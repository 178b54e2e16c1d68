"""Names for the shapes of arrays. N counts the points and D their features."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]  # shape (N,) or (D,)
Matrix: TypeAlias = NDArray[np.float64]  # shape (N, D) or (N, N)
Labels: TypeAlias = NDArray[np.float64]  # shape (N,), each entry −1 or +1
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

# For code that works in any arithmetic.
Number: TypeAlias = Any  # a float, a Decimal or a Fraction
Numbers: TypeAlias = NDArray[Any]
