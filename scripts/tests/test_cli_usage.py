import json

import pytest

from pqaccel.parameters.tesla import tesla_sets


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
        ("batch encaps --scheme ring-tesla-i", "cannot encaps"),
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
