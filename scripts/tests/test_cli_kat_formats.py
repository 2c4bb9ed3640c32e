"""Wycheproof's files, ACVP's pairs and ML-KEM's response files, written here from our own keys."""

import base64
import hashlib
import json
import os
from pathlib import Path

import pytest
from program import CPU, EMULATED, FIXTURES, ROOT, SEED, Program, coins

VECTORS = ROOT.parent / "shared" / "vectors"
WYCHEPROOF = Path(os.environ.get("PQACCEL_WYCHEPROOF", VECTORS / "wycheproof"))


def stored_key(name, size):
    """The raw key at the end of a fixture's DER."""
    lines = (FIXTURES / "v1" / name).read_text().splitlines()
    return base64.b64decode("".join(lines[1:-1]))[-size:].hex()


def flipped(text):
    return f"{int(text[0], 16) ^ 1:x}{text[1:]}"


def kat(pqaccel, *arguments, status=0):
    return pqaccel("kat", *arguments, status=status).stdout.decode().splitlines()[-1]


def save(name, contents):
    Path(name).write_text(json.dumps(contents))
    return name


@pytest.fixture(scope="module")
def kem():
    dk = stored_key("ml-kem-512.expanded.key", 1632)
    ek = dk[1536:3136]
    options = ("--key", FIXTURES / "v1/ml-kem-512.seed.key", "--seed", SEED, *CPU)
    (sent,) = Program().batch("encaps", [{}], *options)
    m = coins("ml-kem-512", "encaps", bytes.fromhex(ek), 0)[:32].hex()
    seed = stored_key("ml-kem-512.seed.key", 64)
    return {
        "seed": seed,
        "ek": ek,
        "dk": dk,
        "m": m,
        "c": sent["ciphertext"],
        "K": sent["shared_secret"],
    }


@pytest.fixture(scope="module")
def dsa():
    pk = stored_key("ml-dsa-44.pub", 1312)
    options = ("--key", FIXTURES / "v1/ml-dsa-44.seed.key", "--deterministic", *CPU)
    (signed,) = Program().batch("sign", [{"message": "abcd"}], *options, "--context-hex", "07")
    tr = hashlib.shake_256(bytes.fromhex(pk)).digest(64)
    return {
        "publicKey": pk,
        "privateSeed": stored_key("ml-dsa-44.seed.key", 32),
        "privateKey": stored_key("ml-dsa-44.expanded.key", 2560),
        "msg": "abcd",
        "ctx": "07",
        "mu": hashlib.shake_256(tr + bytes.fromhex("000107abcd")).hexdigest(64),
        "sig": signed["signature"],
    }


# A type, its fields, those that make a case invalid when a byte longer, and those that are checked.
TYPES = [
    ("MLKEMKeyGen", "seed ek dk", "seed", "ek dk"),
    ("MLKEMEncapsTest", "ek m c K", "ek", "m c K"),
    ("MLKEMTest", "seed ek c K", "seed c", "ek K"),
    ("MLKEMDecapsValidationTest", "dk ek c K", "dk c", "ek K"),
    ("MlDsaSign", "privateSeed publicKey msg ctx mu sig", "privateSeed", "publicKey ctx mu sig"),
    ("MlDsaSign", "privateKey mu sig", "privateKey mu", "mu sig"),
    ("MlDsaVerify", "publicKey msg ctx sig", "publicKey sig", "msg ctx sig"),
]


@pytest.mark.parametrize(("kind", "fields", "sized", "checked"), TYPES)
def test_wycheproof_cases_pass_only_with_the_right_result(
    pqaccel, kem, dsa, kind, fields, sized, checked
):
    def file_of(cases):
        is_kem = kind.startswith("MLKEM")
        groups = []
        for number, (case, result) in enumerate(cases, 1):
            keys = {name: value for name, value in case.items() if name.startswith("p")}
            test = {name: value for name, value in case.items() if name not in keys}
            group = {"type": kind, **keys, "tests": [{"tcId": number, **test, "result": result}]}
            groups.append(group | ({"parameterSet": "ML-KEM-512"} if is_kem else {}))
        algorithm = "ML-KEM" if is_kem else "ML-DSA-44"
        root = {"algorithm": algorithm, "numberOfTests": len(cases), "testGroups": groups}
        return save("vectors", root)

    good = {name: (kem | dsa)[name] for name in fields.split()}
    invalid = [good | {name: good[name] + "00"} for name in sized.split()]
    wrong = [good | {name: flipped(good[name])} for name in checked.split()]
    right = [(good, "valid"), (good, "acceptable"), (invalid[0], "acceptable")]
    right += [(case, "invalid") for case in invalid]
    for backend in (CPU, EMULATED):
        assert kat(pqaccel, file_of(right), *backend) == f"{len(right)} passed, 0 failed"
    controls = [(good, "invalid"), *((case, "valid") for case in invalid + wrong)]
    assert kat(pqaccel, file_of(controls), *CPU, status=1) == f"0 passed, {len(controls)} failed"


def test_every_published_wycheproof_case_passes(pqaccel):
    files = sorted([*WYCHEPROOF.glob("mlkem_*.json"), *WYCHEPROOF.glob("mldsa_*.json")])
    if not files:
        pytest.skip(f"{WYCHEPROOF} has no Wycheproof files; PQACCEL_WYCHEPROOF names a folder")
    count = sum(json.loads(path.read_text())["numberOfTests"] for path in files)
    assert kat(pqaccel, *files, *CPU) == f"{count} passed, 0 failed"


def split(vector_set, result_fields):
    """A whole vector set as its prompt and its expected results."""
    prompt, results = vector_set | {"testGroups": []}, vector_set | {"testGroups": []}
    for group in vector_set["testGroups"]:
        names = result_fields(group)
        tests = group["tests"]
        asked = [{name: test[name] for name in test.keys() - names} for test in tests]
        told = [{name: test[name] for name in test.keys() & {"tcId", *names}} for test in tests]
        prompt["testGroups"].append(group | {"tests": asked})
        results["testGroups"].insert(0, {"tgId": group.get("tgId"), "tests": told[::-1]})
    return prompt, results


@pytest.fixture
def pair(kem):
    test = {"d": kem["seed"][:64], "z": kem["seed"][64:], "ek": kem["ek"], "dk": kem["dk"]}
    tests = [test | {"tcId": 1}, test | {"tcId": 2, "dk": flipped(kem["dk"])}]
    groups = [{"tgId": 1, "parameterSet": "ML-KEM-512", "tests": tests}]
    whole = {"vsId": 5, "algorithm": "ML-KEM", "mode": "keyGen", "testGroups": groups}
    return split(whole, lambda group: {"ek", "dk"})


def test_an_acvp_pair_is_joined_by_test_in_either_order(pqaccel, pair):
    prompt, results = pair
    bare = [{"acvVersion": "1.0"}, {"mode": "KEYGEN", "testGroups": results["testGroups"]}]
    save("p", prompt), save("r", results), save("bare", bare)
    for files in [("p", "r"), ("r", "p"), ("p", "bare")]:
        lines = pqaccel("kat", *files, *CPU, status=1).stdout.decode().splitlines()
        assert lines[0] == f"FAILED {files[0]} and {files[1]}, tcId 2"
        assert lines[-1] == "1 passed, 1 failed"


def test_a_whole_set_may_number_each_group_anew(pqaccel, kem):
    test = {"tcId": 1, "function": "decapsulation", "dk": kem["dk"], "c": kem["c"], "k": kem["K"]}
    groups = [{"parameterSet": "ML-KEM-512", "tests": [test]}] * 2
    whole = save("whole", {"algorithm": "ML-KEM", "mode": "encapDecap", "testGroups": groups})
    assert kat(pqaccel, whole, *CPU) == "2 passed, 0 failed"


def test_acvp_files_that_are_no_pair_never_pass(pqaccel, pair):
    def errors(*files):
        names = [save(str(number), file) for number, file in enumerate(files)]
        return pqaccel("kat", *names, *CPU, status=2).stderr.decode()

    prompt, results = pair
    assert "expectedResults.json" in errors(prompt)
    assert "prompt.json" in errors(results)
    assert errors(prompt, results | {"vsId": 6}).count("holds only") == 2
    told = results["testGroups"][0]["tests"]
    for tests, cause in [
        (told[:1], "tcId 1 has no expected result"),
        (told * 2, "two expected results"),
        ([*told, {"tcId": 3}], "tcId 3 has a result but no prompt"),
    ]:
        assert cause in errors(prompt, results | {"testGroups": [{"tests": tests}]})


@pytest.mark.skipif(not VECTORS.is_dir(), reason="../shared/vectors is absent")
def test_the_acvp_sets_pass_as_pairs(pqaccel):
    fields = {"keyGen": {"ek", "dk", "pk", "sk"}, "sigGen": {"signature"}}
    fields |= {"encapsulation": {"c", "k"}, "decapsulation": {"k"}}
    prompts, results = [], []
    for number, path in enumerate(sorted(VECTORS.glob("ml-*/*.json"))):
        whole = json.loads(path.read_text())
        mode = whole["mode"]
        halves = split(whole, lambda g, m=mode: fields.get(g.get("function", m), {"testPassed"}))
        prompts.append(save(f"p{number}", halves[0]))
        results.insert(0, save(f"r{number}", halves[1]))
    assert kat(pqaccel, *prompts, *results, *CPU) == "189 passed, 0 failed"


@pytest.fixture
def response(kem):
    altered = flipped(kem["c"])
    rejection = hashlib.shake_256(bytes.fromhex(kem["seed"][64:] + altered)).hexdigest(32)
    seeds = {"z": kem["seed"][64:], "d": kem["seed"][:64], "msg": kem["m"]}
    keys = {"pk": kem["ek"], "sk": kem["dk"]}
    return seeds | keys | {"ct_n": altered, "ss_n": rejection, "ct": kem["c"], "ss": kem["K"]}


def response_file(cases, **options):
    blocks = (
        "".join(f"{name} = {value}\n" for name, value in {"count": count, **case}.items())
        for count, case in enumerate(cases)
    )
    Path("vectors").write_text("# ML-KEM-512\n\n" + "\n".join(blocks), **options)
    return "vectors"


def test_every_field_of_a_response_file_is_checked(pqaccel, response):
    short = {"seed": "00" * 48} | {name: response[name] for name in ("pk", "sk", "ct", "ss")}
    file = response_file([response, short], encoding="utf-16", newline="\r\n")
    assert kat(pqaccel, file, *CPU) == "2 passed, 0 failed"
    wrong = [response | {name: flipped(value)} for name, value in response.items()]
    wrong.append(short | {"pk": flipped(short["pk"])})
    assert kat(pqaccel, response_file(wrong), *CPU, status=1) == "0 passed, 10 failed"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ss": None}, "line 3: ss is missing"),
        ({"d": None}, "line 3: d is missing"),
        ({"msg": "00"}, "msg has 1 bytes, not 32"),
        ({"pk": "00"}, "no set of ML-KEM"),
        ({"SS": "00"}, "twice"),
        ({"sm": "00"}, "response file of signatures"),
    ],
)
def test_a_damaged_response_file_is_refused(pqaccel, response, change, cause):
    case = {name: value for name, value in (response | change).items() if value}
    assert cause in pqaccel("kat", response_file([case]), status=2).stderr.decode()
