"""keygen, sign and verify."""

import base64
import json
import resource
import shutil
from pathlib import Path

import pytest
from program import BACKENDS, CPU, EMULATED, FIXTURES, SEED, coins

from pqaccel.parameters.tesla import tesla_sets
from pqaccel_dev.reference import ring_tesla


def body_of(path):
    return base64.b64decode(Path(path).read_text().split("\n\n")[1].split("-----")[0])


def files_here():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("backend", BACKENDS, ids=" ".join)
@pytest.mark.parametrize("scheme", tesla_sets())
def test_every_backend_gives_the_reference_bytes(pqaccel, scheme, backend):
    tesla = tesla_sets()[scheme]
    options = (*backend, "--seed", SEED, "--check")
    result = pqaccel("keygen", "--scheme", scheme.upper(), "-o", "k", *options)
    assert b"research-grade" in result.stderr
    assert Path("k.key").stat().st_mode & 0o777 == 0o600
    seed = coins(scheme, "keygen", b"", 0)[:32]
    assert (body_of("k.key"), body_of("k.pub")) == (seed, ring_tesla.keygen(tesla, seed))

    # Each side of: the record's room, what is held in memory, and one launch of the hash.
    lengths = [0, 192, 193, 16383, 16384, (1 << 20) + 5000]
    messages = {f"é {n}": (bytes(range(251)) * (n // 251 + 1))[:n] for n in lengths}
    for name, message in messages.items():
        Path(name).write_bytes(message)
    pqaccel("sign", "--key", "k.key", *messages, *options)
    for index, (name, message) in enumerate(messages.items()):
        expected = ring_tesla.sign(tesla, seed, message, coins(scheme, "sign", seed, index)[:32])
        assert body_of(name + ".sig") == expected
    verdicts = pqaccel("verify", "--key", "k.pub", *messages, *options).stdout.decode()
    assert verdicts.splitlines() == [f"{name}: OK" for name in messages]


@pytest.mark.parametrize("scheme", ["ring-tesla-i", "ring-tesla-ii", "ring-tesla-hw"])
def test_version_1_files_still_open(pqaccel, scheme):
    stored = FIXTURES / "v1"
    message, keys = stored / "message.txt", stored / scheme
    pqaccel("verify", "--key", f"{keys}.pub", "--signature", f"{keys}.sig", message)
    pqaccel("sign", "--key", f"{keys}.key", "-o", "new.sig", message)
    pqaccel("verify", "--key", f"{keys}.pub", "--signature", "new.sig", message)


@pytest.fixture
def signed(signer):
    Path("m").write_text("pay 10")
    signer("sign", "--key", "k.key", "m")
    return signer


def test_unseeded_runs_differ(signed):
    assert (
        signed("sign", "--key", "k.key", "-", stdin=b"pay 10").stdout != Path("m.sig").read_bytes()
    )
    assert len({signed("keygen", "--scheme", "ring-tesla-i", "-o", "-").stdout for _ in "ab"}) == 2


def test_the_highest_status_wins_and_every_file_is_answered(signed):
    Path("changed").write_text("pay 90")
    shutil.copy("m.sig", "changed.sig")
    assert b"changed: BAD" in signed("verify", "--key", "k.pub", "changed", "m", status=1).stdout
    result = signed("verify", "--key", "k.pub", "--json", "[a,b]", "changed", "m", status=2)
    rows = [(row["file"], row["valid"]) for row in json.loads(result.stdout)]
    assert rows == [("[a,b]", False), ("changed", False), ("m", True)]


def test_naming_the_signature_for_the_file_is_explained(signed):
    assert "name the signed file" in signed.refusal("verify", "--key", "k.pub", "m.sig")


def test_standard_input_is_a_file(signed):
    signed("verify", "--key", "k.pub", "--signature", "m.sig", "-", stdin=b"pay 10")
    assert "--signature" in signed.refusal("verify", "--key", "k.pub", "-")


def test_no_second_spelling_of_the_last_base64_digit_verifies(signed):
    text = Path("m.sig").read_text()
    last = text.index("==") - 1
    Path("m.sig").write_text(text[:last] + chr(ord(text[last]) + 1) + text[last + 1 :])
    assert "damaged" in signed.refusal("verify", "--key", "k.pub", "m")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_keys_pasted_from_a_mail(signed, encoding):
    for name in ("k.key", "k.pub"):
        lines = ["Hello,", "", *Path(name).read_text().splitlines(), "Regards"]
        Path(name).write_bytes("".join(f"{line}  \r\n" for line in lines).encode(encoding))
    signed("sign", "--key", "k.key", "m", "--force")
    signed("verify", "--key", "k.pub", "m")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "is empty"),
        (lambda text: "hello", "holds no key"),
        (lambda text: text[:-40], "cut short"),
        (lambda text: text.replace("\n\n", "\n\nAAAA"), "checksum"),
        (lambda text: text.replace("\n\n", "\n\n!"), "not base64"),
        (lambda text: text.replace("-ii", "-hw"), "checksum"),
        (lambda text: text.replace("Version: 1", "Version: 2"), "upgrade"),
        (lambda text: text.replace("\n", " "), "BEGIN and END are on one line"),
        (lambda text: text * 2, "more than one"),
        (lambda text: text + " " * (1 << 20), "too large"),
        (lambda text: Path("k.pub").read_text(), "is a public key"),
    ],
)
def test_a_bad_key_is_named(signer, damage, cause):
    Path("bad.key").write_text(damage(Path("k.key").read_text()))
    line = signer.refusal("sign", "--key", "bad.key", "k.pub")
    assert "bad.key" in line and cause in line
    assert base64.b64encode(body_of("k.key"))[:8].decode() not in line
    assert files_here() == ["bad.key", "k.key", "k.pub"]


def test_a_keys_text_in_place_of_its_name_is_not_shown(signer):
    line = signer.refusal("sign", f"--key={Path('k.key').read_text()}", "k.pub")
    assert "in place of a file's name" in line and "BEGIN" not in line


@pytest.mark.parametrize(
    "command",
    [
        "sign --key k.key - -o k.key",
        "sign --key - k.pub -o k.key",
        "sample --sigma 3 --count 1 --xclbin k.key -o k.key --backend cpu",
    ],
)
def test_force_never_replaces_an_input(signer, command):
    before = Path("k.key").read_bytes()
    with Path("k.key").open("rb") as stdin:
        messages, _ = signer.measured(*command.split(), "--force", stdin=stdin, status=2)
    assert "is also an input" in messages and Path("k.key").read_bytes() == before


def test_outputs_are_kept_without_force(signed):
    before = {name: Path(name).read_bytes() for name in files_here()}
    assert "--force" in signed.refusal("keygen", "--scheme", "ring-tesla-i", "-o", "k")
    assert "--force" in signed.refusal("sign", "--key", "k.key", "m")
    assert "also an input" in signed.refusal(
        "sign", "--key", "k.key", "m", "-o", "k.key", "--force"
    )
    assert {name: Path(name).read_bytes() for name in files_here()} == before


def test_a_forced_secret_key_is_private_again(signer):
    Path("k.key").chmod(0o644)
    signer("keygen", "--scheme", "ring-tesla-i", "-o", "k", "--force")
    assert Path("k.key").stat().st_mode & 0o777 == 0o600
    assert files_here() == ["k.key", "k.pub"]


def test_a_full_disk_leaves_the_old_keys(signer):
    before = Path("k.key").read_bytes(), Path("k.pub").read_bytes()
    line = signer.refusal(
        *("keygen", "--scheme", "ring-tesla-i", "-o", "k", "--force"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert "cannot write k.pub" in line
    assert (Path("k.key").read_bytes(), Path("k.pub").read_bytes()) == before
    assert files_here() == ["k.key", "k.pub"]


@pytest.mark.parametrize("backend", [CPU, EMULATED], ids=" ".join)
def test_a_file_larger_than_the_memory_used_is_signed(signer, backend):
    size = 128 << 20
    with Path("large").open("wb") as file:
        file.truncate(size)
    assert signer.peak_memory("sign", "--key", "k.key", "large", *backend) < size / 2
