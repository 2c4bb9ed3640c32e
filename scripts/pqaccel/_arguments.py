"""Checks of what callers pass. No message quotes a value that may be secret."""

import errno
import numbers
import operator
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

BytesLike = bytes | bytearray | memoryview | NDArray[np.uint8]
Path = str | os.PathLike[str]
Form = tuple[bytes, str, bool, bool]  # context, pre-hash, external mu, deterministic
# sampler, prng, sigma, center, sigma_min, precision, eta
Distribution = tuple[str, str, float | None, float | None, float | None, int | None, int | None]


def warn(message: str) -> None:
    """As if from the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def require_unmasked(name: str, values: object) -> None:
    """numpy's conversions drop a mask, also of an array within a list, and use what it hid."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; pass its compressed() or filled(...)")
    if isinstance(values, list | tuple):
        nested = (np.ma.MaskedArray, list, tuple)
        if any(issubclass(kind, nested) for kind in set(map(type, values))):
            for value in values:
                require_unmasked(name, value)


def integer(name: str, value: SupportsIndex, least: int = 0, most: int = 2**63 - 1) -> int:
    if type(value) is int and least <= value <= most:
        return value
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    require_unmasked(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise ValueError(f"{name} is too large")
    return number


def small_integer(name: str, value: SupportsIndex, least: int = 0) -> int:
    return integer(name, value, least, 2**31 - 1)


def real(name: str, value: object) -> float:
    if type(value) is not float and not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return float(value)


def text(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value if value.isascii() else value.encode(errors="replace").decode()


def byte_string(name: str, value: BytesLike) -> bytes:
    """Not any buffer will do: numpy's numbers, strings and arrays of objects have one too."""
    if isinstance(value, bytes):
        return value
    try:
        view = memoryview(cast(bytes, value))
    except (TypeError, ValueError):
        view = None
    if view is None or view.itemsize != 1 or not view.ndim:
        kind = f"an array of {value.dtype}" if isinstance(value, np.ndarray) else None
        raise TypeError(f"{name} must be bytes, not {kind or type(value).__name__}")
    require_unmasked(name, value)
    return bytes(view)


def byte_strings(name: str, values: Iterable[BytesLike]) -> tuple[bytes, ...]:
    if isinstance(values, str | bytes | bytearray | memoryview) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list of byte strings; for one, write [...]")
    if isinstance(values, np.ndarray) and values.dtype.kind == "S":
        raise TypeError(f"{name} is an array of numpy strings, which drop trailing zero bytes")
    return tuple(
        value if type(value) is bytes else byte_string(f"{name}[{index}]", value)
        for index, value in enumerate(values)
    )


def form(context: BytesLike, pre_hash: str | None, external_mu: bool, deterministic: bool) -> Form:
    if pre_hash == "":
        raise ValueError("pre_hash needs a name, such as SHA2-512")
    name = "" if pre_hash is None else text("pre_hash", pre_hash)
    return byte_string("context", context), name, bool(external_mu), bool(deterministic)


def new_path(path: Path, overwrite: bool) -> bytes:
    if not overwrite and os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), os.fspath(path))
    return os.fsencode(path)


def distribution(
    sampler: str,
    prng: str,
    sigma: object = None,
    center: object = None,
    sigma_min: float | None = None,
    precision: int | None = None,
    eta: int | None = None,
) -> Distribution:
    return (
        text("sampler", sampler),
        text("prng", prng),
        None if sigma is None else real("sigma", sigma),
        None if center is None else real("center", center),
        None if sigma_min is None else real("sigma_min", sigma_min),
        None if precision is None else small_integer("precision", precision),
        None if eta is None else small_integer("eta", eta),
    )


def integers(name: str, values: ArrayLike) -> NDArray[np.integer[Any]]:
    """32-bit or 64-bit integers, adjacent along the last axis: the caller's own if they are."""
    array = np.asarray(values)
    require_unmasked(name, values)
    if array.dtype.kind not in "iub" and array.size:
        raise TypeError(f"{name} must hold integers of up to 64 bits, not {array.dtype}")
    if array.dtype.kind not in "iu" or array.itemsize < 4:
        return array.astype(np.int32, order="C")
    adjacent = array.ndim == 0 or array.strides[-1] == array.itemsize
    whole_strides = not any(stride % array.itemsize for stride in array.strides)
    if adjacent and whole_strides and array.dtype.isnative and array.flags.aligned:
        return array
    return array.astype(array.dtype.newbyteorder("="), order="C")


def reals(name: str, values: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(values)
    require_unmasked(name, values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be a number or an array of numbers, not {array.dtype}")
    return np.require(array, np.float64, "A")


def output(
    out: NDArray[np.int32] | None, shape: tuple[int, ...], *inputs: NDArray[Any] | None
) -> NDArray[np.int32]:
    if out is None:
        return np.empty(shape, np.int32)
    if not isinstance(out, np.ndarray) or out.dtype != np.int32:
        raise TypeError("out must be a numpy array of int32")
    require_unmasked("out", out)
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, and the result {shape}")
    if not out.flags.carray:
        raise ValueError("out must be writable and C-contiguous")
    if any(array is not None and np.may_share_memory(out, array) for array in inputs):
        raise ValueError("out must not overlap an input")
    return out
