"""Finds the programs that others wrote, or else puts them in the build folder."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NEW_OPENSSL = "openssl=4.0.1"
NEW_GO = "go-nocgo>=1.24"
CLIENT_SOURCE = Path(__file__).with_name("client.go")


class Missing(Exception):
    """A program cannot be had here, and the message says what to install."""


def new_openssl(build: Path) -> Path:
    """Release 3.5 or later: the one that OPENSSL names or the PATH has, or else conda-forge's."""
    return _recent(os.environ.get("OPENSSL", "openssl"), [3, 5]) or conda_openssl(build)


def conda_openssl(build: Path) -> Path:
    prefix = build / "bench/openssl"
    with _turn(build, "openssl"):
        if not list(prefix.glob(f"conda-meta/{NEW_OPENSSL.replace('=', '-')}-*.json")):
            _from_conda_forge(prefix, NEW_OPENSSL, "OpenSSL 3.5 or later")
    return prefix / "bin/openssl"


def go_client(build: Path) -> Path:
    """X25519MLKEM768 came with Go 1.24, and Debian 12 has 1.19."""
    client, prefix = build / "tls/go-client", build / "tls/go"
    with _turn(build, "go") as folder:
        if client.exists() and client.stat().st_mtime >= CLIENT_SOURCE.stat().st_mtime:
            return client
        go = _recent("go", [1, 24]) or prefix / "bin/go"
        if not go.exists():
            _from_conda_forge(prefix, NEW_GO, "Go 1.24 or later")
        command: list[str | Path] = [go, "build", "-o", client, CLIENT_SOURCE]
        subprocess.run(command, cwd=folder, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return client


def nginx(build: Path) -> Path:
    """Debian's package is only unpacked, since installing it would start a public web server."""
    program = build / "tls/nginx/usr/sbin/nginx"
    if installed := shutil.which("nginx") or shutil.which("/usr/sbin/nginx"):
        return Path(installed)
    with _turn(build, "nginx") as folder:
        if not program.exists() and shutil.which("apt-get"):
            print(f"Unpacking the distribution's nginx in {folder}", file=sys.stderr)
            download = "apt-get download nginx || { apt-get update && apt-get download nginx; }"
            unpack = "dpkg-deb --extract nginx_*.deb nginx; rm -f nginx_*.deb"
            subprocess.run(f"{download}; {unpack}", shell=True, cwd=folder, capture_output=True)
    if not program.exists():
        raise Missing("install nginx, or run `sudo apt-get update` so that it can be downloaded")
    return program


def _recent(name: str, least: list[int]) -> Path | None:
    found = shutil.which(name)
    if found is None:
        return None
    said = subprocess.run([found, "version"], capture_output=True, text=True).stdout
    return Path(found) if [int(part) for part in re.findall(r"\d+", said)] >= least else None


def _from_conda_forge(prefix: Path, package: str, wanted: str) -> None:
    if shutil.which("micromamba") is None:
        raise Missing(f"install {wanted}, or micromamba, which fetches it from conda-forge")
    print(f"Installing {package} from conda-forge in {prefix}", file=sys.stderr)
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", package]
    ended = subprocess.run(command, capture_output=True, text=True)
    if ended.returncode != 0:
        raise Missing(f"install {wanted}; micromamba could not: {ended.stderr.strip()[-300:]}")


@contextmanager
def _turn(build: Path, name: str) -> Iterator[Path]:
    """Tests run in several processes, and one installs while the others wait."""
    folder = build / "tls"
    folder.mkdir(exist_ok=True)
    with (folder / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder
