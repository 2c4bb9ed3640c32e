"""A key has one use, and a research-grade one says so wherever it is used."""

import json
import re
import stat
import warnings
from pathlib import Path

import pytest
from program import CPU, FIXTURES, SEED

import pqaccel as library

KEM, RAW = "ring-lwe-512", "ring-lwe-512-raw"
OLD = FIXTURES / "v1" / KEM


def test_no_scheme_has_two_uses(pqaccel):
    uses = [["sign", "verify"], ["encrypt", "decrypt"], ["encaps", "decaps"]]
    schemes = json.loads(pqaccel("params", "--json").stdout)
    assert {KEM, RAW} <= {scheme["scheme"] for scheme in schemes}
    for scheme in schemes:
        assert scheme["operations"][1:] in uses


def test_the_refusal_gives_a_conversion_that_opens_stored_blocks(pqaccel):
    stored = json.loads(Path(f"{OLD}.json").read_text())["encrypt"]
    rows = [{"ciphertext": stored["ciphertext"]}]
    Path("OLD.key").write_bytes(Path(f"{OLD}.key").read_bytes())
    refusal = pqaccel.refusal("batch", "decrypt", "--key", "OLD.key", *CPU)
    command = re.search("pqaccel (convert .*)", refusal)[1]
    assert command in (FIXTURES.parents[2] / "CHANGELOG.md").read_text()
    assert b"same secret" in pqaccel(*command.split()).stderr
    assert stat.S_IMODE(Path("NEW.key").stat().st_mode) == 0o600
    (opened,) = pqaccel.batch("decrypt", rows, "--key", "NEW.key", *CPU)
    assert opened["message"] == stored["message"]

    pqaccel("convert", "--key", f"{OLD}.pub", "--scheme", RAW, "-o", "NEW.pub")
    blocks = pqaccel.batch("encrypt", [stored], "--key", "NEW.pub", "--seed", SEED, *CPU)
    assert pqaccel.batch("decrypt", blocks, "--key", "NEW.key")[0]["message"] == stored["message"]


def test_each_key_is_refused_for_the_other_use(pqaccel):
    raw = FIXTURES / "v2" / RAW
    for op, *key in [
        ("encrypt", "--key", f"{OLD}.pub"),
        ("decrypt", "--key", f"{OLD}.key"),
        ("decrypt", "--scheme", KEM),
    ]:
        assert RAW in pqaccel.refusal("batch", op, *key, *CPU)
    assert "the key is for" in pqaccel.refusal(
        "batch", "decrypt", "--key", f"{OLD}.key", "--scheme", RAW
    )
    for command in [
        ("batch", "encaps"),
        ("batch", "decaps"),
        ("encrypt", f"{OLD}.json", "-o", "out"),
        ("decrypt", f"{OLD}.sealed", "-o", "out"),
    ]:
        assert "too weak" in pqaccel.refusal(*command, "--key", f"{raw}.key", *CPU)
    with pytest.warns(UserWarning), pytest.raises(ValueError, match="cannot encaps"):
        library.Accelerator(backend="cpu").encaps(library.Key.load(f"{raw}.pub"))

    Path("edited.key").write_text(Path(f"{OLD}.key").read_text().replace(KEM, RAW))
    assert "checksum" in pqaccel.refusal("batch", "decrypt", "--key", "edited.key")


@pytest.mark.parametrize(
    ("key", "scheme"), [(f"v2/{RAW}", KEM), (f"v1/{KEM}", KEM), ("v1/ring-lwe-256", RAW)]
)
def test_there_is_no_other_conversion(pqaccel, key, scheme):
    options = ("--key", FIXTURES / f"{key}.key", "--scheme", scheme, "-o", "new")
    assert "cannot become" in pqaccel.refusal("convert", *options)
    assert not Path("new").exists()


def test_a_conversion_never_replaces_its_key(pqaccel):
    Path("k.key").write_bytes(Path(f"{OLD}.key").read_bytes())
    pqaccel.refusal("convert", "--key", "k.key", "--scheme", RAW, "-o", "k.key", "--force")
    assert Path("k.key").read_bytes() == Path(f"{OLD}.key").read_bytes()


def test_one_seed_gives_unrelated_keys(pqaccel):
    kem, raw = (
        pqaccel.batch("keygen", [{}] * 8, "--scheme", name, "--seed", SEED, *CPU)
        for name in (KEM, RAW)
    )
    starts = [key[:32] for pair in kem + raw for key in pair.values()]
    assert len(set(starts)) == 32


def test_a_pure_signature_is_no_pre_hash_signature(pqaccel):
    key = ("--key", FIXTURES / "v1/ml-dsa-44.seed.key", *CPU)
    for signer, verifier in [((), ("--pre-hash", "SHA2-512")), (("--pre-hash", "SHA2-512"), ())]:
        signed = pqaccel.batch("sign", [{"message": "00" * 64}], *key, *signer)
        pqaccel.batch("verify", signed, *key, *signer)
        pqaccel.batch("verify", signed, *key, *verifier, status=1)


@pytest.mark.parametrize(
    ("key", "count"), [("ring-tesla-i.key", 1), ("ml-dsa-44.seed.key", 0)], ids=str
)
def test_a_command_warns_once_of_a_research_grade_key(pqaccel, key, count):
    def output(*arguments, **options):
        result = pqaccel(*arguments, "--key", FIXTURES / "v1" / key, *CPU, **options)
        assert result.stderr.count(b"is research-grade") == result.stderr.count(b"\n") == count
        return result.stdout

    for name in "ab":
        Path(name).write_text(name)
    output("sign", "a", "b")
    output("verify", "a", "b")
    output("batch", "verify", stdin=output("batch", "sign", stdin=b'{"message":"00"}\n' * 3))


@pytest.mark.parametrize("op", ["encrypt", "decrypt"])
@pytest.mark.parametrize("scheme", ["lwe-192", RAW])
def test_raw_blocks_warn(pqaccel, op, scheme):
    assert b"chosen ciphertexts reveal" in pqaccel("batch", op, "--scheme", scheme, *CPU).stderr


@pytest.mark.parametrize(
    ("name", "count"), [("ring-tesla-i.key", 1), ("ml-dsa-44.seed.key", 0)], ids=str
)
def test_a_python_call_warns_once_at_its_own_line(name, count):
    key, engine = library.Key.load(FIXTURES / "v1" / name), library.Accelerator(backend="cpu")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        signatures = engine.sign(key, [b"a", b"b"])
        engine.sign([key, key], [b"a", b"b"])
        engine.verify(key, [b"a", b"b"], signatures)
    assert [(found.category, found.filename) for found in caught] == [(UserWarning, __file__)] * (
        3 * count
    )
