"""encrypt and decrypt."""

import fcntl
import hashlib
import random
import signal
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from program import BACKENDS, FIXTURES, SEED

SCHEME = "ring-lwe-512"
CHUNK = 256 << 10
SEALED = CHUNK + 16
HEADER = 10 + len(SCHEME) + 14336
TEXT = random.Random(1).randbytes(3 * CHUNK + 1000)


@pytest.fixture
def recipient(pqaccel):
    pqaccel("keygen", "--scheme", SCHEME, "-o", "k", "--seed", SEED)
    return pqaccel


def encrypted(pqaccel, text, *options):
    return pqaccel("encrypt", "--key", "k.pub", "-", "-o", "-", *options, stdin=text).stdout


def decrypted(pqaccel, sealed, *options, status=0):
    arguments = ("decrypt", "--key", "k.key", "-", "-o", "-", *options)
    return pqaccel(*arguments, stdin=sealed, status=status).stdout


@pytest.mark.parametrize("size", [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, len(TEXT)])
def test_every_size_comes_back(recipient, size):
    Path("plain").write_bytes(TEXT[:size])
    recipient("encrypt", "--key", "k.pub", "plain", "-o", "sealed")
    recipient("decrypt", "--key", "k.key", "sealed", "-o", "back")
    assert Path("back").read_bytes() == TEXT[:size]
    assert Path("sealed").stat().st_size == HEADER + size + 16 * (size // CHUNK + 1)


def test_a_file_made_on_one_backend_opens_on_every_other(recipient):
    files = [encrypted(recipient, b"text", *backend, "--check") for backend in BACKENDS]
    assert len(set(files)) == len(files)
    for sealed in files:
        for backend in BACKENDS:
            assert decrypted(recipient, sealed, *backend) == b"text"


def test_the_format_is_as_documented(recipient):
    sealed = encrypted(recipient, TEXT)
    header, body = sealed[:HEADER], sealed[HEADER:]
    start = b"\x89PQACCEL\x01" + bytes([len(SCHEME)]) + SCHEME.encode()
    assert header.startswith(start)
    (row,) = recipient.batch(
        "decaps", [{"ciphertext": header[len(start) :].hex()}], "--key", "k.key"
    )
    secret = bytes.fromhex(row["shared_secret"])
    cipher = AESGCM(hashlib.shake_256(b"pqaccel file key\n" + secret + header).digest(32))
    nonces = [i.to_bytes(8, "little") + bytes([i == 3, 0, 0, 0]) for i in range(4)]
    chunks = [cipher.decrypt(n, body[i * SEALED :][:SEALED], None) for i, n in enumerate(nonces)]
    assert b"".join(chunks) == TEXT


def test_a_version_1_file_still_opens(pqaccel):
    stored = FIXTURES / "v1"
    pqaccel("decrypt", "--key", stored / f"{SCHEME}.key", stored / f"{SCHEME}.sealed", "-o", "back")
    assert Path("back").read_bytes() == (stored / "message.txt").read_bytes()


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_damage_is_a_verdict_and_only_authentic_chunks_get_out(recipient):
    sealed = encrypted(recipient, TEXT)
    start = [HEADER + i * SEALED for i in range(4)]
    chunks = [sealed[at : at + SEALED] for at in start]
    damaged = [  # and how many chunks before the damage are sound
        *((sealed[:cut], 0) for cut in (3, 9, 15, HEADER - 1, HEADER, HEADER + 16)),
        *((flipped(sealed, at), 0) for at in (9, 12, 30, HEADER - 1, HEADER)),
        (sealed[: start[2]], 2),
        (sealed[:-1], 3),
        (sealed + b"\0", 3),
        (sealed + chunks[3], 3),
        (flipped(sealed, start[2] - 1), 1),
        (sealed[: start[1]] + chunks[2] + chunks[1] + chunks[3], 1),
        (sealed[: start[2]] + chunks[3], 2),
        (encrypted(recipient, TEXT)[:HEADER] + sealed[HEADER:], 0),
    ]
    for data, sound in damaged:
        assert decrypted(recipient, data, status=1) == TEXT[: sound * CHUNK]
        recipient.refusal("decrypt", "--key", "k.key", "-", "-o", "back", stdin=data, status=1)
        assert sorted(path.name for path in Path().iterdir()) == ["k.key", "k.pub"]


def test_a_wrong_key_and_a_foreign_file(recipient):
    sealed = encrypted(recipient, b"text")
    decrypt = ("decrypt", "--key", "k.key", "-", "-o", "back")
    for data, cause in [(b"", "not a file"), (TEXT, "not a file"), (flipped(sealed, 8), "upgrade")]:
        assert cause in recipient.refusal(*decrypt, stdin=data)
    recipient("keygen", "--scheme", SCHEME, "-o", "k", "--force")
    assert "another key" in recipient.refusal(*decrypt, stdin=sealed, status=1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_keeps_the_old_output(recipient, stop):
    Path("out").write_text("old")
    with recipient.start("encrypt", "--key", "k.pub", "-", "-o", "out", "--force") as process:
        process.stdin.write(TEXT * 3)  # more than a pipe holds, so the run is under way
        process.stdin.flush()
        process.send_signal(stop)
        assert process.wait(60) == -stop
    assert Path("out").read_text() == "old"


def test_refusals(recipient):
    encrypt = ("encrypt", "k.pub", "-o", "out", "--key")
    assert "--seed" in recipient.refusal(*encrypt, "k.pub", "--seed", SEED)
    assert "also an input" in recipient.refusal(*encrypt[:3], "k.key", "--key", "k.key", "--force")
    for scheme, cause in [
        ("ring-lwe-256", "weak"),
        ("lwe-320", "weak"),
        ("ring-tesla-i", "signat"),
    ]:
        recipient("keygen", "--scheme", scheme, "-o", scheme)
        for command in (encrypt, ("batch", "encaps", "--key")):
            line = recipient.refusal(*command, f"{scheme}.pub")
            assert cause in line and SCHEME in line
    assert not Path("out").exists()
    assert b"one time in a hundred" in recipient("batch", "--help").stdout


def test_memory_is_bounded(recipient):
    with Path("large").open("wb") as file:
        file.truncate(200 << 20)
    assert recipient.peak_memory("encrypt", "--key", "k.pub", "large", "-o", "-") < 50e6


def test_an_input_pipe_is_widened_to_hold_a_chunk(pqaccel):
    pqaccel("keygen", "--scheme", "ml-kem-512", "-o", "own")
    with pqaccel.start("encrypt", "--key", "own.pub", "-", "-o", "-") as process:
        assert process.stdout.read(8) == b"\x89PQACCEL"
        assert fcntl.fcntl(process.stdin, fcntl.F_GETPIPE_SZ) > 256 << 10
        process.communicate()
