"""What the command can do, Python can, with the same bytes."""

import hashlib
import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from program import CPU, SEED

from pqaccel import (
    Accelerator,
    DecryptionFailure,
    InputError,
    Key,
    glitch,
    parse_signature,
    serialize_signature,
)
from pqaccel.glitch.arrays import tally_of

pytestmark = pytest.mark.filterwarnings("ignore:.* is research-grade")
LONG = bytes(range(256)) * 3000


def seeded(backend="cpu", **options):
    return Accelerator(backend, seed=bytes.fromhex(SEED), **options)


@pytest.mark.parametrize(
    ("options", "form"),
    [
        (["--pre-hash", "SHA2-512", "--context", "c"], {"pre_hash": "SHA2-512", "context": b"c"}),
        (["--external-mu"], {"external_mu": True}),
        (["--deterministic"], {"deterministic": True}),
    ],
)
def test_each_form_of_signature_is_the_commands(pqaccel, options, form):
    public, secret = seeded().keygen("ml-dsa-44")
    secret.save("k.key")
    message = bytes(64)
    rows = pqaccel.batch(
        "sign", [{"message": message.hex()}], "--key", "k.key", "--seed", SEED, *CPU, *options
    )
    signatures = seeded().sign(secret, [message], **form)
    assert signatures[0].hex() == rows[0]["signature"] != seeded().sign(secret, [message])[0].hex()
    checked = {name: value for name, value in form.items() if name != "deterministic"}
    assert seeded().verify(public, [message], signatures, **checked)


def test_each_item_may_have_its_own_context():
    cpu = seeded()
    public, secret = cpu.keygen("ml-dsa-44")
    messages, contexts = [b"m", LONG, b"m"], [b"a", b"b", b""]
    signatures = cpu.sign(secret, messages, context=contexts)
    assert cpu.verify(public, messages, signatures, context=contexts).all()
    assert cpu.verify(public, messages, signatures, context=b"b").tolist() == [False, True, False]
    with pytest.raises(InputError, match="item 0: .*mu"):
        cpu.sign(secret, [bytes(64)], context=[b"a"], external_mu=True)
    with pytest.raises(InputError, match="item 0: .*ML-DSA"):
        cpu.sign(cpu.keygen("ring-tesla-i").secret_key, [b"m"], context=[b"a"])


@pytest.mark.parametrize("scheme", ["ml-dsa-44", "ring-tesla-i"])
def test_a_files_signature_is_the_commands(pqaccel, scheme):
    public, secret = seeded().keygen(scheme)
    secret.save("k.key")
    Path("file").write_bytes(LONG)
    pqaccel("sign", "--key", "k.key", "file", "--seed", SEED, *CPU)
    signature = seeded().sign_file(secret, "file")
    assert serialize_signature(scheme, signature) == Path("file.sig").read_bytes()
    assert parse_signature(scheme, Path("file.sig").read_bytes()) == signature
    assert seeded().verify_file(public, io.BytesIO(LONG), signature)
    assert not seeded().verify_file(public, io.BytesIO(LONG[1:]), signature)


def test_encrypted_files_pass_between_python_and_the_command(pqaccel):
    cpu = Accelerator("cpu", threads=3)
    public, secret = cpu.keygen("ml-kem-768")
    secret.save("k.key")
    cpu.encrypt_file(public, io.BytesIO(LONG), "ours")
    pqaccel("decrypt", "--key", "k.key", "ours", "-o", "plain", *CPU)
    pqaccel("encrypt", "--key", "k.key", "plain", "-o", "theirs", *CPU)
    cpu.decrypt_file(secret, Path("theirs"), opened := io.BytesIO())
    assert opened.getvalue() == LONG

    with pytest.raises(DecryptionFailure):
        cpu.decrypt_file(secret, io.BytesIO(Path("ours").read_bytes()[:-1]), "cut")
    assert not Path("cut").exists()
    with pytest.raises(FileExistsError):
        cpu.decrypt_file(secret, "ours", "plain")
    cpu.decrypt_file(secret, "ours", "-")
    assert Path("-").stat().st_mode & 0o777 == 0o600
    for source, destination in (("missing", "out"), ("ours", "nowhere/out"), (".", "out")):
        with pytest.raises(OSError):  # noqa: PT011
            cpu.decrypt_file(secret, source, destination)
    with pytest.raises(TypeError, match="not str"):
        cpu.encrypt_file(public, io.StringIO("text"), "out")
    with pytest.raises(InputError, match="refuses a seed"):
        seeded().encrypt_file(public, "plain", "out")
    assert not Path("out").exists()


def test_raw_blocks_are_the_commands(pqaccel):
    public, secret = (key.convert("ring-lwe-512-raw") for key in seeded().keygen("ring-lwe-512"))
    public.save("k.pub")
    blocks = [bytes([i]) * 64 for i in range(9)]
    rows = [{"message": block.hex()} for block in blocks]
    expected = pqaccel.batch("encrypt", rows, "--key", "k.pub", "--seed", SEED, *CPU)
    ciphertexts = seeded().encrypt(public, blocks)
    assert [x.hex() for x in ciphertexts] == [row["ciphertext"] for row in expected]
    assert (
        sum(a == b for a, b in zip(seeded().decrypt(secret, ciphertexts), blocks, strict=True)) > 6
    )


def test_an_expanded_key_is_the_same_key():
    public, secret = seeded().keygen("ml-kem-512")
    expanded = Key.from_raw("ml-kem-512", secret.expanded(), secret=True)
    assert expanded.public_key() == public
    assert hashlib.sha3_256(public.raw()).digest() in expanded.raw()


def test_an_error_carries_its_item_and_cause():
    secret = seeded().keygen("ml-kem-512").secret_key
    with pytest.raises(InputError) as caught:
        seeded().decaps(secret, [bytes(768), bytes(768), b"x"])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.item, str(error)) == (2, f"item 2: {error.cause}")
    with pytest.raises(InputError, match="needs sigma_min") as caught:
        seeded().sample(sigma=[3.0, 4.0])
    assert caught.value.item is None
    with pytest.raises(InputError) as caught:
        seeded().sample(sigma=3, center=[0.0] * 5000 + [np.inf])
    assert caught.value.item == 5000


def test_a_warning_points_at_the_caller():
    with pytest.warns(UserWarning, match="bernoulli uses sigma") as caught:
        seeded().sample(3, sigma=215.73, sampler="bernoulli")
    assert caught[0].filename == __file__


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_seed_file_serves_as_the_seed(pqaccel, encoding):
    Path("seed").write_bytes(f"\r\n {SEED.upper()}\r\n\r\n".encode(encoding))
    pqaccel("keygen", "--scheme", "ml-kem-512", "-o", "k", "--seed-file", "seed", *CPU)
    assert Key.load("k.key") == seeded().keygen("ml-kem-512").secret_key


@pytest.mark.parametrize(
    ("text", "more", "words"),
    [
        ("", [], "empty"),
        (SEED[2:], [], "not 62"),
        (f"{SEED}\n{SEED}", [], "line 2"),
        (SEED, ["--seed", SEED], "not both"),
        (SEED, ["-o", "seed", "--force"], "seed"),
    ],
)
def test_a_bad_seed_file_is_refused_and_not_shown(pqaccel, text, more, words):
    Path("seed").write_text(text)
    said = pqaccel.refusal(
        "sample", "--sigma", "3", "--count", "1", "--seed-file", "seed", *CPU, *more
    )
    assert words in said and SEED[2:] not in said and Path("seed").read_text() == text


@pytest.mark.parametrize("sigma", [1.2, 1.25, 1.8205, 1.8206, 1.9, 1.9999])
def test_auto_serves_every_width_at_a_fractional_centre(sigma):
    samples = seeded().sample(1_000_000, sigma=sigma, center=0.3)
    assert glitch.judge(samples, sigma, 0.3).passed
    assert not glitch.judge(samples, sigma * 1.01, 0.3).passed


@pytest.mark.parametrize("backend", ["cpu", "sw_emu"])
def test_auto_serves_hidden_widths_across_two(backend):
    count = 200_000 if backend == "cpu" else 2000
    sigmas, centers = np.linspace(1.83, 2.2, count), np.arange(count) * 0.377 % 1
    with seeded(backend, check=True) as accelerator:
        samples = accelerator.sample(sigma=sigmas, center=centers, sigma_min=1.83)
        assert glitch.judge(samples, sigmas, centers).passed
        assert glitch.judge(accelerator.sample(sigma=1.9, center=centers), 1.9, centers).passed


def test_the_residual_by_centre_shows_where_a_sampler_is_wrong():
    centers = np.arange(100_000) * 0.377 % 1
    aimed = np.where((centers > 0.25) & (centers < 0.375), centers + 0.2, centers)
    fractions, errors = tally_of(
        seeded().sample(sigma=2, center=aimed), 2, centers
    ).center_residuals()
    assert fractions[np.abs(errors) > 5].tolist() == [0.3125]


def test_short_draws_that_alternate_keep_their_own_widths():
    cpu, widths = Accelerator("cpu"), (3.0, 3.3)
    draws = np.array([[cpu.sample(700, sigma=sigma) for sigma in widths] for _ in range(100)])
    assert np.allclose(draws.std(axis=(0, 2)), widths, rtol=0.03)  # 11 standard errors
    assert len({row.tobytes() for row in draws.reshape(-1, 700)}) == 200
