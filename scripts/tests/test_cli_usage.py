import json

import pytest

from pqaccel.parameters.tesla import tesla_sets
from pqaccel.platforms.card import card_names


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sing", "did you mean sign"),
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


def test_every_command_has_help(pqaccel):
    overview = pqaccel("--help").stdout.decode().splitlines()
    commands = [line.split()[0] for line in overview if line.startswith("  ")]
    assert "sign" in commands
    for command in commands:
        assert b"--backend" in pqaccel(command, "--help").stdout


def test_params_gives_the_defined_sets(pqaccel):
    rows = {row["scheme"]: row for row in json.loads(pqaccel("params", "--json").stdout)}
    for name, tesla in tesla_sets().items():
        row = rows[name]
        assert (row["classical"], row["quantum"], row["grade"]) == (*tesla.core_svp, "research")
        assert row["parameters"]["q"] == tesla.q
    assert (rows["ring-tesla-ii"]["output"], rows["ring-tesla-ii"]["public_key"]) == (1504, 3328)


def test_bench_keeps_measurements_apart_from_projections(pqaccel):
    report = json.loads(pqaccel("bench", "--json", "--backend", "sw_emu").stdout)
    measured = [(row["scheme"], row["runs_on"].split()[0]) for row in report["measured"]]
    assert measured[:3] == [
        ("ring-tesla-ii", "sw_emu"),
        ("ed25519", "OpenSSL"),
        ("ring-tesla-ii", "one"),
    ]
    assert {row["card"] for row in report["projected"]} == set(card_names())
    for row in report["projected"]:
        assert row["projected_per_second"] == min(row["kernel_limit"], row["pcie_limit"]) > 0
