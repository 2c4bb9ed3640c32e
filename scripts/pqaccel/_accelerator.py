"""One machine's backend, and the operations on files and arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pqaccel import _native
from pqaccel._arguments import (
    BytesLike,
    Distribution,
    byte_string,
    distribution,
    form,
    integer,
    integers,
    output,
    reals,
    text,
)
from pqaccel._engine import Engine
from pqaccel._files import File, reader, reader_and_writer
from pqaccel._keys import Key

_SCALARS = (float, int, type(None))


class Accelerator(Engine):
    """A backend, opened at first use. The arguments are the command's options of the same names.

    Calls release the GIL. Those of several threads on one accelerator take turns.
    """

    def __init__(
        self,
        backend: str = "auto",
        *,
        api: str = "xrt",
        xclbin: str | os.PathLike[str] | None = None,
        devices: Iterable[int] = (0,),
        threads: int | None = None,
        check: bool = False,
        timeout: float | None = None,
        seed: BytesLike | None = None,
    ) -> None:
        super().__init__(backend, api, xclbin, devices, threads, check, timeout, seed)
        self._run_batch = self._session.run

    def sign_file(
        self,
        key: Key,
        source: File,
        *,
        context: BytesLike = b"",
        pre_hash: str | None = None,
        external_mu: bool = False,
        deterministic: bool = False,
    ) -> bytes:
        """The raw signature of a path or a binary stream of any size, which is never held whole."""
        chosen = form(context, pre_hash, external_mu, deterministic)
        return self._in_turn(self._session.sign_file, _one(key), reader(source), chosen)

    def verify_file(
        self,
        key: Key,
        source: File,
        signature: BytesLike,
        *,
        context: BytesLike = b"",
        pre_hash: str | None = None,
        external_mu: bool = False,
    ) -> bool:
        """Whether a raw signature is that of a path or a binary stream."""
        given = byte_string("signature", signature), form(context, pre_hash, external_mu, False)
        return self._in_turn(self._session.verify_file, _one(key), reader(source), *given)

    def encrypt_file(
        self, key: Key, source: File, destination: File, *, overwrite: bool = False
    ) -> None:
        """As `pqaccel encrypt`, on paths or binary streams. A path appears whole or not at all."""
        files = *reader_and_writer(source, destination, overwrite), bool(overwrite)
        self._in_turn(self._session.encrypt_file, _one(key), *files)

    def decrypt_file(
        self, key: Key, source: File, destination: File, *, overwrite: bool = False
    ) -> None:
        """A path appears only if all is authentic. A stream gets each chunk once that is."""
        files = *reader_and_writer(source, destination, overwrite), bool(overwrite)
        self._in_turn(self._session.decrypt_file, _one(key), *files)

    def polymul(
        self,
        a: ArrayLike,
        b: ArrayLike,
        modulus: int,
        *,
        multiplier: str | None = None,
        out: NDArray[np.int32] | None = None,
    ) -> NDArray[np.int32]:
        """a·b mod (x^n + 1, modulus) in [0, modulus), along the last axis; the others broadcast."""
        first, second = integers("a", a), integers("b", b)
        if not (first.ndim and second.ndim and first.shape[-1] and second.shape[-1]):
            raise ValueError("a and b must be arrays of coefficients")
        batch = np.broadcast_shapes(first.shape[:-1], second.shape[:-1])
        products = output(out, (*batch, first.shape[-1]), first, second)
        first, second = (
            np.broadcast_to(x, (*batch, x.shape[-1])).reshape(-1, x.shape[-1])
            for x in (first, second)
        )
        modulus = integer("modulus", modulus, 2)
        multiplier = "" if multiplier is None else text("multiplier", multiplier)
        self._in_turn(self._session.polymul, first, second, modulus, multiplier, products)
        return products

    def sample(
        self,
        size: int | Sequence[int] | None = None,
        *,
        sigma: ArrayLike | None = None,
        center: ArrayLike | None = None,
        sampler: str = "auto",
        prng: str = "shake256",
        sigma_min: float | None = None,
        precision: int | None = None,
        eta: int | None = None,
        out: NDArray[np.int32] | None = None,
    ) -> NDArray[np.int32]:
        """Samples of the discrete Gaussian with standard deviation `sigma`.

        `sigma` and `center` may be arrays, which broadcast to the result. Its shape is `size`, or
        else that of `out`, or else theirs. An array of widths needs `sigma_min`.
        """
        plain = type(sigma) in _SCALARS and type(center) in _SCALARS
        if plain and type(size) is int and out is None:  # numpy's checks would take the longest
            request = distribution(sampler, prng, sigma, center, sigma_min, precision, eta)
            return self._in_turn(self._draw, request, np.empty(integer("size", size), np.int32))
        given = {"center": center, "sigma": sigma}
        numbers = {name: reals(name, value) for name, value in given.items() if value is not None}
        arrays = {name: value for name, value in numbers.items() if value.ndim}
        if size is not None:
            shape = tuple(integer("size", n) for n in (size if np.iterable(size) else [size]))
        elif out is not None:
            shape = np.shape(out)
        elif arrays:
            shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
        else:
            raise TypeError("give a size, as in sample(1000, sigma=3.2)")
        scalars = {name: float(value) for name, value in numbers.items() if not value.ndim}
        one_aim = scalars.get("sigma"), scalars.get("center")
        request = distribution(sampler, prng, *one_aim, sigma_min, precision, eta)
        samples = output(out, shape, *arrays.values())
        centers, sigmas = (
            _for_each_sample(name, arrays[name], shape) if name in arrays else None
            for name in given
        )
        return self._in_turn(self._draw, request, samples, centers, sigmas)

    def sample_g_lattice(
        self,
        syndromes: ArrayLike,
        modulus: int,
        *,
        sigma: float,
        base: int = 2,
        prng: str = "shake256",
    ) -> NDArray[np.int32]:
        """For each syndrome u, a row t with the sum of t[i]·base^i equal to u modulo `modulus`."""
        given = integers("syndromes", syndromes)
        if given.dtype == np.uint64:
            given = np.minimum(given, 2**63 - 1)  # still out of range, where a cast would wrap
        request = distribution("g-lattice", prng, sigma=sigma)
        lattice = integer("modulus", modulus), integer("base", base)

        def draw() -> NDArray[np.int32]:
            stream = self._session.samples(*request, False, False, *lattice)
            rows = output(None, (*given.shape, stream.columns))
            stream.draw(rows, None, None, given.astype(np.int64, copy=False).ravel())
            return rows

        return self._in_turn(draw)

    def _draw(
        self,
        request: Distribution,
        samples: NDArray[np.int32],
        centers: NDArray[np.float64] | None = None,
        sigmas: NDArray[np.float64] | None = None,
    ) -> NDArray[np.int32]:
        if centers is None and sigmas is None:
            self._session.sample(*request, samples)
        else:
            rows = centers is not None, sigmas is not None, None, None
            self._session.samples(*request, *rows).draw(samples, centers, sigmas, None)
        return samples


def _one(key: Key) -> _native.Key:
    if not isinstance(key, Key):
        raise TypeError(f"key must be a Key, not {type(key).__name__}; see Key.load")
    return key._handle


def _for_each_sample(
    name: str, array: NDArray[np.float64], shape: tuple[int, ...]
) -> NDArray[np.float64]:
    try:
        return np.broadcast_to(array, shape).ravel()
    except ValueError:
        raise ValueError(f"{name} has shape {array.shape}, and the result {shape}") from None
