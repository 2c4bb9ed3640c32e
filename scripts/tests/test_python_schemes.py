"""Keys, signatures and KEMs from Python, against the command."""

import copy
import pickle
import stat
import warnings
from pathlib import Path

import numpy as np
import pytest
from program import CPU, FIXTURES, SEED

from pqaccel import Accelerator, DeviceError, Key, Secret

MESSAGES = [b"", b"one", bytes(range(256)) * 3]
pytestmark = pytest.mark.filterwarnings("ignore:.* is research-grade")


def seeded(backend="cpu", **options):
    return Accelerator(backend, seed=bytes.fromhex(SEED), **options)


@pytest.mark.parametrize("scheme", ["ml-dsa-44", "ring-tesla-ii"])
@pytest.mark.parametrize("backend", ["cpu", "sw_emu"])
def test_keys_and_signatures_are_the_commands(pqaccel, scheme, backend):
    pqaccel("keygen", "--scheme", scheme, "-o", "k", "--seed", SEED, *CPU)
    rows = [{"message": message.hex()} for message in MESSAGES]
    expected = pqaccel.batch("sign", rows, "--key", "k.key", "--seed", SEED, *CPU)
    with seeded(backend, check=True) as accelerator:
        pair = accelerator.keygen(scheme.upper())
    assert pair.secret_key.serialize() == Path("k.key").read_bytes()
    with seeded(backend, check=True) as accelerator:
        signatures = accelerator.sign(Key.load("k.key"), MESSAGES)
        assert [signature.hex() for signature in signatures] == [r["signature"] for r in expected]
        verdicts = accelerator.verify(pair.public_key, [b"", b"two", MESSAGES[2]], signatures)
    assert verdicts.tolist() == [True, False, True]


def test_a_refused_signature_is_false_in_a_condition():
    accelerator = seeded()
    public, secret = accelerator.keygen("ml-dsa-44")
    signatures = accelerator.sign(secret, [b"m"], context=b"ours")
    assert accelerator.verify(public, [b"m"], signatures, context=b"ours")
    assert not accelerator.verify(public, [b"m"], signatures)
    assert not accelerator.verify(public, [b"m"], [b"short"])


def test_each_message_may_have_its_own_key():
    accelerator = seeded(threads=3)
    publics, secrets = zip(*accelerator.keygen("ml-dsa-44", 70), strict=True)
    messages = [np.arange(length, dtype=np.uint8) for length in range(70)]
    signatures = accelerator.sign(secrets, messages)
    assert accelerator.verify(publics, map(bytearray, messages), signatures).all()
    assert not accelerator.verify(publics[::-1], messages, signatures).any()


@pytest.mark.parametrize("scheme", ["ml-kem-768", "ring-lwe-512"])
def test_encapsulations_are_the_commands_and_open(pqaccel, scheme):
    pairs = seeded().keygen(scheme, 3)
    pairs[0].public_key.save("k.pub")
    expected = pqaccel.batch("encaps", [{}] * 500, "--key", "k.pub", "--seed", SEED, *CPU)
    ciphertexts, secrets = seeded(threads=3).encaps(pairs[0].public_key, 500)
    assert [secret.hex() for secret in secrets] == [row["shared_secret"] for row in expected]
    assert seeded().decaps(pairs[0].secret_key, ciphertexts) == secrets
    assert seeded().decaps(pairs[1].secret_key, ciphertexts[:1]) != secrets[:1]

    ciphertexts, secrets = seeded().encaps([pair.public_key for pair in pairs])
    assert seeded().decaps([pair.secret_key for pair in pairs], ciphertexts) == secrets


def test_empty_batches_give_empty_results():
    accelerator = seeded()
    public, secret = accelerator.keygen("ml-dsa-44")
    assert accelerator.keygen("ml-kem-512", 0) == accelerator.sign(secret, []) == []
    assert accelerator.encaps([]) == ([], [])
    assert accelerator.verify(public, [], []).shape == accelerator.verify([], [], []).shape == (0,)


def test_keys_are_equal_by_value():
    first, second = seeded().keygen("ml-kem-512", 2)
    again = seeded().keygen("ml-kem-512")
    assert first == again != second and first.public_key != first.public_key.raw()
    assert len({*first, *second, *again}) == 4


def test_what_follows_a_failed_batch_does_not_depend_on_how_far_it_got():
    pair = seeded().keygen("ml-kem-512")
    failed, whole = seeded(), seeded()
    with pytest.raises(ValueError, match="cannot sign"):
        failed.sign(pair.secret_key, MESSAGES)
    whole.encaps(pair.public_key, len(MESSAGES))
    assert failed.keygen("ml-kem-512") == whole.keygen("ml-kem-512") != pair


def test_no_repr_shows_a_secret():
    accelerator = seeded()
    pair = accelerator.keygen("ml-kem-512")
    result = accelerator.encaps(pair.public_key)
    assert repr(accelerator) == "<pqaccel.Accelerator: backend cpu, seeded>"
    assert repr(list(pair)) == "[<ml-kem-512 public key>, <ml-kem-512 secret key>]"
    assert repr(result).endswith("shared_secrets=[<secret of 32 bytes>])")
    opened = accelerator.decaps(pair.secret_key, result.ciphertexts)
    for secret in (*opened, pair.secret_key.raw(), pair.secret_key.serialize()):
        assert isinstance(secret, Secret)
        assert f"{secret} {secret!r}" == " ".join([f"<secret of {len(secret)} bytes>"] * 2)
    with pytest.raises(TypeError, match="frombuffer"), pytest.warns(UserWarning, match="numpy"):
        int(opened[0])
    with pytest.raises(ValueError, match="^this is a key's text, not its path; use Key.parse$"):
        Key.load(pair.secret_key.serialize().decode())
    with pytest.raises(TypeError, match="serialize"):
        pickle.dumps(pair.secret_key)


def test_key_files_and_raw_keys_come_back(tmp_path):
    first, second = (pair.secret_key for pair in seeded().keygen("ml-kem-512", 2))
    path = tmp_path / "clé 1.key"
    first.save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(FileExistsError):
        second.save(path)
    assert Key.load(path).raw() == Key.parse(path.read_text()).raw() == first.raw()
    second.save(path, overwrite=True)
    assert Key.from_raw("ml-kem-512", second.raw(), secret=True).serialize() == path.read_bytes()
    with pytest.raises(OSError, match="nowhere"):
        first.save(tmp_path / "nowhere/k.key")
    with pytest.raises(ValueError, match="at most 1 MiB"):
        Key.load("/dev/zero")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("v1/*.key")), ids=lambda path: path.name)
def test_stored_keys_load(path):
    assert Key.load(path).is_secret


def test_only_a_research_grade_scheme_warns():
    with pytest.warns(UserWarning, match="ring-tesla-i is research-grade"):
        seeded().keygen("ring-tesla-i")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        seeded().keygen("ml-dsa-44")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda a, dsa, kem: a.keygen("ml-dsa-56"), ValueError, "ml-dsa-65"),
        (lambda a, dsa, kem: a.keygen("ml-dsa-44", -1), ValueError, "count must be at least 0"),
        (lambda a, dsa, kem: a.sign(dsa[1], b"one"), TypeError, "a list of byte strings"),
        (lambda a, dsa, kem: a.sign(dsa[1], [b"", "two"]), TypeError, r"messages\[1\] .* not str"),
        (lambda a, dsa, kem: a.sign(dsa[1], [5]), TypeError, "not int"),
        (lambda a, dsa, kem: a.sign(dsa[1], None), TypeError, "a list of byte strings"),
        (lambda a, dsa, kem: a.sign(dsa[1], np.zeros(5, np.uint8)), TypeError, "not uint8"),
        (lambda a, dsa, kem: a.sign(dsa[1], np.array(["one"])), TypeError, "not str_"),
        (lambda a, dsa, kem: a.sign(dsa[1], [np.array([None])]), TypeError, "array of object"),
        (lambda a, dsa, kem: a.sign(dsa[1], np.array([b"a\0"])), TypeError, "trailing zero"),
        (lambda a, dsa, kem: a.keygen(None), TypeError, "scheme must be a str"),
        (lambda a, dsa, kem: a.encaps(kem[0], 10**15), MemoryError, "make several calls"),
        (lambda a, dsa, kem: copy.copy(a), TypeError, "cannot be copied"),
        (lambda a, dsa, kem: Accelerator(devices=1), TypeError, "a list of integers"),
        (lambda a, dsa, kem: Accelerator(timeout="5"), TypeError, "timeout must be a number"),
        (lambda a, dsa, kem: seeded(xclbin="x").keygen("lwe-192"), ValueError, "use xclbin"),
        (lambda a, dsa, kem: a.sign(dsa[0], [b""]), ValueError, "needs the secret key"),
        (lambda a, dsa, kem: a.sign(dsa, [b"", b""]), TypeError, "not the pair"),
        (lambda a, dsa, kem: a.sign("k.key", [b""]), TypeError, "Key.load"),
        (
            lambda a, dsa, kem: a.sign([dsa[1], kem[1]], [b"", b""]),
            ValueError,
            "key 1: it is a ml-kem",
        ),
        (lambda a, dsa, kem: a.sign(kem[1], [b""]), ValueError, "ml-kem-512 cannot sign"),
        (lambda a, dsa, kem: a.sign(dsa[1], [b""], context=bytes(256)), ValueError, "255"),
        (lambda a, dsa, kem: a.verify(dsa[0], [b""], []), ValueError, "1 messages, 0 signatures"),
        (lambda a, dsa, kem: a.decaps(kem[1], [bytes(768), b"x"]), ValueError, "item 1: .*768"),
        (lambda a, dsa, kem: Key.from_raw("ml-kem-512", b"x"), ValueError, "800 bytes"),
        (lambda a, dsa, kem: Key.parse("hello"), ValueError, "the key"),
        (lambda a, dsa, kem: Accelerator("gpu"), ValueError, "cpu"),
        (lambda a, dsa, kem: Accelerator(seed=b"short"), ValueError, "32 bytes, not 5"),
        (lambda a, dsa, kem: Accelerator(devices=[0, 0]), ValueError, "twice"),
        (lambda a, dsa, kem: Accelerator("hw_emu").keygen("lwe-192"), DeviceError, "hw_emu"),
        (lambda a, dsa, kem: a.close() or a.keygen("ml-dsa-44"), ValueError, "closed"),
    ],
)
def test_a_mistake_raises_an_ordinary_exception(call, error, words):
    accelerator = seeded()
    with pytest.raises(error, match=words):
        call(accelerator, accelerator.keygen("ml-dsa-44"), accelerator.keygen("ml-kem-512"))
