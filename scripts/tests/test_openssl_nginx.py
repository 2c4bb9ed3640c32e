"""Stock nginx with the provider, on loopback, against clients that we did not write."""

import socket
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from program import BUILD

from pqaccel_dev.tls import peers
from pqaccel_dev.tls.server import GROUPS, HYBRIDS, Nginx, wait_until

HYBRID, NIST_HYBRID = "X25519MLKEM768", "SecP256r1MLKEM768"
ILLEGAL_PARAMETER = bytes([21, 3, 3, 0, 2, 2, 47])
HANDSHAKE_RECORD = 22

# Zero is a coefficient like any other.
LATTICE = bytes(1184)
UNREDUCED = (3329).to_bytes(2, "little") + LATTICE[2:]
X25519_POINT = (9).to_bytes(32, "little")
ORDER_EIGHT = bytes.fromhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b880")
P256_POINT = (
    ec.derive_private_key(1, ec.SECP256R1())
    .public_key()
    .public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    try:
        for find in (peers.nginx, peers.new_openssl, peers.go_client):
            find(BUILD)
    except peers.Missing as reason:
        pytest.skip(str(reason))
    with Nginx(BUILD, tmp_path_factory.mktemp("nginx"), [*GROUPS]) as running:
        yield running
    assert "exited on signal" not in running.log.read_text()
    assert running.process.returncode == 0


def test_the_demonstration(server):
    printed = subprocess.check_output([sys.executable, "-m", "pqaccel_dev.tls", BUILD], text=True)
    assert f"Go's crypto/tls: TLSv1.3 over {HYBRID}\n" in printed
    assert [line.split()[-1] for line in printed.splitlines()[-3:]] == [*HYBRIDS]


def test_a_client_gets_the_hybrid_if_it_can_and_x25519_if_not(server):
    assert server.ask_with_go([])[0].group == HYBRID
    assert server.ask_with_go(["X25519"])[0].group == "X25519"


@pytest.mark.parametrize("group", HYBRIDS)
def test_a_client_is_asked_to_retry_with_a_hybrid(server, group):
    assert server.ask_with_openssl(["P-521", group]).group == group


def test_new_workers_serve_after_each_reload(server):
    workers = set()
    for _ in range(3):
        server.reload()
        (answer,) = server.ask_with_go([HYBRID])
        workers.add(answer.worker)
    assert len(workers) == 3


def sized(length_bytes, body):
    return len(body).to_bytes(length_bytes, "big") + body


def reply_to_share(server, group, share):
    code = GROUPS[group].to_bytes(2, "big")
    extensions = {
        10: sized(2, code),  # supported groups
        13: sized(2, b"\x04\x03"),  # signature algorithms
        43: sized(1, b"\x03\x04"),  # supported versions
        51: sized(2, code + sized(2, share)),
    }
    listed = b"".join(kind.to_bytes(2, "big") + sized(2, body) for kind, body in extensions.items())
    hello = b"\x03\x03" + bytes(33) + sized(2, b"\x13\x01") + sized(1, b"\0") + sized(2, listed)
    with socket.create_connection(server.address, timeout=60) as connection:
        connection.sendall(b"\x16\x03\x01" + sized(2, b"\x01" + sized(3, hello)))
        return connection.makefile("rb").read(len(ILLEGAL_PARAMETER))


BAD_SHARES = {
    "short": (HYBRID, LATTICE + X25519_POINT[:-1], "1216 bytes, not 1215"),
    "long": (HYBRID, LATTICE + X25519_POINT + b"\0", "1216 bytes, not 1217"),
    "curve alone": (HYBRID, X25519_POINT, "1216 bytes, not 32"),
    "unreduced": (HYBRID, UNREDUCED + X25519_POINT, "not below q"),
    "zero point": (HYBRID, LATTICE + bytes(32), "small order"),
    "order eight": (HYBRID, LATTICE + ORDER_EIGHT, "small order"),
    "unreduced after a curve": (NIST_HYBRID, P256_POINT + UNREDUCED, "not below q"),
    "off the curve": (NIST_HYBRID, P256_POINT[:-1] + b"\0" + LATTICE, "point of P-256"),
    "hybrid form": (NIST_HYBRID, b"\x07" + P256_POINT[1:] + LATTICE, "point of P-256"),
}


@pytest.mark.parametrize("case", BAD_SHARES)
def test_a_bad_share_fails_its_handshake_alone(server, case):
    group, share, cause = BAD_SHARES[case]
    workers, logged = server.workers(), len(server.log.read_text())
    assert reply_to_share(server, group, share) == ILLEGAL_PARAMETER
    wait_until(lambda: cause in server.log.read_text()[logged:], "the cause is in the log")
    good = LATTICE + X25519_POINT if group == HYBRID else P256_POINT + LATTICE
    assert reply_to_share(server, group, good)[0] == HANDSHAKE_RECORD
    assert server.workers() == workers
