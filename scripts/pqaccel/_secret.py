"""Bytes that do not show themselves."""

import hmac
from collections.abc import Callable
from typing import Any, NoReturn, SupportsIndex, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pqaccel._arguments import warn

_ADVICE = (
    "numpy cannot make an array of a Secret, or of a plain list of them; compare with ==, or use "
    'pqaccel.Secrets(secrets) or np.frombuffer(b"".join(secrets), np.uint8)'
)


def _as_objects(value: Any) -> Any:
    is_bytes = isinstance(value, bytes | list | tuple)
    return np.array(value, dtype=object) if is_bytes else value


def _array_function(
    self: object, function: Callable[..., Any], types: object, args: Any, kwargs: dict[str, Any]
) -> Any:
    """numpy compares secrets as objects, and so whole and by their own `==`."""
    if function in (np.array_equal, np.array_equiv):
        args = map(_as_objects, args)
    return function.__wrapped__(*args, **kwargs)  # type: ignore[attr-defined]


class Secret(bytes):
    """Bytes whose `repr` and `str` give only their length. Python cannot wipe them."""

    __slots__ = ()
    __array_function__ = _array_function

    def __repr__(self) -> str:
        return f"<secret of {len(self)} bytes>"

    __str__ = __repr__

    def __eq__(self, other: object) -> bool:
        """In constant time."""
        if not isinstance(other, bytes | bytearray):
            return NotImplemented
        return hmac.compare_digest(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other if isinstance(other, bytes | bytearray) else NotImplemented

    __hash__ = bytes.__hash__

    def __int__(self) -> NoReturn:
        """numpy takes a subclass of bytes for a number, and the usual error would quote it.

        np.array_equal of two plain lists swallows the error and says False, hence the warning.
        """
        warn(_ADVICE)
        raise TypeError(_ADVICE)

    __float__ = __int__


class Secrets(list[Secret]):
    """A list that numpy takes as an array of objects, each still whole and hidden."""

    __slots__ = ()
    __array_function__ = _array_function

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[np.object_]:
        if dtype is not None and np.dtype(dtype) != object:
            raise TypeError(_ADVICE)
        return np.array(list(self), dtype=object)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Secret: ...
    @overload
    def __getitem__(self, index: slice) -> "Secrets": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Secret | Secrets":
        if isinstance(index, slice):
            return Secrets(super().__getitem__(index))
        return super().__getitem__(index)

    def __add__(self, other: list[Secret]) -> "Secrets":  # type: ignore[override]
        return Secrets(super().__add__(other))

    def __mul__(self, count: SupportsIndex) -> "Secrets":
        return Secrets(super().__mul__(count))

    __rmul__ = __mul__

    def copy(self) -> "Secrets":
        return Secrets(self)
