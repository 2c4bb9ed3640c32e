"""Forks, masked arrays and secrets in numpy."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

from pqaccel import Accelerator, DeviceError, Secret, Secrets, glitch

pytestmark = pytest.mark.filterwarnings("ignore:numpy cannot make an array")

FORKS = """
import os, signal, threading, numpy as np, pqaccel

def draws(accelerator):
    key = accelerator.keygen("ml-kem-512").public_key.raw()
    return key[:16].hex(), accelerator.sample(16, sigma=99).tobytes().hex()

def show_childs_draws():
    if os.fork() == 0:
        signal.alarm(20)
        with accelerator:
            print(*draws(accelerator), flush=True)
        os._exit(0)
    assert os.wait()[1] == 0

accelerator, unforked = (pqaccel.Accelerator("cpu", seed=bytes(32)) for _ in range(2))
show_childs_draws()
show_childs_draws()
ours = draws(accelerator)
assert ours == draws(unforked)
print(*ours, flush=True)

out = np.zeros(2**28, np.int32)
options = {"sigma": 1000, "out": out}
threading.Thread(target=accelerator.sample, kwargs=options, daemon=True).start()
while not out[:99].any():
    threading.Event().wait(0.001)
show_childs_draws()
assert not out[-99:].any()  # the call was still running
os._exit(0)
"""


def test_forked_children_repeat_nothing_and_wait_for_no_other_threads_call():
    words = subprocess.check_output([sys.executable, "-c", FORKS], timeout=60).split()
    assert len(set(words)) == len(words) == 8


def test_numpy_compares_secrets_whole():
    ours, same, other = (Secrets(map(Secret, (b"hidden", x))) for x in (b"a\0", b"a\0", b"a"))
    assert ours == same != other
    assert np.array_equal(ours, same) and np.array_equal(ours[1], same[1])
    assert not np.array_equal(ours, other) and not np.array_equal(ours[1], other[1])
    assert np.array_equal(ours[1:], same[1:]) and np.array_equal(list(ours), same)
    assert np.array_equal(ours, [b"hidden", b"a\0"]) and np.array_equal(b"a\0", ours[1])
    np.testing.assert_array_equal(ours, same)


def test_an_array_of_secrets_shows_none_and_drops_nothing():
    secrets = Secrets([Secret(b"hidden\0")])
    array = np.array(secrets)
    assert array[0] == b"hidden\0" and "hidden" not in f"{array} {array!r}"
    for mistake in (
        lambda: np.array(list(secrets)),
        lambda: np.array(secrets, float),
        lambda: array.astype(int),
        lambda: np.testing.assert_array_equal(secrets, Secrets([Secret(b"hidden")])),
    ):
        with pytest.raises((TypeError, ValueError, AssertionError)) as caught:
            mistake()
        assert "hidden" not in f"{caught.value} {caught.value.__cause__}"
    with pytest.warns(UserWarning, match="plain list"):
        np.array_equal(list(secrets), list(secrets))


def test_a_secret_stays_whole_and_hidden():
    secret = Secret(b"hidden\0")
    for same in (pickle.loads(pickle.dumps(secret)), copy.copy(secret), copy.deepcopy(secret)):
        assert isinstance(same, Secret) and bytes(same) == b"hidden\0"
    assert "hidden" not in f"{secret} {secret!r} {[secret]}" and Secret(b"\0")
    for convert in (int, float):
        with pytest.raises(TypeError) as caught:
            convert(secret)
        assert "hidden" not in str(caught.value)


def test_secrets_compare_and_hash_as_bytes_do():
    assert Secret(b"a") == b"a" == Secret(b"a") == bytearray(b"a") and b"a" in {Secret(b"a")}
    others = (b"a", b"b", b"a\0", "a")
    assert [Secret(b"a") != x for x in others] == [False, True, True, True]


CALLS = {
    "centres": lambda cpu, x: cpu.sample(sigma=9, center=x),
    "sigmas": lambda cpu, x: cpu.sample(sigma=x, sigma_min=4),
    "one centre": lambda cpu, x: cpu.sample(3, sigma=9, center=x[1]),
    "rows in a list": lambda cpu, x: cpu.sample(sigma=9, center=[[x], [x]]),
    "a": lambda cpu, x: cpu.polymul(x, [1] * 1024, 12289),
    "b": lambda cpu, x: cpu.polymul([1] * 1024, [x, x], 12289),
    "syndromes": lambda cpu, x: cpu.sample_g_lattice(x, 12289, sigma=300),
    "out": lambda cpu, x: cpu.sample(sigma=3, out=x.astype(np.int32)),
    "message": lambda cpu, x: cpu.sign(cpu.keygen("ml-dsa-44")[1], [x.astype(np.uint8)]),
    "glitch values": lambda cpu, x: glitch.judge([x], 3),
    "glitch sigma": lambda cpu, x: glitch.judge(x.data, x),
    "glitch centre": lambda cpu, x: glitch.judge(x.data, 3, x),
    "glitch counts": lambda cpu, x: glitch.judge(range(1024), 3, counts=x),
}


@pytest.mark.parametrize("call", CALLS)
def test_what_a_mask_hides_is_never_used(call):
    array = np.ma.array(np.full(1024, 9), mask=False)
    CALLS[call](Accelerator("cpu"), array)
    array[1] = np.ma.masked
    with pytest.raises(ValueError, match="masked entries"):
        CALLS[call](Accelerator("cpu"), array)


def test_a_named_device_is_never_the_cpu():
    with pytest.raises(DeviceError):
        Accelerator(devices=[200]).sample(3, sigma=3)
    with pytest.raises(ValueError, match="no devices"):
        Accelerator("cpu", devices=[5]).sample(3, sigma=3)
