"""Open files get the guards that paths get, and lists of secrets keep their kind."""

import copy
import io
import os
import tempfile

import numpy as np
import pytest

import pqaccel


@pytest.fixture
def cpu():
    return pqaccel.Accelerator("cpu")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "f").write_bytes(b"data")
    return tmp_path / "f"


def test_the_source_is_refused_as_the_destination(cpu, path):
    _, key = cpu.keygen("ml-kem-512")
    memory = io.BytesIO(b"data")
    with path.open("rb") as read, path.open("ab") as append:
        for ends in [(read, append), (path, append), (read, path), (path, path), (memory, memory)]:
            for call in (cpu.encrypt_file, cpu.decrypt_file):
                with pytest.raises(pqaccel.InputError, match="also the source"):
                    call(key, *ends, overwrite=True)
    assert path.read_bytes() == memory.getvalue() == b"data"


@pytest.mark.parametrize("change", [lambda p: os.truncate(p, 1), lambda p: p.write_bytes(b"DATA")])
def test_an_open_file_that_changes_is_an_error(cpu, path, change):
    class Changing(io.FileIO):
        def read(self, room):
            change(path)
            return super().read(room)

    (_, kem), (public, secret) = cpu.keygen("ml-kem-512"), cpu.keygen("ml-dsa-44")
    signature = cpu.sign_file(secret, path)
    for call in [
        lambda source: cpu.encrypt_file(kem, source, io.BytesIO()),
        lambda source: cpu.sign_file(secret, source),
        lambda source: cpu.verify_file(public, source, signature),
    ]:
        path.write_bytes(b"data")
        with Changing(path) as source, pytest.raises(pqaccel.InputError, match="changed while"):
            call(source)


@pytest.mark.parametrize("make", [tempfile.TemporaryFile, tempfile.SpooledTemporaryFile])
def test_a_file_just_written_is_not_a_changing_one(cpu, path, make):
    public, secret = cpu.keygen("ml-dsa-44")
    with make() as file:
        file.write(b"data")
        file.seek(0)
        name = file.name
        assert cpu.verify_file(public, path, cpu.sign_file(secret, file))
        assert file.name == name  # one in memory stayed there


def test_lists_made_from_secrets_are_secrets(cpu):
    _, secrets = cpu.encaps(cpu.keygen("ml-kem-512")[0], 3)
    for made in (secrets + secrets, 2 * secrets, secrets[1:], secrets.copy(), copy.copy(secrets)):
        assert type(made) is pqaccel.Secrets
        assert np.array_equal(made, made.copy())
        assert not np.array_equal(made, made[::-1])


def test_a_secret_key_is_not_saved_to_a_terminal(cpu):
    ours, theirs = os.openpty()
    refused = pytest.raises(pqaccel.InputError, match="not for a terminal")
    with os.fdopen(ours), os.fdopen(theirs), refused:
        cpu.keygen("ml-kem-512")[1].save(os.ttyname(theirs), overwrite=True)
