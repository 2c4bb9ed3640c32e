"""Well-formed files of each kind, for the fuzzer to start from."""

import base64
import hashlib
import io
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import Memory
from pqaccel_dev.xclbin import container, image

FIXTURES = ROOT / "scripts/tests/fixtures/v1"
SCHEMES = {
    "ring-tesla-i": ("sign", "verify"),
    "ml-dsa-44": ("sign", "verify"),
    "ml-kem-512": ("encaps", "decaps"),
    "ring-lwe-512": ("encaps", "decaps"),
    "lwe-192": ("encrypt", "decrypt"),
}


def npy(array: Any) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def lists() -> list[bytes]:
    values = np.arange(-6, 6) ** 3
    texts = ["Run 3\r\nvalue\r\n5 # first\r\n\u22121.2e+01\r\n0x1f", "a = [1, 2; 3]", '"5"\t"6"']
    arrays = [values, values.astype(">f4"), values.astype("u1").reshape(2, 6).T]
    encoded = [text.encode(encoding) for text in texts for encoding in ("utf-8-sig", "utf-16")]
    return [*encoded, repr(values.astype("i2")).encode(), *map(npy, arrays)]


def samples() -> list[bytes]:
    """The first byte says whether σ is known."""
    rows = ["{x}\n", "{x},{count}\n", "{count};{x}\n", "{x} 0.{count} 3.5\n", "{x} 7 "]
    tables = ["".join(row.format(x=x, count=x * x % 7) for x in range(-70, 70)) for row in rows]
    tables += [f"count;value\n{tables[2]}", "mu,sigma,z\n0.5,3,1\n0.25,3,2\n"]
    return [known + file for known in (b"0", b"1") for file in [*map(str.encode, tables), *lists()]]


def keys() -> Iterator[bytes]:
    for path in sorted([*FIXTURES.glob("*.key"), *FIXTURES.glob("*.pub")]):
        yield path.read_bytes()
        if path.name.startswith("ml-"):
            yield base64.b64decode("".join(path.read_text().splitlines()[1:-1]))


def shares() -> list[bytes]:
    """Of ML-KEM's three sets, whose coefficients may be zero, and of the hybrids."""
    small, middle, large = bytes(800), bytes(1184), bytes(1568)
    x25519, p256, p384 = b"\x09" + bytes(31), b"\x04" + bytes(64), b"\x04" + bytes(96)
    return [small, middle, large, middle + x25519, p256 + middle, p384 + large]


def batches(program: Path) -> Iterator[bytes]:
    """Each scheme's operations in turn, on the line that those before have filled."""
    for scheme, operations in SCHEMES.items():
        fields = {"message": "5a" * 16}
        for operation in ("keygen", *operations):
            line = json.dumps(fields).encode()
            yield f"{scheme} {operation} ".encode() + line
            command = [str(program), "batch", operation, "--scheme", scheme, "--backend", "cpu"]
            answer = subprocess.check_output(command, input=line, stderr=subprocess.DEVNULL)
            fields |= json.loads(answer)


def acvp(scheme: str, mode: str, **test: object) -> bytes:
    group = {"parameterSet": scheme, "tests": [{"tcId": 1, **test}]}
    return json.dumps({"algorithm": scheme[:6], "mode": mode, "testGroups": [group]}).encode()


def vectors() -> list[bytes]:
    """Their answers are wrong, which a parser cannot know."""
    word = "5a" * 32
    signed = {"signatureInterface": "external", "preHash": "preHash", "hashAlg": "SHA2-256"}
    signed |= {"message": word, "context": "00", "signature": word}
    trivium = {"key": word[:20], "iv": word[:20], "length": 128, "xor_digest": word * 2}
    return [
        f"[L = 256]\nLen = 8\nMsg = 00\nMD = {hashlib.sha3_256().hexdigest()}\n".encode(),
        b"# SHAKE128 Monte\n[Outputlen = 16]\nMsg = 00\nOutput = 0000\n",
        json.dumps([trivium | {"stream": [{"offset": 64, "hex": word}]}]).encode(),
        json.dumps([{"mu": -0.3, "sigma": 1.7, "sigmin": 1.3, "octets": word, "z": 1}]).encode(),
        acvp("ML-KEM-512", "keyGen", d=word, z=word, ek=word, dk=word),
        acvp("ML-KEM-512", "encapDecap", function="decapsulation", d=word, z=word, c=word, k=word),
        acvp("ML-KEM-512", "encapDecap", function="encapsulationKeyCheck", ek="", testPassed=True),
        acvp("ML-DSA-44", "sigGen", deterministic=False, rnd=word, seed=word, **signed),
        acvp("ML-DSA-44", "sigVer", pk="5a" * 1312, testPassed=False, **signed),
    ]


def xclbin() -> bytes:
    sections = image.sections(b"", {"sha3_v1": 2}, Memory("HBM", banks=2, bank_kib=64, ports=4))
    return container.pack(sections, "sw_emu", "card")


def seeds(program: Path) -> dict[str, list[bytes]]:
    """By target. `program` is pqaccel."""
    return {
        "control": [b"1 2"],
        "lines": lists(),
        "number": [b"-12", b"+5.000e+00", b"0x1f", b"9007199254740993.0"],
        "polynomial": lists(),
        "samples": samples(),
        "json": [rb'{"message":"0xAB","secret_key":"00","a\u00e9":[1e5,{"b":null},true,"\n"]}'],
        "batch": list(batches(program)),
        "key": list(keys()),
        "provider-key": [key for key in keys() if key.startswith(b"\x30")],
        "provider-share": shares(),
        "signature": [path.read_bytes() for path in FIXTURES.glob("ring-tesla-*.sig")],
        "sealed": [path.read_bytes() for path in FIXTURES.glob("*.sealed")],
        "vectors": vectors(),
        "xclbin": [xclbin()],
    }
