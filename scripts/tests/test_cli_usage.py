import json
from pathlib import Path

import pytest
from program import SEED

from pqaccel.parameters.tesla import tesla_sets
from pqaccel_dev.platforms.card import card_names


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sing", "did you mean sign"),
        ("enc", "did you mean encrypt"),
        ("help vrefiy", "did you mean verify"),
        ("version", "did you mean --version"),
        ("ls", '"ls"; see'),
        ("sign -key k m", "did you mean --key"),
        ("sign --KEY k m", "did you mean --key"),
        ("sign --key k m -f", "did you mean --force"),
        ("keygen --scheme ml-dsa -o k", "did you mean ml-dsa-44, ml-dsa-65 or ml-dsa-87"),
        ("keygen --scheme ml-dsa-65 -output k", "did you mean --output"),
        ("keygen --scheme ml-dsa-65 -o --force", "-o needs a value"),
        ("keygen --scheme ml-dsa-65 -o a --output b", "--output is given twice"),
        ("keygen --scheme ml-dsa-65 -o k --force=no", "--force takes no value"),
        ("keygen --scheme ml-dsa-65 -o .", "give -o NAME"),
        ("keygen ml-dsa-65", 'unexpected argument "ml-dsa-65"'),
        ("sign --key k a b ./a.sig --force", "leave out the .sig files"),
        ("completion fish", "bash or zsh"),
        ("--backend cpu devices", "command comes first"),
        ("keygen --shceme x -o k", "did you mean --scheme"),
        ("keygen --scheme ring-tesla-3 -o k", "ring-tesla-hw"),
        ("keygen --scheme ring-tesla-i -o k --seed 00", "32 bytes"),
        ("keygen --scheme ring-tesla-i -o no/k", "folder does not exist"),
        ("devices --backend gpu", "unknown backend"),
        ("devices --threads 0", "from 1 to"),
        ("devices --device 0,0", "twice"),
        ("batch sign", "--key"),
        ("batch decrypt --scheme ring-tesla-i", "cannot decrypt"),
        ("polymul --modulus 2147483648 a b", "from 2 to 2147483647"),
        ("sign --key \x1b[2J a", "\\x1b[2J"),
    ],
)
def test_bad_usage_is_explained(pqaccel, line, cause):
    assert cause in pqaccel.refusal(*line.split())


@pytest.mark.parametrize(
    "line", ["keygen {}", "keygen -seed {}", "keygen --sed={}", "--seed={} keygen", "{}"]
)
def test_a_misplaced_seed_is_not_repeated(pqaccel, line):
    assert SEED[:16] not in pqaccel.refusal(*line.format(SEED).split())


def test_words_that_look_like_options_can_be_values(signer):
    assert signer("sample", "--sigma", 1, "--center", "-1e3", "--count=1", "-o-").stdout[:1] == b"-"
    Path("--force").touch()
    signer("sign", "--key", "k.key", "--", "--force")
    assert Path("--force.sig").exists()


def test_every_command_has_help(pqaccel):
    overview = pqaccel("--help").stdout.decode().splitlines()
    commands = [line.split()[0] for line in overview if line.startswith("  ")]
    assert "sign" in commands
    for command in commands:
        text = pqaccel(command, "--help").stdout
        assert b"--backend" in text and max(map(len, text.splitlines())) <= 100
        assert pqaccel("help", command).stdout == text
    assert b"Usage: pqaccel sign [OPTIONS] FILE...\n" in pqaccel("help", "sign").stdout


def test_params_gives_the_defined_sets(pqaccel):
    rows = {row["scheme"]: row for row in json.loads(pqaccel("params", "--json").stdout)}
    for name, tesla in tesla_sets().items():
        row = rows[name]
        assert (row["classical"], row["quantum"], row["grade"]) == (*tesla.core_svp, "research")
        assert row["parameters"]["q"] == tesla.q
    assert (rows["ring-tesla-ii"]["output"], rows["ring-tesla-ii"]["public_key"]) == (1504, 3328)


def test_bench_keeps_measurements_apart_from_projections(pqaccel):
    report = json.loads(
        pqaccel("bench", "--scheme", "ring-tesla-ii", "--json", "--backend", "sw_emu").stdout
    )
    measured = [(row["scheme"], row["runs_on"].split()[0]) for row in report["measured"]]
    assert measured[2:5] == [
        ("ring-tesla-ii", "sw_emu"),
        ("ed25519", "OpenSSL"),
        ("ring-tesla-ii", "one"),
    ]
    assert {row["card"] for row in report["projected"]} == set(card_names())
    for row in report["projected"]:
        assert row["projected_per_second"] == min(row["kernel_limit"], row["pcie_limit"]) > 0
