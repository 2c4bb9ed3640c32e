import hashlib
import json
from pathlib import Path

import pytest
from program import CPU, EMULATED, ROOT

VECTORS = ROOT.parent / "shared" / "vectors"
CASES = {"sha3": 820, "trivium": 84, "falcon-samplerz": 1536, "ml-kem": 66, "ml-dsa": 123}
needs_vectors = pytest.mark.skipif(not VECTORS.is_dir(), reason="../shared/vectors is absent")


def last_line(result):
    return result.stdout.decode().splitlines()[-1]


@needs_vectors
@pytest.mark.parametrize("backend", [CPU, EMULATED], ids=" ".join)
@pytest.mark.parametrize("folder", CASES)
def test_every_outside_vector_passes(pqaccel, folder, backend):
    files = [path for path in (VECTORS / folder).iterdir() if path.suffix != ".txt"]
    assert last_line(pqaccel("kat", *files, *backend)) == f"{CASES[folder]} passed, 0 failed"


def changed(value):
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) else f"{int(value[0], 16) ^ 1:x}{value[1:]}"


@needs_vectors
@pytest.mark.parametrize(
    ("file", "path"),
    [
        ("trivium/trivium-80-80", "3 xor_digest"),
        ("trivium/trivium-80-80", "3 stream 2 hex"),
        ("falcon-samplerz/samplerz", "7 z"),
        ("ml-kem/keyGen", "testGroups 0 tests 1 dk"),
        ("ml-kem/encapDecap", "testGroups 0 tests 1 c"),
        ("ml-kem/encapDecap", "testGroups 3 tests 1 k"),
        ("ml-kem/encapDecap", "testGroups 6 tests 1 testPassed"),
        ("ml-dsa/keyGen", "testGroups 0 tests 1 pk"),
        ("ml-dsa/sigGen", "testGroups 0 tests 1 signature"),
        ("ml-dsa/sigVer", "testGroups 0 tests 1 testPassed"),
    ],
)
def test_one_changed_answer_fails_one_case(pqaccel, file, path):
    parent = vectors = json.loads((VECTORS / f"{file}.json").read_text())
    *steps, field = (int(step) if step.isdigit() else step for step in path.split())
    for step in steps:
        parent = parent[step]
    parent[field] = changed(parent[field])
    Path("vectors").write_text(json.dumps(vectors, indent=1), encoding="utf-8-sig")
    assert last_line(pqaccel("kat", "vectors", *CPU, status=1)).endswith(" passed, 1 failed")


def test_a_cavp_file_with_a_right_a_wrong_and_a_partial_byte_case(pqaccel):
    digest = hashlib.sha3_384(b"\xab").hexdigest()
    cases = [(8, digest), (8, changed(digest)), (5, digest)]
    text = "".join(f"Len = {bits}\nMsg = AB\nMD = {answer}\n\n" for bits, answer in cases)
    Path("vectors").write_text("[L = 384]\n" + text)
    result = pqaccel("kat", "vectors", status=1)
    assert b"FAILED vectors, line 8" in result.stdout
    assert last_line(result) == "1 passed, 1 failed, 1 skipped"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no test vectors"),
        ('{"a": 1}', "no test vectors"),
        ('[{"mu": 1', "not valid JSON"),
        ('[{"octets": "00"}]', "case 1: mu is missing"),
        ("[L = 256]\nLen = 8\nMsg = 00\n", "cut short"),
        ("Len = 8\nMsg = 00\nOutput = 00\n", "line 3: no title"),
    ],
)
def test_a_file_that_is_not_vectors_never_passes(pqaccel, text, cause):
    Path("vectors").write_text(text)
    assert cause in pqaccel("kat", "vectors", status=2).stderr.decode()
