from pathlib import Path

import numpy as np
import pytest
from program import BACKENDS, CPU, EMULATED

RANDOM = np.random.default_rng(1)
A, B = RANDOM.integers(-100, 100, (2, 64))


def product(a, b, q):
    full = np.append(np.convolve(a.astype(object), b.astype(object)), 0)
    return list((full[: len(a)] - full[len(a) :]) % q)


def polymul(pqaccel, a, b, q, *options):
    return list(map(int, pqaccel("polymul", "--modulus", q, a, b, *options).stdout.split()))


@pytest.mark.parametrize("backend", BACKENDS, ids=" ".join)
@pytest.mark.parametrize(("n", "q"), [(16, 2), (64, 4096), (512, 51750913), (1024, 2**31 - 1)])
def test_products(pqaccel, backend, n, q):
    random = np.random.default_rng(n)
    a, b = random.integers(-(2**62), 2**62, (2, n))
    ternary = random.integers(-1, 2, n)
    for name, values in {"a": a, "b": b, "t": ternary}.items():
        np.savetxt(name, values, fmt="%d")
    assert polymul(pqaccel, "a", "b", q, "--multiplier", "comba", *backend) == product(a, b, q)
    for operands in ("at", "ta"):
        found = polymul(pqaccel, *operands, q, "--multiplier", "sparse", *backend)
        assert found == product(a, ternary, q)


@pytest.mark.parametrize(
    "save",
    [
        lambda file: np.savetxt(file, A, header="a"),
        lambda file: file.write(str(A).encode()),
        lambda file: file.write(repr(A.astype(np.int16)).encode()),
        lambda file: file.write(repr(list(A)).encode("utf-16")),
        *(
            lambda file, kind=kind: np.save(file, A.astype(kind))
            for kind in ("i1", ">i2", "<i4", ">i8", "f4", ">f8")
        ),
        lambda file: np.save(file, (A % 12289).astype(">u2")),
    ],
)
def test_files_as_numpy_saves_them(pqaccel, save):
    with Path("a").open("wb") as file:
        save(file)
    np.save("b", B)
    assert polymul(pqaccel, "a", "b.npy", 12289, *CPU) == product(A, B, 12289)


@pytest.mark.parametrize(
    ("a", "options", "cause"),
    [
        ("", (), "holds no numbers"),
        ("1 " * 32, (), "A has 32 coefficients and B has 64"),
        ("1 " * 2000, (), "limit of 1024"),
        ("2 " * 64, ("--multiplier", "sparse"), "only -1, 0 and 1"),
        ("1 " * 64, ("--multiplier", "kumba"), "did you mean comba"),
    ],
    ids=range(5),
)
def test_refusals(pqaccel, a, options, cause):
    Path("a").write_text(a)
    np.save("b", B)
    assert cause in pqaccel.refusal("polymul", "--modulus", 17, "a", "b.npy", *options, *EMULATED)
