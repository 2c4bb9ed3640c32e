"""The batch command: its lines, its streaming, and how it stops."""

import json
import resource
import select
import signal
import time
from pathlib import Path

import pytest
from program import BACKENDS, CPU, EMULATED, SEED, json_lines, lines_said

SIGN = ("--key", "k.key", "--seed", SEED)


def messages(count):
    return [{"id": i, "message": bytes([i % 256] * (i % 230)).hex()} for i in range(count)]


@pytest.mark.parametrize("count", [0, 1, 150])
def test_bytes_do_not_depend_on_the_backend_or_threads(signer, count):
    expected = signer.batch("sign", messages(count), *SIGN, *CPU, "--threads", 1)
    assert [row["id"] for row in expected] == list(range(count))
    others = [*BACKENDS[1:], (*CPU, "--threads", 5), (*EMULATED, "--device", "0,1")]
    for backend in others:
        assert signer.batch("sign", messages(count), *SIGN, *backend) == expected
        verdicts = signer.batch("verify", expected, "--key", "k.pub", *backend)
        assert verdicts == [row | {"valid": True} for row in expected]


def test_equal_messages_get_different_signatures(signer):
    rows = signer.batch("sign", [{"message": "00"}] * 700, *SIGN)
    assert len({row["signature"] for row in rows}) == 700


@pytest.mark.parametrize("backend", [CPU, EMULATED], ids=" ".join)
def test_a_key_in_each_line(pqaccel, backend):
    options = ("--scheme", "ring-tesla-hw", *backend)
    keys = pqaccel.batch("keygen", [{"message": "ab"}] * 3, *options)
    assert len({row["secret_key"] for row in keys}) == 3
    signed = pqaccel.batch("sign", keys, *options)
    assert not any("secret_key" in row for row in signed)
    signed[0]["public_key"] = signed[2]["public_key"]
    signed[1]["public_key"] = "ff" * 3200
    first, second, third = pqaccel.batch("verify", signed, *options, status=2)
    assert (first["valid"], second["valid"], third["valid"]) == (False, False, True)
    assert "not below q" in second["error"] and "error" not in first


def test_a_wrong_signature_is_a_verdict_not_an_error(signer):
    (good,) = signer.batch("sign", messages(1), *SIGN)
    signature = good["signature"]
    rows = [good | {"signature": s, "valid": True} for s in ("", signature[:-2], signature + "00")]
    answers = signer.batch("verify", [*rows, good | {"error": "old"}], "--key", "k.pub", status=1)
    assert [row["valid"] for row in answers] == [False, False, False, True]
    assert not any("error" in row for row in answers)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"hello", "not a JSON object"),
        (b'{"message":"00" "signature":""}', "not valid JSON"),
        (b'{"message":"00"}', "signature is missing"),
        (b'{"message":"000","signature":""}', "odd number"),
        (b'{"message":"zz","signature":""}', "not hex"),
        (b'{"message":0,"signature":""}', "must be a string"),
        (b'{"message":"00","\\u006dessage":"01","signature":""}', "repeated"),
        (b'{"message":"00","signature":"","public_key":"00"}', "--key"),
        (b'{"\\u0076alid":true}', "missing"),
        pytest.param(b'{"a":' + b"[" * 9999 + b"]" * 9999 + b"}", "nested", id="deep"),
        pytest.param(b'{"message":"' + b"0" * (5 << 20) + b'"}', "4 MiB", id="long"),
    ],
)
def test_a_bad_line_fails_alone(signer, line, cause):
    good = json_lines(signer.batch("sign", messages(1), *SIGN))
    answers = signer.batch("verify", good + line + b"\n" + good, "--key", "k.pub", status=2)
    assert [row["valid"] for row in answers] == [True, False, True]
    assert cause in answers[1]["error"]


def test_other_fields_pass_through_as_written(signer):
    extra = b'"n":123456789012345678901234567890.50,"o":{"secret_key": ["\\u00e9"]}'
    output = signer("batch", "sign", *SIGN, stdin=b'{%s,"message":"0XAB"}' % extra).stdout
    assert output.startswith(b'{%s,"message":"ab","signature":"' % extra)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lines_as_people_save_them(signer, encoding):
    text = '\r\n{"message": "0xAB"} \r\n\r\n  \r\n{ "message" : "Cd" }'
    clean = signer.batch("sign", [{"message": "ab"}, {"message": "cd"}], *SIGN)
    assert signer.batch("sign", text.encode(encoding), *SIGN) == clean


def ask(process, row):
    process.stdin.write(json_lines([row]))
    process.stdin.flush()
    assert select.select([process.stdout], [], [], 60)[0], "no reply while the pipe is open"
    return json.loads(process.stdout.readline())


def wakeups(process):
    statuses = (path.read_text() for path in Path(f"/proc/{process.pid}/task").glob("*/status"))
    lines = (line for status in statuses for line in status.splitlines())
    return sum(int(line.split()[1]) for line in lines if "ctxt_switches" in line)


@pytest.mark.parametrize("backend", BACKENDS, ids=" ".join)
def test_a_slow_pipe_is_answered_idles_and_stops_at_ctrl_c(signer, backend):
    with signer.start("batch", "sign", *SIGN, *backend) as process:
        for row in messages(3):
            assert ask(process, row)["id"] == row["id"]
        time.sleep(0.1)
        before = wakeups(process)
        time.sleep(0.3)
        assert wakeups(process) - before <= 3
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
        said = lines_said(process.stderr.read())
        assert said == ["pqaccel: interrupted; the first unanswered line is line 4"]


def first_unanswered(stderr):
    (line,) = lines_said(stderr)
    return int(line.split("first unanswered line is line ")[1])


def test_ctrl_c_into_a_full_pipe_leaves_whole_lines(signer):
    Path("in").write_bytes(json_lines(messages(3000)))
    with Path("in").open() as lines, signer.start("batch", "sign", *SIGN, stdin=lines) as process:
        select.select([process.stdout], [], [], 60)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
        answers = [json.loads(line) for line in process.stdout]
        assert first_unanswered(process.stderr.read()) == len(answers) + 1 < 3000


def test_a_closed_pipe(signer):
    with signer.start("batch", "sign", *SIGN) as process:
        ask(process, {"message": ""})
        process.stdout.close()
        process.stdin.write(b'{"message":""}\n')
        process.stdin.flush()
        assert process.wait(60) == 2
        message = process.stderr.read()
    assert b"closed" in message and first_unanswered(message) == 2


def test_a_full_disk_leaves_whole_lines(signer):
    with Path("out").open("wb") as out:
        result = signer(
            *("batch", "sign", *SIGN),
            stdin=json_lines(messages(50)),
            stdout=out,
            status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000)),
        )
    assert [json.loads(line)["id"] for line in Path("out").read_text().splitlines()] == [0, 1, 2]
    assert first_unanswered(result.stderr) == 4
    with Path("/dev/full").open("wb") as full:
        line = signer.refusal("batch", "sign", *SIGN, stdin=json_lines(messages(1)), stdout=full)
    assert "disk is full" in line


def test_fewer_threads_than_were_asked_for(signer):
    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("the stack's limit cannot be raised")

    def make_stacks_too_large():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 47, resource.RLIM_INFINITY))

    lines = json_lines(messages(1000))
    options = ("batch", "sign", *SIGN, *CPU, "--threads", 4)
    starved = signer(*options, stdin=lines, preexec_fn=make_stacks_too_large)
    assert starved.stdout == signer(*options, stdin=lines).stdout


def test_memory_does_not_grow_with_the_batch(signer):
    peaks = []
    for count in (5_000, 50_000):
        Path("in").write_bytes(b'{"message":"00"}\n' * count)
        with Path("in").open() as lines:
            peaks.append(signer.peak_memory("batch", "sign", *SIGN, "--threads", 2, stdin=lines))
    assert peaks[1] < peaks[0] + (4 << 20) < 200 << 20
