"""Key files as other tools write them, put together from the stored keys."""

import base64
import re
from dataclasses import dataclass

from program import FIXTURES

NIST = bytes.fromhex("60864801650304")
STORED = FIXTURES / "v1"


def der(tag, *parts):
    body = b"".join(parts)
    if len(body) < 0x80:
        return bytes([tag, len(body)]) + body
    length = len(body).to_bytes((len(body).bit_length() + 7) // 8, "big")
    return bytes([tag, 0x80 + len(length)]) + length + body


def pem(label, body):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(body).decode()}-----END {label}-----\n"


def body_of(text):
    return base64.b64decode(re.sub(r"-----.*-----|.*: .*", "", text))


@dataclass
class Parts:
    scheme: str
    arcs: tuple
    seed: bytes
    expanded: bytes
    public: bytes

    def algorithm(self, parameters=b""):
        return der(0x30, der(6, NIST, bytes(self.arcs)), parameters)

    def spki(self, parameters=b""):
        return der(0x30, self.algorithm(parameters), der(3, b"\0", self.public))

    def pkcs8(self, form="seed-only", public=None):
        inner = {
            "seed-only": der(0x80, self.seed),
            "priv-only": der(4, self.expanded),
            "seed-priv": der(0x30, der(4, self.seed), der(4, self.expanded)),
            "oqskeypair": der(4, self.expanded, self.public),
            "bare-seed": self.seed,
            "bare-priv": self.expanded,
        }[form]
        version, rest = (b"\1", der(0x81, b"\0", public)) if public else (b"\0", b"")
        return der(0x30, der(2, version), self.algorithm(), der(4, inner), rest)

    def certificate(self, subject="leaf", issuer="leaf"):
        """Its signature is zeros, since nothing is validated."""

        def name(text):
            return der(0x30, der(0x31, der(0x30, der(6, b"\x55\4\3"), der(12, text.encode()))))

        dates = der(0x30, der(0x17, b"260101000000Z"), der(0x17, b"360101000000Z"))
        fields = (der(2, b"\1"), self.algorithm(), name(issuer), dates, name(subject), self.spki())
        return der(0x30, der(0x30, *fields), self.algorithm(), der(3, bytes(65)))


def stored(name, size):
    return body_of((STORED / name).read_text())[-size:]


DSA = Parts(
    "ml-dsa-44",
    (3, 17),
    stored("ml-dsa-44.seed.key", 32),
    stored("ml-dsa-44.expanded.key", 2560),
    stored("ml-dsa-44.pub", 1312),
)
_DK = stored("ml-kem-512.expanded.key", 1632)
KEM = Parts("ml-kem-512", (4, 1), stored("ml-kem-512.seed.key", 64), _DK, _DK[768:1568])


def pkcs12(encrypted_key, certificate):
    """A bundle without a MAC."""
    pkcs = bytes.fromhex("2a864886f70d01")

    def typed(arcs, content):
        return der(0x30, der(6, pkcs, bytes(arcs)), der(0xA0, content))

    bags = der(
        0x30,
        typed((12, 10, 1, 2), encrypted_key),
        typed((12, 10, 1, 3), typed((9, 22, 1), der(4, certificate))),
    )
    return der(0x30, der(2, b"\3"), typed((7, 1), der(4, der(0x30, typed((7, 1), der(4, bags))))))
