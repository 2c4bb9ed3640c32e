"""The keys and signatures that users bring, and those that must be refused."""

import base64
import fcntl
import hashlib
import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization as formats
from key_forms import DSA, KEM, STORED, body_of, der, pem, pkcs12
from program import CPU, EMULATED, PROGRAM, ROOT
from terminal import on_terminal

from pqaccel import Accelerator, Key

OUTSIDE = ROOT.parent / "shared" / "inputs" / "keys"
FORMS = ["seed-only", "priv-only", "seed-priv", "oqskeypair", "bare-seed", "bare-priv"]
MESSAGE, SIGNATURE = STORED / "message.txt", STORED / "ml-dsa-44.sig"
OTHER = replace(DSA, public=DSA.public[::-1])
both_schemes = pytest.mark.parametrize("parts", [DSA, KEM], ids=lambda parts: parts.scheme)


def saved(contents, name="k"):
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return name


def public_key(pqaccel, contents, *options):
    return body_of(pqaccel("pubkey", "--key", saved(contents), *options).stdout.decode())


def refusal(pqaccel, contents, *options):
    return pqaccel.refusal("pubkey", "--key", saved(contents), *options)


def locked(parts, passphrase=b"word"):
    key = formats.load_der_private_key(parts.pkcs8(), None)
    lock = formats.BestAvailableEncryption(passphrase)
    return key.private_bytes(formats.Encoding.DER, formats.PrivateFormat.PKCS8, lock)


@both_schemes
def test_every_private_form(pqaccel, parts):
    for form in FORMS:
        for file in (parts.pkcs8(form), pem("PRIVATE KEY", parts.pkcs8(form, parts.public))):
            assert public_key(pqaccel, file) == parts.spki(), form
            assert Key.parse(file).raw() == (parts.seed if "seed" in form else parts.expanded)


@both_schemes
def test_bare_keys(pqaccel, parts):
    def spellings(raw):
        wrapped = base64.encodebytes(raw).decode().replace("\n", "\r\n")
        unpadded = base64.b64encode(raw).rstrip(b"=")
        return raw, raw.hex(), f"0x{raw.hex().upper()}\n", wrapped.encode("utf-16"), unpadded

    for raw in (parts.public, parts.expanded, parts.spki(), parts.pkcs8()):
        for file in spellings(raw):
            assert public_key(pqaccel, file) == parts.spki()
    for file in spellings(parts.seed):
        assert "--scheme" in refusal(pqaccel, file)
        assert public_key(pqaccel, file, "--scheme", parts.scheme) == parts.spki()


@pytest.mark.parametrize("text", ["a" * 800, "Dear all, " * 80, "é" * 656])
def test_text_as_long_as_a_raw_key_is_not_one(pqaccel, text):
    assert "holds no key" in refusal(pqaccel, text)


def test_a_container_as_long_as_a_raw_key_is_not_one(pqaccel):
    files = (DSA.certificate(subject="x" * length) for length in range(300, 700))
    assert public_key(pqaccel, next(file for file in files if len(file) == 1952)) == DSA.spki()
    assert public_key(pqaccel, pem("PUBLIC KEY", DSA.spki()).ljust(1952)) == DSA.spki()


def test_a_public_key_keeps_the_zeros_at_its_end():
    parts = replace(DSA, public=DSA.public[:-2] + bytes(2))
    assert body_of(Key.from_raw(DSA.scheme, parts.public).serialize().decode()) == parts.spki()


def test_certificates(pqaccel):
    leaf = pem("CERTIFICATE", DSA.certificate(issuer="root"))
    root = pem("CERTIFICATE", OTHER.certificate("root", "root"))
    secret = pem("PRIVATE KEY", DSA.pkcs8())
    for file in (DSA.certificate(), leaf, leaf + root, root + leaf, secret + leaf + root):
        pqaccel("verify", "--key", saved(file), MESSAGE, "--signature", SIGNATURE)
    stranger = pem("CERTIFICATE", OTHER.certificate("other", "other"))
    assert "not one chain" in refusal(pqaccel, leaf + stranger)


def test_identifiers(pqaccel):
    assert public_key(pqaccel, replace(DSA, arcs=(3, 32)).spki()) == DSA.spki()
    assert "must be absent" in refusal(pqaccel, DSA.spki(parameters=der(5)))
    assert "another algorithm" in refusal(pqaccel, replace(KEM, arcs=(4, 16)).spki())
    assert "damaged" in refusal(pqaccel, DSA.spki() + b"\0")


def test_signatures_as_text(pqaccel):
    verify = ("verify", "--key", STORED / "ml-dsa-44.pub", MESSAGE, "--signature")
    raw = SIGNATURE.read_bytes()
    for text in (raw.hex() + "\r\n", base64.encodebytes(raw), raw.hex().encode("utf-16")):
        pqaccel(*verify, saved(text))
    pqaccel(*verify, saved(raw[::-1].hex()), status=1)
    line = pqaccel.refusal(*verify, saved(raw[:-1].hex()))
    assert "2419" in line and "2420" in line


def test_halves_that_disagree(pqaccel):
    for file in (
        OTHER.pkcs8("oqskeypair"),
        DSA.pkcs8(public=OTHER.public),
        pem("PRIVATE KEY", DSA.pkcs8()) + pem("PUBLIC KEY", OTHER.spki()),
        pem("PRIVATE KEY", DSA.pkcs8()) + pem("CERTIFICATE", OTHER.certificate()),
        pem("PRIVATE KEY", KEM.pkcs8()) + pem("PUBLIC KEY", DSA.spki()),
    ):
        assert "disagree" in refusal(pqaccel, file)
        with pytest.raises(ValueError, match="disagree"):
            Key.parse(file)


def test_every_scheme_gives_its_public_key_and_refuses_another(pqaccel):
    for row in json.loads(pqaccel("params", "--json").stdout):
        for name in "ab":
            pqaccel("keygen", "--scheme", row["scheme"], "-o", name, "--force", *CPU)
        secret, public, other = (Path(name).read_bytes() for name in ("a.key", "a.pub", "b.pub"))
        assert pqaccel("pubkey", "--key", "a.key").stdout == public
        assert Key.parse(public + secret).public_key() == Key.parse(public)
        assert (
            "disagree"
            in pqaccel("pubkey", "--key", saved(other + secret), status=2).stderr.decode()
        )


def test_pubkey_writes_a_file_but_not_over_its_key(pqaccel):
    pqaccel("pubkey", "--key", saved(DSA.pkcs8()), "-o", "out")
    assert Path("out").read_bytes() == (STORED / "ml-dsa-44.pub").read_bytes()
    assert "also an input" in pqaccel.refusal("pubkey", "--key", "k", "-o", "k", "--force")


def damaged_kem_keys():
    """Each passes the hash check of FIPS 203."""
    fields = int.from_bytes(KEM.expanded[:1536], "little")

    def with_added(indices, amount):
        index = next(i for i in indices if (fields >> 12 * i & 4095) < 4096 - 3329)
        vectors = (fields + (amount << 12 * index)).to_bytes(1536, "little")
        public = vectors[768:] + KEM.public[768:]
        return vectors[:768] + public + hashlib.sha3_256(public).digest() + KEM.expanded[-32:]

    return [
        (with_added(range(512), 1), "disagree"),
        (with_added(range(256, 512), 3329), "not below q"),
        (with_added(range(512, 1024), 3329), "not below q"),
    ]


def test_a_damaged_kem_secret_is_refused(pqaccel):
    for key, cause in damaged_kem_keys():
        assert cause in refusal(pqaccel, replace(KEM, expanded=key).pkcs8("priv-only"))
        with pytest.raises(ValueError, match=cause):
            Key.from_raw(KEM.scheme, key, secret=True)


@pytest.mark.parametrize("backend", [CPU, (*EMULATED, "--check")], ids=" ".join)
def test_a_damaged_kem_secret_fails_its_line_alone(pqaccel, backend):
    (sent,) = pqaccel.batch("encaps", [{}], "--key", saved(KEM.spki()), *CPU)
    good = [(KEM.expanded, None), (KEM.seed, None), (KEM.expanded, None)]
    cases = [*good, *(case for case in damaged_kem_keys() for _ in "ab"), *good]
    rows = [{"secret_key": key.hex(), "ciphertext": sent["ciphertext"]} for key, _ in cases]
    answers = pqaccel.batch("decaps", rows, "--scheme", KEM.scheme, *backend, status=2)
    for answer, (_, cause) in zip(answers, cases, strict=True):
        assert answer.get("shared_secret") == (None if cause else sent["shared_secret"])
        assert not cause or cause in answer["error"]


def test_encrypted_containers(pqaccel):
    key = locked(DSA)
    for file in (key, pem("ENCRYPTED PRIVATE KEY", key), pkcs12(key, DSA.certificate())):
        for line in (b"word", b"word\r\nmore\n", "word\n".encode("utf-8-sig")):
            assert public_key(pqaccel, file, "--passphrase-file", saved(line, "p")) == DSA.spki()
        assert "--passphrase-file" in refusal(pqaccel, file)
        assert "is wrong" in refusal(pqaccel, file, "--passphrase-file", saved("word ", "p"))
        assert Key.load("k", passphrase="word").raw() == DSA.seed
        with pytest.raises(ValueError, match="passphrase"):
            Key.parse(file)
    with pytest.raises(ValueError, match="disagree"):
        Key.parse(pkcs12(key, OTHER.certificate()), passphrase=b"word")


def test_endless_key_derivation_is_refused():
    pbe = der(6, bytes.fromhex("2a864886f70d010c0103"))
    algorithm = der(0x30, pbe, der(0x30, der(4, bytes(8)), der(2, b"\x7f\xff\xff\xff")))
    with pytest.raises(ValueError, match="rounds"):
        Key.parse(der(0x30, algorithm, der(4, bytes(64))), passphrase="word")


def test_keygen_with_a_passphrase(pqaccel):
    option = ("--passphrase-file", saved("wörd\n", "p"))
    pqaccel("keygen", "--scheme", "ml-kem-768", "-o", "k", *option)
    theirs = formats.load_pem_private_key(Path("k.key").read_bytes(), "wörd".encode())
    assert theirs.public_key().public_bytes_raw() == Key.load("k.pub").raw()
    both = saved(Path("k.pub").read_text() + Path("k.key").read_text(), "both")
    pqaccel("encrypt", "--key", both, MESSAGE, "-o", "sealed")
    opened = pqaccel("decrypt", "--key", "k.key", "sealed", "-o", "-", *option)
    assert opened.stdout == MESSAGE.read_bytes()

    assert "ML-KEM's" in pqaccel.refusal("keygen", "--scheme", "ring-tesla-i", "-o", "n", *option)
    saved("\n", "p")
    assert "empty" in pqaccel.refusal("keygen", "--scheme", "ml-dsa-44", "-o", "n", *option)
    assert not list(Path().glob("n.*"))


def test_the_passphrase_file_is_an_input(pqaccel):
    key = ("--key", saved(locked(DSA)), "--passphrase-file")
    pqaccel("sign", *key, "-", MESSAGE, "-o", "sig", stdin=b"word\n")
    pqaccel("verify", *key, saved("word", "p"), MESSAGE, "--signature", "sig")
    assert pqaccel.batch("sign", [{"message": "00"}], *key, "p")[0]["signature"]
    assert "standard input" in pqaccel.refusal("batch", "sign", *key, "-")
    assert "also an input" in pqaccel.refusal("sign", *key, "p", MESSAGE, "-o", "p", "--force")


@pytest.mark.usefixtures("pqaccel")
def test_python_saves_with_a_passphrase():
    public, secret = Accelerator(backend="cpu").keygen("ml-dsa-44")
    secret.save("k", passphrase="word")
    assert "ENCRYPTED" in Path("k").read_text()
    assert Key.load("k", passphrase=b"word") == secret
    with pytest.raises(ValueError, match="public key"):
        public.serialize(passphrase="word")


@pytest.mark.usefixtures("pqaccel")
@pytest.mark.parametrize(("typed", "shown"), [("word\n", "PUBLIC KEY"), ("\3", "status 130")])
def test_a_terminal_asks_for_the_passphrase(typed, shown):
    line = f"trap : INT; pqaccel pubkey --key {saved(locked(DSA))}; echo status $?"
    with on_terminal(line) as terminal:
        terminal.read(until="Passphrase for k: ")
        terminal.type(typed)
        text = terminal.read(until=r"status \d+\s")
    assert shown in text and "word" not in text


@pytest.mark.usefixtures("pqaccel")
def test_a_secret_key_is_not_shown_on_a_terminal():
    with on_terminal("pqaccel keygen --scheme ml-dsa-44 -o -; echo status $?") as terminal:
        text = terminal.read(until=r"status \d+\s")
    assert "status 2" in text and "BEGIN" not in text


KEYGEN = ("keygen", "--scheme", "ml-kem-512", "-o", "k", "--force", *CPU)


def is_a_pair():
    return Key.load("k.key").public_key() == Key.load("k.pub")


def test_keygens_at_once_leave_a_pair(pqaccel):
    for _ in range(5):
        runs = [pqaccel.start(*KEYGEN) for _ in range(6)]
        assert [run.communicate()[1] for run in runs] == [b""] * 6
        assert is_a_pair()


def test_keygen_waits_for_the_folder(pqaccel):
    folder = os.open(".", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    run = pqaccel.start(*KEYGEN)
    with pytest.raises(subprocess.TimeoutExpired):
        run.communicate(timeout=0.3)
    os.close(folder)
    run.communicate()
    assert is_a_pair()


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_keygen_killed_at_each_step_leaves_no_false_pair(pqaccel):
    kills = 0
    for calls in ("/^unlink", "linkat", "/^rename"):
        for count in range(1, 5):
            pqaccel(*KEYGEN)
            inject = f"--inject={calls}:signal=KILL:when={count}"
            command = ["strace", "-o", os.devnull, inject, PROGRAM, *KEYGEN]
            kills += subprocess.run(command, check=False).returncode != 0
            assert is_a_pair() if Path("k.pub").exists() else Key.load("k.key").is_secret
    assert kills >= 4


@pytest.mark.skipif(not OUTSIDE.is_dir(), reason="../shared/inputs/keys is absent")
def test_files_that_other_tools_wrote(pqaccel, monkeypatch):
    passphrase = Path(saved("test\n", "p")).resolve()
    monkeypatch.chdir(OUTSIDE)

    def named(*patterns):
        found = [sorted(Path().glob(pattern)) for pattern in patterns]
        assert all(found)
        return [path for paths in found for path in paths]

    def verify(key, *options, status=0):
        return pqaccel("verify", "--key", key, "message.txt", *options, status=status).stderr

    for key in named("1-dsa-*", "2-*", "6-*"):
        verify(key)
    for key in ("3-bundle.p12", "3-encrypted.der"):
        assert b"--passphrase-file" in verify(key, status=2)
        assert b"is wrong" in verify(key, "--passphrase-file", "message.txt", status=2)
        verify(key, "--passphrase-file", passphrase)
    assert b"must be absent" in verify("3-null-parameters.pub", status=2)
    verify("4-hash-ml-dsa.pub", "--pre-hash", "SHA2-512", "--signature", "4-hash-ml-dsa.sig")
    for signature in named("5-*"):
        verify("dsa.pub", "--signature", signature)
    for key in named("1-kem-*"):
        (row,) = pqaccel.batch("decaps", Path("kem.jsonl").read_bytes(), "--key", key)
        assert row["shared_secret"] == row["expected"]
    for key in named("7-*", "10-*.key"):
        assert "damaged" in pqaccel.refusal("batch", "decaps", "--key", key)
    for key in named("9-*"):
        assert "disagree" in pqaccel.refusal("sign", "--key", key, "message.txt", "-o", "-")
    expected = body_of(Path("11-expected.pub").read_text())  # its lines are longer than ours
    assert body_of(pqaccel("pubkey", "--key", "11-secret-only.key").stdout.decode()) == expected
