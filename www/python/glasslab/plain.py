"""Python's values as the JSON and bytes that the browser takes."""

import hashlib
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

# How far, in units of the largest entry, rounding may part an entry from its mirror.
SYMMETRY = 1e-12


def plain(name: str, value: Any) -> Any:
    """The value as JSON. Its meaning is checked in the browser, as any other input's is."""
    if value is None or isinstance(value, (bool, str)):
        return value
    if hasattr(value, "tolist"):
        return plain(name, value.tolist())
    if isinstance(value, (int, float)):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Mapping):
        return {str(key): plain(f"{name}.{key}", item) for key, item in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [plain(name, item) for item in value]
    raise TypeError(f"{name} is a {type(value).__name__}; give a number, text, a list, a dict or an array")


def is_matrix(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or hasattr(value, "shape")


def packed(name: str, given: Any) -> tuple[str, dict[str, Any]]:
    """A symmetric matrix, dense or sparse, as a key for its content and the lists of its upper half."""
    is_sparse = hasattr(given, "tocoo")
    matrix = given.tocsr() if is_sparse else np.asarray(given)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1] or matrix.shape[0] == 0:
        raise ValueError(f"{name} has the shape {matrix.shape}; give a square matrix")
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"{name} holds {matrix.dtype}; give real numbers")
    matrix = matrix.astype(np.float64)
    if is_sparse:
        matrix.sum_duplicates()
    largest = abs(matrix).max()
    if not np.isfinite(largest):
        raise ValueError(f"{name} holds NaN or infinity; give finite numbers")
    if abs(matrix - matrix.T).max() > SYMMETRY * largest:
        raise ValueError(f"{name} is not symmetric; give (M + M.T) / 2 or, if it is one triangle, M + M.T")

    rows, cols = matrix.nonzero()
    values = matrix.data[matrix.data != 0] if is_sparse else matrix[rows, cols]
    is_upper = rows < cols
    lists = {
        "rows": rows[is_upper].astype("<u4").tobytes(),
        "cols": cols[is_upper].astype("<u4").tobytes(),
        "values": values[is_upper].astype("<f8").tobytes(),
        "diagonal": matrix.diagonal().astype("<f8").tobytes(),
    }
    return hashlib.sha256(b"".join(lists.values())).hexdigest()[:16], {"n": int(matrix.shape[0]), **lists}
