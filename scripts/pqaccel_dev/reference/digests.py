"""Prints the digests that tie the software model to the reference.

python -m pqaccel_dev.reference.digests > host/model/tesla/tests/digests.txt
"""

import hashlib

from pqaccel.parameters.tesla import tesla_sets
from pqaccel_dev.reference import ring_tesla

HEADER = """\
# Version 1. Made by python -m pqaccel_dev.reference.digests.
# Columns: set, length, and 16 bytes of SHAKE256 of the public key and of the signature.
# Seed, coins and message are 32, 32 and `length` bytes of SHAKE256("SET LENGTH").
"""

# With its 40-byte prefix, a message of 96 bytes is the first to need two blocks.
LENGTHS = (0, 1, 95, 96, 192, 193, 1000)


def digest(data: bytes) -> str:
    return hashlib.shake_256(data).hexdigest(16)


def ring_tesla_digests() -> str:
    rows = []
    for name, tesla in tesla_sets().items():
        for length in LENGTHS:
            stream = hashlib.shake_256(f"{name} {length}".encode()).digest(64 + length)
            seed, coins, message = stream[:32], stream[32:64], stream[64:]
            public_key = ring_tesla.keygen(tesla, seed)
            signature = ring_tesla.sign(tesla, seed, message, coins)
            rows.append(f"{name} {length} {digest(public_key)} {digest(signature)}\n")
    return HEADER + "".join(rows)


if __name__ == "__main__":
    print(ring_tesla_digests(), end="")
