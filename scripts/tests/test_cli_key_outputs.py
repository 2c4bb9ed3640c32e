"""Where keys may go, and what is said of a signature that cannot be one."""

import base64
import os
from pathlib import Path

import pytest
from program import CPU, SEED
from terminal import on_terminal

CONVERT = "convert --key old.key --scheme ring-lwe-512-raw -o"


@pytest.mark.parametrize(
    "command",
    [
        *(f"{CONVERT} {name}" for name in ("-", "/dev/tty", "/dev/stderr", "$(tty)", "link.key")),
        "keygen --scheme ml-kem-512 -o link",
    ],
)
def test_no_name_of_a_terminal_gets_a_secret_key(pqaccel, command):
    pqaccel("keygen", "--scheme", "ring-lwe-512", "-o", "old", *CPU)
    Path("link.key").symlink_to("/dev/tty")
    with on_terminal(f"pqaccel {command}; echo status $?") as terminal:
        text = terminal.read(r"status \d")
    assert "not for a terminal" in text
    assert "status 2" in text
    assert "BEGIN" not in text


def test_keygen_refuses_a_stream_as_the_name_of_a_pair(pqaccel):
    os.mkfifo("pipe")
    Path("device").symlink_to("/dev/null")
    Path("descriptor").symlink_to("/dev/stdout")
    for name in ("pipe", "device", "descriptor"):
        assert "use -o -" in pqaccel.refusal("keygen", "--scheme", "ml-kem-512", "-o", name)
    assert not list(Path().glob("*.*"))


def test_a_signature_of_the_wrong_length_is_called_so(pqaccel):
    pqaccel("keygen", "--scheme", "ml-dsa-44", "-o", "k", "--seed", SEED, *CPU)
    Path("m").write_text("message")
    pqaccel("sign", "--key", "k.key", "m", "--seed", SEED, *CPU)
    good = Path("m.sig").read_bytes()

    def verdict(signature):
        Path("m.sig").write_bytes(signature)
        return pqaccel("verify", "--key", "k.pub", "m", *CPU, status=1).stdout.decode()

    assert "it has 2,000 bytes, but one of ml-dsa-44 has 2,420)" in verdict(good[:2000])
    assert "has 2,420" in verdict(base64.b64encode(good)[:2001])
    assert "looks like text" in verdict(base64.urlsafe_b64encode(good))
    assert "another key" in verdict(good[::-1])
