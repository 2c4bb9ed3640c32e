"""Outputs are private and on the disk, no input is written to, and none may change under us."""

import os
import re
import shutil
import struct
import subprocess
import time
from pathlib import Path

import pytest
from program import CPU, PROGRAM

ENCRYPT = ("encrypt", "--key", "e.pub")
DECRYPT = ("decrypt", "--key", "e.key", "sealed")
SAMPLE = ("sample", "--sigma", 3, "--count", 5)


@pytest.fixture
def user(pqaccel):
    """The program, with the keys e and d, the numbers f, and f encrypted and signed."""
    before = os.umask(0o022)
    pqaccel("keygen", "--scheme", "ml-kem-512", "-o", "e")
    pqaccel("keygen", "--scheme", "ml-dsa-44", "-o", "d")
    Path("f").write_text("1\n" * 16)
    pqaccel(*ENCRYPT, "f", "-o", "sealed")
    pqaccel("sign", "--key", "d.key", "f")
    yield pqaccel
    os.umask(before)


def mode(name):
    return Path(name).stat().st_mode & 0o777


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (DECRYPT, 0o600),
        (SAMPLE, 0o600),
        ((*SAMPLE, "--format", "npy"), 0o600),
        ((*ENCRYPT, "f"), 0o644),
    ],
)
def test_secrets_are_private_whether_named_or_redirected(user, command, expected):
    user(*command, "-o", "named")
    with Path("redirected").open("wb") as file:
        user(*command, "-o", "-", stdout=file)
    assert (mode("named"), mode("redirected")) == (expected, expected)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("polymul --modulus 17 f f", 0o600),
        ("batch keygen --scheme ml-kem-512", 0o600),
        ("batch encaps --key e.pub", 0o600),
    ],
)
def test_secrets_on_standard_output_are_private(user, command, expected):
    with Path("out").open("wb") as file:
        user(*command.split(), stdin=b"{}\n", stdout=file)
    assert mode("out") == expected and Path("out").stat().st_size != 0


def test_a_batch_of_secret_keys_is_not_shown_on_a_terminal(pqaccel):
    screen, terminal = os.openpty()
    with os.fdopen(screen), os.fdopen(terminal) as stdout:
        line = pqaccel.refusal("batch", "keygen", "--scheme", "ml-kem-512", stdout=stdout)
    assert "not for a terminal" in line


@pytest.mark.parametrize(
    "command",
    [(*ENCRYPT, "f", "-o"), ("sign", "--key", "d.key", "f", "-o"), (*SAMPLE, "--trace")],
)
def test_a_replaced_file_is_never_more_open(user, command):
    Path("out").touch()
    for before, after in [(0o600, 0o600), (0o640, 0o640), (0o666, 0o644), (0o400, 0o400)]:
        Path("out").chmod(before)
        user(*command, "out", "--force")
        assert mode("out") == after


def test_a_replaced_file_admits_no_other_group(user):
    Path("out").touch(0o640)
    group = os.getegid() + 1
    try:
        os.chown("out", -1, group)
    except OSError:
        pytest.skip("this user cannot give a file to another group")
    user(*ENCRYPT, "f", "-o", "out", "--force")
    assert (Path("out").stat().st_gid, mode("out")) == (group, 0o640)


def test_an_access_lists_mask_does_not_become_the_groups_right(user):
    Path("out").touch(0o600)
    # The owner writes, one other user reads, and the group and the rest may do nothing.
    entries = [(1, 6, -1), (2, 4, os.geteuid()), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr("out", "system.posix_acl_access", access)
    except OSError:
        pytest.skip("this file system has no access lists")
    assert mode("out") == 0o640
    user(*ENCRYPT, "f", "-o", "out", "--force")
    assert mode("out") == 0o600


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("exists", [False, True])
def test_the_file_is_synced_then_named_then_its_folder_synced(user, exists):
    if exists:
        Path("out").touch()
    trace = ("strace", "-y", "-z", "-o", "calls", "-e", "trace=fsync,linkat,/rename.*")
    subprocess.run([*trace, PROGRAM, *DECRYPT, *CPU, "-o", "out", "--force"], check=True)
    calls = Path("calls").read_text().splitlines()[:-1]
    assert calls[0].startswith("fsync(") and 'out"' in calls[-2]
    assert re.match(rf"fsync\(\d+<{re.escape(str(Path.cwd()))}>\)", calls[-1])


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_many_signatures_are_synced_together_at_the_end(user):
    names = [shutil.copy("f", f"m{number}") for number in range(20)]
    trace = ("strace", "-f", "-z", "-o", "calls", "-e", "trace=fsync,syncfs,linkat")
    subprocess.run([*trace, PROGRAM, "sign", "--key", "d.key", *CPU, *names], check=True)
    assert re.findall(r"(\w+)\(", Path("calls").read_text()) == ["linkat"] * 20 + ["syncfs"]
    user("verify", "--key", "d.pub", *names)


@pytest.mark.parametrize(
    ("command", "target"),
    [
        ("encrypt --key e.pub f -o -", "f"),
        ("encrypt --key e.pub - -o /dev/fd/1 --force", "f"),
        ("encrypt --key e.pub f -o -", "e.pub"),
        ("decrypt --key e.key sealed -o -", "sealed"),
        ("sign --key d.key f -o -", "d.key"),
        ("verify --key d.pub f", "f.sig"),
        ("batch encaps --key e.pub", "f"),
        ("sample --sigma 3 --centers f", "f"),
        ("polymul --modulus 17 f f", "f"),
        ("glitch f --sigma 3", "f"),
        ("kat f", "f"),
    ],
)
def test_standard_output_may_not_be_an_input(user, command, target):
    before = Path(target).read_bytes(), mode(target)
    with Path("f").open("rb") as source, Path(target).open("ab") as file:
        process = user.start(*command.split(), stdin=source, stdout=file)
        assert b"is also an input" in process.communicate(timeout=60)[1]
    assert process.returncode == 2 and (Path(target).read_bytes(), mode(target)) == before


def test_a_signature_may_not_replace_a_later_input(user):
    Path("a").write_text("first")
    Path("a.sig").symlink_to("f")
    result = user("sign", "--key", "d.key", "a", *["e.pub"] * 3, "f", "--force", status=2)
    assert b"a.sig is also an input" in result.stderr and Path("f").read_text() == "1\n" * 16


@pytest.mark.parametrize("name", ["/dev/fd/1", "/proc/self/fd/1", "link", "/dev/fd/{}"])
@pytest.mark.parametrize("force", [(), ("--force",)])
def test_a_descriptors_name_appends_to_its_log(user, name, force):
    Path("log").write_text("earlier\n")
    Path("link").symlink_to("/dev/stdout")
    with Path("log").open("ab") as log:
        streams = {"pass_fds": [log.fileno()]} if "{" in name else {"stdout": log}
        user(*DECRYPT, "-o", name.format(log.fileno()), *force, **streams)
    assert Path("log").read_text() == "earlier\n" + "1\n" * 16 and mode("log") == 0o644


def test_standard_outputs_file_is_not_replaced(user):
    Path("log").write_text("earlier\n")
    with Path("log").open("ab") as log:
        assert "standard output" in user.refusal(*DECRYPT, "-o", "log", "--force", stdout=log)
    assert Path("log").read_text() == "earlier\n"


def grow(path):
    with path.open("ab") as file:
        file.write(b"more")


def overwrite_and_hide(path):
    before = path.stat()
    with path.open("r+b") as file:
        file.write(b"x")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("change", [grow, overwrite_and_hide, lambda path: os.truncate(path, 9)])
@pytest.mark.parametrize(
    "command",
    [
        "encrypt --key e.pub - -o out",
        "sign --key d.key - -o out",
        "verify --key d.pub --signature f.sig -",
    ],
)
def test_a_file_that_changes_while_it_is_read_is_an_error(user, command, change):
    path = Path("large")
    path.touch()
    os.truncate(path, 1 << 32)  # a hole, of which only the start gets read
    with path.open("rb", buffering=0) as file, user.start(*command.split(), stdin=file) as process:
        while file.tell() < 1 << 20 and process.poll() is None:
            time.sleep(0.001)
        change(path)
        printed, message = process.communicate(timeout=60)
    assert b"changed while it was being read" in message
    assert (process.returncode, printed, Path("out").exists()) == (2, b"", False)


def test_a_file_that_is_replaced_while_it_is_read_is_read_whole(user):
    Path("large").write_bytes(bytes(8 << 20))
    with user.start(*ENCRYPT, "large", "-o", "-") as process:
        start = process.stdout.read(8)
        Path("f").replace("large")
        Path("sealed").write_bytes(start + process.stdout.read())
    assert process.returncode == 0 and user(*DECRYPT, "-o", "-").stdout == bytes(8 << 20)
