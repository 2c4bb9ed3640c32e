"""Keys, and bytes that do not show themselves."""

import errno
import hmac
import os
from pathlib import Path
from typing import NamedTuple, NoReturn

import numpy as np

from pqaccel import _native
from pqaccel._arguments import BytesLike, byte_string, text


class Secret(np.bytes_):  # type: ignore[misc]
    """Bytes whose `repr` and `str` give only their length. Python cannot wipe them.

    numpy takes any other subclass of bytes for a number, and so could not compare them.
    """

    __slots__ = ()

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

    def __bool__(self) -> bool:
        return len(self) != 0

    def __reduce__(self) -> tuple[type["Secret"], tuple[bytes]]:
        """numpy's own would drop the type, and any zeros at the end."""
        return Secret, (bytes(self),)

    def __int__(self) -> NoReturn:
        """The usual error would quote the secret."""
        raise TypeError('for an array of numbers, use np.frombuffer(b"".join(secrets), np.uint8)')

    __float__ = __int__


def _passphrase_bytes(passphrase: str | BytesLike | None) -> bytes | None:
    if isinstance(passphrase, str):
        return passphrase.encode(errors="surrogateescape")
    return None if passphrase is None else byte_string("passphrase", passphrase)


class Key:
    """A public or a secret key. Its bytes are wiped when it is freed."""

    __slots__ = ("_handle",)
    _handle: _native.Key

    def __init__(self) -> None:
        raise TypeError("a Key comes from Accelerator.keygen, Key.load, Key.parse or Key.from_raw")

    @classmethod
    def _wrap(cls, native: _native.Key) -> "Key":
        key = cls.__new__(cls)
        key._handle = native
        return key

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, passphrase: str | BytesLike | None = None
    ) -> "Key":
        """The key in a key file; of a pair, the secret one."""
        if "-----BEGIN" in str(path):
            raise ValueError("this is a key's text, not its path; use Key.parse")
        with Path(path).open("rb") as file:
            contents = file.read(_native.max_key_file_bytes + 1)
        return cls._wrap(
            _native.Key.parse(contents, os.fsencode(path), _passphrase_bytes(passphrase))
        )

    @classmethod
    def parse(
        cls, contents: str | BytesLike, *, passphrase: str | BytesLike | None = None
    ) -> "Key":
        """The key in a key file's contents."""
        data = contents.encode(errors="replace") if isinstance(contents, str) else contents
        return cls._wrap(
            _native.Key.parse(byte_string("a key", data), b"the key", _passphrase_bytes(passphrase))
        )

    @classmethod
    def from_raw(cls, scheme: str, raw: BytesLike, *, secret: bool = False) -> "Key":
        """A key as its scheme encodes it, and as `pqaccel batch` gives it in hex."""
        scheme, raw = text("scheme", scheme), byte_string("raw", raw)
        return cls._wrap(_native.Key.from_raw(scheme, raw, bool(secret)))

    @property
    def scheme(self) -> str:
        """Its name, such as "ml-dsa-65"."""
        return self._handle.scheme

    @property
    def is_secret(self) -> bool:
        return self._handle.is_secret

    def public_key(self) -> "Key":
        """Of a secret key, computed on the CPU. A public key gives itself."""
        return self._wrap(self._handle.public_key())

    def raw(self) -> bytes:
        """What `from_raw` takes. For a secret key it is a `Secret`."""
        return self._guarded(self._handle.raw())

    def serialize(self, *, passphrase: str | BytesLike | None = None) -> bytes:
        """The contents of its key file. For a secret key they are a `Secret`."""
        return self._guarded(self._handle.serialize(_passphrase_bytes(passphrase)))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        overwrite: bool = False,
        passphrase: str | BytesLike | None = None,
    ) -> None:
        """Writes its key file, whole or not at all; a secret key's has mode 0600."""
        if "\0" in os.fspath(path):
            raise ValueError("the path has a null character")
        if not overwrite and os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), os.fspath(path))
        self._handle.save(
            os.fsencode(Path(path).absolute()), bool(overwrite), _passphrase_bytes(passphrase)
        )

    def _guarded(self, data: bytes) -> bytes:
        return Secret(data) if self.is_secret else data

    def __eq__(self, other: object) -> bool:
        """Whether the schemes, kinds and raw bytes are the same, in constant time."""
        return self._handle.equals(other._handle) if isinstance(other, Key) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.scheme if self.is_secret else self.raw())

    def __repr__(self) -> str:
        return f"<{self.scheme} {'secret' if self.is_secret else 'public'} key>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Key cannot be pickled; use serialize() and Key.parse()")


class KeyPair(NamedTuple):
    """What `keygen` gives."""

    public_key: Key
    secret_key: Key
