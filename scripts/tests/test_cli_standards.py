"""ML-KEM and ML-DSA, exchanged in both directions with independent libraries."""

import base64
import os
import re
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization as formats
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa, mlkem
from program import CPU, EMULATED, FIXTURES, SEED

SIGNERS = {f"ml-dsa-{level}": getattr(mldsa, f"MLDSA{level}PrivateKey") for level in (44, 65, 87)}
KEMS = {f"ml-kem-{level}": getattr(mlkem, f"MLKEM{level}PrivateKey") for level in (768, 1024)}
OPENSSL = os.environ.get("OPENSSL", "openssl")
both_backends = pytest.mark.parametrize("backend", [CPU, EMULATED], ids=" ".join)


def save(key, name, encoding=formats.Encoding.PEM):
    secret = key.private_bytes(encoding, formats.PrivateFormat.PKCS8, formats.NoEncryption())
    public = key.public_key().public_bytes(encoding, formats.PublicFormat.SubjectPublicKeyInfo)
    Path(f"{name}.key").write_bytes(secret)
    Path(f"{name}.pub").write_bytes(public)


def keys_that_both_read(pqaccel, scheme, backend):
    """Our key as `cryptography` loads it, which it then saves as their.key in DER."""
    assert not pqaccel("keygen", "--scheme", scheme, "-o", "k", "--seed", SEED, *backend).stderr
    key = formats.load_pem_private_key(Path("k.key").read_bytes(), None)
    save(key, "their")
    for ending in ("key", "pub"):
        assert Path(f"their.{ending}").read_bytes() == Path(f"k.{ending}").read_bytes()
    save(key, "their", formats.Encoding.DER)
    return key


@both_backends
@pytest.mark.parametrize("scheme", SIGNERS)
def test_signatures(pqaccel, scheme, backend):
    key = keys_that_both_read(pqaccel, scheme, backend)
    messages = {"empty": b"", "short": b"text", "middling": b"x" * 999, "long": b"y" * 99999}
    for name, message in messages.items():
        Path(name).write_bytes(message)
    pqaccel("sign", "--key", "their.key", *messages, "--context", "é", *backend)
    for name, message in messages.items():
        key.public_key().verify(Path(f"{name}.sig").read_bytes(), message, "é".encode())
        Path(f"{name}.sig").write_bytes(key.sign(message, "é".encode()))
    pqaccel("verify", "--key", "their.pub", *messages, "--context-hex", "C3A9", *backend)
    pqaccel("verify", "--key", "their.pub", "short", *backend, status=1)


@both_backends
@pytest.mark.parametrize("scheme", KEMS)
def test_shared_secrets(pqaccel, scheme, backend):
    key = keys_that_both_read(pqaccel, scheme, backend)
    for row in pqaccel.batch("encaps", [{}] * 3, "--key", "their.pub", *backend):
        assert key.decapsulate(bytes.fromhex(row["ciphertext"])).hex() == row["shared_secret"]
    secret, ciphertext = key.public_key().encapsulate()
    (row,) = pqaccel.batch(
        "decaps", [{"ciphertext": ciphertext.hex()}], "--key", "their.key", *backend
    )
    assert row["shared_secret"] == secret.hex()


def test_signing_is_hedged_unless_deterministic(pqaccel):
    pqaccel("keygen", "--scheme", "ml-dsa-44", "-o", "k")
    for options, different in [((), 2), (("--deterministic",), 1)]:
        rows = pqaccel.batch("sign", [{"message": "00"}] * 2, "--key", "k.key", *options)
        assert len({row["signature"] for row in rows}) == different


def test_external_mu_and_pre_hash(pqaccel):
    key = keys_that_both_read(pqaccel, "ml-dsa-65", CPU)
    hasher = mldsa.MLDSAMuHasher(key.public_key())
    hasher.update(b"text")
    Path("mu").write_bytes(hasher.finalize())
    pqaccel("sign", "--key", "k.key", "--external-mu", "mu")
    key.public_key().verify(Path("mu.sig").read_bytes(), b"text")
    assert "64" in pqaccel.refusal("sign", "--key", "k.key", "--external-mu", "k.pub")

    message = b"z" * 20000  # as a file it is streamed, and in a batch it is not
    Path("m").write_bytes(message)
    options = ("--key", "k.key", "--pre-hash", "sha2-512", "--deterministic")
    pqaccel("sign", "m", *options)
    (row,) = pqaccel.batch("sign", [{"message": message.hex()}], *options)
    assert row["signature"] == Path("m.sig").read_bytes().hex()
    pqaccel("verify", "--key", "k.pub", "m", status=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sign --key tesla.key k.pub --deterministic", "ML-DSA's"),
        ("sign --key k.key k.pub --context " + "x" * 256, "255"),
        ("sign --key k.key k.pub --pre-hash md5", "SHA2-512"),
        ("sign --key other.key k.pub", "another algorithm"),
        ("sign --key cut.key k.pub", "cut short"),
        ("sign --key locked.key k.pub", "passphrase"),
        ("batch keygen --scheme ml-dsa-44 --context x", "sign and verify"),
        ("keygen -o new", "ml-dsa-65 to sign"),
        ("keygen -o new", "ml-kem-768 to encrypt"),
    ],
    ids=range(9),
)
def test_refusals(pqaccel, line, cause):
    key = keys_that_both_read(pqaccel, "ml-dsa-44", CPU)
    pqaccel("keygen", "--scheme", "ring-tesla-i", "-o", "tesla")
    save(ed25519.Ed25519PrivateKey.generate(), "other")
    Path("cut.key").write_bytes(Path("their.key").read_bytes()[:-1])
    lock = formats.BestAvailableEncryption(b"word")
    locked = key.private_bytes(formats.Encoding.PEM, formats.PrivateFormat.PKCS8, lock)
    Path("locked.key").write_bytes(locked)
    assert cause in pqaccel.refusal(*line.split())


@pytest.mark.parametrize("form", ["seed", "expanded", "both"])
def test_each_private_form_opens_the_stored_files(pqaccel, form):
    stored = FIXTURES / "v1"
    message = stored / "message.txt"
    pqaccel(
        "decrypt",
        "--key",
        stored / f"ml-kem-512.{form}.key",
        stored / "ml-kem-512.sealed",
        "-o",
        "back",
    )
    assert Path("back").read_bytes() == message.read_bytes()
    pqaccel(
        "sign", "--key", stored / f"ml-dsa-44.{form}.key", message, "-o", "sig", "--deterministic"
    )
    assert Path("sig").read_bytes() == (stored / "ml-dsa-44.sig").read_bytes()
    pqaccel("verify", "--key", stored / "ml-dsa-44.pub", message, "--signature", "sig")


@pytest.mark.parametrize(("scheme", "op"), [("ml-kem-512", "decaps"), ("ml-dsa-44", "sign")])
def test_halves_that_disagree_are_refused(pqaccel, scheme, op):
    text = (FIXTURES / "v1" / f"{scheme}.both.key").read_text()
    der = base64.b64decode(re.sub("-----.*-----", "", text))
    Path("k.key").write_bytes(der[:-1] + bytes([der[-1] ^ 1]))
    assert "disagree" in pqaccel.refusal("batch", op, "--key", "k.key")


def openssl(line):
    return subprocess.run([OPENSSL, *line.split()], capture_output=True, check=True).stdout


@pytest.mark.parametrize("scheme", [*SIGNERS, "ml-kem-512", *KEMS])
def test_openssl(pqaccel, scheme):
    if b"ML-KEM-768" not in openssl("list -key-managers"):
        pytest.skip("needs OpenSSL 3.5 or later, on the PATH or named by OPENSSL")
    pqaccel("keygen", "--scheme", scheme, "-o", "ours")
    openssl(f"genpkey -algorithm {scheme} -out theirs.key")
    openssl("pkey -in theirs.key -pubout -out theirs.pub")
    for name in ("ours", "theirs"):
        if scheme in SIGNERS:
            Path("m").write_text(name)
            pqaccel("sign", "--key", f"{name}.key", "m", "--force")
            openssl(f"pkeyutl -verify -pubin -inkey {name}.pub -in m -sigfile m.sig")
            openssl(f"pkeyutl -sign -inkey {name}.key -in m -out m.sig")
            pqaccel("verify", "--key", f"{name}.pub", "m")
            continue
        (sent,) = pqaccel.batch("encaps", [{}], "--key", f"{name}.pub")
        Path("c").write_bytes(bytes.fromhex(sent["ciphertext"]))
        openssl(f"pkeyutl -decap -inkey {name}.key -in c -secret s")
        assert Path("s").read_bytes().hex() == sent["shared_secret"]
        openssl(f"pkeyutl -encap -pubin -inkey {name}.pub -out c -secret s")
        rows = [{"ciphertext": Path("c").read_bytes().hex()}]
        (received,) = pqaccel.batch("decaps", rows, "--key", f"{name}.key")
        assert Path("s").read_bytes().hex() == received["shared_secret"]
