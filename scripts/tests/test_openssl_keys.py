"""The openssl command with the provider, against a new OpenSSL's own ML-KEM and ML-DSA."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from program import BUILD, FIXTURES

from pqaccel_dev.tls import peers
from pqaccel_dev.tls.server import HYBRIDS, free_address, make_certificate, with_provider

KEMS = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"]
SIGNATURES = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
ONLY_OURS = "-propquery provider=pqaccel"


class Openssl:
    def __init__(self, program, environment):
        self.program, self.environment = program, environment

    def __call__(self, words, fails=False, stdin=b""):
        ended = subprocess.run(
            [self.program, *words.split()],
            env=self.environment,
            input=stdin,
            capture_output=True,
            timeout=60,
        )
        assert ended.returncode == int(fails), ended.stderr.decode()
        return ended.stderr.decode() if fails else ended.stdout

    @contextmanager
    def serving(self, words):
        place = "{}:{}".format(*free_address())
        command = [self.program, "s_server", "-accept", place, "-www", *words.split()]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE) as server:
            try:
                assert any(line.startswith(b"ACCEPT") for line in server.stdout)
                yield place
            finally:
                server.terminate()

    def page(self, place, words):
        options = "-quiet -CAfile server.crt -verify_return_error -ignore_unexpected_eof"
        return self(f"s_client -connect {place} {options} {words}", stdin=b"GET / \r\n")


@pytest.fixture
def system(tmp_path, monkeypatch):
    """The system's OpenSSL, with the provider, in a folder that has a message."""
    monkeypatch.chdir(tmp_path)
    Path("message").write_bytes(bytes(range(256)) * 40)
    return Openssl("openssl", with_provider(BUILD, tmp_path))


@pytest.fixture
def theirs():
    try:
        return Openssl(peers.new_openssl(BUILD), os.environ)
    except peers.Missing as reason:
        pytest.skip(str(reason))


@pytest.fixture
def new(system, theirs):
    """The new OpenSSL, with the provider."""
    return Openssl(theirs.program, system.environment)


@pytest.fixture(params=["system", "new"])
def ours(request):
    return request.getfixturevalue(request.param)


def test_a_program_may_load_it_before_the_configuration_does(system):
    command = [BUILD / "tests/provider_test", "--gtest_filter=Gathering.ALoneCall*"]
    assert b"1 test." in subprocess.check_output(command, env=system.environment, timeout=60)


def test_the_names_are_the_default_providers(new):
    lines = new("list -kem-algorithms -signature-algorithms").decode().lower().splitlines()
    names = {"pqaccel": set(), "default": set()}
    for listed, _, provider in (line.partition(" @ ") for line in lines if " @ " in line):
        names[provider].add(frozenset(listed.strip("{ }").split(", ")))
    assert len(names["pqaccel"]) == 9 and names["pqaccel"] <= names["default"]


@pytest.mark.parametrize("name", KEMS + SIGNATURES)
def test_a_seed_gives_the_same_key_and_files_pass_both_ways(ours, theirs, name):
    generate = f"genpkey -algorithm {name} -pkeyopt hexseed:{'5a' * (64 if name in KEMS else 32)}"
    our_key, their_key = ours(generate), theirs(generate)
    assert len(our_key) < 200 < len(their_key)  # the seed alone, which shows who wrote it
    show = "pkey -pubout -text"  # releases differ in where they break its lines
    ours_says, theirs_says = ours(show, stdin=their_key), theirs(show, stdin=our_key)
    assert b"".join(ours_says.split()) == b"".join(theirs_says.split())


@pytest.mark.parametrize("form", ["priv-only", "oqskeypair", "bare-seed", "bare-priv"])
def test_older_layouts_of_a_private_key_are_read(system, theirs, form):
    key = theirs(f"genpkey -algorithm ML-DSA-44 -provparam ml-dsa.output_formats={form}")
    public = theirs("pkey -pubout", stdin=key)
    assert system("pkey -pubout", stdin=key) == public
    assert theirs("pkey -pubout", stdin=system("pkey", stdin=key)) == public
    assert b"valid" in system("pkey -check -noout", stdin=key)


def test_the_keys_of_the_last_release_are_read(system):
    keys = [
        (key, public)
        for public in FIXTURES.glob("v1/ml-*.pub")
        for key in FIXTURES.glob(f"v1/{public.stem}*.key")
    ]
    assert keys
    for key, public in keys:
        assert system("pkey -pubout", stdin=key.read_bytes()) == public.read_bytes()


def test_a_key_is_encrypted_when_a_cipher_is_named(ours, theirs):
    key = ours("genpkey -algorithm ML-DSA-44 -aes-256-cbc -pass pass:sesame")
    assert key.startswith(b"-----BEGIN ENCRYPTED PRIVATE KEY")
    opening = "pkey -passin pass:sesame -pubout"
    assert ours(opening, stdin=key) == theirs(opening, stdin=key)
    ours("pkey -passin pass:other", stdin=key, fails=True)


def test_a_damaged_key_is_refused(system, theirs):
    der = bytearray(theirs("genpkey -algorithm ML-DSA-44 -outform DER"))
    der[-1] ^= 1
    Path("damaged").write_bytes(der)
    system("pkey -in damaged", fails=True)


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures_are_the_default_providers(ours, theirs, name):
    ours(f"genpkey -algorithm {name} -out key")
    Path("mu").write_bytes(bytes(64))
    for options in (
        "-in message -pkeyopt deterministic:1 -pkeyopt context-string:ours",
        f"-in message -pkeyopt hextest-entropy:{'07' * 32} -pkeyopt message-encoding:0",
        "-in mu -pkeyopt deterministic:1 -pkeyopt mu:1",
    ):
        options += " -inkey key -rawin"
        theirs(f"pkeyutl -sign {options} -out signature")
        assert ours(f"pkeyutl -sign {options}") == Path("signature").read_bytes()
        ours(f"pkeyutl -verify {options} -sigfile signature")
    ours("pkeyutl -sign -inkey key -rawin -in message -out signature")
    theirs("pkeyutl -verify -inkey key -rawin -in message -sigfile signature")
    ours("pkeyutl -verify -inkey key -rawin -in mu -sigfile signature", fails=True)


@pytest.mark.parametrize("name", KEMS)
def test_encapsulations_are_the_default_providers(new, theirs, name):
    new(f"genpkey -algorithm {name} {ONLY_OURS} -out key")
    encapsulate = f"pkeyutl -encap -inkey key -pkeyopt hexikme:{'07' * 32} -secret secret"
    sent = new(encapsulate)
    assert theirs(encapsulate) == sent
    Path("sent").write_bytes(sent)
    new("pkeyutl -decap -inkey key -in sent -secret recovered")
    assert Path("recovered").read_bytes() == Path("secret").read_bytes()


def test_certificates_pass_both_ways(ours, theirs):
    Path("uses").write_text("keyUsage = digitalSignature\n")
    for issuer, subject in ((ours, theirs), (theirs, ours)):
        issuer(
            "req -x509 -newkey ML-DSA-87 -noenc -subj /CN=ca -keyout ca.key -out ca.crt"
            " -addext basicConstraints=critical,CA:true"
        )
        subject("req -newkey ML-DSA-44 -noenc -subj /CN=leaf -keyout leaf.key -out leaf.csr")
        issuer(
            "x509 -req -in leaf.csr -CA ca.crt -CAkey ca.key -extfile uses"
            " -outform DER -out leaf.crt"
        )
        assert subject("verify -CAfile ca.crt leaf.crt") == b"leaf.crt: OK\n"
        assert b"ML-DSA-44 Public-Key" in subject("x509 -in leaf.crt -text -noout")
        leaf = Path("leaf.crt").read_bytes()
        Path("leaf.crt").write_bytes(leaf[:-99] + bytes([leaf[-99] ^ 1]) + leaf[-98:])
        with pytest.raises(AssertionError, match="certificate signature failure"):
            subject("verify -CAfile ca.crt leaf.crt")


def test_every_group_as_client_and_as_server(ours, theirs, tmp_path):
    make_certificate(tmp_path)
    groups = [*HYBRIDS, "MLKEM768"]
    options = f"-cert server.crt -key server.key -groups {':'.join(groups)}"
    for server, client in ((ours, theirs), (theirs, ours)):
        with server.serving(options) as place:
            for group in groups:
                assert b"TLSv1.3" in client.page(place, f"-groups {group}")


@pytest.mark.parametrize("name", SIGNATURES)
def test_ml_dsa_certificates_in_tls(new, theirs, name):
    new(f"req -x509 -newkey {name} -noenc -subj /CN=localhost -keyout server.key -out server.crt")
    assert Path("server.key").stat().st_size < 200  # ours
    for server, client in ((new, theirs), (theirs, new)):
        with server.serving("-cert server.crt -key server.key") as place:
            assert b"TLSv1.3" in client.page(place, "-tls1_3")
