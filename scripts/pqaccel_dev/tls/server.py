"""An unchanged nginx on loopback, which finds the provider through its openssl.cnf."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from pqaccel_dev.tls import peers

HYBRIDS = {"X25519MLKEM768": 0x11EC, "SecP256r1MLKEM768": 0x11EB, "SecP384r1MLKEM1024": 0x11ED}
GROUPS = {**HYBRIDS, "X25519": 0x001D}
PATIENCE_SECONDS = 60

OPENSSL_CNF = """\
openssl_conf = openssl_init

[openssl_init]
providers = provider_sect
alg_section = algorithm_sect

[provider_sect]
default = default_sect
pqaccel = pqaccel_sect

[default_sect]
activate = 1

[pqaccel_sect]
module = {module}
activate = 1

[algorithm_sect]
default_properties = ?provider=pqaccel
"""

NGINX_CONF = """\
daemon off;
pid nginx.pid;
error_log stderr info;
worker_processes {workers};
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {{
        listen {address} ssl;
        ssl_protocols TLSv1.3;
        ssl_ecdh_curve {groups};
        ssl_certificate server.crt;
        ssl_certificate_key server.key;
        return 200 "$ssl_protocol $ssl_curve $pid\\n";
    }}
}}
"""


def with_provider(build: Path, folder: Path) -> dict[str, str]:
    """An environment in which OpenSSL loads the provider."""
    path = folder / "openssl.cnf"
    path.write_text(OPENSSL_CNF.format(module=f'"{build}/lib/ossl-modules/pqaccel.so"'))
    return os.environ | {"OPENSSL_CONF": str(path)}


def free_address() -> tuple[str, int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return "127.0.0.1", probe.getsockname()[1]


def wait_until(holds: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        time.sleep(0.01)


def make_certificate(folder: Path) -> None:
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1"
    command += " -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    command += " -keyout server.key -out server.crt"
    subprocess.run(command.split(), cwd=folder, capture_output=True, check=True)


class Answer:
    """What nginx says of a connection. On OpenSSL 3.0 it knows a provider's group by number."""

    def __init__(self, line: str) -> None:
        self.protocol, group, worker = line.split()
        names = {f"0x{code:04x}": name for name, code in GROUPS.items()}
        self.group, self.worker = names.get(group, group), int(worker)


class Nginx:
    """It runs from its making until the end of a `with`. `folder` gets its files."""

    def __init__(self, build: Path, folder: Path, groups: list[str], workers: int = 2) -> None:
        self.build, self.folder, self.log = build, folder, folder / "nginx.log"
        self.program = peers.nginx(build)
        self.address = free_address()
        self.place = "{}:{}".format(*self.address)
        make_certificate(folder)
        conf = NGINX_CONF.format(workers=workers, address=self.place, groups=":".join(groups))
        (folder / "nginx.conf").write_text(conf)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [self.program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"],
                env=with_provider(build, folder),
                stderr=log,
            )
        try:
            wait_until(lambda: len(self.workers()) == workers, "nginx has its workers")
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> "Nginx":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def workers(self) -> set[int]:
        if self.process.poll() is not None:
            raise RuntimeError(f"nginx ended: {self.log.read_text()}")
        lines = self.log.read_text().splitlines()
        started = {int(line.split()[-1]) for line in lines if "start worker process " in line}
        return {pid for pid in started if Path(f"/proc/{pid}").exists()}

    def reload(self) -> None:
        old = self.workers()
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: len(self.workers() - old) == len(self.workers()) == len(old), "a reload")

    def ask_with_go(self, groups: list[str], count: int = 1) -> list[Answer]:
        """Without groups, Go offers its default ones."""
        command = [str(peers.go_client(self.build)), self.place, "server.crt", str(count)]
        return self._ask([*command, *(str(GROUPS[group]) for group in groups)])

    def ask_with_openssl(self, groups: list[str]) -> Answer:
        """With a new OpenSSL and no provider. It sends a share for the first group only."""
        command = [str(peers.new_openssl(self.build)), "s_client", "-connect", self.place, "-quiet"]
        command += ["-CAfile", "server.crt", "-verify_return_error", "-groups", ":".join(groups)]
        return self._ask(command)[0]

    def _ask(self, command: list[str]) -> list[Answer]:
        ended = subprocess.run(
            command,
            input="GET /\r\n",
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        if ended.returncode != 0:
            raise ConnectionError(f"{command[0]} failed: {ended.stderr.strip()}")
        return [Answer(line) for line in ended.stdout.splitlines()]
