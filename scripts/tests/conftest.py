import pytest
from program import SEED, Program


@pytest.fixture
def pqaccel(tmp_path, monkeypatch):
    """The program, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Program()


@pytest.fixture
def signer(pqaccel):
    """The program, in a folder that has the ring-tesla-ii keys k.key and k.pub."""
    pqaccel("keygen", "--scheme", "ring-tesla-ii", "-o", "k", "--seed", SEED, "--backend", "cpu")
    return pqaccel
