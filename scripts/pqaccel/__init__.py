"""Lattice cryptography for AMD FPGAs. docs/python.md describes this interface."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

# A build tree keeps the compiled module apart from these sources.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "Accelerator",
    "DecryptionFailure",
    "DeviceError",
    "Encapsulations",
    "Error",
    "InputError",
    "Key",
    "KeyPair",
    "Secret",
    "Secrets",
    "glitch",
    "parse_signature",
    "serialize_signature",
]

__version__: str

if TYPE_CHECKING:
    from pqaccel import glitch
    from pqaccel._accelerator import Accelerator
    from pqaccel._engine import Encapsulations
    from pqaccel._errors import DecryptionFailure, DeviceError, Error, InputError
    from pqaccel._keys import Key, KeyPair, parse_signature, serialize_signature
    from pqaccel._secret import Secret, Secrets
else:
    # Names load at first use: the build imports this package before the compiled module exists,
    # and the command should not wait for numpy.
    _HOMES = {
        "Accelerator": "_accelerator",
        "Encapsulations": "_engine",
        **dict.fromkeys(("DecryptionFailure", "DeviceError", "Error", "InputError"), "_errors"),
        **dict.fromkeys(("Key", "KeyPair", "parse_signature", "serialize_signature"), "_keys"),
        **dict.fromkeys(("Secret", "Secrets"), "_secret"),
        "__version__": "_native",
    }

    def __getattr__(name: str) -> object:
        if name == "glitch":
            return importlib.import_module("pqaccel.glitch")
        if name not in _HOMES:
            raise AttributeError(f"module 'pqaccel' has no attribute {name!r}")
        return getattr(importlib.import_module(f"pqaccel.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
