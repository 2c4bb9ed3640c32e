"""Keys, and signatures as files."""

import os
from pathlib import Path
from typing import NamedTuple, NoReturn

from pqaccel import _native
from pqaccel._arguments import BytesLike, byte_string, new_path, text
from pqaccel._secret import Secret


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
            _native.Key.parse(
                contents, _native.printable(os.fsencode(path)), _passphrase_bytes(passphrase)
            )
        )

    @classmethod
    def parse(
        cls, contents: str | BytesLike, *, passphrase: str | BytesLike | None = None
    ) -> "Key":
        """The key in a key file's contents."""
        data = contents.encode(errors="replace") if isinstance(contents, str) else contents
        return cls._wrap(
            _native.Key.parse(byte_string("a key", data), "the key", _passphrase_bytes(passphrase))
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

    def expanded(self) -> Secret:
        """The standard's expanded form of a secret key of ML-KEM or ML-DSA."""
        return Secret(self._handle.expanded())

    def convert(self, scheme: str) -> "Key":
        """The same key, from a KEM for its raw scheme. There is no way back."""
        return self._wrap(self._handle.convert(text("scheme", scheme)))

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
        self._handle.save(new_path(path, overwrite), bool(overwrite), _passphrase_bytes(passphrase))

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


def serialize_signature(scheme: str, signature: BytesLike) -> bytes:
    """A raw signature as the contents of the command's .sig file."""
    return _native.serialize_signature(text("scheme", scheme), byte_string("signature", signature))


def parse_signature(scheme: str, contents: BytesLike) -> bytes:
    """The raw signature in a .sig file's contents."""
    return _native.parse_signature(text("scheme", scheme), byte_string("contents", contents))
